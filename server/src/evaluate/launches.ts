import type { Triple } from '../gpu/gpu';
import { statusOf } from '../models/cuda-runtime';
import { CLUSTER_ATTRIBUTE, COOPERATIVE_ATTRIBUTE, type LaunchApi } from '../models/launch-api';
import { type FunctionInstance, resolveOverload } from '../semantics/overloads';
import type { Scope } from '../semantics/scope';
import { INT, SIZE, UNSIGNED } from '../semantics/types';
import type { Call, Expression, LaunchExpression } from '../syntax/ast';
import type { TokenRange } from '../syntax/token';
import { argumentTypes } from './argument-types';
import { passAll, templateNumbersOf } from './arguments';
import { toInt } from './arithmetic';
import type { Entry } from './entries';
import { evaluate } from './expressions';
import { escape, forgetHeap } from './forgetting';
import { convert } from './initialise';
import type { Frame, Machine } from './machine';
import { decay, partOf, partPlace, pointee, read } from './memory';
import { signature } from './signature';
import type { LaunchNode } from './sites';
import { noteSurvival, type State } from './state';
import { constant, type Int, NOTHING, type Passed, passed, type Value } from './values';

export interface Dimensions {
  readonly axes: Triple<Int>;
  readonly nodes: readonly Expression[];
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
  readonly kernelName: string | undefined;
  readonly instance: FunctionInstance | undefined;
  /** The numbers among the template arguments that the launch spells out. */
  readonly templateNumbers: readonly Int[];
  /** The kernel's arguments, where the launch lists them. */
  readonly args: readonly Value[];
  readonly state: Pick<State, 'facts' | 'assumptions' | 'optIns' | 'attempts'>;
  readonly frame: Frame | undefined;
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

type Sizes = Pick<Observation, 'grid' | 'block' | 'shared' | 'sharedNode' | 'cluster' | 'cooperative'> &
  Partial<Pick<Observation, 'templateNumbers'>>;

const axesOf = (m: Machine, shape: Value): Triple<Int> => {
  const axis = (name: string): Int => toInt(m, partOf(m, shape, name), UNSIGNED);
  return [axis('x'), axis('y'), axis('z')];
};

const ONE = passed(constant(1n, UNSIGNED));

function dimensionsOf(m: Machine, source: Passed = ONE): Dimensions {
  return { axes: axesOf(m, convert(m, source, m.session.dim3)), nodes: source.node ? [source.node] : [] };
}

const bytesOf = (m: Machine, source: Passed | undefined): Int =>
  toInt(m, source ? convert(m, source, SIZE) : constant(0n, SIZE), SIZE);

function observe(m: Machine, node: LaunchNode, kernel: Value, args: readonly Passed[] | undefined, sizes: Sizes): void {
  const functions = kernel.kind === 'function' ? kernel.functions : undefined;
  const resolution = functions && args && resolveOverload(functions, argumentTypes(args));
  const instance =
    resolution?.kind === 'chosen' ? resolution.instance : kernel.kind === 'function' ? kernel.instance : undefined;
  const { facts, assumptions, optIns, attempts } = m.state;
  const open = args?.findIndex((argument) => argument.open) ?? -1;
  if (!m.kernel) {
    noteSurvival(m.state);
    m.session.observations.push({
      templateNumbers: [],
      ...sizes,
      node,
      kernelName: functions?.name,
      instance,
      args: (open < 0 ? args : args?.slice(0, open))?.map(({ value }) => value) ?? [],
      state: { facts, assumptions, optIns, attempts },
      frame: m.frame,
      entry: m.session.entry,
    });
  }
  // Registered or unified memory lets a kernel write through a pointer to a host variable.
  for (const { value } of args ?? []) if (value.kind === 'pointer' || value.kind === 'aggregate') escape(m, value);
  forgetHeap(m, 'a kernel');
}

export function evaluateChevrons(m: Machine, launch: LaunchExpression, scope: Scope): Value {
  const kernel = evaluate(m, launch.kernel, scope);
  const [grid, block, shared] = passAll(m, launch.config, scope);
  const sizes = {
    grid: dimensionsOf(m, grid),
    block: dimensionsOf(m, block),
    shared: bytesOf(m, shared),
    sharedNode: shared?.node,
    cluster: undefined,
    cooperative: false,
  };
  observe(m, launch, kernel, passAll(m, launch.args, scope), {
    ...sizes,
    templateNumbers: templateNumbersOf(m, launch.kernel, scope),
  });
  return NOTHING;
}

const MAX_ATTRIBUTES = 16;

/** Reads a `cudaLaunchConfig_t`. */
function sizesOfConfig(m: Machine, pointer: Passed): Sizes {
  const config = read(m, pointee(m, decay(pointer)));
  const field = (name: string): Passed => passed(partOf(m, config, name), pointer.node);
  const { operand: count } = toInt(m, field('numAttrs').value, UNSIGNED);
  const list = field('attrs').value;
  let cluster: Sizes['cluster'];
  let cooperative = false;
  for (
    let i = 0;
    typeof count === 'bigint' && i < Math.min(Number(count), MAX_ATTRIBUTES) && list.kind === 'pointer' && list.place;
    i++
  ) {
    const { place } = list;
    const index = place.path.at(-1);
    const inArray = typeof index === 'string' && /^\d/.test(index);
    if (!inArray && i > 0) break;
    const attribute = read(
      m,
      inArray ? partPlace({ ...place, path: place.path.slice(0, -1) }, `${Number(index) + i}`) : place,
    );
    const { operand: id } = toInt(m, partOf(m, attribute, 'id'), INT);
    const value = partOf(m, attribute, 'val');
    if (id === CLUSTER_ATTRIBUTE && pointer.node)
      cluster = { axes: axesOf(m, partOf(m, value, 'clusterDim')), node: pointer.node };
    if (id === COOPERATIVE_ATTRIBUTE) cooperative = toInt(m, partOf(m, value, 'cooperative'), INT).operand === 1n;
  }
  const shared = bytesOf(m, field('dynamicSmemBytes'));
  return {
    grid: dimensionsOf(m, field('gridDim')),
    block: dimensionsOf(m, field('blockDim')),
    shared,
    sharedNode: pointer.node,
    cluster,
    cooperative,
  };
}

function sizesOfArguments(m: Machine, api: LaunchApi, args: readonly Passed[]): Sizes {
  const separate = (first: number): Dimensions => {
    const axis = (i: number): Int => toInt(m, convert(m, args[first + i] ?? ONE, UNSIGNED), UNSIGNED);
    return { axes: [axis(0), axis(1), axis(2)], nodes: args.slice(first, first + 3).flatMap(({ node }) => node ?? []) };
  };
  const [grid, block] =
    api.sizes === 'axes' ? [separate(1), separate(4)] : [dimensionsOf(m, args[1]), dimensionsOf(m, args[2])];
  const shared = args[api.sizes === 'axes' ? 7 : 4];
  return {
    grid,
    block,
    shared: bytesOf(m, shared),
    sharedNode: shared?.node,
    cluster: undefined,
    cooperative: api.form === 'cudaLaunchCooperativeKernel',
  };
}

export function evaluateApiLaunch(m: Machine, api: LaunchApi, call: Call, args: readonly Passed[]): Value {
  const [first] = args;
  const kernel = args[api.kernel]?.value;
  if (first && kernel) {
    const sizes = api.sizes === 'config' ? sizesOfConfig(m, first) : sizesOfArguments(m, api, args);
    observe(m, call, kernel, api.form === 'cudaLaunchKernelEx' ? args.slice(2) : undefined, sizes);
  }
  return statusOf(m, api.form);
}
