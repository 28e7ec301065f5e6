import type { ExpressionOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { type FunctionInstance, genericInstance, resolveOverload } from '../../frontend/cpp/semantics/overloads';
import type { FunctionEntity, Functions } from '../../frontend/cpp/semantics/scope';
import { AUTO, UNKNOWN } from '../../frontend/cpp/semantics/types';
import type { TokenRange } from '../../source/token';
import { mayWrite } from '../../survey/writes';
import { pass } from '../expressions/expressions';
import { convert } from '../expressions/initialise';
import { placeOfVariable } from '../expressions/places';
import type { Binding } from '../frame';
import type { Machine } from '../machine';
import { copyOfObject } from '../memory/copies';
import { escape, forgotten } from '../memory/forgetting';
import { addressOf, peek, pointee, read } from '../memory/memory';
import { type Closure, lost, type Passed, placeOfValue, type Value } from '../values/values';
import { argumentTypes } from './argument-types';
import { invoke } from './invoke';

export function createClosure(m: Machine, node: ExpressionOf<'closure'>, env: Environment): Value {
  const captures = new Map<string, Value>();
  const scope = env.scopeAt(node);
  const capture = (source: Passed, byReference: boolean): Value =>
    byReference
      ? convert(m, source, { kind: 'reference', inner: AUTO, constant: false })
      : source.place
        ? copyOfObject(m, source.value)
        : source.value;
  for (const name of node.names) {
    const explicit = node.captures.get(name);
    const entity = env.lookUp(name, node);
    if (explicit?.init) captures.set(name, capture(pass(m, explicit.init, env), explicit.byReference));
    else if (entity?.kind === 'local') {
      const place = placeOfVariable(m, entity);
      const source = { value: read(m, place), place, node: undefined };
      captures.set(name, capture(source, explicit?.byReference ?? node.byReference));
    }
  }
  return { kind: 'closure', type: UNKNOWN, lambda: node.source, scope, captures, self: capturedSelf(m, node) };
}

/** What a mutable lambda makes of its copy is not followed. */
function capturedSelf(m: Machine, { copiesSelf, source }: ExpressionOf<'closure'>): Value | undefined {
  const { self } = m;
  if (!self || !copiesSelf) return self;
  const copy = copyOfObject(m, peek(m, pointee(m, self)));
  if (!source.function.specifiers.has('mutable')) return addressOf(m, placeOfValue(copy), copy.type);
  escape(m, copy);
  return m.unknown(lost('this', 'it is changed by a mutable lambda'), self.type);
}

function instanceOfClosure(
  { lambda, scope }: Closure,
  args: readonly Passed[],
  explicit: Functions['explicit'],
): FunctionInstance {
  const entity: FunctionEntity = { declaration: lambda.function, prototypes: [], scope, specialisations: [] };
  const functions: Functions = { kind: 'functions', name: 'operator()', overloads: [entity], explicit };
  const resolution = lambda.function.template ? resolveOverload(functions, argumentTypes(args)) : undefined;
  return resolution?.kind === 'chosen' ? resolution.instance : genericInstance(entity);
}

export function callClosure(
  m: Machine,
  closure: Closure,
  args: readonly Passed[],
  call: TokenRange | undefined,
  templateArguments?: Functions['explicit'],
): Value {
  const { lambda } = closure;
  // A mutable lambda keeps its copies from call to call, which is not followed.
  const changing = lambda.function.specifiers.has('mutable') ? mayWrite(lambda.function, m.index) : undefined;
  const captures = [...closure.captures].map(([name, value]): Binding => {
    const current = changing?.has(name)
      ? forgotten(m, value, lost(name, `\`${name}\` is changed by a mutable lambda`))
      : value;
    return {
      name,
      token: undefined,
      value: current,
      constant: !changing && value.kind !== 'reference',
      isReference: false,
    };
  });
  return invoke(m, instanceOfClosure(closure, args, templateArguments), args, closure.self, call, captures);
}
