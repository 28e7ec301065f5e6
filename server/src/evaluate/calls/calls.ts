import { findLaunchApi } from '../../frontend/cpp/launch-functions';
import { textOf } from '../../frontend/cpp/locate';
import type { ExpressionOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { applyArguments, resolveType, typeOfEntity } from '../../frontend/cpp/semantics/lookup';
import { type FunctionInstance, hasSpecifier, resolveOverload } from '../../frontend/cpp/semantics/overloads';
import type { Entity, Functions, Scope } from '../../frontend/cpp/semantics/scope';
import { AUTO, type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { associatedNamespaces, declaredBefore, joined, lookUpMember } from '../../frontend/cpp/semantics/visibility';
import type { TokenRange } from '../../source/token';
import { append } from '../expressions/containers';
import { fromArguments } from '../expressions/initialise';
import { fieldPlace, locate, objectOf, placeOfEntity } from '../expressions/places';
import { evaluateApiLaunch } from '../launching/api-launches';
import type { Machine } from '../machine';
import { asTemporary } from '../memory/copies';
import { escapeFunctionsAmong } from '../memory/forgetting';
import { addressOf, peek, staticTypeAt } from '../memory/memory';
import type { Passed, Place, Value } from '../values/values';
import { argumentTypes } from './argument-types';
import { classConstantsOf, knownAmong, passAll } from './arguments';
import { callClosure } from './closures';
import { invoke } from './invoke';
import { outranksLibrary } from './library-rivals';
import { callUnseen, isCall } from './unseen-calls';
import { dispatch } from './virtual-calls';

/** Calls a method, or what an expression gives. */
export function callThrough(m: Machine, call: ExpressionOf<'method-call' | 'indirect-call'>, env: Environment): Value {
  const place = call.kind === 'method-call' ? objectOf(m, call.method, env) : locate(m, call.target, env);
  const args = passAll(m, call.args, env);
  return call.kind === 'method-call'
    ? callMethod(m, place, call.method.name, args, call.source, env.argumentsOf(call.method.typeArguments))
    : callStored(m, place, args, call.source);
}

/** Adds the functions in the namespaces of the arguments' classes, unless the name is a member's or a variable's. */
export function withAssociated(
  declared: Entity | undefined,
  name: string,
  args: readonly Passed[],
  typeArguments?: () => Functions['explicit'],
): Entity | undefined {
  if (declared && (declared.kind !== 'functions' || declared.overloads[0]?.scope.enclosingRecord)) return declared;
  if (args.every(({ value }) => isBuiltIn(value.type))) return declared;
  let functions: Entity | undefined = declared;
  const homes = new Set<Scope>();
  for (const { value } of args) for (const home of associatedNamespaces(value.type)) homes.add(home);
  for (const home of homes) {
    const found = lookUpMember(name, home);
    if (found?.kind === 'functions' && found.overloads.some((one) => !declared?.overloads.includes(one)))
      functions = joined(functions, applyArguments(found, typeArguments?.()));
  }
  return functions;
}

/** It belongs to no namespace. */
const isBuiltIn = (type: Type): boolean =>
  'inner' in type ? isBuiltIn(type.inner) : type.kind === 'float' || (type.kind === 'int' && !type.enumerators);

export function callName(m: Machine, call: ExpressionOf<'call'>, env: Environment): Value {
  const { callee, source: node } = call;
  const { name, qualifier, target } = callee;
  const written = target.source;
  const declared = env.entityOf(target);
  const args = passAll(m, call.args, env);
  const typeArguments = () => env.argumentsOf(callee.typeArguments);
  const entity = callee.isOpen ? withAssociated(declared, name, args, typeArguments) : declared;
  const type = entity && typeOfEntity(entity);
  if (type)
    return asTemporary(
      m,
      fromArguments(m, type.kind === 'unknown' ? { ...type, name: textOf(written) } : type, args, node),
    );
  const stored = entity && entity.kind !== 'functions' && placeOfEntity(m, entity, written);
  if (stored) return callStored(m, stored, args, node);
  const api = findLaunchApi(name, qualifier);
  // A program may have a namespace `cuda` of its own.
  if (api && !(entity && api.name !== name)) return evaluateApiLaunch(m, api, node, args);
  const model = m.services.findModel(name, qualifier, args.length);
  if (entity?.kind === 'functions') {
    const visible = args.every(({ value }) => isBuiltIn(value.type))
      ? declaredBefore(entity, written.tokens[written.from])
      : entity;
    const wins = !model || outranksLibrary(visible, model, args, env.scopeWith(call.sight.imports));
    const result = wins ? callFunctions(m, visible, args, node, m.self, qualifier !== undefined) : undefined;
    if (result) return result;
  }
  const modelled = model?.({ m, name, args, node, templateArguments: typeArguments() ?? [] });
  if (modelled) return modelled;
  const spelled = env.argumentsOf(callee.allTypeArguments) ?? [];
  escapeFunctionsAmong(m, spelled);
  const why = entity ? `no \`${name}\` in sight takes these arguments` : m.survey.undeclared.why(textOf(written));
  const constants = [...knownAmong(m, callee.numbers, env), ...classConstantsOf(m, spelled, args)];
  return callUnseen(m, { name, qualifier, args, constants, node, result: UNKNOWN, why });
}

function resultOf({ declaration, scope }: FunctionInstance): Type {
  const type = declaration.result ? resolveType(declaration.result, scope) : UNKNOWN;
  return type === AUTO ? UNKNOWN : type;
}

/** Undefined if no overload takes the arguments. A call that `namesClass` is not virtual. */
export function callFunctions(
  m: Machine,
  functions: Functions,
  args: readonly Passed[],
  node: TokenRange,
  object: Value | undefined,
  namesClass = false,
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
  name: string,
  args: readonly Passed[],
  node: TokenRange,
  typeArguments?: Functions['explicit'],
): Value {
  const closure = name === 'operator()' ? peek(m, object) : undefined;
  if (closure?.kind === 'closure') return callClosure(m, closure, args, node, typeArguments);
  const appended = append(m, object, name, args, node);
  if (appended) return appended;
  const type = staticTypeAt(m, object);
  const found = type.kind === 'record' ? lookUpMember(name, type.members) : undefined;
  const member = found && applyArguments(found, typeArguments);
  if (member?.kind === 'field') return callStored(m, fieldPlace(m, object, member), args, node);
  // A method may change a temporary, and return it for the next one in a chain.
  const held =
    object.root.kind === 'value' && type.kind === 'record'
      ? { root: m.push('this', peek(m, object)), path: [], constant: false }
      : object;
  const self = addressOf(m, held, type);
  const result = member?.kind === 'functions' ? callFunctions(m, member, args, node, self) : undefined;
  if (result) return result;
  escapeFunctionsAmong(m, typeArguments ?? []);
  const qualifier = 'name' in type ? outermostIn(type.name) : undefined;
  const why =
    type.kind === 'unknown' && type !== UNKNOWN
      ? m.survey.undeclared.why(type.name)
      : `\`${name}\` is a method that is not in sight`;
  return callUnseen(m, { name, qualifier, args, node, self, why, result: UNKNOWN });
}

/** Calls what a variable holds: a closure, a function or a functor. */
function callStored(m: Machine, place: Place, args: readonly Passed[], node: TokenRange): Value {
  const callee = peek(m, place);
  if (callee.kind === 'closure') return callClosure(m, callee, args, node);
  if (callee.type.kind === 'record') return callMethod(m, place, 'operator()', args, node);
  const result = callee.kind === 'function' ? callFunctions(m, callee.functions, args, node, undefined) : undefined;
  const name = isCall(node) ? textOf(node.callee) : '?';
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
