// Writes a function's body out where it is called.
import type { TokenRange } from '../../../../source/token';
import type { FunctionDeclaration } from '../../ast';
import { resolveType } from '../../semantics/lookup';
import { defaultArgument, hasSpecifier, parameterTypes, type FunctionInstance } from '../../semantics/overloads';
import { fieldNamed } from '../../semantics/records';
import type { Scope } from '../../semantics/scope';
import { lastName, mentionsOf } from '../../semantics/syntax-queries';
import { AUTO, withoutReference, type Type } from '../../semantics/types';
import { lower } from './expressions';
import { giveUp, handOver } from './give-up';
import { bindConstant, bound, convert, initialised } from './initialise';
import { callUnseen } from './library-calls';
import { KERNEL_LABEL, type Frame, type Lowering, type Operand } from './lowering';
import { data, isScalar, lend, read, store } from './operands';
import { lowerStatements } from './statements';

const MAX_DEPTH = 8;
/** A longer body is a table, which would leave the kernel no room. */
const MAX_BODY_TOKENS = 20_000;

function isRunaway({ frame }: Lowering, declaration: FunctionDeclaration): boolean {
  let depth = 0;
  for (let running: Frame | undefined = frame; running; running = running.caller)
    if (running.declaration === declaration || ++depth > MAX_DEPTH) return true;
  return false;
}

const mayLeadToMemory = (operand: Operand): boolean =>
  operand.kind === 'object'
    ? [...operand.fields.values()].some(mayLeadToMemory)
    : operand.kind === 'closure' ||
      (operand.kind !== 'value' && operand.type.kind === 'array') ||
      operand.type.kind === 'pointer';

/** Lowers a body whose parameters are bound, and gives its result. */
export function lowerBody(
  l: Lowering,
  { declaration }: FunctionInstance,
  scope: Scope,
  self: Operand | undefined,
  resultType: Type,
): Operand {
  const caller = l.frame;
  const label = caller ? l.newLabel() : KERNEL_LABEL;
  const frame: Frame = {
    declaration,
    caller,
    self,
    label,
    resultType,
    result: undefined,
    returns: 0,
    breakLabel: undefined,
    continueLabel: undefined,
  };
  l.frame = frame;
  const body = l.collect(() => {
    if (mentionsOf(declaration.body!).has('goto')) {
      l.emit({ kind: 'unseen' });
      return giveUp(l, declaration.body!, scope);
    }
    for (const { name, init } of declaration.memberInits) {
      const field = self && fieldNamed(self.type, lastName(name));
      const target = field && self.kind === 'object' ? self.fields.get(field.name) : undefined;
      if (target) store(l, target, initialised(l, target.type, init, scope, name), name);
      else giveUp(l, { tokens: name.tokens, from: name.from, to: declaration.body!.from }, scope);
    }
    lowerStatements(l, declaration.body!.block().statements, scope);
  });
  l.frame = caller;
  l.emit({ kind: 'block', label, body });
  return frame.result ?? data(withoutReference(resultType));
}

export function inline(
  l: Lowering,
  instance: FunctionInstance,
  args: readonly Operand[],
  self: Operand | undefined,
  node: TokenRange,
): Operand {
  const { declaration, entity } = instance;
  const { body, parameters, result } = declaration;
  const types = parameterTypes(instance);
  const resultType = !result || result.kind === 'decltype' ? AUTO : resolveType(result, instance.scope);
  const isWritable = (i: number): boolean => types[i]?.kind === 'reference' && !types[i].constant;

  const matters =
    isScalar(withoutReference(resultType)) ||
    resultType.kind === 'reference' ||
    resultType.kind === 'record' ||
    [...args, ...(self ? [self] : [])].some(mayLeadToMemory) ||
    args.some((argument, i) => argument.kind === 'memory' && isWritable(i)) ||
    (body && l.library.mayCooperate(body));
  const hasRoom = !l.isShortOfRoom && !!body && body.to - body.from <= MAX_BODY_TOKENS;
  if (!hasRoom || !matters || isRunaway(l, declaration) || parameters.some(({ pack }) => pack)) {
    const isByReference = (i: number): boolean =>
      types[i]?.kind === 'reference' || parameters[Math.min(i, parameters.length - 1)]?.pack === true;
    args.forEach((argument, i) => {
      if (argument.kind === 'closure' || isWritable(i) || !types[i]) handOver(l, argument, node);
      else lend(l, isByReference(i) || argument.kind === 'object' ? argument : read(l, argument), node);
    });
    if (self) (declaration.specifiers.has('const') ? lend : handOver)(l, self, node);
    if (matters) callUnseen(l, [], node);
    if (matters && body && l.library.mayCooperate(body)) l.emit({ kind: 'unseen' });
    if (hasSpecifier(entity, 'noreturn')) l.emit({ kind: 'leave', label: KERNEL_LABEL });
    return data(withoutReference(resultType));
  }

  l.library.noteHelper(declaration);
  const scope = instance.scope.child();
  parameters.forEach(({ name, type }, i) => {
    const fallback = args[i] ? undefined : defaultArgument(entity, i);
    const source = args[i] ?? (fallback ? lower(l, fallback, instance.scope) : data());
    if (!name) return;
    const isFixed = type.kind === 'const-type' && source.kind === 'value' && source.term.kind === 'constant';
    if (!isFixed || !bindConstant(scope, name.text, convert(l, source, types[i]!, node)))
      l.bind(scope, name.text, bound(l, source, types[i]!, name.text, node));
  });
  return lowerBody(l, instance, scope, self, resultType);
}
