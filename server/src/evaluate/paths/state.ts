import { type Facts, NO_FACTS } from '../../domain/facts';
import type { Term, Unknown } from '../../domain/terms';
import type { Trace } from '../../domain/trace';
import type { Local, VariableEntity } from '../../frontend/cpp/semantics/scope';
import type { Token } from '../../source/token';
import type { Value } from '../values/values';
import type { Decisions } from './decisions';
import type { OptInAttempt, OptInRequest } from './opt-in-requests';
import { Reach, type Reaches, reachesBelow, reachOf, unitedReaches } from './reach';

export interface Cell {
  readonly local: Local;
  readonly value: Value;
  /**
   * Set once unseen code may have written the variable. Like the heap, it then holds another unknown in each epoch, so
   * further unseen calls leave the cell as it is and paths do not differ over it.
   */
  readonly exposed: Unknown | undefined;
}

/** A condition that the path took for granted. */
export interface Assumption {
  /** Undefined where unseen code may have ended the program over the values in `trace`. */
  readonly term: Term | undefined;
  readonly truth: boolean;
  readonly trace: Trace;
  /** The name of an unseen function that probably does not return, and here is taken to. */
  readonly failure?: string | undefined;
}

/** One path's view of the program. It is never changed, only replaced. */
export interface State {
  /** The locals of all running functions, by slot. */
  readonly cells: readonly Cell[];
  readonly reaches: Reaches;
  /** Unseen code may hold the address of some global. */
  readonly globalEscaped: boolean;
  /** What the path has assigned to globals since the last unfollowed call, which changes `globalEpoch`. */
  readonly globals: ReadonlyMap<VariableEntity, Value>;
  readonly globalEpoch: number;
  /** What it has stored behind opaque pointers since anything else could have, which changes `heapEpoch`. */
  readonly heap: ReadonlyMap<Unknown, Value>;
  readonly heapEpoch: number;
  readonly facts: Facts;
  readonly assumptions: readonly Assumption[];
  readonly decisions: Decisions;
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
  reaches: undefined,
  globalEscaped: false,
  globals: EMPTY,
  globalEpoch: -1,
  heap: EMPTY,
  heapEpoch: -1,
  facts: NO_FACTS,
  assumptions: [],
  decisions: undefined,
  optIns: EMPTY,
  attempts: EMPTY,
  refusalPending: false,
};

/** Spelled out because a spread costs several times as much, and this runs for nearly every statement. */
const copyOf = (state: State): { -readonly [Part in keyof State]: State[Part] } => ({
  cells: state.cells,
  reaches: state.reaches,
  globalEscaped: state.globalEscaped,
  globals: state.globals,
  globalEpoch: state.globalEpoch,
  heap: state.heap,
  heapEpoch: state.heapEpoch,
  facts: state.facts,
  assumptions: state.assumptions,
  decisions: state.decisions,
  optIns: state.optIns,
  attempts: state.attempts,
  refusalPending: state.refusalPending,
});

export function withCells(state: State, cells: readonly Cell[]): State {
  const next = copyOf(state);
  next.cells = cells;
  return next;
}

export function withKnowledge(state: State, facts: Facts, assumptions: readonly Assumption[]): State {
  const next = copyOf(state);
  next.facts = facts;
  next.assumptions = assumptions;
  return next;
}

export function withDecisions(state: State, decisions: Decisions): State {
  if (decisions === state.decisions) return state;
  const next = copyOf(state);
  next.decisions = decisions;
  return next;
}

/** The state once the heap, and perhaps the globals, may have changed. */
export function inEpoch(state: State, epoch: number, withGlobals: boolean): State {
  const next = copyOf(state);
  next.heap = EMPTY;
  next.heapEpoch = epoch;
  if (!withGlobals) return next;
  next.globals = EMPTY;
  next.globalEpoch = epoch;
  return next;
}

export function truncated(state: State, length: number): State {
  if (state.cells.length <= length) return state;
  const next = copyOf(state);
  next.cells = state.cells.slice(0, length);
  next.reaches = reachesBelow(state.reaches, length);
  return next;
}

/** Nothing changes for a variable that is gone, or has that reach already. */
export function withReach(state: State, local: Local, reach: Reach): State {
  if (state.cells[local.slot]?.local !== local || reachOf(state.reaches, local) >= reach) return state;
  const next = copyOf(state);
  next.reaches = unitedReaches(state.reaches, { local, reach, earlier: undefined });
  return next;
}

/** Adds what has got out on another path, of at least the `least` reach. */
export function withReachesOf(state: State, other: State, least?: Reach): State {
  const reaches = unitedReaches(state.reaches, reachesBelow(other.reaches, state.cells.length), least);
  if (reaches === state.reaches && (state.globalEscaped || !other.globalEscaped)) return state;
  const next = copyOf(state);
  next.reaches = reaches;
  next.globalEscaped ||= other.globalEscaped;
  return next;
}

/** The first of the states, with what has got out on any of them. */
export const withReachesOfAll = (states: readonly State[]): State =>
  states.reduce((united, state) => withReachesOf(united, state));

export const isAliased = ({ reaches }: State, local: Local): boolean => reachOf(reaches, local) >= Reach.Aliased;
export const hasEscaped = ({ reaches }: State, local: Local): boolean =>
  reachOf(reaches, local) >= Reach.ElementsEscaped;

export const withCell = (state: State, local: Local, value: Value): State =>
  withCells(state, state.cells.toSpliced(local.slot, 1, { local, value, exposed: undefined }));

/** The state with a variable as its last, and the temporaries after it dropped. */
export function endingIn(state: State, local: Local, value: Value): State {
  const next = copyOf(state);
  next.cells = state.cells.toSpliced(local.slot, Infinity, { local, value, exposed: undefined });
  next.reaches = reachesBelow(state.reaches, local.slot + 1);
  return next;
}

export const attemptsWith = ({ attempts }: Pick<State, 'attempts'>, verdict: 'accepted' | 'refused'): OptInAttempt[] =>
  attempts.size === 0 ? [] : [...attempts.keys()].filter((attempt) => attempts.get(attempt) === verdict);

export const hasRefusal = (state: State): boolean => attemptsWith(state, 'refused').length > 0;

/** One with no name holds what the code does not name, such as a function's result. */
export const newLocal = (
  name: string,
  token: Token | undefined,
  slot: number,
  constant = false,
  isReferenceParameter = false,
): Local => ({
  kind: 'local',
  name,
  token,
  slot,
  constant,
  isReferenceParameter,
});
