import type { Expression } from '../../frontend/cpp/ast';
import { textOf } from '../../frontend/cpp/locate';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { INT, type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { isPlain } from '../../frontend/cpp/semantics/walk';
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

type Assignment = Extract<Expression, { kind: 'assign' | 'update' }>;

function locateTarget(m: Machine, target: Expression, scope: Scope): Place {
  if (target.kind !== 'conditional') return locate(m, target, scope);
  const { place, value } = passArm(m, target, scope);
  return place ?? placeOfValue(value);
}

function store(m: Machine, place: Place, type: Type, source: Passed, target: Expression): Value {
  const label = {
    name: nameOfPlace(place),
    role: 'variable',
    identity: place.root.kind === 'local' ? (place.root.token ?? place.root) : place.root,
    at: target,
    expression: source.node,
  } as const;
  const value = labelled(convert(m, source, type), label);
  write(m, place, value);
  return value;
}

/** `std::tie(grid, block) = plan(n)`, for numbers and shapes. Undefined for any other assignment. */
function assignTied(m: Machine, target: Expression, { value }: Passed, scope: Scope): Value | undefined {
  if (target.kind !== 'call' || textOf(target.callee) !== 'std::tie' || !target.args.every(isPlain)) return undefined;
  if (value.type.kind !== 'record' || !/^std::(pair|tuple)</.test(value.type.name)) return undefined;
  const isSize = (type: Type): boolean => type.kind === 'int' || type === m.index.dim3;
  const stores = [];
  for (const [i, node] of target.args.entries()) {
    if (textOf(node) === 'std::ignore') continue;
    const place = locate(m, node, scope);
    const { type } = peek(m, place);
    const element = elementOf(m, value, undefined, i);
    if (!element || !isSize(element.type) || !isSize(type)) return undefined;
    stores.push(() => store(m, place, type, passed(element), node));
  }
  for (const run of stores) run();
  return m.unknown(lost('?', 'the result of `std::tie` is not followed'), UNKNOWN);
}

export function evaluateAssignment(m: Machine, expression: Assignment, scope: Scope): Value {
  const isUpdate = expression.kind === 'update';
  const target = isUpdate ? expression.operand : expression.target;
  const operator = isUpdate ? (expression.operator === '++' ? '+' : '-') : expression.operator;
  let source = isUpdate ? passed(constant(1n, INT)) : pass(m, expression.value, scope);
  const tied = operator ? undefined : assignTied(m, target, source, scope);
  if (tied) return tied;
  const place = locateTarget(m, target, scope);
  noteStored(m, place, source.value, target);
  const old = place.punnedAs || operator ? read(m, place) : peek(m, place);
  const own = !operator && old.type.kind === 'record' ? old.type.members.names.get('operator=') : undefined;
  if (own?.kind === 'functions' && own.overloads.some(({ declaration }) => declaration.body)) {
    const result = callFunctions(m, own, [source], expression, addressOf(m, place, old.type));
    if (result) return result;
  }
  if (operator) {
    const current = { value: old, place, node: target };
    const operands = isUpdate && expression.prefix ? ([current] as const) : ([current, source] as const);
    const overloaded = applyOverloaded(m, isUpdate ? expression.operator : `${operator}=`, operands, expression, scope);
    if (overloaded) return overloaded;
    source = passed(applyBinary(m, operator, current, source, expression));
  }
  // A variable that holds a callable may hold any other; what an unknown type makes of a number is unknown.
  const type: Type = old.kind === 'function' || old.kind === 'closure' ? UNKNOWN : old.type;
  const value = store(m, place, type, source, target);
  if (isUpdate && !expression.prefix) return old;
  return place.root.kind === 'local' ? reference(place) : value;
}
