// A table that keeps each value on its key, where no copy and no loop over the key's fields sees it. It is for keys that
// live as long as one unit. When a `WeakMap` of those grows while V8 is marking, all its dead keys survive, and their units too.

interface Entry {
  readonly table: object;
  value: unknown;
  readonly next: Entry | undefined;
}

/** A class that extends it adds its private fields to the object that is given. */
class Given {
  constructor(object: object) {
    return object;
  }
}

class Entries extends Given {
  #first: Entry;

  private constructor(key: object, first: Entry) {
    super(key);
    this.#first = first;
  }

  static find(key: object, table: object): Entry | undefined {
    let entry = #first in key ? key.#first : undefined;
    while (entry && entry.table !== table) entry = entry.next;
    return entry;
  }

  static add(key: object, table: object, value: unknown): void {
    if (#first in key) key.#first = { table, value, next: key.#first };
    else new Entries(key, { table, value, next: undefined });
  }
}

export class Attached<Key extends object, Value> {
  get(key: Key): Value | undefined {
    return Entries.find(key, this)?.value as Value | undefined;
  }

  set(key: Key, value: Value): void {
    const entry = Entries.find(key, this);
    if (entry) entry.value = value;
    else Entries.add(key, this, value);
  }
}

/** As `memoised`. */
export function attached<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  return (key) => {
    const entry = Entries.find(key, compute);
    if (entry) return entry.value as Result;
    const result = compute(key);
    Entries.add(key, compute, result);
    return result;
  };
}

let serials = 0;

/** A number that no other object has, by which it can be part of a string key. */
export const serialOf = attached<object, number>(() => serials++);
