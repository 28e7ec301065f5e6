// From each arrival at a launch to a configuration.
import { memoised } from '../../common/collections';
import { doubt } from '../../domain/doubt';
import type { Argument, Caller, Cluster, Config, Misfit, OptIn, Shape, Size } from '../../domain/launch';
import { spanOf } from '../../frontend/python/ast';
import { OPT_IN_WORDS, TRITON } from '../../library/python/launchers';
import { type Span, textOf } from '../../source/source';
import { type Frame, Machine } from '../machine';
import { keyOfKernel } from '../models/sources';
import { asAny, constant, rounded } from '../numbers';
import { isFeasible } from '../paths';
import type { CompiledKernel } from '../request';
import { Session } from '../session';
import { type Int, integerOf, NONE, type Passed, UNBOUND } from '../values';
import { capabilityGuardOf, choiceDoubtOf, guardOf, standInOf } from './doubts';
import { kernelOf } from './kernels';
import type { Observation } from './observations';
import { fullDefaultMisfits, readShape, type ReadShape } from './shapes';
import { Sizer } from './sizes';

const isInMain = (span: Span, { call }: Observation): boolean =>
  span.file === call.file || (!!span.file.cell && !!call.file.cell);

function argumentAt(node: Span, observation: Observation): Argument {
  const isWritten = isInMain(node, observation) && node !== observation.call.callee && node !== observation.call;
  return {
    span: spanOf(isWritten ? node : observation.kernelNode),
    editable: isWritten && /^[^*]/.test(textOf(node)) ? spanOf(node) : undefined,
  };
}

/** How many places in the files that were read may opt in, beyond those whose kernel is known. */
const looseOptIns = memoised(({ modules, optIns }: Session): number => {
  const mentions = [...modules.keys()].reduce((sum, { text }) => sum + (text.match(OPT_IN_WORDS)?.length ?? 0), 0);
  return mentions - [...optIns.values()].filter((keys) => [...keys].every((key) => !key.startsWith(' '))).length;
});

function optInOf(session: Session, observation: Observation): OptIn {
  const { optIn, kernel, context } = observation;
  const bytes = optIn.kind === 'tuple' ? integerOf(optIn.items[0]!) : undefined;
  const node = optIn.kind === 'tuple' ? optIn.spans?.[0] : undefined;
  if (bytes !== undefined && node)
    return { kind: 'set', bytes, argument: { span: spanOf(node), editable: undefined }, spelling: undefined };
  if (kernel.language === 'triton') return { kind: 'unknown', why: 'Triton opts in by itself' };
  const isSetElsewhere = context.isLate && [...session.optIns.values()].some((keys) => keys.has(keyOfKernel(kernel)));
  const isOutOfSight = kernel.language === 'unknown' && observation.launcher.library.optIn !== undefined;
  return optIn !== UNBOUND || isSetElsewhere || isOutOfSight || looseOptIns(session) > 0
    ? { kind: 'unknown', why: 'other code may opt in' }
    : { kind: 'none' };
}

function callersOf({ context }: Observation, sizes: readonly Size[]): Caller[] {
  const passed: Span[] = [];
  for (const { formula } of sizes)
    for (let link = formula; link.kind === 'named'; link = link.inner)
      if (link.role === 'argument') passed.push(link.span);
  const callers: Caller[] = [];
  for (let frame: Frame | undefined = context.frame; frame?.call && frame.definition; frame = frame.caller) {
    const span = spanOf(frame.call);
    callers.push({
      callee: frame.definition.name,
      span,
      wraps: passed.some(({ file, start }) => file === span.file && start >= span.start && start < span.end),
    });
  }
  return callers;
}

function clusterOf(m: Machine, { cluster, launcher }: Observation, optIn: OptIn): Cluster | undefined {
  if (!cluster || cluster.value.kind === 'none') return undefined;
  const [x, y, z] = readShape(m, 'grid', cluster, launcher).axes.map((axis) => integerOf(axis) ?? null);
  return {
    axes: [x!, y!, z!],
    span: spanOf(cluster.node),
    // The same function sets either attribute.
    nonPortableAllowed: optIn.kind !== 'none',
    bound: undefined,
    countedByGrid: true,
  };
}

