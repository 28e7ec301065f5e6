import { groupBy } from '../../common/collections';
import type { Local } from '../../frontend/cpp/semantics/scope';
import { MAX_STATES, PLENTY_OF_STATES, PRECISE_STATES, THRIFTY_STEPS } from '../budgets';
import { type Cell, hasEscaped, isAliased, type State, withReachesOfAll } from '../paths/state';
import { signature } from '../values/signature';
import { NOTHING, type Value } from '../values/values';
import type { Memory } from './context';
import { allHold, joinStates } from './join';
import { withPlaceholders } from './placeholders';

export interface Interest {
  /** Its name may still be read. */
  isNamedLater(local: Local): boolean;
  /** It may have a part in a launch. */
  feedsLaunch(local: Local): boolean;
}

export const EVERYTHING: Interest = { isNamedLater: () => true, feedsLaunch: () => true };

function groupStates(
  states: readonly State[],
  slots: readonly number[],
  precise: (slot: number) => boolean,
  coarse: boolean,
): State[][] {
  if (slots.length === 0 && states.every((state) => state.globals.size === 0 && !state.refusalPending))
    return [states.slice()];
  const keyOf = ({ cells, globals, refusalPending }: State): string => {
    let key = '';
    for (const slot of slots) key += `${signature(cells[slot]?.value ?? NOTHING, precise(slot))}\n`;
    if (coarse) return key;
    globals.forEach((value, global) => {
      if (signature(value, false)) key += `\n${global.firstDeclared?.text}=${signature(value, false)}`;
    });
    return refusalPending ? `${key}\nrefused` : key;
  };
  return [...groupBy(states, keyOf).values()];
}

function constantsIn(value: Value | undefined, path: string, found: Map<string, string>): Map<string, string> {
  if (value?.kind === 'aggregate') for (const [key, part] of value.parts) constantsIn(part, `${path}.${key}`, found);
  else if (value && signature(value, false) !== '') found.set(path, signature(value, false));
  return found;
}

/**
 * Each default that an argument may replace doubles the paths. Those with all the defaults are kept, as witnesses;
 * the others are joined wherever they agree on what every path knows.
 */
function joinPartlyKnown(groups: readonly State[][], slots: readonly number[]): State[][] {
  const known = groups.map(([state]) =>
    slots.reduce((found, slot) => constantsIn(state?.cells[slot]?.value, `${slot}`, found), new Map<string, string>()),
  );
  const paths = [...new Set(known.flatMap((constants) => [...constants.keys()]))];
  const everywhere = paths.filter((path) => known.every((constants) => constants.has(path)));
  const most = Math.max(...known.map(({ size }) => size));
  const joined = new Map<string, State[]>();
  groups.forEach((group, i) => {
    const isFullest = known[i]?.size === most || group[0]?.refusalPending;
    const key = isFullest ? `#${i}` : everywhere.map((path) => known[i]?.get(path)).join();
    joined.set(key, [...(joined.get(key) ?? []), ...group]);
  });
  return [...joined.values()];
}

/** Joins paths that agree on what matters, and gives up distinctions only as far as their number demands. */
export function mergeStates(m: Memory, arriving: readonly State[], interest: Interest): readonly State[] {
  const [first] = arriving;
  if (!first || arriving.length === 1) return arriving;
  m.step(arriving.length);
  const united = withReachesOfAll(arriving);
  const isLive = (local: Local): boolean => interest.isNamedLater(local) || isAliased(united, local);
  const differing = first.cells.filter((cell, slot) => !allHold(arriving, slot, cell) && isLive(cell.local));
  const states = withPlaceholders(arriving, differing);
  const slotsOf = (cells: readonly Cell[]): number[] => cells.map(({ local }) => local.slot);
  const feeding = differing.filter(({ local }) => interest.feedsLaunch(local));
  // An entry point that has already taken long keeps paths apart only for the numbers that launches use.
  const thrifty = m.steps - m.entryStart > THRIFTY_STEPS;
  const precise = new Set(
    slotsOf(
      feeding.filter(
        ({ value, local }) => value.kind !== 'opaque' && value.type.kind !== 'array' && !hasEscaped(united, local),
      ),
    ),
  );
  const essential = slotsOf(thrifty ? feeding.filter(({ value }) => value.type.kind !== 'array') : feeding);
  let groups = groupStates(
    states,
    thrifty ? essential : slotsOf(differing),
    (slot) => !thrifty && precise.has(slot),
    false,
  );
  if (groups.length > PRECISE_STATES && !thrifty) groups = groupStates(states, slotsOf(differing), () => false, false);
  if (groups.length > PLENTY_OF_STATES && !thrifty) groups = groupStates(states, essential, () => false, false);
  if (groups.length > PRECISE_STATES) groups = joinPartlyKnown(groups, essential);
  for (let oldest = 0; groups.length > MAX_STATES; oldest++)
    groups = groupStates(states, essential.slice(oldest), () => false, true);
  if (groups.length === states.length) return states;
  return m.unjournaled(() => groups.map((group) => joinStates(m, group, isLive)));
}
