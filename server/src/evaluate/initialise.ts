import { lookUpMember } from '../semantics/lookup';
import { resolveOverload } from '../semantics/overloads';
import { basesOf, derivesFrom, fieldNamed, fieldsOf, hasUnknownBase, typeOfField } from '../semantics/records';
import type { FieldEntity, Functions, Scope } from '../semantics/scope';
import { lastName, mentionsOf, nameToken } from '../semantics/syntax-queries';
import {
  type ArrayType,
  AUTO,
  type IndirectType,
  pointerTo,
  type RecordType,
  sameType,
  type Type,
  UNKNOWN,
  UNSIGNED,
} from '../semantics/types';
import type { Expression, FunctionDeclaration, Initializer, VariableDeclaration } from '../syntax/ast';
import type { TokenRange } from '../syntax/token';
import { originFrom, toFloat, toInt } from './arithmetic';
import { callMethod } from './calls';
import { pass, passAll } from './expressions';
import { invoke } from './invoke';
import { lost, type Machine } from './machine';
import { addressOf, decay, escape, partOf, peek, read, write, zeroOf } from './memory';
import { EMPTY } from './state';
import { firstInput, type Label } from './trace';
import { callUnseen } from './unseen-calls';
import {
  constant,
  type Int,
  labelled,
  list,
  markedAsInitial,
  NOTHING,
  NULL,
  type Passed,
  passed,
  type Place,
  placeOfValue,
  reference,
  retraced,
  tracesOf,
  type Value,
} from './values';

type Item = Passed & { readonly designator?: string };

const AXES = ['x', 'y', 'z'] as const;
/** The prelude's containers keep their elements in this field. */
export const ITEMS = '__items';

export function labelOf(declaration: VariableDeclaration): Label {
  const token = nameToken(declaration.name) ?? declaration;
  const { init } = declaration;
  const expression = init?.kind === 'value' ? init.value : init?.args.length === 1 ? init.args[0] : undefined;
  return {
    name: lastName(declaration.name),
    role: 'variable',
    identity: token,
    at: token,
    expression: expression?.kind === 'braces' ? undefined : expression,
  };
}

/** What a variable or a field holds once its declaration has run. */
export function initialValue(m: Machine, declaration: VariableDeclaration, type: Type, scope: Scope): Value {
  if (declaration.init) return initialise(m, type, declaration.init, scope, declaration);
  const name = lastName(declaration.name);
  return type.kind === 'record'
    ? construct(m, type, [], declaration, false)
    : m.unknown(lost(name, `\`${name}\` is not initialised`), type);
}

export function initialise(m: Machine, type: Type, init: Initializer, scope: Scope, node: TokenRange): Value {
  if (init.kind === 'value') return convert(m, pass(m, init.value, scope), type);
  return fromArguments(m, type, passAll(m, init.args, scope), node);
}

/** `T(args)`. */
export function fromArguments(m: Machine, type: Type, args: readonly Passed[], node: TokenRange): Value {
  if (type.kind === 'record') return construct(m, type, args, node, true);
  const [only] = args;
  if (type.kind === 'unknown' && type !== AUTO) {
    const parts = type.name.replace(/<.*/s, '').split('::');
    const value = callUnseen(m, {
      name: parts.at(-1) ?? '',
      qualifier: parts.at(-2),
      args,
      node,
      result: type,
      why: m.session.notDeclared(type.name),
    });
    return only && args.length === 1 && (only.value.kind === 'closure' || only.value.kind === 'function')
      ? only.value
      : value;
  }
  return only ? convert(m, only, type) : fromItems(m, type, [], node);
}

function conversionOperator(type: Type): string | undefined {
  if (type.kind !== 'record') return undefined;
  const own = [...type.members.names.keys()].filter((name) => /^operator \w/.test(name));
  return own.length > 0 ? (own.length === 1 ? own[0] : undefined) : basesOf(type).map(conversionOperator).find(Boolean);
}

