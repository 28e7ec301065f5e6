import { doubt, type Doubt } from '../domain/doubt';
import type { Caller, Cluster, Config, Kernel, OptIn, Shape, Size } from '../domain/launch';
import { chainOf, hasAncestor } from '../domain/trace';
import type { Evaluator } from '../evaluate/evaluator';
import type { EvaluatedUnit } from '../evaluate/findings/findings';
import type { Observation } from '../evaluate/findings/observation';
import { capabilityTestedBy } from '../evaluate/paths/subjects';
import type { Int } from '../evaluate/values/values';
import { spanOf } from '../frontend/cpp/locate';
import type { Triple } from '../gpu/gpu';
import { ANY_TARGET } from '../gpu/table';
import { usesDynamicShared } from '../kernel/facts';
import { HIP_HEADER } from '../library/prelude/hip';
import { isExported } from '../survey/linkage';
import { STILL_INITIAL } from './arrivals';
import { isExpectedToFail } from './expected/expected';
import { Guesses } from './guesses/guesses';
import type { Kernels } from './kernels/kernels';
import { narrowCountOf } from './narrow-counts';
import { OptIns } from './opt-ins';
import { argumentOf, argumentOrLaunch, sizeOf } from './sizes';
import { storedLimitTestedBy } from './stored-limits';
import { wantsOf } from './wants';
import { ALL_SIZES, SHARED_SIZE, SIDES, standsForZeroBytes, type Witnesses } from './witness';

/** A function that other files can call may get any arguments, unless the unit is a program and so has its callers. */
function doubtAboutWay(
  { index, request }: EvaluatedUnit,
  { entry: { kind, instance }, isBarred }: Observation,
): Doubt | undefined {
  if (isBarred) return doubt('way', 'the program does not get to it once this GPU has refused an opt-in');
  if (kind === 'orphan') return doubt('way', 'the way to it is not followed');
  if (kind !== 'unreached') return undefined;
  const isOpen = instance && !instance.entity.scope.enclosingRecord && isExported(request.unit, instance);
  return isOpen && index.functionsNamed('main').length === 0 ? undefined : doubt('way', 'no call in sight leads to it');
}

export const isSizedByCompiler = ({ block, shared, entry }: Observation): boolean =>
  (!entry.generic || entry.kind === 'missed') &&
  [...block.axes, shared].some(({ trace }) =>
    hasAncestor(trace, (part) => part.kind === 'literal' && !!part.compiledFrom),
  );

/** Turns one way to a launch into plain data. */
export class Describer {
  private readonly guesses: Guesses;
  private readonly optIns: OptIns;

  constructor(
    readonly evaluator: Evaluator,
    readonly kernels: Kernels,
  ) {
    this.guesses = new Guesses(evaluator);
    this.optIns = new OptIns(evaluator, kernels, this.guesses);
  }

