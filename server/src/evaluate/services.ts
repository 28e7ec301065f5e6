import type { Expression, ExpressionOf } from '../frontend/cpp/lower/host/code';
import type { Environment } from '../frontend/cpp/lower/host/environment';
import type { FunctionInstance } from '../frontend/cpp/semantics/overloads';
import type { Invocation } from './frame';
import type { Statics } from './memory/context';
import type { Model } from './model';
import type { Outcome } from './paths/journal';
import type { Value } from './values/values';

export interface CallKind {
  readonly launches: boolean;
  /** It neither launches, nor has an object or captures that are followed. */
  readonly isHelper: boolean;
  /** The arguments as they are given, and the object. */
  readonly inputs: readonly Value[];
}

/** What an expression asks of the rooms after its own. `Evaluator` joins them up. */
export interface Services {
  readonly statics: Statics;
  /** What stands for the value of an expression, where a compiler knows better. */
  readonly improve: ((value: Value, node: Expression, env: Environment) => Value | undefined) | undefined;
  runCall(invocation: Invocation, kind: CallKind): Outcome<Value>[] | undefined;
  useStandIn(instance: FunctionInstance, inputs: readonly Value[]): boolean;
  runStatementExpression(node: ExpressionOf<'statements'>, env: Environment): Value;
  findModel(name: string, qualifier: string | undefined, argumentCount: number): Model | undefined;
  /** It decides whether the GPU accepts an opt-in. */
  staticSharedBytesOf(kernel: FunctionInstance): number;
}
