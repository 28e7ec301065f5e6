import type { Body } from '../frontend/cpp/ast';
import type { FunctionInstance } from '../frontend/cpp/semantics/overloads';
import type { Local } from '../frontend/cpp/semantics/scope';
import type { Type } from '../frontend/cpp/semantics/types';
import type { Token, TokenRange } from '../source/token';
import type { Slice } from '../survey/slice/slice';
import type { Entry } from './entry';
import type { Activation } from './findings/observation';
import type { State } from './paths/state';
import type { Value } from './values/values';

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
  readonly passedLabels: string[];
  /** How many objects with a destructor it has made. Destructors are not run, and count as unseen calls. */
  destructors: number;
  breaks: State[];
  continues: State[];
  /** The token at which the outermost running loop begins. */
  loopStart: number | undefined;
}

/** A parameter or a capture, ready for its slot. */
export interface Binding {
  readonly name: string;
  readonly token: Token | undefined;
  readonly value: Value;
  readonly constant: boolean;
  readonly isReference: boolean;
}

/** A body with all that it is given. */
export interface Invocation {
  readonly instance: FunctionInstance;
  readonly body: Body;
  /** Undefined where every statement is run. */
  readonly slice: Slice | undefined;
  readonly bindings: readonly Binding[];
  readonly self: Value | undefined;
  readonly call: TokenRange | undefined;
}

/** Where a run begins. */
export interface Situation {
  readonly state: State;
  readonly caller: Frame | undefined;
  readonly entry: Entry;
  readonly steps: number;
  readonly stepsLeft: number;
  readonly nesting: number;
  readonly inTry: boolean;
}
