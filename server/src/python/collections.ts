// Tuples, lists, dicts and ranges.
import type { Expression, Of } from '../frontend/python/ast';
import type { Span } from '../source/source';
import { callSpecial, forgetItems, opaqueBehind, partOf } from './attributes';
import { evaluate } from './expressions';
import { forget } from './forgetting';
import { Machine } from './machine';
import { sliceOfArray } from './models/arrays';
import { constant } from './numbers';
import { textValue } from './strings';
import {
  type Arguments,
  type Container,
  type Entries,
  type Int,
  integerOf,
  keyOf,
  NONE,
  type Plain,
  tuple,
  type Value,
} from './values';

/** What is longer holds data, and is left unknown. */
export const MAX_ITEMS = 64;

export const listOf = (m: Machine, items: readonly Value[] | undefined, node: Span): Container => ({
  kind: 'list',
  cell: m.cell('the list', items && items.length <= MAX_ITEMS ? tuple(items) : m.unknown(node)),
});

export function dictOf(m: Machine, given: Iterable<readonly [Value, Value]>, isOpen = false): Container {
  return { kind: 'dict', cell: m.cell('the dict', withPairs(m, { kind: 'entries', pairs: new Map(), isOpen }, given)) };
}

/** A key that is not known may replace any entry. */
function withPairs(m: Machine, entries: Entries, added: Iterable<readonly [Value, Value]>): Entries {
  const pairs = new Map(entries.pairs);
  let { isOpen } = entries;
  for (const pair of added) {
    const key = keyOf(m.resolve(pair[0]));
    if (key !== undefined && pairs.size < 4 * MAX_ITEMS) pairs.set(key, pair);
    else {
      pairs.clear();
      isOpen = true;
    }
  }
  return { kind: 'entries', pairs, isOpen };
}

export function entriesOf(m: Machine, given: Value): Entries | undefined {
  const value = m.resolve(given);
  return value.kind === 'dict' ? entriesOf(m, value.cell.value) : value.kind === 'entries' ? value : undefined;
}

function itemsOfRange(bounds: readonly Int[]): Value[] | undefined {
  const [start = NaN, stop = NaN, step = NaN] = bounds.map(integerOf);
  const length = Math.max(Math.ceil((stop - start) / step), 0);
  return length <= MAX_ITEMS && Number.isSafeInteger(start + stop)
    ? Array.from({ length }, (_, i) => constant(start + i * step))
    : undefined;
}

/** What a loop over the value gets, if that is known. */
export function itemsOf(m: Machine, given: Value): readonly Value[] | undefined {
  const value = m.resolve(given);
  switch (value.kind) {
    case 'tuple':
      return value.items;
    case 'list':
    case 'dict':
      return itemsOf(m, value.cell.value);
    case 'entries':
      return value.isOpen ? undefined : [...value.pairs.values()].map(([key]) => key);
    case 'modelled':
      return value.range && itemsOfRange(value.range);
    default:
      return undefined;
  }
}

