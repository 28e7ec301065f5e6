import {
  betterBlockOfLaunch,
  nextRegisterStep,
  nextSharedStep,
  registerBudget,
  waves,
} from '../../../server/src/gpu/advice';
import {
  formatBytes,
  formatCount,
  formatLimits,
  formatList,
  formatPercent,
  formatPlural,
} from '../../../server/src/gpu/format';
import type { Occupancy } from '../../../server/src/gpu/occupancy';
import { obstacleOf } from './obstacle';
import { type Overrides, sharedBytes, type Trial, trialOf } from './trial';

/** "67%", or "≤ 67%" while the register count is unknown. */
export function occupancyText({ query }: Trial, { occupancy }: Occupancy): string {
  return `${query.registers === undefined && occupancy > 0 ? '≤ ' : ''}${formatPercent(occupancy)}`;
}

export const fileName = (path: string): string => path.replace(/^.*[\\/]/s, '');

export function verdictOf(trial: Trial): { headline: string; detail: string } {
  const obstacle = obstacleOf(trial);
  if (obstacle) return { headline: obstacle.verdict, detail: obstacle.reason };
  const { occupancy, activeBlocks, activeWarps, maxWarps, limitedBy } = trial.result;
  const facts = [`${formatPlural(activeBlocks, 'block')} per SM`, `${activeWarps} of ${maxWarps} warps`];
  if (occupancy < 1) facts.push(`limited by ${formatLimits(limitedBy)}`);
  return {
    headline: `Occupancy ${trial.query.registers === undefined ? 'at most ' : ''}${formatPercent(occupancy)}`,
    detail: facts.join(' · '),
  };
}

function gridAdvice({ gpu, launch, query, result }: Trial): string | undefined {
  // Another block size would need another grid.
  if (!launch?.gridBlocks || query.threads !== launch.query?.threads) return undefined;
  const filled = waves(gpu, result, launch.gridBlocks);
  if (!filled) return undefined;
  const grid = `The grid of ${formatPlural(launch.gridBlocks, 'block')}`;
  const wave = formatCount(filled.blocksPerWave);
  if (filled.waves < 1) return `${grid} is too small to fill this GPU, which holds ${wave}.`;
  return `${grid} runs in ${formatPlural(Math.ceil(filled.waves * 10) / 10, 'wave')} of ${wave}.`;
}

export function adviceOf(trial: Trial): string[] {
  if (obstacleOf(trial)) return [];
  const { gpu, launch, query, sharedPerThread } = trial;
  const { architecture } = gpu;
  const block = launch?.blockIsFixed ? undefined : betterBlockOfLaunch(architecture, query, sharedPerThread);
  const budget = query.registers === undefined ? registerBudget(architecture, query) : undefined;
  const registers = nextRegisterStep(architecture, query);
  const shared = nextSharedStep(architecture, query);
  const optIn = launch ? launch.optIn : 'an opt-in with cudaFuncSetAttribute';
  const wouldGive = (result: Occupancy) => `would give ${occupancyText(trial, result)}.`;
  return [
    budget && `This holds with up to ${budget} registers a thread.`,
    block && `${formatPlural(block.value, 'thread')} a block ${wouldGive(block.result)}`,
    registers && `${registers.value} registers or fewer ${wouldGive(registers.result)}`,
    shared && `${formatBytes(shared.value)} of shared memory or less ${wouldGive(shared.result)}`,
    sharedBytes(query) > architecture.sharedPerBlockDefault &&
      optIn !== undefined &&
      `Shared memory over ${formatBytes(architecture.sharedPerBlockDefault)} needs ${optIn}.`,
    gridAdvice(trial),
  ].filter((line) => typeof line === 'string');
}

/** For an input that does not hold the source's value: what the source has. */
export function sourceValueNote({ launch, gpu, overrides, query }: Trial, key: keyof Overrides): string | undefined {
  if (!launch) return undefined;
  const isUnknown = (key === 'threads' && !launch.query) || (key === 'dynamicShared' && launch.dynamicShared === null);
  const own = trialOf(launch, {}, gpu).query[key];
  if (query[key] === own && !(isUnknown && key in overrides)) return undefined;
  const profiled = launch.filled?.query[key];
  if (profiled !== undefined && profiled !== launch.query?.[key]) return `Profile: ${formatCount(profiled)}`;
  return `Source: ${own === undefined || isUnknown ? 'unknown' : formatCount(own)}`;
}

function growthNote({ launch, overrides, query, sharedPerThread }: Trial): string | undefined {
  if (!launch?.dynamicShared || 'dynamicShared' in overrides) return undefined;
  if (sharedPerThread === null) {
    return 'The dynamic shared size is no known amount a thread: for another block, enter it.';
  }
  if (sharedPerThread === 0) return 'The dynamic shared size is taken to stay the same for any block.';
  const optIn =
    query.maxDynamicShared === undefined || 'staticShared' in overrides
      ? ''
      : ` Its opt-in is taken to stay at ${formatBytes(query.maxDynamicShared)}.`;
  return `The dynamic shared size follows the block, by ${formatBytes(Number(sharedPerThread.toFixed(3)))} a thread.${optIn}`;
}

/** What the source does not tell, and what is assumed in its place. */
export function assumptionsOf(trial: Trial): string[] {
  const { gpu, launch, overrides } = trial;
  if (!launch) return ['Put the cursor on a launch and run the command again to fill this in from the source.'];
  const { filled } = launch;
  const ownRegisters = launch.query?.registers !== undefined && !('registers' in overrides);
  return [
    launch.assumed && gpu.name === launch.gpu.name && `No one GPU is the target, so ${gpu.name} is assumed.`,
    filled && `${fileName(filled.profile)} gave the ${formatList(filled.figures)}.`,
    !launch.query && !filled && !('threads' in overrides) && 'The block size is unknown: enter yours.',
    launch.dynamicShared === null &&
      !filled?.figures.includes('shared memory') &&
      !('dynamicShared' in overrides) &&
      'The dynamic shared size is unknown: enter yours.',
    launch.doubt !== undefined && `The sizes are not certain: ${launch.doubt}.`,
    growthNote(trial),
    launch.blockIsFixed && "The kernel's own tiles or bounds fix its block size.",
    ownRegisters && launch.stale && 'The register count is from before the last edit.',
    ownRegisters &&
      gpu.architecture.sm !== launch.gpu.architecture.sm &&
      `The register count was measured for ${launch.gpu.architecture.sm}.`,
  ].filter((line) => typeof line === 'string');
}
