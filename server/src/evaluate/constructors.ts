import { resolveOverload } from '../semantics/overloads';
import { derivesFrom, fieldNamed, fieldsOf, typeOfField } from '../semantics/records';
import type { FieldEntity, Functions, Scope } from '../semantics/scope';
import { lastName } from '../semantics/syntax-queries';
import { pointerTo, type RecordType, type Type, UNKNOWN, UNSIGNED } from '../semantics/types';
import type { Expression, FunctionDeclaration, Initializer } from '../syntax/ast';
import type { TokenRange } from '../syntax/token';
import { originFrom, toInt } from './arithmetic';
import { fromItems, type Item, ITEMS } from './braces';
import { convert, initialise, initialValue, labelOf, toArithmetic } from './initialise';
import { invoke } from './invoke';
import { lost, type Machine } from './machine';
import { addressOf, partOf, read, write, zeroOf } from './memory';
import { EMPTY } from './state';
import { callUnseen } from './unseen-calls';
import {
  argumentTypes,
  AXES,
  constant,
  type Int,
  labelled,
  markedAsInitial,
  type Passed,
  type Place,
  retraced,
  type Value,
} from './values';

export const constructorsOf = (type: RecordType): Functions | undefined => {
  const member = type.declaration.name && type.members.names.get(lastName(type.declaration.name));
  return member?.kind === 'functions' ? member : undefined;
};

/** Macros and enumerators, by their usual spelling, hold numbers rather than shapes. */
const namesNumber = (node: Expression | undefined): boolean =>
  node?.kind === 'name' && /^[A-Z][A-Z\d_]*$/.test(lastName(node));

function makeDim3(m: Machine, type: RecordType, args: readonly Item[]): Value {
  const [first] = args;
  if (first && args.length === 1 && first.value.kind === 'list') return makeDim3(m, type, first.value.items);
  const whole = first && args.length === 1 ? toArithmetic(m, first.value, first.node) : undefined;
  // An object of an unknown type may be a dim3 as well as a number.
  const isShape = whole?.kind === 'aggregate' || (whole?.kind === 'opaque' && !namesNumber(first?.node));
  const axes = AXES.map((axis, i): [string, Value] => {
    if (whole && isShape) return [axis, toInt(m, partOf(m, whole, axis), UNSIGNED)];
    const given = args.some(({ designator }) => designator)
      ? args.find(({ designator }) => designator === axis)
      : args[i];
    if (!given) return [axis, constant(1n, UNSIGNED)];
    const size = convert(m, given, UNSIGNED);
    return [
      axis,
      whole ? retraced(size, (trace) => (trace.kind === 'comma' ? { ...trace, shaped: true } : trace)) : size,
    ];
  });
  return { kind: 'aggregate', type, parts: new Map(axes), rest: 'zero' };
}

const isCopyConstructor = ({ name, parameters: [first, second] }: FunctionDeclaration): boolean => {
  const inner = first?.type.kind === 'reference-type' && !first.type.rvalue && !second ? first.type.inner : undefined;
  const named = inner?.kind === 'const-type' ? inner.inner : inner;
  return named?.kind === 'named-type' && lastName(named.name) === lastName(name);
};

/** `vector<T> v(n)`. */
function sizedContainer(m: Machine, type: RecordType, elements: Type, { operand, trace }: Int): Value {
  const length = typeof operand === 'bigint' && operand >= 0n ? Number(operand) : undefined;
  const origin =
    length === undefined ? originFrom([trace], '') : lost('element', 'the elements of a vector are not followed');
  const items = m.unknown(origin, elements.kind === 'array' ? { ...elements, length } : elements);
  return { kind: 'aggregate', type, parts: new Map([[ITEMS, items]]), rest: 'zero' };
}

/** Runs the constructor that takes these arguments on an object in its place. False if none is seen to. */
export function runConstructor(
  m: Machine,
  place: Place,
  type: RecordType,
  args: readonly Passed[],
  node: TokenRange | undefined,
): boolean {
  const constructors = constructorsOf(type);
  const resolution = constructors && resolveOverload(constructors, argumentTypes(args));
  if (resolution?.kind !== 'chosen' || !resolution.instance.declaration.body) return false;
  invoke(m, resolution.instance, args, addressOf({ ...place, constant: false }, type), node);
  return true;
}

