import type { Origin } from '../../domain/terms';
import { shownName } from '../../frontend/cpp/semantics/identity';
import { derivesFrom, fieldNamed, fieldsOf, hasUnknownBase, typeOfField } from '../../frontend/cpp/semantics/records';
import { mentionsAny } from '../../frontend/cpp/semantics/syntax-queries';
import {
  type ArrayType,
  AUTO,
  type RecordType,
  sameType,
  type Type,
  typeName,
  UNKNOWN,
} from '../../frontend/cpp/semantics/types';
import { lookUpMember } from '../../frontend/cpp/semantics/visibility';
import type { TokenRange } from '../../source/token';
import type { Machine } from '../machine';
import { escape } from '../memory/forgetting';
import { partPlace, write } from '../memory/memory';
import { partOf, zeroOf } from '../memory/parts';
import { objectBuiltAt } from '../memory/self-pointers';
import { ITEMS, list, lost, NOTHING, passed, type Passed, type Place, reference, type Value } from '../values/values';
import { construct, constructorsOf, initialiseFields } from './constructors';
import { convert, lendTo, toUnknownType } from './initialise';

export type Item = Passed & { readonly designator?: string };

const LIST_TYPE: ReadonlySet<string> = new Set(['initializer_list', 'std::initializer_list']);

const isAggregate = (type: Type): type is ArrayType | RecordType =>
  type.kind === 'array' || (type.kind === 'record' && type.name !== 'dim3' && !constructorsOf(type));

/** The items that no member has taken yet, the next one last. */
interface Queue {
  readonly items: Item[];
  /** A member has taken some of them, and it is not known how many. */
  isLost: boolean;
}

/** Takes one member's items off the queue; inner braces may be left out. */
function takeMember(m: Machine, type: Type, queue: Queue, node: TokenRange | undefined): Value {
  const next = queue.items.at(-1);
  if (!next) return NOTHING;
  const isWhole =
    next.value.kind === 'list' || next.value.kind === 'opaque' || sameType(next.value.type, type) !== false;
  const elided = isAggregate(type) && !isWhole && next.designator === undefined;
  if (elided) return fill(m, type, queue, node);
  queue.items.pop();
  return convert(m, next, type);
}

const MAX_ELEMENTS = 512;