/** Undefined if a `*` has an unknown length. */
export function evaluateItems(m: Machine, nodes: readonly Expression[]): Value[] | undefined {
  const parts = nodes.map((node) => (node.kind === '*' ? itemsOf(m, evaluate(m, node.operand)) : [evaluate(m, node)]));
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

/** `a, b, c = *x.shape, n`: the count of the targets tells the length of the one `*`. */
export function evaluateUnpacked(m: Machine, node: Expression, count: number): Value {
  if (node.kind !== 'tuple' || node.items.filter(({ kind }) => kind === '*').length !== 1) return evaluate(m, node);
  const spread = (whole: Value): readonly Value[] =>
    itemsOf(m, whole) ??
    Array.from({ length: count + 1 - node.items.length }, (_, i) =>
      m.split(whole, (one) => itemOf(m, one, constant(i), node) ?? m.unknown(node)),
    );
  return tuple(
    node.items.flatMap((item) => (item.kind === '*' ? spread(evaluate(m, item.operand)) : evaluate(m, item))),
  );
}

export function evaluateDict(m: Machine, { entries }: Of<'dict'>): Value {
  const pairs: (readonly [Value, Value])[] = [];
  for (const entry of entries) {
    const value = evaluate(m, entry.kind === '**' ? entry.operand : entry);
    const spread = entriesOf(m, value);
    if (value.kind === 'tuple') pairs.push([value.items[0]!, value.items[1]!]);
    else pairs.push(...(spread?.isOpen === false ? [] : [[value, value] as const]), ...(spread?.pairs.values() ?? []));
  }
  return dictOf(m, pairs);
}

/** NaN for one that is not known. */
function boundsOf(m: Machine, { bounds }: Of<'slice'>): (number | undefined)[] {
  const given = bounds.map((bound) => bound && m.resolve(evaluate(m, bound)));
  return given.map((bound) => (!bound || bound.kind === 'none' ? undefined : (integerOf(bound) ?? NaN)));
}

function sliceOf(
  items: readonly Value[],
  [start, stop, step = 1]: readonly (number | undefined)[],
): readonly Value[] | undefined {
  if (Number.isNaN(start) || Number.isNaN(stop)) return undefined;
  if (step === -1 && start === undefined && stop === undefined) return items.toReversed();
  return step > 0 ? items.slice(start, stop).filter((_, i) => i % step === 0) : undefined;
}

export function itemOf(m: Machine, whole: Plain, index: Plain, node: Span): Value | undefined {
  switch (whole.kind) {
    case 'list':
    case 'dict':
      return m.split(whole.cell.value, (contents) => itemOf(m, contents, index, node) ?? m.unknown(node));
    case 'tuple': {
      const position = integerOf(index);
      if (position === undefined) forget(m, whole);
      return position === undefined ? undefined : whole.items.at(position);
    }
    case 'entries': {
      const key = keyOf(index);
      if (key === undefined) forget(m, whole);
      return key === undefined ? undefined : whole.pairs.get(key)?.[1];
    }
    default: {
      const key = keyOf(index);
      const holder = key === undefined ? undefined : opaqueBehind(m, whole);
      return holder && partOf(m, holder, `[${key}]`).value;
    }
  }
}

export function evaluateSubscript(m: Machine, node: Of<'subscript'>): Value {
  const { index } = node;
  return m.split(evaluate(m, node.object), (whole) => {
    if (index.kind === 'slice') {
      if (whole.kind === 'array') return sliceOfArray(whole, boundsOf(m, index)) ?? m.unknown(node);
      const all = whole.kind === 'dict' ? undefined : itemsOf(m, whole);
      const items = all && sliceOf(all, boundsOf(m, index));
      return !items ? m.unknown(node) : whole.kind === 'list' ? listOf(m, items, node) : tuple(items);
    }
    const given = { value: evaluate(m, index), node: index };
    const special =
      whole.kind === 'modelled'
        ? whole.item?.(given)
        : whole.kind === 'instance'
          ? callSpecial(m, whole, '__getitem__', given)
          : undefined;
    return special ?? m.split(given.value, (key) => itemOf(m, whole, key, node) ?? m.unknown(node));
  });
}

export function storeItem(m: Machine, whole: Plain, index: Value, value: Value): void {
  if (whole.kind !== 'list' && whole.kind !== 'dict') {
    forget(m, value);
    const holder = opaqueBehind(m, whole);
    return holder ? forgetItems(m, holder) : whole.kind === 'instance' ? forget(m, whole) : undefined;
  }
  m.splitAll([whole.cell.value, index], ([contents, key]) => {
    const position = integerOf(key!);
    if (contents!.kind === 'entries') m.set(whole.cell, withPairs(m, contents!, [[key!, value]]));
    else if (contents!.kind === 'tuple' && position !== undefined && contents!.items.at(position))
      m.set(whole.cell, tuple(contents!.items.with(position, value)));
    else [whole, value].forEach((part) => forget(m, part));
  });
}

/** Undefined for a method that is not understood, which may change the container. */
export function methodOfContainer(m: Machine, { cell }: Container, name: string, args: Arguments): Value | undefined {
  const contents = m.resolve(cell.value);
  const [first, second] = args.positional.map(({ value }) => m.resolve(value));
  const changed = (value: Value): Value => (m.set(cell, value), NONE);
  if (args.rest.length > 0 || args.hasMoreNames) return undefined;
  if (contents.kind === 'tuple') {
    const added = first && (name === 'append' ? [first] : name === 'extend' ? itemsOf(m, first) : undefined);
    if (added && contents.items.length + added.length <= MAX_ITEMS)
      return changed(tuple([...contents.items, ...added]));
    return name === 'copy' ? listOf(m, contents.items, args.call) : undefined;
  }
  if (contents.kind !== 'entries') return undefined;
  const pairs = [...contents.pairs.values()];
  if (name === 'copy') return dictOf(m, pairs, contents.isOpen);
  if (name === 'update') {
    const given = first ? entriesOf(m, first) : contents;
    return given?.isOpen === false
      ? changed(withPairs(m, contents, [...given.pairs.values(), ...pairsOfKeywords(args)]))
      : undefined;
  }
  const key = first && keyOf(first);
  if (name === 'get' && key !== undefined)
    return contents.pairs.get(key)?.[1] ?? (contents.isOpen ? m.unknown(args.call) : (second ?? NONE));
  if (contents.isOpen || !['keys', 'values', 'items'].includes(name)) return undefined;
  return tuple(pairs.map((pair) => (name === 'items' ? tuple(pair) : pair[Number(name === 'values')]!)));
}

export const pairsOfKeywords = ({ named }: Pick<Arguments, 'named'>): [Value, Value][] =>
  [...named].map(([name, { value, node }]) => [textValue(name, node), value]);
