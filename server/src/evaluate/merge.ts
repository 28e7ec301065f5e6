import { groupBy } from '../semantics/collections';
import type { Local } from '../semantics/scope';
import { templateValueName, UNKNOWN } from '../semantics/types';
import { MAX_STATES, PLENTY_OF_STATES, PRECISE_STATES, THRIFTY_STEPS } from './budgets';
import { Facts, NO_FACTS } from './facts';
import { escape } from './forgetting';
import { lost, type Machine } from './machine';
import { partOf } from './memory';
import { hull, rangeOf } from './ranges';
import { type Cell, EMPTY, jointAssumptions, type State } from './state';
import { operandKey, type Origin } from './terms';
import { firstInput } from './trace';
import { type Closure, NOTHING, type Place, reference, tracesOf, type Value } from './values';

const placeKey = ({ root, path }: Place): string => {
  const own =
    root.kind === 'local'
      ? root.slot
      : root.kind === 'heap'
        ? `#${root.pointer.id}`
        : root.kind === 'variable'
          ? root.firstDeclared?.text
          : `(${signature(root.value, true)})`;
  return `&${own}.${path.map((step) => (typeof step === 'string' ? step : operandKey(step))).join('.')}`;
};

function partsKey(parts: Iterable<[string | number, Value]>, precise: boolean): string {
  const texts: string[] = [];
  for (const [key, part] of parts) {
    const text = signature(part, precise);
    if (text !== '') texts.push(`${key}:${text}`);
  }
  return texts.sort().join(';');
}

const preciseSignatures = new WeakMap<Value, string>();
const constantSignatures = new WeakMap<Value, string>();

/** Equal for equal values. Unless `precise`, it is empty for all that is not a constant. */
export function signature(value: Value, precise: boolean): string {
  switch (value.kind) {
    case 'int':
      return precise || typeof value.operand === 'bigint'
        ? `${operandKey(value.operand)}${value.type.rank}${value.type.signed}`
        : '';
    case 'float':
      return `${value.trace.value ?? (precise ? '?' : '')}`;
    case 'opaque':
      return precise ? `#${value.term.id}` : '';
    case 'aggregate': {
      const cache = precise ? preciseSignatures : constantSignatures;
      let text = cache.get(value);
      if (text === undefined) {
        const parts = partsKey(value.parts, precise);
        const rest = value.rest === 'zero' ? '0' : precise ? `#${value.rest.id}` : '';
        cache.set(value, (text = parts || rest ? `{${parts}|${rest}}` : ''));
      }
      return text;
    }
    case 'pointer':
    case 'reference':
      return value.place ? placeKey(value.place) : precise ? 'null' : '';
    case 'function':
      return `${value.functions.overloads[0]?.scope.path.join('::')} ${value.functions.name}<${value.functions.explicit?.map(templateValueName).join()}>`;
    case 'closure':
      return `[${value.lambda.from} ${partsKey(value.captures, precise)}]`;
    case 'list':
      return `(${partsKey(value.items.map((item) => item.value).entries(), precise)})`;
    case 'void':
      return '';
  }
}

export const sameValue = (a: Value, b: Value): boolean =>
  a === b || (a.kind === b.kind && signature(a, true) === signature(b, true));

function joinedOrigin(values: readonly Value[], name: string): Origin {
  const origins = values.map((value) => ('trace' in value ? firstInput(value.trace)?.origin : undefined));
  const [first] = origins;
  if (first?.source === 'status' || origins.some((origin) => origin?.source === 'status'))
    return { name, why: `\`${name}\` is an error code`, source: 'status' };
  const bare = values.every(
    (value) =>
      value.kind === 'opaque' ||
      (value.kind === 'int' && typeof value.operand !== 'bigint' && value.operand.operator === 'unknown'),
  );
  if (first && bare && origins.every((origin) => origin?.why === first.why && origin.name === first.name)) return first;
  return lost(name, origins.find(Boolean)?.why ?? `\`${name}\` differs between more paths than are kept apart`);
}

/** One value that covers each state's. */
function joinValues(m: Machine, values: readonly Value[], states: readonly State[], name: string): Value {
  const [first] = values;
  if (!first) throw new Error('nothing to join');
  if (values.every((value) => sameValue(value, first))) return first;
  const origin = joinedOrigin(values, name);
  const oneType = values.every(({ type }) => type === first.type);
  if (first.kind === 'int' && oneType) {
    const ranges = values.map((value, i) =>
      value.kind === 'int' ? rangeOf(value.operand, states[i]?.facts ?? NO_FACTS) : first.type,
    );
    const bounds = ranges.reduce(hull);
    // A value that each path only learned from a guard must not pass for a constant.
    return m.unknownInt(origin, first.type, values.flatMap(tracesOf), bounds.min < bounds.max ? bounds : first.type);
  }
  if (first.kind === 'aggregate' && oneType && values.every((value) => value.kind === 'aggregate')) {
    const parts = new Map<string, Value>();
    for (const key of new Set(values.flatMap((value) => [...value.parts.keys()])))
      parts.set(
        key,
        joinValues(
          m,
          values.map((value) => partOf(m, value, key)),
          states,
          `${name}.${key}`,
        ),
      );
    return {
      ...first,
      parts,
      rest: values.every(({ rest }) => rest === first.rest) ? first.rest : m.freshTerm(origin, first.type),
    };
  }
  if (
    first.kind === 'closure' &&
    values.every(
      (value): value is Closure =>
        value.kind === 'closure' && value.lambda === first.lambda && value.self === first.self,
    )
  ) {
    const joined = [...first.captures].map(([key, own]): [string, Value] => [
      key,
      joinValues(
        m,
        values.map(({ captures }) => captures.get(key) ?? own),
        states,
        key,
      ),
    ]);
    return { ...first, captures: new Map(joined) };
  }
  for (const value of values) escape(m, value);
  if (first.kind === 'reference')
    return reference({
      root: { kind: 'heap', pointer: m.freshTerm(origin, UNKNOWN), type: UNKNOWN },
      path: [],
      constant: false,
    });
  const typed = values.find((value) => value.kind === 'opaque') ?? first;
  return m.unknown(origin, oneType || typed.type.kind === 'pointer' ? typed.type : UNKNOWN, values.flatMap(tracesOf));
}

