import type { Call } from '../frontend/cpp/ast';
import type { TemplateValue } from '../frontend/cpp/semantics/types';
import type { Machine } from './machine';
import type { Passed, Value } from './values/values';

export interface ModelCall {
  readonly m: Machine;
  readonly name: string;
  readonly args: readonly Passed[];
  readonly node: Call;
  readonly templateArguments: readonly TemplateValue[];
}

/** What a library function does. A program may have functions of its own by the same name, as in `ceil(n, 32)`. */
export interface Model {
  /** Undefined leaves the call to be treated as unseen. */
  (call: ModelCall): Value | undefined;
  /** With any other number of arguments, the name means another function. */
  readonly argumentCounts?: readonly number[];
  /** So does a prototype that gives an integer, or nothing. */
  readonly givesFloat?: boolean;
}
