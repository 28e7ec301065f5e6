import { groupBy, serialOf } from '../common/collections';
import type { Triple } from '../gpu/gpu';
import { ANY_TARGET } from '../gpu/table';
import type { TokenRange } from '../source/token';
import { type Doubt, doubt } from '../domain/doubt';
import {
  type Caller,
  type Cluster,
  type Config,
  doubtsAboutSizes,
  type Kernel,
  type OptIn,
  type Shape,
  type Size,
} from '../domain/launch';
import { onlyValue, rangeOf } from '../domain/ranges';
import { operandKey } from '../domain/terms';
import { chainOf, firstInput, hasAncestor } from '../domain/trace';
import { sharedSpanOf, spanOf } from '../frontend/cpp/locate';
import type { FunctionInstance } from '../frontend/cpp/semantics/overloads';
import { lastName } from '../frontend/cpp/semantics/syntax-queries';
import { HIP_HEADER } from '../library/prelude/hip';
import { keyOfKernel } from '../survey/kernel-keys';
import { isExported } from '../survey/linkage';
import { MAX_CONFIGS } from '../evaluate/budgets';
import type { Entry } from '../evaluate/entry';
import { assume } from '../evaluate/expressions/conditions';
import type { Dimensions, Observation } from '../evaluate/launching/observations';
import { lost } from '../evaluate/machine';
import { capabilityTestedBy } from '../evaluate/marks/subjects';
import { INITIAL_STATE } from '../evaluate/state';
import { signature } from '../evaluate/values/signature';
import { argumentOf, argumentOrLaunch, sizeOf } from '../evaluate/values/sizes';
import { type Int, isKnownInt } from '../evaluate/values/values';
import { isExpectedToFail } from './expected/expected';
import { withKernelsBlock } from './fixed-blocks';
import { ON_DEVICE } from './guesses/guesses';
import { storedLimitTestedBy } from './stored-limits';
import type { UnitSession } from './unit-session';
import {
  ALL_SIZES,
  isPlaceholder,
  kernelKey,
  SHARED_SIZE,
  SIDES,
  sizesOf,
  standsForZeroBytes,
  Witnesses,
} from './witness';
import { usesDynamicShared } from '../kernel/facts';
import { narrowCountOf } from './narrow-counts';
import { wantsOf } from './wants';

const MAX_COMPARED_PATHS = 64;
const STILL_INITIAL = 'it still holds an initial value that other paths overwrite';

/** A function that other files can call may get any arguments, unless the unit is a program and so has its callers. */
function doubtAboutEntry({ index, request }: UnitSession, { kind, instance }: Entry): Doubt | undefined {
  if (kind === 'orphan') return doubt('way', 'the way to it is not followed');
  if (kind !== 'unreached') return undefined;
  const isOpen = instance && !instance.entity.scope.enclosingRecord && isExported(request.unit, instance);
  return isOpen && index.functionsNamed('main').length === 0 ? undefined : doubt('way', 'no call in sight leads to it');
}

const sharedKey = (observation: Observation): string =>
  `${kernelKey(observation)} ${operandKey(observation.shared.operand)}`;

/**
 * Settles the opt-ins that the GPU may refuse. Where the program goes another way after a refusal, the launch is
 * reached only with a size that fits. So is a run-time size where the program ends. A known size with which it can only
 * end, and any with which it launches all the same, stands as it is.
 */
function settleAttempts(observations: readonly Observation[]): readonly Observation[] {
  if (observations.every(({ state }) => state.attempts.size === 0)) return observations;
  const settledAs = (verdict: string) =>
    observations.flatMap((observation) =>
      [...observation.state.attempts]
        .filter(([, own]) => own === verdict)
        .map(([attempt]) => ({ attempt, key: sharedKey(observation) })),
    );
  const [accepted, refused] = [settledAs('accepted'), settledAs('refused')];
  return observations.flatMap((observation) => {
    let state = { ...INITIAL_STATE, ...observation.state };
    const key = sharedKey(observation);
    for (const [attempt, verdict] of observation.state.attempts) {
      const bothWays = (verdict === 'accepted' ? refused : accepted).some(
        (other) => other.attempt === attempt && other.key === key,
      );
      if (verdict === 'refused' && bothWays) return [];
      if (verdict === 'refused' || bothWays) continue;
      const fitting = assume(state, attempt.fits, true);
      if (!fitting && attempt.survived) return [];
      const boundsOwnSize =
        attempt.kernelName === observation.kernelName && typeof observation.shared.operand !== 'bigint';
      if (fitting && (attempt.survived || boundsOwnSize)) state = fitting;
    }
    return [observation.state.attempts.size > 0 ? { ...observation, state } : observation];
  });
}

