import { Facts, NO_FACTS } from '../../domain/facts';
import { hull, rangeOf } from '../../domain/ranges';
import type { Origin } from '../../domain/terms';
import { firstInput } from '../../domain/trace';
import type { Local } from '../../frontend/cpp/semantics/scope';
import { UNKNOWN } from '../../frontend/cpp/semantics/types';
import { jointAssumptions } from '../paths/assumptions';
import { unitedDecisions } from '../paths/decisions';
import { type Cell, EMPTY, type State, withReachesOfAll } from '../paths/state';
import { tracesOf } from '../values/provenance';
import { sameValue, signature } from '../values/signature';
import { type Closure, lost, reference, type Value } from '../values/values';
import type { Memory } from './context';
import { escape } from './forgetting';
import { partOf } from './parts';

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
  const why = origins.find(Boolean)?.why ?? `\`${name}\` differs between more paths than are kept apart`;
  return lost(
    name,
    why,
    undefined,
    origins.every((origin) => origin?.source === 'data' || origin?.isUnseen),
  );
}

/** One value that covers each state's. */
function joinValues(m: Memory, values: readonly Value[], states: readonly State[], name: string): Value {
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
function joinAttempts(m: Memory, states: readonly State[], alike: () => boolean): State['attempts'] {
  const [first] = states;
  if (states.every(({ attempts }) => attempts === first?.attempts)) return first?.attempts ?? EMPTY;
  const joined = new Map(states.flatMap(({ attempts }) => [...attempts]));
  for (const attempt of joined.keys()) {
    const verdicts = states.map(({ attempts }) => attempts.get(attempt));
    if (!verdicts.includes('refused') || verdicts.every((verdict) => verdict === 'refused')) continue;
    m.findings.survived.add(attempt);
    if (alike()) joined.delete(attempt);
    else joined.set(attempt, 'accepted');
  }
  return joined;
}

export function allHold(states: readonly State[], slot: number, cell: Cell): boolean {
  for (let i = 1; i < states.length; i++) if (states[i]!.cells[slot] !== cell) return false;
  return true;
}

export function joinStates(m: Memory, states: readonly State[], isLive: (local: Local) => boolean = () => true): State {
  const [first] = states;
  if (!first) throw new Error('nothing to join');
  if (states.length === 1) return first;
  const outer = m.state;
  // A value that is given up here lets out what it leads to.
  m.state = withReachesOfAll(states);
  let rewritten = false;
  const cells = first.cells.map((cell, slot): Cell => {
    if (allHold(states, slot, cell) || !isLive(cell.local)) return cell;
    const exposed = states.find((state) => state.cells[slot]?.exposed)?.cells[slot];
    rewritten ||= exposed !== undefined;
    if (exposed) return exposed;
    const values = states.map((state) => state.cells[slot]?.value ?? cell.value);
    m.step(values.length);
    return { local: cell.local, value: joinValues(m, values, states, cell.local.name), exposed: undefined };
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
  const { reaches, globalEscaped } = m.state;
  m.state = outer;
  return {
    cells,
    reaches,
    globalEscaped,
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
    decisions: states.map((state) => state.decisions).reduce(unitedDecisions),
    optIns: commonEntries(
      states.map((state) => state.optIns),
      (a, b) => a === b,
    ),
    attempts: joinAttempts(m, states, () =>
      cells.every(
        (cell, slot) => signature(cell.value, false) === signature(first.cells[slot]?.value ?? cell.value, false),
      ),
    ),
    refusalPending: states.every((state) => state.refusalPending),
  };
}
