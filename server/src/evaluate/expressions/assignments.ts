import type { Expression, ExpressionOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { INT, type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { callFunctions } from '../calls/calls';
import type { Machine } from '../machine';
import { addressOf, nameOfPlace, peek, read, write } from '../memory/memory';
import { labelled } from '../values/provenance';
import { constant, lost, passed, type Passed, type Place, placeOfValue, reference, type Value } from '../values/values';
import { elementOf } from './braces';
import { passArm } from './conditional';
import { noteStored } from './decisions';
import { pass } from './expressions';
import { convert } from './initialise';
import { applyBinary } from './operators';
import { applyOverloaded } from './overloaded-operators';
import { locate } from './places';

function locateTarget(m: Machine, target: Expression, env: Environment): Place {
  if (target.kind !== 'choice') return locate(m, target, env);
  const { place, value } = passArm(m, target, env);
  return place ?? placeOfValue(value);
}

function store(m: Machine, place: Place, type: Type, source: Passed, target: Expression): Value {
  const label = {
    name: nameOfPlace(place),
    role: 'variable',
    identity: place.root.kind === 'local' ? (place.root.token ?? place.root) : place.root,
    at: target.source,
    expression: source.node,
  } as const;
  const value = labelled(convert(m, source, type), label);
  write(m, place, value);
  return value;
}

/** `std::tie(grid, block) = plan(n)`. Undefined unless all are numbers and shapes. */
function assignParts(
  m: Machine,
  parts: readonly (Expression | undefined)[],
  value: Value,
  env: Environment,
): Value | undefined {
  if (value.type.kind !== 'record' || !/^std::(pair|tuple)</.test(value.type.name)) return undefined;
  const isSize = (type: Type): boolean => type.kind === 'int' || type === m.index.dim3;
  const stores = [];
  for (const [i, part] of parts.entries()) {
    if (!part) continue;
    const place = locate(m, part, env);
    const { type } = peek(m, place);
    const element = elementOf(m, value, undefined, i);
    if (!element || !isSize(element.type) || !isSize(type)) return undefined;
    stores.push(() => store(m, place, type, passed(element), part));
  }
  for (const run of stores) run();
  return m.unknown(lost('?', 'the result of `std::tie` is not followed'), UNKNOWN);
}

export function evaluateAssignment(m: Machine, node: ExpressionOf<'assign' | 'update'>, env: Environment): Value {
  const isUpdate = node.kind === 'update';
  const { target } = node;
  const operator = isUpdate ? (node.operator === '++' ? '+' : '-') : node.operator;
  let source = isUpdate ? passed(constant(1n, INT)) : pass(m, node.value, env);
  const unpacked = !isUpdate && node.parts && assignParts(m, node.parts, source.value, env);
  if (unpacked) return unpacked;
  const place = locateTarget(m, target, env);
  noteStored(m, place, source.value, target);
  const old = place.punnedAs || operator ? read(m, place) : peek(m, place);
  const own = !operator && old.type.kind === 'record' ? old.type.members.names.get('operator=') : undefined;
  if (own?.kind === 'functions' && own.overloads.some(({ declaration }) => declaration.body)) {
    const result = callFunctions(m, own, [source], node.source, addressOf(m, place, old.type));
    if (result) return result;
  }
  if (operator) {
    const current = { value: old, place, node: target.source };
    const operands = isUpdate && node.givesNew ? ([current] as const) : ([current, source] as const);
    const overloaded = applyOverloaded(m, isUpdate ? node.operator : `${operator}=`, operands, node, env);
    if (overloaded) return overloaded;
    source = passed(applyBinary(m, operator, current, source, node));
  }
  // A variable that holds a callable may hold any other; what an unknown type makes of a number is unknown.
  const type: Type = old.kind === 'function' || old.kind === 'closure' ? UNKNOWN : old.type;
  const value = store(m, place, type, source, target);
  if (isUpdate && !node.givesNew) return old;
  return place.root.kind === 'local' ? reference(place) : value;
}
