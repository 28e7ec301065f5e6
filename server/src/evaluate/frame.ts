import type { Local } from '../frontend/cpp/semantics/scope';
import type { Type } from '../frontend/cpp/semantics/types';
import type { Slice } from '../survey/slice/slice';
import type { Activation } from './findings/observation';
import type { State } from './paths/state';

/** A running function. Paths that jump wait in its lists until their destination is reached. */
export interface Frame extends Activation {
  /** Undefined where every statement is run. */
  readonly slice: Slice | undefined;
  readonly caller: Frame | undefined;
  readonly depth: number;
  /** The frame's first slot, which receives what it returns. */
  readonly result: Local;
  readonly resultType: Type;
  /** How many conditions were assumed when it was entered. */
  readonly assumed: number;
  readonly returns: State[];
  readonly gotos: { readonly label: string; readonly state: State }[];
  /** The labels that a later `goto` jumps back to. */
  readonly passedLabels: Set<string>;
  /** How many objects with a destructor it has made. Destructors are not run, and count as unseen calls. */
  destructors: number;
  breaks: State[];
  continues: State[];
  /** The token at which the outermost running loop begins. */
  loopStart: number | undefined;
}