/** `zeroed`: the object is value-initialised, as by `T()`, rather than left indeterminate, as by `T x;`. */
export function construct(
  m: Machine,
  type: RecordType,
  args: readonly Passed[],
  node: TokenRange | undefined,
  zeroed: boolean,
): Value {
  const [first] = args;
  const source = args.length === 1 ? first?.value : undefined;
  const copiesByHand =
    first?.place &&
    constructorsOf(type)?.overloads.some(({ declaration }) => declaration.body && isCopyConstructor(declaration));
  if (source?.type.kind === 'record' && derivesFrom(source.type, type) && !copiesByHand) return source;
  if (type.name === 'dim3') return makeDim3(m, type, args);
  if (source?.kind === 'opaque' && source.type.kind === 'unknown')
    return { kind: 'aggregate', type, parts: EMPTY, rest: source.term };
  const elements = fieldNamed(type, ITEMS);
  if (elements && constructorsOf(type) && first?.value.kind === 'int')
    return sizedContainer(m, type, typeOfField(elements), first.value);
  if (!constructorsOf(type) && args.length > 1) return fromItems(m, type, args, node);
  const name = type.declaration.name ? lastName(type.declaration.name) : type.name;
  const declared =
    constructorsOf(type)?.overloads.filter(({ declaration }) => !declaration.specifiers.has('default')) ?? [];
  const defaulted =
    declared.length === 0 ||
    constructorsOf(type)?.overloads.some(
      ({ declaration }) => declaration.specifiers.has('default') && declaration.parameters.length === 0,
    );
  const rest = m.freshTerm(lost(name, `a member of \`${name}\` is not initialised`), type);
  const blank: Value = { kind: 'aggregate', type, parts: EMPTY, rest, constructed: true };
  if (args.length === 0 && defaulted && !fieldsOf(type).some(needsInitialising))
    return zeroed && zeroOf(type) ? { ...blank, rest: 'zero' } : blank;
  const place: Place = { root: m.push('this', blank), path: [], constant: false };
  if (args.length === 0 && defaulted) initialiseFields(m, place, type, fieldsOf(type), zeroed);
  else if (!runConstructor(m, place, type, args, node)) {
    const why = `the constructor of \`${name}\` is not followed`;
    return callUnseen(m, {
      name,
      qualifier: type.members.path.at(-2),
      args,
      node,
      result: type,
      why,
      candidates: declared.map(({ declaration }) => declaration),
    });
  }
  return read(m, place);
}

function needsInitialising(field: FieldEntity): boolean {
  if (field.declaration.init) return true;
  const type = field.declaration.type.kind === 'named-type' ? typeOfField(field) : UNKNOWN;
  return (
    type.kind === 'record' &&
    (type.name === 'dim3' ||
      constructorsOf(type) !== undefined ||
      fieldsOf(type).some((inner) => inner.declaration.init))
  );
}

/** Gives fields their default initialisers, which may read the fields before them. */
export function initialiseFields(
  m: Machine,
  object: Place,
  type: RecordType,
  fields: readonly FieldEntity[],
  zeroed: boolean,
): void {
  for (const field of fields) {
    const fieldType = typeOfField(field);
    let value = zeroed && !field.declaration.init ? zeroOf(fieldType) : undefined;
    if (!value && needsInitialising(field)) {
      const self = addressOf(object, type);
      value = m.withSelf(self, () =>
        markedAsInitial(
          labelled(initialValue(m, field.declaration, fieldType, field.scope), labelOf(field.declaration)),
        ),
      );
    }
    if (value) write(m, { ...object, path: [...object.path, field.name] }, value);
  }
}

/** `new T`. The object is followed only until something else may have written the heap. */
export function allocate(m: Machine, type: Type, init: Initializer | undefined, scope: Scope, node: Expression): Value {
  const inner = type.kind === 'array' ? type.inner : type;
  const pointer = m.unknown(lost('new', 'an object on the heap is not followed'), pointerTo(inner));
  if (type.kind === 'array' || pointer.kind !== 'opaque') return pointer;
  const value = init
    ? initialise(m, type, init, scope, node)
    : type.kind === 'record'
      ? construct(m, type, [], node, false)
      : undefined;
  if (value) write(m, { root: { kind: 'heap', pointer: pointer.term, type }, path: [], constant: false }, value);
  return pointer;
}