function fill(m: Machine, type: ArrayType | RecordType, queue: Queue, node: TokenRange | undefined): Value {
  const { items } = queue;
  m.step();
  if (type.kind === 'array') {
    const isText = type.inner.kind === 'int' && items.at(-1)?.node?.kind === 'string';
    if (isText) return convert(m, items.pop()!, type);
    const parts = new Map<string, Value>();
    const count = items.length;
    while (items.length > 0 && parts.size < Math.min(type.length ?? Infinity, MAX_ELEMENTS) && parts.size < count)
      parts.set(`${parts.size}`, takeMember(m, type.inner, queue, node));
    if (parts.size === MAX_ELEMENTS && items.length > 0)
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
  const name = shownName(type.name);
  const blank = m.unknown(lost(name, `a member of \`${name}\` is not followed`), type);
  if (
    type.declaration.bases.length > 0 ||
    type.declaration.union ||
    hasUnknownBase(type) ||
    !type.declaration.members ||
    fields.some(({ irregular }) => irregular) ||
    type.declaration.members.some(({ kind }) => kind === 'unparsed')
  ) {
    if (items.length > 0 || hasUnknownBase(type)) {
      queue.isLost ||= items.length > 0;
      escape(m, list(items.splice(0)));
      return blank;
    }
  }
  const object: Place = { root: m.push('this', blank), path: [], constant: false };
  for (const field of fields) {
    const next = items.at(-1);
    const given = next && (next.designator === undefined || next.designator === field.name);
    if (given) write(m, { ...object, path: [field.name] }, takeMember(m, typeOfField(field), queue, node));
    else initialiseFields(m, object, type, [field], true);
    // A designator for a field that the prelude leaves out.
    while (items.at(-1)?.designator !== undefined && !fieldNamed(type, items.at(-1)?.designator ?? '')) items.pop();
  }
  return objectBuiltAt(m, object);
}

/** Gives up on what is made of the items, which may then hold on to any of them. */
export function notFollowed(m: Machine, items: readonly Passed[], type: Type, origin: Origin): Value {
  escape(m, list(items));
  return m.unknown(origin, type);
}

/** What is made of items among which is a pack of unknown length. */
export const fromOpenPack = (m: Machine, items: readonly Passed[], type: Type): Value =>
  notFollowed(m, items, type, lost('…', 'the length of a parameter pack is not in sight'));

/** `vector<T>{a, b}` may also give a count and a value, a range or another list, if these do not make a `T`. */
function mayBeArguments(items: readonly Item[], element: Type): boolean {
  const [first] = items;
  if (!first || items.length > 2 || sameType(first.value.type, element)) return false;
  const isNumber = ({ kind }: Type): boolean => kind === 'int' || kind === 'float';
  if (isNumber(first.value.type)) return !isNumber(element) && typeName(element) !== 'dim3';
  if (first.value.kind === 'list') return isNumber(element);
  const isCallable = first.value.kind === 'function' || first.value.kind === 'closure';
  return !isCallable && first.node?.kind !== 'string';
}

const fromUnplaced = (m: Machine, items: readonly Item[], type: Type): Value =>
  notFollowed(m, items, type, lost('{…}', 'which member gets which item of a braced list is not known'));

/** `T{items}`. */
export function fromItems(m: Machine, type: Type, items: readonly Item[], node: TokenRange | undefined): Value {
  const [first] = items;
  if (items.some(({ open }) => open)) return fromOpenPack(m, items, type);
  if (type.kind === 'record') {
    if (items.length === 1 && first?.value.type.kind === 'record' && derivesFrom(first.value.type, type))
      return construct(m, type, items, node, true);
    const elements = lookUpMember(ITEMS, type.members);
    if (elements?.kind === 'field' && constructorsOf(type)) {
      const array = typeOfField(elements);
      if (array.kind === 'array' && mayBeArguments(items, array.inner)) return fromUnplaced(m, items, type);
      const parts = new Map([[ITEMS, fromItems(m, array, items, node)]]);
      return { kind: 'aggregate', type, parts, rest: 'zero' };
    }
    const takesList =
      items.length > 0 &&
      constructorsOf(type)?.overloads.some(
        ({ declaration }) =>
          declaration.parameters[0] &&
          mentionsAny({ ...declaration, to: declaration.body?.from ?? declaration.to }, LIST_TYPE),
      );
    if (!isAggregate(type)) return construct(m, type, takesList ? [passed(list(items))] : items, node, true);
  }
  if (isAggregate(type)) {
    const queue: Queue = { items: items.toReversed(), isLost: false };
    const filled = fill(m, type, queue, node);
    // Items that are left over belonged to a member whose type is out of sight.
    const isAstray = queue.isLost || queue.items.length > 0;
    return isAstray && filled.kind === 'aggregate' && filled.parts.size > 0 ? fromUnplaced(m, items, type) : filled;
  }
  if (type.kind === 'unknown') {
    lendTo(m, type, items);
    return toUnknownType(m, list(items), type);
  }
  return first ? convert(m, first, type) : (zeroOf(type) ?? NOTHING);
}

/** Where `std::get` and a structured binding find an element; empty if the type has none there. */
function pathToElement(type: Type, index: number): string[] {
  if (type.kind === 'array') return [`${index}`];
  // With a `get` of its own, a class may well be like a tuple of something else than its fields.
  const fields =
    type.kind === 'record' && !lookUpMember('get', type.members) ? fieldsOf(type).map(({ name }) => name) : [];
  return fields[0] === ITEMS ? [ITEMS, `${index}`] : fields.slice(index, index + 1);
}

/** An element of a tuple or its like: a reference if the whole has a place, or the element is one itself. */
export function elementOf(m: Machine, whole: Value, place: Place | undefined, index: number): Value | undefined {
  const path = pathToElement(whole.type, index);
  if (path.length === 0) return undefined;
  const part = path.reduce((value, step) => partOf(m, value, step), whole);
  return place && part.kind !== 'reference' ? reference(path.reduce(partPlace, place)) : part;
}
