import type { Gap } from '../../frontend/cpp/lower/host/lowering';
import type { TokenRange } from '../../source/token';
import type { Body, Statement } from '../../frontend/cpp/ast';
import type { Need, Reach } from './parts';

/** What a caller wants of a call. */
export interface Demand {
  /** A launch may follow the call. If none does, nothing after the callee's own last launch matters. */
  readonly continues: boolean;
  readonly result: boolean;
  /** For each parameter, what the caller goes on to read through it; undefined for all of all. */
  readonly outputs: readonly (readonly Reach[])[] | undefined;
}

export const ALL_WANTED: Demand = { continues: true, result: true, outputs: undefined };
export const NOTHING_WANTED: Demand = { continues: false, result: false, outputs: [] };

/** The statements of a function that can bear on a launch, given a demand. */
export interface Slice {
  readonly body: Body;
  readonly demand: Demand;
  /** By the first statement of each. */
  readonly gaps: ReadonlyMap<Statement, Gap>;
  /** The slices that its calls run, one for each overload. Any other call is wanted whole. */
  readonly callees: ReadonlyMap<TokenRange, readonly Slice[]>;
  /** For each parameter, what is read of it. */
  readonly inputs: readonly (readonly Need[])[];
  /** It writes something that the demand reads, or lets out a way to. */
  readonly serves: boolean;
  /** It may end the program over its inputs. */
  readonly guards: boolean;
}
