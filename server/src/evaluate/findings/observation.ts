import type { Body, Expression } from '../../frontend/cpp/ast';
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import type { Local } from '../../frontend/cpp/semantics/scope';
import type { Type } from '../../frontend/cpp/semantics/types';
import type { Triple } from '../../gpu/gpu';
import type { TokenRange } from '../../source/token';
import type { LaunchNode } from '../../survey/sites';
import type { Entry } from '../entry';
import type { OptInRequest } from '../paths/opt-in-requests';
import type { State } from '../paths/state';
import { signature } from '../values/signature';
import type { Int, Value } from '../values/values';

export interface Dimensions {
  readonly axes: Triple<Int>;
  readonly nodes: readonly Expression[];
}

/** A function's run, within those that led to it. */
export interface Activation {
  readonly instance: FunctionInstance;
  readonly body: Body;
  readonly caller: Activation | undefined;
  readonly call: TokenRange | undefined;
}

/** One path's arrival at a launch. */
export interface Observation {
  readonly node: LaunchNode;
  readonly grid: Dimensions;
  readonly block: Dimensions;
  readonly shared: Int;
  readonly sharedNode: Expression | undefined;
  readonly cluster: { readonly axes: Triple<Int>; readonly node: TokenRange } | undefined;
  readonly cooperative: boolean;
  /** The limits that an attribute of the launch lifts, or may. */
  readonly lifted: readonly OptInRequest['attribute'][];
  /** Set where it is only a guess that the call launches: the name of what is called. */
  readonly guessedCallee: string | undefined;
  readonly kernelName: string | undefined;
  readonly instance: FunctionInstance | undefined;
  /** The numbers among the template arguments that the launch spells out. */
  readonly templateNumbers: readonly Int[];
  /** The kernel's arguments, where the launch lists them. */
  readonly args: readonly Value[];
  /** The types of the host's variables that pointers among the arguments lead to. */
  readonly pointees: ReadonlyMap<Local, Type>;
  readonly state: Pick<State, 'facts' | 'assumptions' | 'optIns' | 'attempts'>;
  /** It is `main`'s first time here, and nothing has yet asked for an opt-in. */
  readonly precedesOptIns: boolean;
  /** It lies behind an opt-in that the GPU refuses. */
  readonly isBarred?: boolean;
  readonly frame: Activation | undefined;
  /** Shared by all that one entry point led to. */
  readonly entry: Entry;
}

export const constantSizesOf = (observations: readonly Observation[]): string =>
  observations
    .map(
      ({ node, grid, block, shared }) =>
        `${node.from} ${[...grid.axes, ...block.axes, shared].map((size) => signature(size, false)).join()}`,
    )
    .join(';');