  private shapeOf(observation: Observation, witnesses: Witnesses, side: 'grid' | 'block'): Shape {
    const { axes, nodes } = observation[side];
    const doubtAbout = (i: 0 | 1 | 2) =>
      witnesses.doubtAbout(observation, [SIDES[side][i]]) ?? this.guesses.doubtAboutUnset(axes[i].trace);
    const axis = (i: 0 | 1 | 2) => sizeOf(this.evaluator, axes[i], observation.state, doubtAbout(i));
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

  private clusterOf(observation: Observation): Cluster | undefined {
    const { cluster, instance } = observation;
    const known = ({ operand }: Int): number | null => (typeof operand === 'bigint' ? Number(operand) : null);
    const given = cluster && {
      axes: [known(cluster.axes[0]), known(cluster.axes[1]), known(cluster.axes[2])] as Triple<number | null>,
      span: spanOf(cluster.node),
    };
    const summary = instance && this.kernels.summaryOf(instance);
    const shape = given ?? summary?.cluster;
    return (
      shape && {
        ...shape,
        nonPortableAllowed:
          observation.lifted.includes('cluster') || this.optIns.at(observation, 'cluster').kind !== 'none',
        bound: summary?.clusterBound,
        declared: given && !summary?.gridCountsClusters ? summary?.cluster?.axes : undefined,
        countedByGrid: !given && summary?.gridCountsClusters === true,
      }
    );
  }

  /** Looking for one may read the whole workspace, so that is left out where the launch fits without. */
  private optInOf(observation: Observation, shared: Size, kernel: Kernel | undefined): OptIn {
    const { optIns } = this;
    const { request, findings } = this.evaluator;
    if (observation.lifted.includes('shared'))
      return { kind: 'unknown', why: 'an attribute of the launch may replace it' };
    if (shared.value !== 0 && request.target.name === ANY_TARGET.name && request.unit.files.includes(HIP_HEADER))
      return { kind: 'unknown', why: "HIP code may be meant for AMD's GPUs, which need none" };
    if (findings.optInRequests.length > 0) return optIns.at(observation);
    if (shared.value === 0) return { kind: 'none' };
    const most = kernel && !kernel.staticSharedDoubt && shared.min >= 0 ? kernel.staticShared + shared.max : Infinity;
    const fits = request.target.candidates.every(({ architecture }) => most <= architecture.sharedPerBlockDefault);
    return fits ? { kind: 'unknown', why: 'the launch needs none' } : optIns.at(observation);
  }

  describe(
    alike: readonly Observation[],
    witnesses: Witnesses,
    callers: readonly Caller[],
    inUnit: readonly Observation[],
  ): Omit<Config, 'choice'> {
    const observation = alike[0]!;
    const { shared, sharedNode, instance, state, entry } = observation;
    const assumed = witnesses.assumedFor(observation, ALL_SIZES);
    const guard = capabilityTestedBy(assumed) ?? storedLimitTestedBy(this.evaluator.index, assumed);
    const summary = instance && this.kernels.summaryOf(instance);
    const isUnset = shared.operand === 0n && hasAncestor(shared.trace, ({ kind }) => kind === 'placeholder');
    const bytes = isUnset ? this.evaluator.unknownInt(STILL_INITIAL, shared.type) : shared;
    const kernel = instance && this.kernels.describe(instance, observation, alike);
    const sharedDoubt =
      shared.operand === 0n &&
      kernel?.facts &&
      usesDynamicShared(kernel.facts) &&
      standsForZeroBytes(observation, inUnit)
        ? doubt('stand-in', 'it runs only when the size that another launch gives the kernel is 0')
        : (witnesses.doubtAbout(observation, SHARED_SIZE) ?? this.guesses.doubtAboutUnset(shared.trace));
    const sharedSize = sizeOf(this.evaluator, bytes, state, sharedDoubt);
    return {
      grid: this.shapeOf(observation, witnesses, 'grid'),
      block: this.shapeOf(observation, witnesses, 'block'),
      shared: sharedSize,
      sharedArgument: sharedNode && argumentOf([sharedNode]),
      cluster: this.clusterOf(observation),
      cooperative: observation.cooperative,
      narrowCount: narrowCountOf(observation),
      kernelFormulas: [...observation.templateNumbers, ...(summary?.staticShared.lengths ?? [])].map(
        (size) => sizeOf(this.evaluator, size, state).formula,
      ),
      kernel:
        kernel && this.evaluator.request.answers && isSizedByCompiler(observation)
          ? { ...kernel, isInstantiated: true }
          : kernel,
      optIn: this.optInOf(observation, sharedSize, kernel),
      callers,
      doubt: doubtAboutWay(this.evaluator, observation),
      capabilityGuard: guard
        ? `a test of \`${guard}\``
        : entry.kind === 'missed'
          ? 'a caller that is not followed'
          : undefined,
      guesses: this.guesses.behind(observation, callers, summary),
      expectsFailure: isExpectedToFail(this.evaluator.index, observation, inUnit),
      uncalled: entry.uncalled,
      wants: wantsOf(this.evaluator, observation),
    };
  }
}
