import type { Expression } from '../../frontend/cpp/ast';
import type { ExpressionOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { shownName } from '../../frontend/cpp/semantics/identity';
import {
  type FunctionInstance,
  hasSpecifier,
  parameterTypes,
  resolveOverload,
} from '../../frontend/cpp/semantics/overloads';
import {
  basesOf,
  derivesFrom,
  fieldNamed,
  fieldsOf,
  ownFields,
  typeOfField,
  virtualBasesOf,
} from '../../frontend/cpp/semantics/records';
import type { FieldEntity, Functions } from '../../frontend/cpp/semantics/scope';
import { lastName, looksLikeMacro } from '../../frontend/cpp/semantics/syntax-queries';
import {
  pointerTo,
  type RecordType,
  sameType,
  SIZE,
  type Type,
  UNKNOWN,
  UNSIGNED,
  withoutReference,
} from '../../frontend/cpp/semantics/types';
import type { TokenRange } from '../../source/token';
import { argumentTypes } from '../calls/argument-types';
import { invoke } from '../calls/invoke';
import { callUnseen } from '../calls/unseen-calls';
import type { Machine } from '../machine';
import { constructElements, copyOfObject, hasCopyConstructor, slicedTo } from '../memory/copies';
import { escape } from '../memory/forgetting';
import { allocated } from '../memory/library-values';
import { addressOf, peek, write } from '../memory/memory';
import { partOf, zeroOf } from '../memory/parts';
import { markedAsInitial } from '../memory/placeholders';
import { objectBuiltAt } from '../memory/self-pointers';
import { EMPTY } from '../paths/state';
import { originFrom, toInt } from '../values/arithmetic';
import { retraced } from '../values/provenance';
import {
  type Aggregate,
  AXES,
  constant,
  type Int,
  ITEMS,
  lost,
  type Passed,
  type Place,
  type Value,
} from '../values/values';
import { fromItems, fromOpenPack, type Item } from './braces';
import { emptyVector } from './containers';
import { convert, initialise, initialValueOf, toArithmetic } from './initialise';

export const constructorsOf = (type: RecordType): Functions | undefined => {
  const member = type.declaration.name && type.members.names.get(lastName(type.declaration.name));
  return member?.kind === 'functions' ? member : undefined;
};

/** Macros and enumerators, by their usual spelling, hold numbers rather than shapes. */
const namesNumber = (node: Expression | undefined): boolean => node?.kind === 'name' && looksLikeMacro(lastName(node));

function makeDim3(m: Machine, type: RecordType, args: readonly Item[]): Value {
  const [first] = args;
  if (first && args.length === 1 && first.value.kind === 'list') return makeDim3(m, type, first.value.items);
  const whole = first && args.length === 1 ? toArithmetic(m, first.value, first.node) : undefined;
  // An object of an unknown type may be a dim3 as well as a number.
  const isShape =
    whole?.kind === 'aggregate' || (whole?.kind === 'opaque' && !namesNumber(first?.node) && !whole.number);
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

/** The `n` of `vector<T> v(n)`, or the length of a vector of another kind that is copied. */
function lengthGivenBy(m: Machine, value: Value): Int | undefined {
  const items = fieldNamed(value.type, ITEMS) && partOf(m, value, ITEMS).type;
  if (items?.kind === 'array' && items.length !== undefined) return constant(BigInt(items.length), SIZE);
  return value.kind === 'int' ? value : undefined;
}

function sizedContainer(m: Machine, type: RecordType, elements: Type, size: Int, args: readonly Passed[]): Value {
  const { operand, trace } = size;
  for (const { value } of args) escape(m, value);
  constructElements(m, elements);
  const length = typeof operand === 'bigint' && operand >= 0n ? Number(operand) : undefined;
  const origin =
    length === undefined ? originFrom([trace], '') : lost('element', 'the elements of a vector are not followed');
  const items = m.unknown(origin, elements.kind === 'array' ? { ...elements, length } : elements);
  return { kind: 'aggregate', type, parts: new Map([[ITEMS, items]]), rest: 'zero' };
}

/** One implicit conversion never leads to a second, which could lead back to the first. */
function convertsAgain(instance: FunctionInstance, source: Passed | undefined): boolean {
  const wanted = withoutReference(parameterTypes(instance)[0] ?? UNKNOWN);
  const given = source?.value;
  if (wanted.kind !== 'record' || !given || given.kind === 'list') return false;
  return given.type.kind !== 'record' || !derivesFrom(given.type, wanted);
}

/** Runs the constructor that takes these arguments on an object in its place. False if none is seen to. */
function runConstructor(
  m: Machine,
  place: Place,
  type: RecordType,
  args: readonly Passed[],
  node: TokenRange | undefined,
  constructors = constructorsOf(type),
): boolean {
  const resolution = constructors && resolveOverload(constructors, argumentTypes(args));
  if (resolution?.kind !== 'chosen' || !resolution.instance.declaration.body) return false;
  const isImplicit = constructors !== constructorsOf(type);
  if (isImplicit && convertsAgain(resolution.instance, args[0])) return false;
  invoke(m, resolution.instance, args, addressOf(m, { ...place, constant: false }, type), node);
  return true;
}

/** Undefined if the class's own constructor makes the copy. A temporary of the same class is not copied at all. */
function copyAs(m: Machine, type: RecordType, source: Aggregate, from: Passed): Value | undefined {
  const isWhole = source.type === type || sameType(source.type, type) !== false;
  if (isWhole && !from.place) return source;
  const resolution = hasCopyConstructor(type)
    ? resolveOverload(constructorsOf(type)!, argumentTypes([from]))
    : undefined;
  if (resolution?.kind === 'chosen' && resolution.instance.declaration.body) return undefined;
  return copyOfObject(m, isWhole ? source : slicedTo(m, type, source));
}

/** `zeroed`: the object is value-initialised, as by `T()`, rather than left indeterminate, as by `T x;`. */
export function construct(
  m: Machine,
  type: RecordType,
  args: readonly Passed[],
  node: TokenRange | undefined,
  zeroed: boolean,
  constructors = constructorsOf(type),
): Value {
  const [first] = args;
  const source = args.length === 1 ? first?.value : undefined;
  if (first && source?.kind === 'aggregate' && source.type.kind === 'record' && derivesFrom(source.type, type)) {
    const copy = copyAs(m, type, source, first);
    if (copy) return copy;
  }
  const elements = fieldNamed(type, ITEMS);
  const isModelled = type.name === 'dim3' || elements !== undefined;
  if (isModelled && args.some(({ open }) => open)) return fromOpenPack(m, args, type);
  if (type.name === 'dim3') return makeDim3(m, type, args);
  const empty = args.length === 0 && emptyVector(type);
  if (empty) return empty;
  if (source?.kind === 'opaque' && source.type.kind === 'unknown')
    return { kind: 'aggregate', type, parts: EMPTY, rest: source.term };
  const length = elements && constructors && first && lengthGivenBy(m, first.value);
  if (length) return sizedContainer(m, type, typeOfField(elements), length, args);
  if (!constructors && args.length > 1) return fromItems(m, type, args, node);
  const name = type.declaration.name ? lastName(type.declaration.name) : shownName(type.name);
  const declared = constructors?.overloads.filter(({ declaration }) => !declaration.specifiers.has('default')) ?? [];
  const defaulted =
    declared.length === 0 ||
    constructors?.overloads.some(
      ({ declaration }) => declaration.specifiers.has('default') && declaration.parameters.length === 0,
    );
  const rest = m.freshTerm(lost(name, `a member of \`${name}\` is not initialised`), type);
  const blank: Value = { kind: 'aggregate', type, parts: EMPTY, rest, constructed: true };
  const runsBases = basesOf(type).some(runsConstructor);
  if (args.length === 0 && defaulted && !runsBases && !fieldsOf(type).some(needsInitialising))
    return zeroed && zeroOf(type) ? { ...blank, rest: 'zero' } : blank;
  const place: Place = { root: m.push('this', blank), path: [], constant: false };
  if (args.length === 0 && defaulted) {
    if (runsBases) initialiseBases(m, place, type, () => []);
    initialiseFields(m, place, type, runsBases ? ownFields(type) : fieldsOf(type), zeroed);
  } else if (!runConstructor(m, place, type, args, node, constructors)) {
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
  return objectBuiltAt(m, place);
}

/** A conversion that nothing spells out, for which an `explicit` constructor does not count. */
export function convertToClass(m: Machine, type: RecordType, source: Passed): Value {
  const all = constructorsOf(type);
  const implicit = all && { ...all, overloads: all.overloads.filter((one) => !hasSpecifier(one, 'explicit')) };
  return construct(m, type, [source], source.node, true, implicit);
}

const runsConstructor = (type: Type): boolean =>
  type.kind === 'record' && (constructorsOf(type) !== undefined || basesOf(type).some(runsConstructor));

export function initialiseAs(m: Machine, object: Place, type: RecordType, args: readonly Passed[]): void {
  if (runConstructor(m, object, type, args, undefined)) return;
  const built = construct(m, type, args, undefined, false);
  const whole = peek(m, object);
  if (built.kind === 'aggregate' && whole.kind === 'aggregate')
    write(m, object, { ...whole, parts: new Map([...built.parts, ...whole.parts]) });
}

/** The most derived class constructs all virtual bases. */
export function initialiseBases(
  m: Machine,
  object: Place,
  type: RecordType,
  argumentsFor: (base: RecordType) => Passed[],
): void {
  const shared = virtualBasesOf(type);
  const isWhole = shared.length > 0 && sameType(peek(m, object).type, type) !== false;
  for (const base of new Set([...shared, ...basesOf(type)]))
    if (base.kind === 'record' && (isWhole || !shared.includes(base)))
      initialiseAs(m, object, base, argumentsFor(base));
}

function needsInitialising(field: FieldEntity): boolean {
  if (field.declaration.init) return true;
  const type = field.declaration.type.kind === 'named-type' ? typeOfField(field) : UNKNOWN;
  return (
    type.kind === 'record' &&
    (type.name === 'dim3' || runsConstructor(type) || fieldsOf(type).some((inner) => inner.declaration.init))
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
      const self = addressOf(m, object, type);
      value = m.withSelf(self, () => markedAsInitial(initialValueOf(m, field, fieldType)));
    }
    if (value) write(m, { ...object, path: [...object.path, field.name] }, value);
  }
}

/** `new T`. */
export function allocate(
  m: Machine,
  { type: written, init, source: node }: ExpressionOf<'allocate'>,
  env: Environment,
): Value {
  const type = env.typeOf(written);
  if (type.kind === 'array') {
    constructElements(m, type);
    // A class, or the program, may have an `operator new` that gives managed memory.
    const isPlain = (type.inner.kind === 'int' || type.inner.kind === 'float') && !m.index.replacesNew;
    return isPlain
      ? allocated(m, 'new', pointerTo(type.inner), { space: 'host', bytes: undefined, offset: 0, node })
      : onHeap(m, 'new', type.inner, undefined);
  }
  const value = init
    ? initialise(m, type, init, env, node)
    : type.kind === 'record'
      ? construct(m, type, [], node, false)
      : undefined;
  return onHeap(m, 'new', type, value);
}

/** A pointer to a new object, which is followed only until something else may have written the heap. */
export function onHeap(m: Machine, name: string, type: Type, value: Value | undefined): Value {
  const pointer = m.unknown(lost(name, 'an object on the heap is not followed'), pointerTo(type));
  if (value && pointer.kind === 'opaque')
    write(m, { root: { kind: 'heap', pointer: pointer.term, type }, path: [], constant: false }, value);
  return pointer;
}