function commonEntries<K, V>(maps: readonly ReadonlyMap<K, V>[], same: (a: V, b: V) => boolean): ReadonlyMap<K, V> {
  const [first = EMPTY, ...others] = maps;
  if (others.every((other) => other === first)) return first;
  const agrees = (key: K, value: V): boolean =>
    others.every((other) => {
      const theirs = other.get(key);
      return theirs !== undefined && same(value, theirs);
    });
  return new Map([...first].filter(([key, value]) => agrees(key, value)));
}

/** `alike`: the states differ in nothing else, so no later branch can depend on a refusal. */
function joinAttempts(states: readonly State[], alike: () => boolean): State['attempts'] {
  const [first] = states;
  if (states.every(({ attempts }) => attempts === first?.attempts)) return first?.attempts ?? EMPTY;
  const joined = new Map(states.flatMap(({ attempts }) => [...attempts]));
  for (const attempt of joined.keys()) {
    const verdicts = states.map(({ attempts }) => attempts.get(attempt));
    if (!verdicts.includes('refused') || verdicts.every((verdict) => verdict === 'refused')) continue;
    attempt.survived = true;
    if (alike()) joined.delete(attempt);
    else joined.set(attempt, 'accepted');
  }
  return joined;
}

function allHold(states: readonly State[], slot: number, cell: Cell): boolean {
  for (let i = 1; i < states.length; i++) if (states[i]!.cells[slot] !== cell) return false;
  return true;
}

function joinStates(m: Machine, states: readonly State[], isLive: (local: Local) => boolean = () => true): State {
  const [first] = states;
  if (!first) throw new Error('nothing to join');
  if (states.length === 1) return first;
  let rewritten = false;
  const cells = first.cells.map((cell, slot): Cell => {
    if (allHold(states, slot, cell) || !isLive(cell.local)) return cell;
    const exposed = states.find((state) => state.cells[slot]?.exposed)?.cells[slot];
    rewritten ||= exposed !== undefined;
    if (exposed) return exposed;
    const values = states.map((state) => state.cells[slot]?.value ?? cell.value);
    m.step(values.length);
    return { local: cell.local, value: joinValues(m, values, states, cell.local.name) };
  });
  const heap = commonEntries(
    states.map((state) => state.heap),
    sameValue,
  );
  const globals = commonEntries(
    states.map((state) => state.globals),
    sameValue,
  );
  const epoch = (unchanged: (state: State) => boolean, old: number): number =>
    states.every(unchanged) ? old : m.newEpoch();
  return {
    cells,
    heap,
    heapEpoch: epoch(
      (state) => !rewritten && state.heapEpoch === first.heapEpoch && state.heap.size === heap.size,
      first.heapEpoch,
    ),
    globals,
    globalEpoch: epoch(
      (state) => state.globalEpoch === first.globalEpoch && state.globals.size === globals.size,
      first.globalEpoch,
    ),
    facts: Facts.common(
      states.map((state) => state.facts),
      hull,
    ),
    assumptions: jointAssumptions(states.map((state) => state.assumptions)),
    optIns: commonEntries(
      states.map((state) => state.optIns),
      (a, b) => a === b,
    ),
    attempts: joinAttempts(states, () =>
      cells.every(
        (cell, slot) => signature(cell.value, false) === signature(first.cells[slot]?.value ?? cell.value, false),
      ),
    ),
    refusalPending: states.every((state) => state.refusalPending),
  };
}

export interface Interest {
  /** It may still be read. */
  isLive(local: Local): boolean;
  /** It may have a part in a launch. */
  feedsLaunch(local: Local): boolean;
}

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
export function mergeStates(m: Machine, states: readonly State[], interest: Interest): readonly State[] {
  const [first] = states;
  if (!first || states.length === 1) return states;
  m.step(states.length);
  const differing = first.cells.filter((cell, slot) => !allHold(states, slot, cell) && interest.isLive(cell.local));
  const slotsOf = (cells: readonly Cell[]): number[] => cells.map(({ local }) => local.slot);
  const feeding = differing.filter(({ local }) => interest.feedsLaunch(local));
  // A unit that has already taken long keeps paths apart only for the numbers that launches use.
  const thrifty = m.steps > THRIFTY_STEPS;
  const precise = new Set(
    slotsOf(
      feeding.filter(({ value, local }) => !local.escaped && value.kind !== 'opaque' && value.type.kind !== 'array'),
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
  return m.unjournaled(() =>
    groups.map((group) => {
      m.state = group[0] ?? first;
      return joinStates(m, group, (local) => interest.isLive(local));
    }),
  );
}