/** Applies a class's one conversion operator. */
export function toArithmetic(m: Machine, value: Value, node: Expression | undefined): Value {
  const name = value.kind === 'aggregate' ? conversionOperator(value.type) : undefined;
  if (!name || !node || value.type.kind !== 'record') return value;
  const result = callMethod(m, placeOfValue(value), { name, args: undefined }, [], node, value.type.members);
  return result.kind === 'reference' ? read(m, result.place) : result;
}

const isInferred = (type: Type): boolean =>
  type === AUTO || ((type.kind === 'pointer' || type.kind === 'reference') && isInferred(type.inner));

function bindReference(m: Machine, source: Passed, type: IndirectType): Value {
  const { value, place } = source;
  const { inner } = type;
  const related = inner.kind === 'record' && value.type.kind === 'record' && derivesFrom(value.type, inner);
  const binds =
    related ||
    inner.kind === 'array' ||
    isInferred(inner) ||
    sameType(value.type, inner) !== false ||
    (inner.kind === 'unknown' && value.kind !== 'list');
  if (!place || (!binds && type.constant)) return binds && value.kind !== 'list' ? value : convert(m, source, inner);
  if (place.root.kind === 'local') place.root.aliased = true;
  return reference({ ...place, constant: type.constant || place.constant, punnedAs: binds ? place.punnedAs : inner });
}

function toPointer(m: Machine, value: Value, type: IndirectType): Value {
  if (value.kind === 'function' || value.kind === 'closure') return value;
  if (value.kind === 'pointer' || value.kind === 'opaque') return { ...value, type };
  if (value.kind === 'int' && value.operand === 0n) return { ...NULL, type };
  return m.unknown(originFrom(tracesOf(value), 'an address is known only at run time'), type);
}

/** What a type that is out of sight makes of a value is unknown, unless it can only hold it. */
function toUnknownType(m: Machine, value: Value, type: Type & { kind: 'unknown' }): Value {
  if (value.kind === 'function' || value.kind === 'closure' || value.kind === 'opaque') return value;
  escape(m, value);
  const traces = tracesOf(value);
  const input = traces.map(firstInput).find(Boolean);
  return m.unknown(
    input
      ? originFrom(traces, '')
      : lost(type.name, type === UNKNOWN ? 'its type is not known' : m.session.notDeclared(type.name)),
    type,
    traces,
  );
}

export function convert(m: Machine, source: Passed, type: Type): Value {
  if (type.kind === 'reference') return bindReference(m, source, type);
  if (isInferred(type))
    return source.value.kind === 'list'
      ? fromItems(m, { kind: 'array', inner: AUTO, length: undefined }, source.value.items, undefined)
      : decay(source);
  if (source.value.kind === 'list') return fromItems(m, type, source.value.items, source.node);
  const value = type.kind === 'array' && source.value.kind === 'aggregate' ? source.value : decay(source);
  switch (type.kind) {
    case 'int':
      if (value.kind === 'pointer' && type.bytes > 1) escape(m, value);
      return toInt(m, toArithmetic(m, value, source.node), type);
    case 'float':
      return toFloat(m, toArithmetic(m, value, source.node), type);
    case 'pointer':
      return toPointer(m, toArithmetic(m, value, source.node), type);
    case 'record':
      return construct(m, type, [{ ...source, value }], source.node, true);
    case 'array':
      return value.kind === 'aggregate' ? value : m.unknown(lost('?', 'strings are not followed'), type);
    case 'unknown':
      return toUnknownType(m, value, type);
    case 'function':
      return value;
    case 'void':
      return NOTHING;
  }
}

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
  const resolution =
    constructors &&
    resolveOverload(
      constructors,
      args.map(({ value }) => value.type),
    );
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
  return peek(m, place);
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

const isAggregate = (type: Type): type is ArrayType | RecordType =>
  type.kind === 'array' || (type.kind === 'record' && type.name !== 'dim3' && !constructorsOf(type));

