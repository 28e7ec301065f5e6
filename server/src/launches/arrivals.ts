// Which of the paths that arrive at a launch stand for a way in which it runs.
import { attached } from '../common/attached';
import { operandKey } from '../domain/terms';
import type { Evaluator } from '../evaluate/evaluator';
import type { Dimensions, Observation } from '../evaluate/findings/observation';
import { assume } from '../evaluate/paths/assumptions';
import type { OptInAttempt } from '../evaluate/paths/opt-in-requests';
import { attemptsWith, INITIAL_STATE } from '../evaluate/paths/state';
import { type Int, isKnownInt } from '../evaluate/values/values';
import { isPlaceholder, kernelKey, sizesOf } from './witness';

export const STILL_INITIAL = 'it still holds an initial value that other paths overwrite';

export const sharedKey = (observation: Observation): string =>
  `${kernelKey(observation)} ${operandKey(observation.shared.operand)}`;

/**
 * Settles the opt-ins that the GPU may refuse. Where the program goes another way after a refusal, the launch is
 * reached only with a size that fits. So is a run-time size where the program ends. A known size with which it can only
 * end, and any with which it launches all the same, stands as it is.
 */
function settleAttempts(
  observations: readonly Observation[],
  survived: ReadonlySet<OptInAttempt>,
): readonly Observation[] {
  if (observations.every(({ state }) => state.attempts.size === 0)) return observations;
  const settledAs = (verdict: 'accepted' | 'refused') =>
    observations.flatMap((observation) =>
      attemptsWith(observation.state, verdict).map((attempt) => ({ attempt, key: sharedKey(observation) })),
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
      if (!fitting && survived.has(attempt)) return [];
      const boundsOwnSize =
        attempt.kernelName === observation.kernelName && typeof observation.shared.operand !== 'bigint';
      if (fitting && (survived.has(attempt) || boundsOwnSize)) state = fitting;
    }
    return [observation.state.attempts.size > 0 ? { ...observation, state } : observation];
  });
}

const answeredIn = attached(
  (inUnit: readonly Observation[]): ReadonlySet<OptInAttempt> =>
    new Set(inUnit.flatMap(({ state }) => attemptsWith(state, 'refused'))),
);

/**
 * The paths that reach a launch on this GPU. If a refused opt-in bars them all and the program launches nothing in their
 * place, they are kept in doubt: the work is left undone, and the launch must not pass for one that is fine.
 */
export function pastOptIns(
  observations: readonly Observation[],
  inUnit: readonly Observation[],
  survived: ReadonlySet<OptInAttempt>,
): readonly Observation[] {
  const settled = settleAttempts(observations, survived);
  if (settled.length > 0) return settled;
  const hasFallback = ({ state }: Observation): boolean =>
    [...state.attempts.keys()].some((attempt) => answeredIn(inUnit).has(attempt));
  return observations.filter((one) => !hasFallback(one)).map((one) => ({ ...one, isBarred: true }));
}

/** Where only placeholders arrive, the launch still runs, with sizes that are not known. */
export function withoutPlaceholders(evaluator: Evaluator, observations: readonly Observation[]): Observation[] {
  const real = observations.filter(({ grid, block }) => ![...grid.axes, ...block.axes].some(isPlaceholder));
  if (real.length > 0) return real;
  const replace = (size: Int): Int => (isPlaceholder(size) ? evaluator.unknownInt(STILL_INITIAL, size.type) : size);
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

const constantsIn = (observation: Observation): number => sizesOf(observation).filter(isKnownInt).length;

/** The first of the paths with equal sizes speaks for all. One that has a size as a constant proves more than one that learns it from a test. */
export const withClearestFirst = (alike: readonly Observation[]): readonly Observation[] =>
  alike.length > 1 ? alike.toSorted((a, b) => constantsIn(b) - constantsIn(a)) : alike;
