// Chooses what a call means: a body to write out, or something out of sight.
import type { TokenRange } from '../../../../source/token';
import type { Call, Expression, Name, NamePart } from '../../ast';
import { applyArguments, resolveArguments, resolveName, typeOfEntity } from '../../semantics/lookup';
import { genericInstance, resolveOverload } from '../../semantics/overloads';
import type { Functions, Scope } from '../../semantics/scope';
import { lastName, looksLikeMacro } from '../../semantics/syntax-queries';
import { OPEN_PACK, type Type } from '../../semantics/types';
import { lookUpMember } from '../../semantics/visibility';
import { lower, objectBefore } from './expressions';
import { giveUp } from './give-up';
import { fromArguments } from './initialise';
import { inline } from './inline';
import { callLibrary, callUnseen, noteCollective } from './library-calls';
import type { Lowering, Operand } from './lowering';
import { data } from './operands';
import { asCompilerKnowsIt } from './places';

export function lowerArguments(l: Lowering, args: readonly Expression[], scope: Scope): Operand[] {
  return args.map((argument) => {
    if (argument.kind !== 'pack') return lower(l, argument, scope);
    giveUp(l, argument, scope);
    return data(OPEN_PACK);
  });
}

const typesOf = (args: readonly Operand[]): Type[] => args.map(({ type }) => type);

export function callFunctions(
  l: Lowering,
  functions: Functions,
  args: readonly Operand[],
  object: Operand | undefined,
  node: TokenRange,
): Operand {
  const resolution = resolveOverload(functions, typesOf(args));
  const isMethod = functions.overloads.some(({ scope }) => scope.enclosingRecord);
  const self = isMethod ? object : undefined;
  return resolution.kind === 'chosen' && !args.some(({ type }) => type === OPEN_PACK)
    ? inline(l, resolution.instance, args, self, node)
    : callUnseen(l, self ? [self, ...args] : args, node);
}

export function callMethod(
  l: Lowering,
  object: Operand,
  part: NamePart,
  args: readonly Operand[],
  node: TokenRange,
  scope: Scope,
): Operand {
  if (object.kind === 'closure') {
    const entity = { declaration: object.lambda.function, prototypes: [], scope: object.scope, specialisations: [] };
    const explicit = part.args && resolveArguments(part.args, scope);
    const resolution = resolveOverload(
      { kind: 'functions', name: part.name, overloads: [entity], explicit },
      typesOf(args),
    );
    return inline(
      l,
      resolution.kind === 'chosen' ? resolution.instance : genericInstance(entity),
      args,
      object.self,
      node,
    );
  }
  const found = object.type.kind === 'record' ? lookUpMember(part.name, object.type.members) : undefined;
  const member = found && applyArguments(found, part.args && resolveArguments(part.args, scope));
  return member?.kind === 'functions'
    ? callFunctions(l, member, args, object, node)
    : callUnseen(l, [object, ...args], node);
}

const CALL_OPERATOR: NamePart = { name: 'operator()', args: undefined };

/** As a statement, a macro that is out of sight may hold a condition or a `return`. */
const mayBeControlMacro = ({ library }: Lowering, callee: Name, { tokens, from }: Call): boolean =>
  looksLikeMacro(lastName(callee)) &&
  !library.isPure(lastName(callee), undefined) &&
  [';', '{', '}', ')', 'else'].includes(tokens[from - 1]?.text ?? '');

function callName(l: Lowering, callee: Name, call: Call, scope: Scope): Operand {
  const entity = resolveName(callee, scope);
  if (!entity && mayBeControlMacro(l, callee, call)) l.emit({ kind: 'unseen' });
  const args = lowerArguments(l, call.args, scope);
  const type = entity && typeOfEntity(entity);
  if (type) return fromArguments(l, type, args, call);
  if (entity && entity.kind !== 'functions')
    return callMethod(l, lower(l, callee, scope), CALL_OPERATOR, args, call, scope);

  const isConstant = (argument: Operand): boolean => argument.kind === 'value' && argument.term.kind === 'constant';
  const mayBeKnown =
    entity?.overloads.some(({ declaration }) => declaration.specifiers.has('constexpr')) && args.every(isConstant);
  const known = mayBeKnown ? asCompilerKnowsIt(call, scope) : undefined;
  if (known) return known;
  const isOwn = entity && resolveOverload(entity, typesOf(args)).kind !== 'none';
  return isOwn
    ? callFunctions(l, entity, args, l.frame.self, call)
    : callLibrary(l, lastName(callee), callee.parts.at(-2)?.name, args, call);
}

export function lowerCall(l: Lowering, call: Call, scope: Scope): Operand {
  const { callee } = call;
  if (callee.kind === 'name') return callName(l, callee, call, scope);
  const isMethod = callee.kind === 'member';
  const object = isMethod ? objectBefore(l, callee, scope) : lower(l, callee, scope);
  if (isMethod) noteCollective(l, callee, call, scope);
  return callMethod(
    l,
    object,
    isMethod ? callee.member : CALL_OPERATOR,
    lowerArguments(l, call.args, scope),
    call,
    scope,
  );
}
