import { serialOf } from '../common/attached';
import { groupBy } from '../common/collections';
import { type Caller, type Config, doubtsAboutSizes } from '../domain/launch';
import { onlyValue, rangeOf } from '../domain/ranges';
import { firstInput } from '../domain/trace';
import { MAX_CONFIGS } from '../evaluate/budgets';
import type { Observation } from '../evaluate/findings/observation';
import { signature } from '../evaluate/values/signature';
import { type Int, isKnownInt } from '../evaluate/values/values';
import { keyOfKernel } from '../survey/kernel-keys';
import { pastOptIns, sharedKey, withClearestFirst, withoutPlaceholders } from './arrivals';
import { callersOf } from './callers';
import { type Describer, isSizedByCompiler } from './describer';
import { withKernelsBlock } from './fixed-blocks';
import { ON_DEVICE } from './guesses/guesses';
import { Sharing } from './sharing';
import { kernelKey, sizesOf, Witnesses } from './witness';

const MAX_COMPARED_PATHS = 64;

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
  describer: Describer,
  all: readonly Observation[],
  inUnit: readonly Observation[],
  sharing: Sharing,
): { configs: Config[]; complete: boolean } {
  const { evaluator, kernels } = describer;
  const { survived, verdicts } = evaluator.findings;
  // Beside the instantiations that the compiler has sized, a header's template that nothing calls adds only an unknown.
  const isSized = !!evaluator.request.answers && all.some(isSizedByCompiler);
  const called = all.filter(({ entry }) => entry.kind !== 'unreached' && !(isSized && entry.uncalled && entry.generic));
  const observations = withoutPlaceholders(
    evaluator,
    pastOptIns(called.length > 0 ? called : all, inUnit, survived),
  ).map((one) => withKernelsBlock(evaluator, kernels, one));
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
    const everyPath = paths.length <= MAX_COMPARED_PATHS ? new Witnesses(paths, verdicts) : undefined;
    for (const [sizes, arrivals] of alike) {
      const same = withClearestFirst(arrivals);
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
          verdicts,
        );
      const choice = everyPath && alike.size > 1 ? { key: placesOf(callers), count: alike.size } : undefined;
      const config = { ...describer.describe(same, witnesses, callers, inUnit), choice };
      if (!earlier || doubtsIn(config) < doubtsIn(earlier)) configs.set(key, { ...sharing.of(config) });
    }
  }
  return { configs: [...configs.values()], complete };
}
