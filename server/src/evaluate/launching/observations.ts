import type { ExpressionOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { resolveOverload } from '../../frontend/cpp/semantics/overloads';
import type { Local } from '../../frontend/cpp/semantics/scope';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { SIZE, type Type, UNSIGNED } from '../../frontend/cpp/semantics/types';
import type { LaunchNode } from '../../survey/sites';
import { argumentTypes } from '../calls/argument-types';
import { knownAmong, passAll } from '../calls/arguments';
import { evaluate } from '../expressions/expressions';
import { convert } from '../expressions/initialise';
import type { Dimensions, Observation } from '../findings/observation';
import type { Frame } from '../frame';
import type { Machine } from '../machine';
import { escape, forgetHeap } from '../memory/forgetting';
import { decay } from '../memory/memory';
import { axesOf } from '../memory/parts';
import { EMPTY, type State } from '../paths/state';
import { toInt } from '../values/arithmetic';
import { constant, type Int, NOTHING, type Passed, passed, type Value } from '../values/values';

export type Sizes = Pick<Observation, 'grid' | 'block' | 'shared' | 'sharedNode'> &
  Partial<Pick<Observation, 'templateNumbers' | 'cluster' | 'cooperative' | 'lifted' | 'guessedCallee' | 'args'>>;

export const ONE = passed(constant(1n, UNSIGNED));

export function dimensionsOf(m: Machine, source: Passed = ONE): Dimensions {
  return { axes: axesOf(m, convert(m, source, m.index.dim3)), nodes: source.node ? [source.node] : [] };
}

export const bytesOf = (m: Machine, source: Passed | undefined): Int =>
  toInt(m, source ? convert(m, source, SIZE) : constant(0n, SIZE), SIZE);

/** No loop and no callback lies between the start of the program and this frame. */
function isStraightFromMain(innermost: Frame | undefined): boolean {
  let frame = innermost;
  while (frame && frame.loopStart === undefined && frame.passedLabels.length === 0) {
    if (!frame.call) return !frame.caller && lastName(frame.instance.declaration.name) === 'main';
    frame = frame.caller;
  }
  return false;
}

const mayHoldAddress = ({ kind }: Value): boolean => kind === 'pointer' || kind === 'aggregate';

function pointeesOf({ cells }: State, args: readonly Value[]): ReadonlyMap<Local, Type> {
  let types: Map<Local, Type> | undefined;
  const visit = (value: Value): void => {
    if (value.kind === 'aggregate') value.parts.forEach(visit);
    const root = value.kind === 'pointer' ? value.place?.root : undefined;
    const cell = root?.kind === 'local' ? cells[root.slot] : undefined;
    if (cell && cell.local === root) (types ??= new Map()).set(root, cell.value.type);
  };
  args.forEach(visit);
  return types ?? EMPTY;
}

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
  const given = (open < 0 ? args : args?.slice(0, open))?.map((argument) => decay(m, argument)) ?? sizes.args ?? [];
  m.findings.noteSurvival(m.state);
  m.findings.observations.push({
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
    pointees: pointeesOf(m.state, given),
    state: { facts, assumptions, optIns, attempts },
    precedesOptIns: m.findings.optInRequests.length === 0 && isStraightFromMain(m.frame),
    frame: m.frame,
    entry: m.entry,
  });
  // Registered or unified memory lets a kernel write through a pointer to a host variable.
  for (const { value } of args ?? []) if (mayHoldAddress(value)) escape(m, value);
  forgetHeap(m, 'a kernel');
}

export function evaluateChevrons(m: Machine, launch: ExpressionOf<'launch'>, env: Environment): Value {
  const kernel = evaluate(m, launch.kernel, env);
  const [grid, block, shared] = passAll(m, launch.config, env);
  const [gridSize, blockSize, bytes] = [dimensionsOf(m, grid), dimensionsOf(m, block), bytesOf(m, shared)];
  observe(m, launch.source, kernel, passAll(m, launch.args, env), {
    grid: gridSize,
    block: blockSize,
    shared: bytes,
    sharedNode: shared?.node,
    templateNumbers: knownAmong(m, launch.numbers, env),
  });
  return NOTHING;
}
