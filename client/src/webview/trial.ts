import { forAnyBlock, type LaunchQuery } from '../../../server/src/gpu/advice';
import type { Gpu } from '../../../server/src/gpu/gpu';
import {
  calculateOccupancy,
  type Occupancy,
  type OccupancyQuery,
  withBlockSize,
} from '../../../server/src/gpu/occupancy';
import type { LaunchVariant } from '../../../server/src/lsp/protocol';

/** The block that the calculator starts from when the source gives none. */
const DEFAULT_THREADS = 256;

/** What the user has typed over the launch's own values. */
export type Overrides = Partial<Pick<OccupancyQuery, 'threads' | 'registers' | 'staticShared' | 'dynamicShared'>>;

/** A launch with the user's values, on one GPU. */
export interface Trial {
  readonly gpu: Gpu;
  readonly launch: LaunchVariant | undefined;
  readonly overrides: Overrides;
  /** What one more thread adds to the dynamic size, as in `LaunchVariant`. A typed size stays as it is. */
  readonly sharedPerThread: number | null;
  readonly query: LaunchQuery;
  readonly result: Occupancy;
}

export function trialOf(launch: LaunchVariant | undefined, overrides: Overrides, gpu: Gpu): Trial {
  const own = {
    threads: Math.min(DEFAULT_THREADS, launch?.maxThreads ?? Infinity),
    staticShared: launch?.staticShared ?? 0,
    dynamicShared: launch?.dynamicShared ?? 0,
    maxThreads: launch?.maxThreads,
    ...(launch?.filled?.query ?? launch?.query),
  };
  const sharedPerThread = launch && !('dynamicShared' in overrides) ? launch.sharedPerThread : 0;
  const anyBlock = forAnyBlock(gpu.architecture, own, sharedPerThread ?? 0);
  const { dynamicShared, maxDynamicShared } = withBlockSize(anyBlock, overrides.threads ?? own.threads);
  const query = { ...own, dynamicShared, maxDynamicShared, ...overrides };
  // Someone who tries more shared memory would also opt in to it.
  if ('staticShared' in overrides || 'dynamicShared' in overrides) query.maxDynamicShared = query.dynamicShared;
  return { gpu, launch, overrides, sharedPerThread, query, result: calculateOccupancy(gpu.architecture, query) };
}

export function sharedBytes({ staticShared = 0, dynamicShared = 0 }: OccupancyQuery): number {
  return staticShared + dynamicShared;
}

/** Which of the new variants continues the one that was shown. -1 if none is of that kernel. */
export function successorOf(shown: LaunchVariant, variants: readonly LaunchVariant[]): number {
  const traitsOf = ({ gpu, block, grid, dynamicShared, location }: LaunchVariant) => [
    gpu.name,
    block,
    grid,
    dynamicShared,
    location.range.start.line,
  ];
  const traits = traitsOf(shown);
  const likeness = variants.map((variant) =>
    variant.kernel === shown.kernel
      ? 1 + traitsOf(variant).filter((trait, index) => trait === traits[index]).length
      : 0,
  );
  return likeness.indexOf(Math.max(1, ...likeness));
}
