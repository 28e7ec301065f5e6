import type { Call, Expression, Name, NamePart } from '../../frontend/cpp/ast';
import { findLaunchApi } from '../../frontend/cpp/launch-functions';
import { opensWithParenthesis, textOf } from '../../frontend/cpp/locate';
import {
  applyArguments,
  resolveArguments,
  resolveName,
  resolveType,
  typeOfEntity,
} from '../../frontend/cpp/semantics/lookup';
import { type FunctionInstance, hasSpecifier, resolveOverload } from '../../frontend/cpp/semantics/overloads';
import type { Entity, Functions, Scope } from '../../frontend/cpp/semantics/scope';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { AUTO, type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { associatedNamespaces, declaredBefore, joined, lookUpMember } from '../../frontend/cpp/semantics/visibility';
import { append } from '../expressions/containers';
import { fromArguments } from '../expressions/initialise';
import { fieldPlace, locate, objectOf, placeOfEntity } from '../expressions/places';
import { evaluateApiLaunch } from '../launching/api-launches';
import type { Machine } from '../machine';
import { asTemporary } from '../memory/copies';
import { addressOf, peek, staticTypeAt } from '../memory/memory';
import type { Passed, Place, Value } from '../values/values';
import { argumentTypes } from './argument-types';
import { classConstantsOf, passAll, templateNumbersOf } from './arguments';
import { callClosure } from './closures';
import { invoke } from './invoke';
import { outranksLibrary } from './library-rivals';
import { callUnseen, escapeTemplateArguments } from './unseen-calls';
import { dispatch } from './virtual-calls';

export function evaluateCall(m: Machine, call: Call, scope: Scope): Value {
  const { callee } = call;
  if (callee.kind === 'name') return callName(m, callee, call, scope);
  const place = callee.kind === 'member' ? objectOf(m, callee, scope) : locate(m, callee, scope);
  const args = passAll(m, call.args, scope);
  return callee.kind === 'member'
    ? callMethod(m, place, callee.member, args, call, scope)
    : callStored(m, place, args, call, scope);
}

/** Adds the functions in the namespaces of the arguments' classes, unless the name is a member's or a variable's. */
export function withAssociated(
  declared: Entity | undefined,
  part: NamePart,
  args: readonly Passed[],
  scope: Scope,
): Entity | undefined {
  if (declared && (declared.kind !== 'functions' || declared.overloads[0]?.scope.enclosingRecord)) return declared;
  if (args.every(({ value }) => isBuiltIn(value.type))) return declared;
  let functions: Entity | undefined = declared;
  const homes = new Set<Scope>();
  for (const { value } of args) for (const home of associatedNamespaces(value.type)) homes.add(home);
  for (const home of homes) {
    const found = lookUpMember(part.name, home);
    if (found?.kind === 'functions' && found.overloads.some((one) => !declared?.overloads.includes(one)))
      functions = joined(functions, applyArguments(found, part, scope));
  }
  return functions;
}

/** It belongs to no namespace. */
const isBuiltIn = (type: Type): boolean =>
  'inner' in type ? isBuiltIn(type.inner) : type.kind === 'float' || (type.kind === 'int' && !type.enumerators);

function callName(m: Machine, callee: Name, call: Call, scope: Scope): Value {
  const name = lastName(callee);
  const qualifier = callee.parts.at(-2)?.name;
  const declared = resolveName(callee, scope);
  const args = passAll(m, call.args, scope);
  const isPlain = callee.parts.length === 1 && !callee.global && !opensWithParenthesis(callee);
  const entity = isPlain ? withAssociated(declared, callee.parts[0]!, args, scope) : declared;
  const type = entity && typeOfEntity(entity);
  if (type)
    return asTemporary(
      m,
      fromArguments(m, type.kind === 'unknown' ? { ...type, name: textOf(callee) } : type, args, call),
    );
  if (entity && entity.kind !== 'functions') return callStored(m, placeOfEntity(m, entity, callee), args, call, scope);

  const api = findLaunchApi(name, qualifier);
  // A program may have a namespace `cuda` of its own.
  if (api && !(entity && api.name !== name)) return evaluateApiLaunch(m, api, call, args);
  const model = m.services.findModel(name, qualifier, args.length);
  if (entity) {
    const visible = args.every(({ value }) => isBuiltIn(value.type))
      ? declaredBefore(entity, callee.tokens[callee.from])
      : entity;
    const wins = !model || outranksLibrary(visible, model, args, scope);
    const result = wins ? callFunctions(m, visible, args, call, m.self) : undefined;
    if (result) return result;
  }
  const explicit = callee.parts.at(-1)?.args;
  const modelled = model?.({
    m,
    name,
    args,
    node: call,
    templateArguments: explicit ? resolveArguments(explicit, scope) : [],
  });
  if (modelled) return modelled;
  escapeTemplateArguments(m, callee.parts, scope);
  const why = entity ? `no \`${name}\` in sight takes these arguments` : m.survey.undeclared.why(textOf(callee));
  const spelled = callee.parts.flatMap((part) => (part.args ? resolveArguments(part.args, scope) : []));
  const constants = [...templateNumbersOf(m, callee, scope), ...classConstantsOf(m, spelled, args)];
  return callUnseen(m, { name, qualifier, args, constants, node: call, result: UNKNOWN, why });
}

function resultOf({ declaration, scope }: FunctionInstance): Type {
  const type = declaration.result ? resolveType(declaration.result, scope) : UNKNOWN;
  return type === AUTO ? UNKNOWN : type;
}

/** Undefined if no overload takes the arguments. */
export function callFunctions(
  m: Machine,
  functions: Functions,
  args: readonly Passed[],
  node: Expression,
  object: Value | undefined,
): Value | undefined {
  const { name } = functions;
  m.findings.coverage.reached.add(name);
  const onConstant = object?.type.kind === 'pointer' && object.type.constant;
  const constMethods = onConstant
    ? functions.overloads.filter(({ declaration }) => declaration.specifiers.has('const'))
    : [];
  const resolution = resolveOverload(
    constMethods.length > 0 ? { ...functions, overloads: constMethods } : functions,
    argumentTypes(args),
  );
  if (resolution.kind === 'none') return undefined;
  const instance = resolution.kind === 'chosen' ? resolution.instance : undefined;
  const entities = instance ? [instance.entity] : functions.overloads;
  const self = entities.some((entity) => entity.scope.enclosingRecord && !hasSpecifier(entity, 'static'))
    ? object
    : undefined;
  const namesClass = node.kind === 'call' && node.callee.kind === 'name' && node.callee.parts.length > 1;
  const dispatched = self && instance && !namesClass ? dispatch(m, instance, self, args) : undefined;
  const target = dispatched === undefined ? instance : dispatched;
  const isWeak = target && hasSpecifier(target.entity, 'weak');
  if (target && target.declaration.body && !isWeak) return invoke(m, target, args, self, node);
  if (entities.every((entity) => hasSpecifier(entity, 'noreturn'))) {
    m.unseenCalls++;
    m.endPath();
  }
  const why = !instance
    ? `which \`${name}\` is called depends on a type that is not known`
    : target
      ? `\`${name}\` ${isWeak ? 'is weak, so another file may replace it' : 'has no body in sight'}`
      : `\`${name}\` is virtual`;
  const candidates = entities.map(({ declaration }) => declaration);
  return callUnseen(m, {
    name,
    qualifier: entities[0]?.scope.path.at(-1),
    args,
    constants: classConstantsOf(m, instance?.args ?? [], args),
    node,
    self,
    candidates,
    why,
    result: instance ? resultOf(instance) : UNKNOWN,
  });
}

const outermostIn = (name: string): string => (name.includes('::') ? name.slice(0, name.indexOf('::')) : name);

export function callMethod(
  m: Machine,
  object: Place,
  part: NamePart,
  args: readonly Passed[],
  node: Expression,
  scope: Scope,
): Value {
  const { name } = part;
  const closure = name === 'operator()' ? peek(m, object) : undefined;
  if (closure?.kind === 'closure')
    return callClosure(m, closure, args, node, part.args && resolveArguments(part.args, scope));
  const appended = append(m, object, name, args, node);
  if (appended) return appended;
  const type = staticTypeAt(m, object);
  const found = type.kind === 'record' ? lookUpMember(name, type.members) : undefined;
  const member = found && applyArguments(found, part, scope);
  if (member?.kind === 'field') return callStored(m, fieldPlace(m, object, member), args, node, scope);
  // A method may change a temporary, and return it for the next one in a chain.
  const held =
    object.root.kind === 'value' && type.kind === 'record'
      ? { root: m.push('this', peek(m, object)), path: [], constant: false }
      : object;
  const self = addressOf(m, held, type);
  const result = member?.kind === 'functions' ? callFunctions(m, member, args, node, self) : undefined;
  if (result) return result;
  escapeTemplateArguments(m, [part], scope);
  const qualifier = 'name' in type ? outermostIn(type.name) : undefined;
  const why =
    type.kind === 'unknown' && type !== UNKNOWN
      ? m.survey.undeclared.why(type.name)
      : `\`${name}\` is a method that is not in sight`;
  return callUnseen(m, { name, qualifier, args, node, self, why, result: UNKNOWN });
}

/** Calls what a variable holds: a closure, a function or a functor. */
function callStored(m: Machine, place: Place, args: readonly Passed[], node: Expression, scope: Scope): Value {
  const callee = peek(m, place);
  if (callee.kind === 'closure') return callClosure(m, callee, args, node);
  if (callee.type.kind === 'record')
    return callMethod(m, place, { name: 'operator()', args: undefined }, args, node, scope);
  const result = callee.kind === 'function' ? callFunctions(m, callee.functions, args, node, undefined) : undefined;
  const name = node.kind === 'call' ? textOf(node.callee) : '?';
  return (
    result ??
    callUnseen(m, {
      name,
      qualifier: undefined,
      args,
      node,
      why: `what \`${name}\` holds is not known`,
      result: UNKNOWN,
    })
  );
}
