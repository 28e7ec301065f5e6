import type { Operand } from '../../domain/terms';
import type { Trace } from '../../domain/trace';
import type { Expression } from '../../frontend/cpp/ast';
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import type { Entry } from '../entry';
import type { Int } from '../values/values';

/** A call that sets an attribute of a kernel. */
export interface OptInRequest {
  readonly attribute: 'shared' | 'cluster';
  /** Undefined if even the kernel's name is unknown. */
  readonly name: string | undefined;
  readonly instance: FunctionInstance | undefined;
  /** Undefined for a run-time value. */
  readonly bytes: number | undefined;
  readonly node: Expression | undefined;
  readonly trace?: Trace;
  /** A run-time size as the caller has it, and the least that it is on the path. */
  readonly size?: { readonly operand: Operand; readonly least: number } | undefined;
  readonly entry: Entry;
}

/** An opt-in that the GPU may refuse. Evaluation goes on both ways, and on the accepted way does not yet assume `fits`. */
export interface OptInAttempt {
  readonly fits: Int;
  readonly kernelName: string | undefined;
}
