import type { Triple } from '../../gpu/gpu';
import type { TokenRange } from '../../source/token';
import type { Expression, LaunchExpression } from '../../frontend/cpp/ast';
import { type FunctionInstance, resolveOverload } from '../../frontend/cpp/semantics/overloads';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { SIZE, UNSIGNED } from '../../frontend/cpp/semantics/types';
import type { LaunchNode } from '../../survey/sites';
import { argumentTypes } from '../calls/argument-types';
import { passAll, templateNumbersOf } from '../calls/arguments';
import type { Entry } from '../entry';
import { evaluate } from '../expressions/expressions';
import { convert } from '../expressions/initialise';
import type { Frame, Machine } from '../machine';
import { escape, forgetHeap } from '../memory/forgetting';
import { decay, partOf } from '../memory/memory';
import { noteSurvival, type State } from '../state';
import { toInt } from '../values/arithmetic';
import { signature } from '../values/signature';
import { constant, type Int, NOTHING, type Passed, passed, type Value } from '../values/values';
import type { OptInRequest } from './opt-in-requests';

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
  /** The host's variables, which pointers among the arguments may lead to. */
  readonly cells: State['cells'];
  readonly state: Pick<State, 'facts' | 'assumptions' | 'optIns' | 'attempts'>;
  /** It is `main`'s first time here, and nothing has yet asked for an opt-in. */
  readonly precedesOptIns: boolean;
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

export type Sizes = Pick<Observation, 'grid' | 'block' | 'shared' | 'sharedNode'> &
  Partial<Pick<Observation, 'templateNumbers' | 'cluster' | 'cooperative' | 'lifted' | 'guessedCallee' | 'args'>>;

export const axesOf = (m: Machine, shape: Value): Triple<Int> => {
  const axis = (name: string): Int => toInt(m, partOf(m, shape, name), UNSIGNED);
  return [axis('x'), axis('y'), axis('z')];
};

export const ONE = passed(constant(1n, UNSIGNED));

export function dimensionsOf(m: Machine, source: Passed = ONE): Dimensions {
  return { axes: axesOf(m, convert(m, source, m.session.dim3)), nodes: source.node ? [source.node] : [] };
}

export const bytesOf = (m: Machine, source: Passed | undefined): Int =>
  toInt(m, source ? convert(m, source, SIZE) : constant(0n, SIZE), SIZE);

/** No loop and no callback lies between the start of the program and this frame. */
function isStraightFromMain(innermost: Frame | undefined): boolean {
  let frame = innermost;
  while (frame && frame.loopStart === undefined && frame.passedLabels.size === 0) {
    if (!frame.call) return !frame.caller && lastName(frame.instance.declaration.name) === 'main';
    frame = frame.caller;
  }
  return false;
}

const mayHoldAddress = ({ kind }: Value): boolean => kind === 'pointer' || kind === 'aggregate';

export function observe(
  m: Machine,
  node: LaunchNode,
  kernel: Value,
  args: readonly Passed[] | undefined,
  sizes: Sizes,
): void {
  const functions = kernel.kind === 'function' ? kernel.functions : undefined;
  const resolution = functions && args && resolveOverload(functions, argumentTypes(args));
  const instance =
    resolution?.kind === 'chosen' ? resolution.instance : kernel.kind === 'function' ? kernel.instance : undefined;
  const { facts, assumptions, optIns, attempts } = m.state;
  const open = args?.findIndex((argument) => argument.open) ?? -1;
  const given = (open < 0 ? args : args?.slice(0, open))?.map(decay) ?? sizes.args ?? [];
  noteSurvival(m.state);
  m.session.observations.push({
    grid: sizes.grid,
    block: sizes.block,
    shared: sizes.shared,
    sharedNode: sizes.sharedNode,
    templateNumbers: sizes.templateNumbers ?? [],
    cluster: sizes.cluster,
    cooperative: sizes.cooperative ?? false,
    lifted: sizes.lifted ?? [],
    guessedCallee: sizes.guessedCallee,
    node,
    kernelName: functions?.name,
    instance,
    args: given,
    cells: given.some(mayHoldAddress) ? m.state.cells : [],
    state: { facts, assumptions, optIns, attempts },
    precedesOptIns: m.session.optInRequests.length === 0 && isStraightFromMain(m.frame),
    frame: m.frame,
    entry: m.session.entry,
  });
  // Registered or unified memory lets a kernel write through a pointer to a host variable.
  for (const { value } of args ?? []) if (mayHoldAddress(value)) escape(m, value);
  forgetHeap(m, 'a kernel');
}

export function evaluateChevrons(m: Machine, launch: LaunchExpression, scope: Scope): Value {
  const kernel = evaluate(m, launch.kernel, scope);
  const [grid, block, shared] = passAll(m, launch.config, scope);
  const [gridSize, blockSize, bytes] = [dimensionsOf(m, grid), dimensionsOf(m, block), bytesOf(m, shared)];
  observe(m, launch, kernel, passAll(m, launch.args, scope), {
    grid: gridSize,
    block: blockSize,
    shared: bytes,
    sharedNode: shared?.node,
    templateNumbers: templateNumbersOf(m, launch.kernel, scope),
  });
  return NOTHING;
}
