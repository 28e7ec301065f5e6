// A starting 0 or -1 is often only a stand-in until a branch assigns the real size.
import { copyOf } from '../../common/collections';
import { isNonPositive, type NamedTrace, type Trace } from '../../domain/trace';
import type { Local } from '../../frontend/cpp/semantics/scope';
import { type Cell, type State, withCell, withCells } from '../paths/state';
import { retraced, tracesOf } from '../values/provenance';
import { NOTHING, type Value, withParts } from '../values/values';

export const markedAsInitial = (value: Value): Value =>
  retraced(value, (trace) => (trace.kind === 'named' && isNonPositive(trace) ? { ...trace, isInitial: true } : trace));

const isInitial = (trace: Trace): trace is NamedTrace => trace.kind === 'named' && trace.isInitial === true;

const asPlaceholder = (inner: NamedTrace): Trace => ({ kind: 'placeholder', value: inner.value, inner });

function withCellsRewritten(state: State, from: number, rewrite: (value: Value) => Value): State {
  const cells = state.cells.map((cell, slot) => {
    const value = slot < from ? cell.value : rewrite(cell.value);
    return value === cell.value ? cell : { local: cell.local, value, exposed: undefined };
  });
  return cells.every((cell, slot) => cell === state.cells[slot]) ? state : withCells(state, cells);
}

/** For unseen code that may replace the initial values of the variables from a slot on. */
export const doubtingInitialValues = (state: State, from: number): State =>
  withCellsRewritten(state, from, (value) =>
    retraced(value, (trace) => (isInitial(trace) ? asPlaceholder(trace) : trace)),
  );

/** For unseen code that may keep a reference to the variable that a value was read from. */
export function doubtingSourcesOf(state: State, source: Value): State {
  const given = tracesOf(source).filter(isInitial);
  if (given.length === 0) return state;
  return withCellsRewritten(state, 0, (value) =>
    retraced(value, (trace) => (isInitial(trace) && given.includes(trace) ? asPlaceholder(trace) : trace)),
  );
}

/** `rivals` are what the other paths hold in its place. */
function besideRivals(value: Value, rivals: readonly (Value | undefined)[]): Value {
  if (value.kind === 'aggregate') {
    let parts: Map<string, Value> | undefined;
    value.parts.forEach((part, key) => {
      if (part.kind !== 'aggregate' && !('trace' in part && isInitial(part.trace))) return;
      const others = rivals.map((rival) => (rival?.kind === 'aggregate' ? rival.parts.get(key) : undefined));
      const marked = others.every((other) => other === part) ? part : besideRivals(part, others);
      if (marked !== part) (parts ??= copyOf(value.parts)).set(key, marked);
    });
    return parts ? withParts(value, parts) : value;
  }
  if (!('trace' in value) || !isInitial(value.trace)) return value;
  const own = value.trace;
  const isAsDeclared = (rival: Value | undefined): boolean =>
    !!rival && 'trace' in rival && rival.trace.kind === 'named' && rival.trace.label.at === own.label.at;
  return rivals.every(isAsDeclared) ? value : retraced(value, () => asPlaceholder(own));
}

function storedBesideRivals<Key>(
  own: ReadonlyMap<Key, Value>,
  all: readonly ReadonlyMap<Key, Value>[],
): ReadonlyMap<Key, Value> {
  let marked: Map<Key, Value> | undefined;
  own.forEach((value, key) => {
    const beside = besideRivals(
      value,
      all.flatMap((other) => other.get(key) ?? []),
    );
    if (beside !== value) (marked ??= copyOf(own)).set(key, beside);
  });
  return marked ?? own;
}

/** A number that was only passed to a parameter, or returned, is not that one's first value. */
const mayHoldInitial = (local: Local, value = NOTHING): boolean =>
  value.kind === 'aggregate'
    ? value.parts.size > 0 && local.name !== ''
    : 'trace' in value && isInitial(value.trace) && value.trace.label.identity === local.token;

/** Where paths meet, an initial value that another of them has overwritten becomes a placeholder. */
export function withPlaceholders(states: readonly State[], differing: readonly Cell[]): readonly State[] {
  const candidates = differing.filter(({ local }) =>
    states.some(({ cells }) => mayHoldInitial(local, cells[local.slot]?.value)),
  );
  return states.map((start) => {
    let state = start;
    for (const { local } of candidates) {
      const value = start.cells[local.slot]?.value;
      if (!value || !mayHoldInitial(local, value)) continue;
      const marked = besideRivals(
        value,
        states.map(({ cells }) => cells[local.slot]?.value),
      );
      if (marked !== value) state = withCell(state, local, marked);
    }
    if (state.heap.size === 0 && state.globals.size === 0) return state;
    const heap = storedBesideRivals(
      state.heap,
      states.map((other) => other.heap),
    );
    const globals = storedBesideRivals(
      state.globals,
      states.map((other) => other.globals),
    );
    return heap === state.heap && globals === state.globals ? state : { ...state, heap, globals };
  });
}