/** Takes one member's items off the queue; inner braces may be left out. */
function takeMember(m: Machine, type: Type, queue: Item[], node: TokenRange | undefined): Value {
  const next = queue.at(-1);
  if (!next) return NOTHING;
  const isWhole =
    next.value.kind === 'list' || next.value.kind === 'opaque' || sameType(next.value.type, type) !== false;
  const elided = isAggregate(type) && !isWhole && next.designator === undefined;
  if (elided) return fill(m, type, queue, node);
  queue.pop();
  return convert(m, next, type);
}

const MAX_ELEMENTS = 512;

function fill(m: Machine, type: ArrayType | RecordType, queue: Item[], node: TokenRange | undefined): Value {
  m.step();
  if (type.kind === 'array') {
    const parts = new Map<string, Value>();
    const count = queue.length;
    while (queue.length > 0 && parts.size < Math.min(type.length ?? Infinity, MAX_ELEMENTS) && parts.size < count)
      parts.set(`${parts.size}`, takeMember(m, type.inner, queue, node));
    if (parts.size === MAX_ELEMENTS && queue.length > 0)
      return m.unknown(lost('table', `a table of more than ${MAX_ELEMENTS} elements is not followed`), type);
    const inner = type.inner === AUTO ? (parts.get('0')?.type ?? UNKNOWN) : type.inner;
    return {
      kind: 'aggregate',
      type: { kind: 'array', inner, length: type.length ?? parts.size },
      parts,
      rest: 'zero',
    };
  }
  const fields = fieldsOf(type);
  const blank = m.unknown(lost(type.name, `a member of \`${type.name}\` is not followed`), type);
  if (
    type.declaration.bases.length > 0 ||
    type.declaration.union ||
    hasUnknownBase(type) ||
    !type.declaration.members ||
    fields.some(({ irregular }) => irregular) ||
    type.declaration.members.some(({ kind }) => kind === 'unparsed')
  ) {
    if (queue.length > 0 || hasUnknownBase(type)) {
      escape(m, list(queue.splice(0)));
      return blank;
    }
  }
  const object: Place = { root: m.push('this', blank), path: [], constant: false };
  for (const field of fields) {
    const next = queue.at(-1);
    const given = next && (next.designator === undefined || next.designator === field.name);
    if (given) write(m, { ...object, path: [field.name] }, takeMember(m, typeOfField(field), queue, node));
    else initialiseFields(m, object, type, [field], true);
    // A designator for a field that the prelude leaves out.
    while (queue.at(-1)?.designator !== undefined && !fieldNamed(type, queue.at(-1)?.designator ?? '')) queue.pop();
  }
  return peek(m, object);
}

/** `T{items}`. */
function fromItems(m: Machine, type: Type, items: readonly Item[], node: TokenRange | undefined): Value {
  const [first] = items;
  if (type.kind === 'record') {
    if (items.length === 1 && first?.value.type.kind === 'record' && derivesFrom(first.value.type, type))
      return first.value;
    const elements = lookUpMember(ITEMS, type.members);
    if (elements?.kind === 'field' && constructorsOf(type)) {
      const parts = new Map([[ITEMS, fromItems(m, typeOfField(elements), items, node)]]);
      return { kind: 'aggregate', type, parts, rest: 'zero' };
    }
    const takesList =
      items.length > 0 &&
      constructorsOf(type)?.overloads.some(
        ({ declaration }) =>
          declaration.parameters[0] &&
          mentionsOf({ ...declaration, to: declaration.body?.from ?? declaration.to }).has('initializer_list'),
      );
    if (!isAggregate(type)) return construct(m, type, takesList ? [passed(list(items))] : items, node, true);
  }
  if (isAggregate(type)) return fill(m, type, items.toReversed(), node);
  if (type.kind === 'unknown') return toUnknownType(m, list(items), type);
  return first ? convert(m, first, type) : (zeroOf(type) ?? NOTHING);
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