/** Where only placeholders arrive, the launch still runs, with sizes that are not known. */
function withoutPlaceholders(session: UnitSession, observations: readonly Observation[]): Observation[] {
  const real = observations.filter(({ grid, block }) => ![...grid.axes, ...block.axes].some(isPlaceholder));
  if (real.length > 0) return real;
  const replace = (size: Int): Int =>
    isPlaceholder(size) ? session.machine.unknownInt(lost('?', STILL_INITIAL), size.type) : size;
  const replaced = ({ axes: [x, y, z], nodes }: Dimensions): Dimensions => ({
    axes: [replace(x), replace(y), replace(z)],
    nodes,
  });
  return observations.map((observation) => ({
    ...observation,
    grid: replaced(observation.grid),
    block: replaced(observation.block),
  }));
}

/** A lambda goes by the variable that holds it. */
function calleeName({ declaration }: FunctionInstance, { tokens, from }: TokenRange): string {
  const name = lastName(declaration.name);
  const first = tokens[from]!;
  return name === 'operator()' && first.kind === 'identifier' && tokens[from + 1]?.text === '(' ? first.text : name;
}

function callersOf({ frame, grid, block }: Observation): Caller[] {
  const passing = new Set(
    [...grid.axes, ...block.axes].flatMap(({ trace }) =>
      chainOf(trace).flatMap((part) => (part.kind === 'named' && part.label.call ? [part.label.call] : [])),
    ),
  );
  const callers: Caller[] = [];
  for (let current = frame; current; current = current.caller) {
    const { call, instance } = current;
    const span = call && sharedSpanOf(call);
    if (call && span && !span.file.path.startsWith('<'))
      callers.push({ callee: calleeName(instance, call), span, wraps: passing.has(call) });
  }
  return callers;
}

function shapeOf(session: UnitSession, observation: Observation, witnesses: Witnesses, side: 'grid' | 'block'): Shape {
  const { axes, nodes } = observation[side];
  const doubtAbout = (i: 0 | 1 | 2) =>
    witnesses.doubtAbout(observation, [SIDES[side][i]]) ?? session.guesses.doubtAboutUnset(axes[i].trace);
  const axis = (i: 0 | 1 | 2) => sizeOf(session, axes[i], observation.state, doubtAbout(i));
  const comma = chainOf(axes[0].trace).find((part) => part.kind === 'comma' && part.shaped);
  const { span, editable } = argumentOrLaunch(nodes, observation.node);
  return {
    span,
    editable,
    axes: [axis(0), axis(1), axis(2)],
    doubt: witnesses.doubtAbout(observation, SIDES[side]),
    comma: comma?.kind === 'comma' ? { ...argumentOf([comma.node]), count: comma.count } : undefined,
  };
}

function clusterOf(session: UnitSession, observation: Observation): Cluster | undefined {
  const { cluster, instance } = observation;
  const known = ({ operand }: Int): number | null => (typeof operand === 'bigint' ? Number(operand) : null);
  const given = cluster && {
    axes: [known(cluster.axes[0]), known(cluster.axes[1]), known(cluster.axes[2])] as Triple<number | null>,
    span: spanOf(cluster.node),
  };
  const summary = instance && session.kernels.summaryOf(instance);
  const shape = given ?? summary?.cluster;
  return (
    shape && {
      ...shape,
      nonPortableAllowed:
        observation.lifted.includes('cluster') || session.optIns.at(session, observation, 'cluster').kind !== 'none',
      bound: summary?.clusterBound,
      declared: given && !summary?.gridCountsClusters ? summary?.cluster?.axes : undefined,
      countedByGrid: !given && summary?.gridCountsClusters === true,
    }
  );
}

