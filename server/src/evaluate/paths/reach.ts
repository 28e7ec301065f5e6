import type { Local } from '../../frontend/cpp/semantics/scope';

/** What, besides its name, may lead to a variable. Each includes those before it. */
export const enum Reach {
  None,
  /** A pointer, a reference or a closure that is followed. */
  Aliased,
  /** Unseen code may hold the way to a vector's elements, which cannot change their number. */
  ElementsEscaped,
  /** Unseen code may hold its address. */
  Escaped,
}

/** The variables of a path that have a reach, the latest slot first. Paths share what they have in common. */
export type Reaches = { readonly local: Local; readonly reach: Reach; readonly earlier: Reaches } | undefined;

/** Those in the slots before this one. */
export function reachesBelow(reaches: Reaches, slot: number): Reaches {
  let rest = reaches;
  while (rest && rest.local.slot >= slot) rest = rest.earlier;
  return rest;
}

export function reachOf(reaches: Reaches, local: Local): Reach {
  const entry = reachesBelow(reaches, local.slot + 1);
  return entry?.local === local ? entry.reach : Reach.None;
}

/** What holds on either path. It is `a` itself if `b` adds nothing of at least the `least` reach. */
export function unitedReaches(a: Reaches, b: Reaches, least = Reach.Aliased): Reaches {
  if (a === b || !b) return a;
  if (b.reach < least) return unitedReaches(a, b.earlier, least);
  const isSameSlot = a?.local.slot === b.local.slot;
  if (a && (a.local.slot > b.local.slot || (a.local === b.local && a.reach >= b.reach))) {
    const earlier = unitedReaches(a.earlier, isSameSlot ? b.earlier : b, least);
    return earlier === a.earlier ? a : { local: a.local, reach: a.reach, earlier };
  }
  return { local: b.local, reach: b.reach, earlier: unitedReaches(isSameSlot ? a?.earlier : a, b.earlier, least) };
}
