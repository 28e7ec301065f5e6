import { type Facts, NO_FACTS } from '../../domain/facts';
import type { Term, Unknown } from '../../domain/terms';
import type { Trace } from '../../domain/trace';
import type { Local, VariableEntity } from '../../frontend/cpp/semantics/scope';
import type { Token } from '../../source/token';
import type { Value } from '../values/values';
import type { OptInAttempt, OptInRequest } from './opt-in-requests';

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

export const hasRefusal = ({ attempts }: State): boolean =>
  attempts.size > 0 && [...attempts.values()].includes('refused');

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
  aliased: false,
  escaped: false,
  escapedWhole: false,
});
