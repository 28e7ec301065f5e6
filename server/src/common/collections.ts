export function appendTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** In the order in which the keys first occur. */
export function groupBy<Key, Item>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) appendTo(groups, keyOf(item), item);
  return groups;
}

/** Several times as fast as `new Map(map)`, which makes an array of each entry. */
export function copyOf<Key, Value>(map: ReadonlyMap<Key, Value>): Map<Key, Value> {
  const copy = new Map<Key, Value>();
  map.forEach((value, key) => copy.set(key, value));
  return copy;
}

/** What the map has for the key, which is computed the first time. */
export function kept<Key, Value>(results: Map<Key, Value>, key: Key, compute: () => Value): Value {
  let result = results.get(key);
  if (result === undefined && !results.has(key)) results.set(key, (result = compute()));
  return result as Value;
}

/** Keeps each result for as long as its key lives. */
export function memoised<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined && !results.has(key)) results.set(key, (result = compute(key)));
    return result as Result;
  };
}

/** The first item of each key. */
export function distinctBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set<unknown>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

export function intersects<Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): boolean {
  const few = a.size < b.size ? a : b;
  const many = few === a ? b : a;
  for (const item of few) if (many.has(item)) return true;
  return false;
}

/** The same in every locale. */
export const compareText = (a: string, b: string): number => (a === b ? 0 : a < b ? -1 : 1);
