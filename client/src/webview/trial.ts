import {
  betterBlockSize,
  nextRegisterStep,
  nextSharedStep,
  registerBudget,
  waves,
} from '../../../server/src/gpu/advice';
import { formatBytes, formatCount, formatLimits, formatPercent, formatPlural } from '../../../server/src/gpu/format';
import type { Gpu } from '../../../server/src/gpu/gpu';
import { calculateOccupancy, type Occupancy, type OccupancyQuery } from '../../../server/src/gpu/occupancy';
import type { LaunchVariant } from '../../../server/src/lsp/protocol';

/** The block that the calculator starts from when the source gives none. */
const DEFAULT_THREADS = 256;

/** What the user has typed over the launch's own values. */
export type Overrides = Partial<Pick<OccupancyQuery, 'threads' | 'registers' | 'staticShared' | 'dynamicShared'>>;

/** A launch with the user's values, on one GPU. */
export interface Trial {
  readonly gpu: Gpu;
  readonly launch: LaunchVariant | undefined;
  readonly query: OccupancyQuery & { readonly maxThreads?: number };
  readonly result: Occupancy;
}

export function trialOf(launch: LaunchVariant | undefined, overrides: Overrides, gpu: Gpu): Trial {
  const query = {
    threads: Math.min(DEFAULT_THREADS, launch?.maxThreads ?? Infinity),
    staticShared: launch?.staticShared ?? 0,
    dynamicShared: launch?.dynamicShared ?? 0,
    maxThreads: launch?.maxThreads,
    ...launch?.query,
    ...overrides,
  };
  // Someone who tries more shared memory would also opt in to it.
  if ('staticShared' in overrides || 'dynamicShared' in overrides) query.maxDynamicShared = query.dynamicShared;
  return { gpu, launch, query, result: calculateOccupancy(gpu.architecture, query) };
}

export function sharedBytes({ staticShared = 0, dynamicShared = 0 }: OccupancyQuery): number {
  return staticShared + dynamicShared;
}

/** Why the launch cannot start, if it cannot. */
export function obstacleOf({ gpu: { architecture }, query, result }: Trial): string | undefined {
  const { maxThreadsPerBlock, sharedPerBlockOptIn } = architecture;
  if (query.threads === 0) return 'an empty block';
  if (query.threads > maxThreadsPerBlock) return `over ${formatCount(maxThreadsPerBlock)} threads`;
  if (query.maxThreads && query.threads > query.maxThreads) return `over __launch_bounds__(${query.maxThreads})`;
  if (result.limits.registers === 0) return 'too many registers';
  if (sharedBytes(query) > sharedPerBlockOptIn) return `over ${formatBytes(sharedPerBlockOptIn)} of shared memory`;
  if (result.limits.shared === 0) return 'more shared memory than was opted in to';
  return result.activeBlocks === 0 ? `limited by ${formatLimits(result.limitedBy)}` : undefined;
}

/** "67%", or "≤ 67%" while the register count is unknown. */
export function occupancyText({ query }: Trial, { occupancy }: Occupancy): string {
  return `${query.registers === undefined && occupancy > 0 ? '≤ ' : ''}${formatPercent(occupancy)}`;
}

export function verdictOf(trial: Trial): { headline: string; detail: string } {
  const obstacle = obstacleOf(trial);
  if (obstacle) return { headline: 'Cannot launch', detail: obstacle };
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
  const { gpu, launch, query } = trial;
  const { architecture } = gpu;
  const block = launch?.blockIsFixed ? undefined : betterBlockSize(architecture, query);
  const budget = query.registers === undefined ? registerBudget(architecture, query) : undefined;
  const registers = nextRegisterStep(architecture, query);
  const shared = nextSharedStep(architecture, query);
  const wouldGive = (result: Occupancy) => `would give ${occupancyText(trial, result)}.`;
  return [
    budget && `This holds with up to ${budget} registers a thread.`,
    block && `${formatPlural(block.value, 'thread')} a block ${wouldGive(block.result)}`,
    registers && `${registers.value} registers or fewer ${wouldGive(registers.result)}`,
    shared && `${formatBytes(shared.value)} of shared memory or less ${wouldGive(shared.result)}`,
    sharedBytes(query) > architecture.sharedPerBlockDefault &&
      `Shared memory over ${formatBytes(architecture.sharedPerBlockDefault)} needs an opt-in with cudaFuncSetAttribute.`,
    gridAdvice(trial),
  ].filter((line) => typeof line === 'string');
}

/** What the source does not tell, and what is assumed in its place. */
export function assumptionsOf({ gpu, launch }: Trial, overrides: Overrides): string[] {
  if (!launch) return ['Put the cursor on a launch and run the command again to fill this in from the source.'];
  const ownRegisters = launch.query?.registers !== undefined && !('registers' in overrides);
  return [
    launch.assumed && gpu.name === launch.gpu.name && `No one GPU is the target, so ${gpu.name} is assumed.`,
    !launch.query && !('threads' in overrides) && 'The block size is unknown: enter yours.',
    launch.dynamicShared === null &&
      !('dynamicShared' in overrides) &&
      'The dynamic shared size is unknown: enter yours.',
    launch.blockIsFixed && "The kernel's own tiles or bounds fix its block size.",
    ownRegisters && launch.stale && 'The register count is from before the last edit.',
    ownRegisters &&
      gpu.architecture.sm !== launch.gpu.architecture.sm &&
      `The register count was measured for ${launch.gpu.architecture.sm}.`,
  ].filter((line) => typeof line === 'string');
}