function bytesOf(m: Machine, given: Passed | undefined): Int {
  const { value = NONE, node } = given ?? {};
  if (value.kind === 'float') return rounded(m, 'truncate', value);
  return value.kind === 'none'
    ? constant(0)
    : asAny(value.kind === 'int' || value.kind === 'opaque' ? value : m.unknown(node!));
}

export interface Arrival {
  readonly config: Config;
  /** Its only misfits are floats that equal integers. */
  readonly hasFloat: boolean;
}

/** Undefined where the launch does not run. */
export function arrivalOf(
  session: Session,
  observation: Observation,
  compiled: CompiledKernel | undefined,
): Arrival | undefined {
  const { machine: m } = session;
  const { launcher, context, kernel } = observation;
  const sizer = new Sizer(m.unknowns, observation.path);
  const { assumptions } = sizer;
  if (context.forced === 'dead' || !isFeasible(assumptions)) return undefined;
  const [grid, block] = (['grid', 'block'] as const).map((what) => readShape(m, what, observation[what], launcher)) as [
    ReadShape,
    ReadShape,
  ];
  if (launcher.onZero === 'skips' && !grid.misfit && grid.axes.some(({ operand }) => operand === 0n)) return undefined;

  const isChosen = assumptions.some(({ picks }) => picks);
  const choice = choiceDoubtOf(assumptions) ?? observation.doubt;
  function sizesOf(numbers: readonly Int[]): Size[] {
    const sizes = numbers.map((number) => sizer.sizeOf(number));
    const guard = guardOf(m.unknowns, assumptions, sizes);
    return sizes.map((size) => {
      const own =
        standInOf(session, size, isChosen, context.isLate === true) ??
        (size.value === null || size.value === 1 ? undefined : (guard ?? choice));
      return size.doubt || !own ? size : { ...size, doubt: own };
    });
  }
  const shapeOf = ({ axes }: ReadShape, { node }: Passed): Shape => ({
    ...argumentAt(node, observation),
    axes: sizesOf(axes) as [Size, Size, Size],
    doubt: undefined,
    comma: undefined,
  });
  const shapes = [shapeOf(grid, observation.grid), shapeOf(block, observation.block)] as const;
  const problems = [
    grid.misfit,
    observation.problem ? { message: observation.problem, mended: undefined } : block.misfit,
  ];
  const misfits = problems.flatMap((misfit, i): Misfit[] => {
    const { span, editable, axes } = shapes[i]!;
    return misfit && !choice ? [{ ...misfit, span, sizes: axes, mended: editable && misfit.mended }] : [];
  });
  const shared = sizesOf([bytesOf(m, observation.shared)])[0]!;
  const sharedArgument =
    observation.shared && launcher !== TRITON ? argumentAt(observation.shared.node, observation) : undefined;
  const optIn = optInOf(session, observation);
  if (sharedArgument && optIn.kind === 'none') misfits.push(...fullDefaultMisfits(launcher, shared, sharedArgument));
  const guess = kernel.guess === undefined ? [] : [{ part: 'launch', guess: { why: kernel.guess } } as const];
  const config: Config = {
    library: launcher.library,
    misfits,
    grid: shapes[0],
    block: shapes[1],
    shared,
    sharedArgument,
    cluster: clusterOf(m, observation, optIn) ?? compiled?.cluster,
    cooperative: false,
    narrowCount: undefined,
    kernelFormulas: compiled?.kernelFormulas ?? [],
    kernel: kernelOf(m, observation, compiled?.kernel, sizer, grid.axes),
    optIn,
    callers: callersOf(
      observation,
      shapes.flatMap(({ axes }) => axes),
    ),
    doubt: context.forced && doubt('way', 'no path to the launch was found'),
    capabilityGuard: context.capabilityGuard ?? capabilityGuardOf(m.unknowns, assumptions),
    guesses: [...guess, ...(compiled?.guesses ?? [])],
    expectsFailure: context.expectsFailure === true,
    uncalled: false,
    wants: [],
    choice: undefined,
  };
  return {
    config,
    hasFloat:
      misfits.length > 0 &&
      problems.every((misfit) => !misfit || ('isWholeFloat' in misfit && misfit.isWholeFloat === true)),
  };
}
