// A launch, as a path arrives at it.
import type { Doubt } from '../../domain/doubt';
import type { Call, Expression } from '../../frontend/python/ast';
import type { Launcher } from '../../library/python/launchers';
import type { Span } from '../../source/source';
import { type Context, Machine } from '../machine';
import { constant } from '../numbers';
import type { Path } from '../paths';
import type { CudaSource } from '../request';
import { shortText } from '../unknowns';
import {
  type Arguments,
  type Cell,
  type Closure,
  NONE,
  type Passed,
  type Plain,
  tuple,
  UNBOUND,
  type Value,
} from '../values';
import { bodyOf, type PythonBody } from './kernels';

export type KernelObject = {
  readonly name: string;
  /** Why it may be no kernel. */
  readonly guess?: string | undefined;
} & (
  | { readonly language: 'numba'; readonly closure: Closure; readonly bounds: Passed | undefined }
  | { readonly language: 'triton'; readonly closure: Closure }
  /** `optIn` holds the most dynamic bytes, with the argument that set them. */
  | { readonly language: 'c++'; readonly source: CudaSource | undefined; readonly optIn: Cell }
  | { readonly language: 'unknown' }
);

export interface Sizes {
  readonly grid: Passed;
  readonly block: Passed;
  readonly shared: Passed | undefined;
  readonly cluster?: Passed | undefined;
  /** What the library would refuse in the block, where it computes that itself. */
  readonly problem?: string | undefined;
  readonly doubt?: Doubt | undefined;
}

export interface Observation extends Sizes {
  readonly call: Call;
  readonly kernelNode: Span;
  readonly launcher: Launcher;
  readonly kernel: KernelObject;
  readonly body: PythonBody | undefined;
  readonly optIn: Value;
  readonly args: readonly Value[];
  readonly path: Path;
  readonly context: Context;
}

/** The `k` of `k[a, b](x)`, `k.forall(n)(x)` and `k.prepared_call(…)`. */
function kernelNodeOf(callee: Expression): Expression {
  if (callee.kind === 'subscript') return callee.object;
  const method = callee.kind === 'call' ? callee.callee : callee;
  return method.kind === 'attribute' && /^(?:prepared_\w*call|forall|configure|run)$/.test(method.name)
    ? method.object
    : callee;
}

/** Gives the value with each choice in it made, and each list as it now is. */
function settled(m: Machine, value: Value, use: (value: Plain) => void): void {
  m.split(value, (plain) => {
    if (plain.kind !== 'tuple' && plain.kind !== 'list') return use(plain);
    const withItems = (contents: Plain): void => {
      if (contents.kind !== 'tuple') return use(contents);
      m.splitAll(contents.items.slice(0, 4), (items) =>
        use(plain.kind === 'list' ? { kind: 'list', cell: m.cell('', tuple(items)) } : tuple(items, contents.spans)),
      );
    };
    m.split(plain.kind === 'list' ? plain.cell.value : plain, withItems);
  });
}

/** About what it will cost to make a configuration of it. */
const STEPS_OF_ARRIVAL = 20;

export function observe(
  m: Machine,
  launcher: Launcher,
  kernel: KernelObject,
  call: Call,
  args: readonly Value[],
  sizes: Sizes,
  kernelNode: Span = kernelNodeOf(call.callee),
): Value {
  const { context, session } = m;
  if (context.isMuted || !context.scope.module.isMain || (context.forced && session.visited.has(call))) return NONE;
  const body = kernel.language === 'numba' ? bodyOf(m, kernel.closure) : undefined;
  const parts = [sizes.grid, sizes.block, sizes.shared];
  function settle(done: readonly (Passed | undefined)[]): void {
    const next = parts[done.length];
    if (done.length < parts.length)
      return next
        ? settled(m, next.value, (value) => settle([...done, { ...next, value }]))
        : settle([...done, undefined]);
    const [grid, block, shared] = done as [Passed, Passed, Passed | undefined];
    m.steps += STEPS_OF_ARRIVAL;
    const optIn = kernel.language === 'c++' ? m.resolve(kernel.optIn.value) : UNBOUND;
    const cluster = sizes.cluster && { ...sizes.cluster, value: m.resolve(sizes.cluster.value) };
    const resolved = args.map((value) => m.resolve(value));
    session.observations.push({
      ...sizes,
      grid,
      block,
      shared,
      cluster,
      call,
      kernelNode,
      launcher,
      kernel,
      body,
      optIn,
      args: resolved,
      path: m.path,
      context,
    });
  }
  m.attempt(() => settle([]));
  return NONE;
}

export const passedValues = ({ positional }: Arguments, from = 0): Value[] =>
  positional.slice(from).map(({ value }) => value);

/** A default of the library, which is written nowhere. */
export const implied = ({ call }: Arguments, ...axes: number[]): Passed => ({
  value: tuple(axes.map((axis) => constant(axis))),
  node: call.callee,
});

export const unknownKernel = (node: Span, guess?: string): KernelObject => ({
  language: 'unknown',
  name: shortText(node),
  guess,
});