/** Looking for one may read the whole workspace, so that is left out where the launch fits without. */
function optInOf(session: UnitSession, observation: Observation, shared: Size, kernel: Kernel | undefined): OptIn {
  const { optIns, request } = session;
  if (observation.lifted.includes('shared'))
    return { kind: 'unknown', why: 'an attribute of the launch may replace it' };
  if (shared.value !== 0 && request.target.name === ANY_TARGET.name && request.unit.files.includes(HIP_HEADER))
    return { kind: 'unknown', why: "HIP code may be meant for AMD's GPUs, which need none" };
  if (session.optInRequests.length > 0) return optIns.at(session, observation);
  if (shared.value === 0) return { kind: 'none' };
  const most = kernel && !kernel.staticSharedDoubt && shared.min >= 0 ? kernel.staticShared + shared.max : Infinity;
  const fits = request.target.candidates.every(({ architecture }) => most <= architecture.sharedPerBlockDefault);
  return fits ? { kind: 'unknown', why: 'the launch needs none' } : optIns.at(session, observation);
}

const isSizedByCompiler = ({ block, shared, entry }: Observation): boolean =>
  (!entry.generic || entry.kind === 'missed') &&
  [...block.axes, shared].some(({ trace }) =>
    hasAncestor(trace, (part) => part.kind === 'literal' && !!part.compiledFrom),
  );

function configOf(
  session: UnitSession,
  alike: readonly Observation[],
  witnesses: Witnesses,
  callers: readonly Caller[],
  inUnit: readonly Observation[],
): Omit<Config, 'choice'> {
  const observation = alike[0]!;
  const { shared, sharedNode, instance, state, entry } = observation;
  const assumed = witnesses.assumedFor(observation, ALL_SIZES);
  const guard = capabilityTestedBy(assumed) ?? storedLimitTestedBy(session.index, assumed);
  const summary = instance && session.kernels.summaryOf(instance);
  const isUnset = shared.operand === 0n && hasAncestor(shared.trace, ({ kind }) => kind === 'placeholder');
  const bytes = isUnset ? session.machine.unknownInt(lost('?', STILL_INITIAL), shared.type) : shared;
  const kernel = instance && session.kernels.describe(instance, observation, alike);
  const sharedDoubt =
    shared.operand === 0n && kernel?.facts && usesDynamicShared(kernel.facts) && standsForZeroBytes(observation, inUnit)
      ? doubt('stand-in', 'it runs only when the size that another launch gives the kernel is 0')
      : (witnesses.doubtAbout(observation, SHARED_SIZE) ?? session.guesses.doubtAboutUnset(shared.trace));
  const sharedSize = sizeOf(session, bytes, state, sharedDoubt);
  return {
    grid: shapeOf(session, observation, witnesses, 'grid'),
    block: shapeOf(session, observation, witnesses, 'block'),
    shared: sharedSize,
    sharedArgument: sharedNode && argumentOf([sharedNode]),
    cluster: clusterOf(session, observation),
    cooperative: observation.cooperative,
    narrowCount: narrowCountOf(observation),
    kernelFormulas: [...observation.templateNumbers, ...(summary?.staticShared.lengths ?? [])].map(
      (size) => sizeOf(session, size, state).formula,
    ),
    kernel: kernel && session.inquiry && isSizedByCompiler(observation) ? { ...kernel, isInstantiated: true } : kernel,
    optIn: optInOf(session, observation, sharedSize, kernel),
    callers,
    doubt: doubtAboutEntry(session, entry),
    capabilityGuard: guard
      ? `a test of \`${guard}\``
      : entry.kind === 'missed'
        ? 'a caller that is not followed'
        : undefined,
    guesses: session.guesses.behind(observation, callers, summary),
    expectsFailure: isExpectedToFail(session.index, observation, inUnit),
    uncalled: entry.uncalled,
    wants: wantsOf(session, observation),
  };
}

