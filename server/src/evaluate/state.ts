import { type Facts, NO_FACTS } from '../domain/facts';
import type { Term, Unknown } from '../domain/terms';
import type { Trace } from '../domain/trace';
import type { Local, VariableEntity } from '../frontend/cpp/semantics/scope';
import type { OptInAttempt, OptInRequest } from './launching/opt-in-requests';
import type { Value } from './values/values';

export interface Cell {
  readonly local: Local;
  readonly value: Value;
  /**
   * Set once unseen code may have written the variable. Like the heap, it then holds another unknown in each epoch, so
   * further unseen calls leave the cell as it is and paths do not differ over it.
   */
  readonly exposed?: Unknown;
}

/** A condition that the path took for granted. */
export interface Assumption {
  /** Undefined where unseen code may have ended the program over the values in `trace`. */
  readonly term: Term | undefined;
  readonly truth: boolean;
  readonly trace: Trace;
  /** The name of an unseen function that probably does not return, and here is taken to. */
  readonly failure?: string;
}

/** One path's view of the program. It is never changed, only replaced. */
export interface State {
  /** The locals of all running functions, by slot. */
  readonly cells: readonly Cell[];
  /** What the path has assigned to globals since the last unfollowed call, which changes `globalEpoch`. */
  readonly globals: ReadonlyMap<VariableEntity, Value>;
  readonly globalEpoch: number;
  /** What it has stored behind opaque pointers since anything else could have, which changes `heapEpoch`. */
  readonly heap: ReadonlyMap<Unknown, Value>;
  readonly heapEpoch: number;
  readonly facts: Facts;
  readonly assumptions: readonly Assumption[];
  /** By kernel instantiation. */
  readonly optIns: ReadonlyMap<string, OptInRequest>;
  /** The opt-ins that the GPU may refuse, and whether it did on this path. */
  readonly attempts: ReadonlyMap<OptInAttempt, 'accepted' | 'refused'>;
  /** `cudaGetLastError` would report such a refusal. */
  readonly refusalPending: boolean;
}

export const EMPTY: ReadonlyMap<never, never> = new Map<never, never>();

export const INITIAL_STATE: State = {
  cells: [],
  globals: EMPTY,
  globalEpoch: -1,
  heap: EMPTY,
  heapEpoch: -1,
  facts: NO_FACTS,
  assumptions: [],
  optIns: EMPTY,
  attempts: EMPTY,
  refusalPending: false,
};

/** Spelled out because a spread costs several times as much, and this runs for nearly every statement. */
export const withCells = (state: State, cells: readonly Cell[]): State => ({
  cells,
  globals: state.globals,
  globalEpoch: state.globalEpoch,
  heap: state.heap,
  heapEpoch: state.heapEpoch,
  facts: state.facts,
  assumptions: state.assumptions,
  optIns: state.optIns,
  attempts: state.attempts,
  refusalPending: state.refusalPending,
});

export const withKnowledge = (state: State, facts: Facts, assumptions: readonly Assumption[]): State => ({
  cells: state.cells,
  globals: state.globals,
  globalEpoch: state.globalEpoch,
  heap: state.heap,
  heapEpoch: state.heapEpoch,
  facts,
  assumptions,
  optIns: state.optIns,
  attempts: state.attempts,
  refusalPending: state.refusalPending,
});

/** The state once the heap, and perhaps the globals, may have changed. */
export const inEpoch = (state: State, epoch: number, withGlobals: boolean): State => ({
  cells: state.cells,
  globals: withGlobals ? EMPTY : state.globals,
  globalEpoch: withGlobals ? epoch : state.globalEpoch,
  heap: EMPTY,
  heapEpoch: epoch,
  facts: state.facts,
  assumptions: state.assumptions,
  optIns: state.optIns,
  attempts: state.attempts,
  refusalPending: state.refusalPending,
});

export const truncated = (state: State, length: number): State =>
  state.cells.length > length ? withCells(state, state.cells.slice(0, length)) : state;

export const withCell = (state: State, local: Local, value: Value): State =>
  withCells(state, state.cells.toSpliced(local.slot, 1, { local, value }));

export const failureAmong = (assumptions: readonly Assumption[]): string | undefined =>
  assumptions.find(({ failure }) => failure)?.failure;

/** For each term, the first path's last word on it, or null where the paths end up disagreeing. */
function lastWordsOn(terms: ReadonlySet<Term>, all: readonly (readonly Assumption[])[]): Map<Term, Assumption | null> {
  const agreed = new Map<Term, Assumption | null>();
  for (const assumptions of all) {
    const seen = new Set<Term>();
    for (let i = assumptions.length - 1; i >= 0 && seen.size < terms.size; i--) {
      const last = assumptions[i]!;
      const { term } = last;
      if (!term || !terms.has(term) || seen.has(term)) continue;
      seen.add(term);
      const earlier = agreed.get(term);
      if (earlier === undefined) agreed.set(term, last);
      else if (earlier && earlier.truth !== last.truth) agreed.set(term, null);
    }
  }
  return agreed;
}

/**
 * What the paths assumed between them. A condition that some took one way and some the other is not assumed at all;
 * any other is kept, so that `a || b` still counts as a guard. A failure is kept only if every path came through one.
 */
export function jointAssumptions(all: readonly (readonly Assumption[])[]): readonly Assumption[] {
  const first = all[0] ?? [];
  if (all.every((other) => other === first)) return first;
  let shared = first.length;
  for (const other of all) {
    if (other === first) continue;
    let alike = 0;
    while (alike < shared && other[alike] === first[alike]) alike++;
    shared = alike;
  }

  const byTerm = new Map<object, Assumption | null>();
  const disputed = new Set<Term>();
  for (const assumptions of all) {
    for (let i = shared; i < assumptions.length; i++) {
      const assumption = assumptions[i]!;
      const key = assumption.term ?? assumption;
      const earlier = byTerm.get(key);
      if (earlier === undefined) byTerm.set(key, assumption);
      else if (earlier && earlier.truth !== assumption.truth) disputed.add(assumption.term!);
    }
  }
  // A path may test again what only some of those joined into it assumed.
  if (disputed.size > 0) lastWordsOn(disputed, all).forEach((last, term) => byTerm.set(term, last));
  const joint = first.slice(0, shared);
  byTerm.forEach((assumption) => {
    if (assumption && (!assumption.failure || all.every(failureAmong))) joint.push(assumption);
  });
  return joint;
}

export const hasRefusal = ({ attempts }: State): boolean =>
  attempts.size > 0 && [...attempts.values()].includes('refused');

/** Notes that the program goes on after each opt-in that was refused on this path. */
export function noteSurvival({ attempts }: State): void {
  attempts.forEach((verdict, attempt) => (attempt.survived ||= verdict === 'refused'));
}