/** Unknown sizes count as equal if they have one range and one cause. */
function keyOfSizes(observation: Observation): string {
  const { cluster, state, instance, args } = observation;
  const describe = ({ operand, trace }: Int): string => {
    const range = rangeOf(operand, state.facts);
    return `${onlyValue(range) ?? `${range.min}..${range.max} ${firstInput(trace)?.origin.name}`}`;
  };
  const optIn = instance && state.optIns.get(keyOfKernel(instance))?.bytes;
  const bounds = args.map((value) => (isKnownInt(value) && value.operand > 1024n ? value.operand : ''));
  return [
    kernelKey(observation),
    optIn,
    observation.lifted,
    ...[...sizesOf(observation), ...(cluster?.axes ?? [])].map(describe),
    ...bounds,
  ].join('|');
}

const SAFE_GRID_AXIS = 65_535n;

/** Equal for launches that differ only in a grid that every GPU allows. */
const keyOfRisks = (observation: Observation): string =>
  [
    sharedKey(observation),
    ...observation.block.axes.map((size) => signature(size, false)),
    ...observation.grid.axes.map(
      ({ operand }) => typeof operand === 'bigint' && (operand === 0n || operand > SAFE_GRID_AXIS) && operand,
    ),
  ].join();

const placesOf = (callers: readonly Caller[]): string =>
  callers.map(({ span }) => `${span.file.path}:${span.start}`).join();

const doubtsIn = (config: Config): number =>
  doubtsAboutSizes(config).length +
  (config.doubt ? 100 : 0) +
  (config.expectsFailure ? 50 : 0) +
  (config.capabilityGuard ? 1 : 0) +
  new Set(config.guesses.filter(({ part }) => !ON_DEVICE.has(part)).map(({ part }) => part)).size;

/** The distinct ways in which the observations run one launch. `complete` is false past the limit on their number. */
export function configsOf(
  session: UnitSession,
  all: readonly Observation[],
  inUnit: readonly Observation[],
): { configs: Config[]; complete: boolean } {
  // Beside the instantiations that the compiler has sized, a header's template that nothing calls adds only an unknown.
  const isSized = !!session.inquiry && all.some(isSizedByCompiler);
  const called = all.filter(({ entry }) => entry.kind !== 'unreached' && !(isSized && entry.uncalled && entry.generic));
  const observations = withoutPlaceholders(session, settleAttempts(called.length > 0 ? called : all)).map((one) =>
    withKernelsBlock(session, one),
  );
  const idOf = (part: object | undefined): number => (part ? serialOf(part) : -1);
  const chainKey = ({ frame, entry }: Observation): string => {
    const calls = [idOf(entry)];
    for (let current = frame; current; current = current.caller) calls.push(idOf(current.call));
    return calls.join();
  };
  const configs = new Map<string, Config>();
  const risks = new Set<string>();
  let complete = true;
  for (const group of groupBy(observations, chainKey).values()) {
    const alike = groupBy(group, keyOfSizes);
    const paths = [...alike.values()].flatMap((same) => [
      ...new Map(same.map((one) => [one.state.assumptions, one])).values(),
    ]);
    const everyPath = paths.length <= MAX_COMPARED_PATHS ? new Witnesses(paths, session.verdicts) : undefined;
    for (const [sizes, same] of alike) {
      const observation = same[0]!;
      const callers = callersOf(observation);
      const key = `${sizes} ${placesOf(callers.filter(({ wraps }, i) => wraps || i === 0))} ${observation.entry.uncalled}`;
      const earlier = configs.get(key);
      if (earlier && doubtsIn(earlier) === 0) continue;
      // Past the limit there is still room for those that could show a new fault.
      const isFull = !earlier && configs.size >= MAX_CONFIGS;
      complete &&= !isFull;
      if (isFull && (configs.size >= 2 * MAX_CONFIGS || risks.has(keyOfRisks(observation)))) continue;
      risks.add(keyOfRisks(observation));
      // Among very many paths, each is judged beside a few others only.
      const witnesses =
        everyPath ??
        new Witnesses(
          [observation, ...paths.slice(0, MAX_COMPARED_PATHS).filter((other) => !same.includes(other))],
          session.verdicts,
        );
      const choice = everyPath && alike.size > 1 ? { key: placesOf(callers), count: alike.size } : undefined;
      const config = { ...configOf(session, same, witnesses, callers, inUnit), choice };
      if (!earlier || doubtsIn(config) < doubtsIn(earlier)) configs.set(key, config);
    }
  }
  return { configs: [...configs.values()], complete };
}
