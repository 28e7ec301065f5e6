import type { Architecture, Triple } from '../server/src/gpu/gpu';
import type { Setup, Trial } from './trial';

export interface EdgeTrial extends Trial {
  /** Which side of the limit the table puts it on. */
  readonly legal: boolean;
}

const KIB = 1024;
const AXES = ['x', 'y', 'z'] as const;

const along = (axis: number, size: number): Triple<number> => [
  axis === 0 ? size : 1,
  axis === 1 ? size : 1,
  axis === 2 ? size : 1,
];
const row = (size: number): Triple<number> => along(0, size);

/** The last legal value and the first illegal one. */
function bothSides(title: string, legal: number, illegal: number, setup: (value: number) => Setup): EdgeTrial[] {
  return [legal, illegal].map((value) => ({ title: `${title} ${value}`, legal: value === legal, ...setup(value) }));
}

const around = (title: string, limit: number, setup: (value: number) => Setup): EdgeTrial[] =>
  bothSides(title, limit, limit + 1, setup);

/** Launches on both sides of one limit at a time. */
export function edgeTrials(architecture: Architecture, sms: number): EdgeTrial[] {
  const { maxThreadsPerBlock, maxBlockDim, maxGridDim, sharedPerBlockDefault, sharedPerBlockOptIn } = architecture;
  const largestBlocksPerSM = Math.floor(architecture.maxThreadsPerSM / maxThreadsPerBlock);
  const gridAxis = (axis: 0 | 1 | 2): EdgeTrial[] =>
    around(`grid.${AXES[axis]}`, maxGridDim[axis], (size) => ({ grid: along(axis, size) }));
  return [
    ...around('block of 32 ×', maxThreadsPerBlock / 32, (y) => ({ block: [32, y, 1] })),
    ...maxBlockDim.flatMap((limit, axis) =>
      around(`block.${AXES[axis]}`, limit, (size) => ({ block: along(axis, size) })),
    ),
    ...bothSides('grid.x', 1, 0, (size) => ({ grid: row(size) })),
    ...bothSides('block.y', 1, 0, (size) => ({ block: along(1, size) })),
    ...around('dynamic shared', sharedPerBlockDefault, (dynamicShared) => ({ dynamicShared })),
    ...around('16 KiB static + dynamic', sharedPerBlockDefault - 16 * KIB, (dynamicShared) => ({
      staticShared: 16 * KIB,
      dynamicShared,
    })),
    ...(sharedPerBlockOptIn > sharedPerBlockDefault ? optInTrials(sharedPerBlockOptIn) : []),
    ...around('launch bounds of 128, block', 128, (size) => ({ launchBounds: 128, block: row(size) })),
    ...around('128 registers, block', architecture.maxRegistersPerBlock / 128, (size) => ({
      registers: 128,
      block: row(size),
    })),
    ...around('cooperative grid', largestBlocksPerSM * sms, (size) => ({
      form: 'cudaLaunchCooperativeKernel',
      grid: row(size),
      block: row(maxThreadsPerBlock),
    })),
    ...(architecture.maxPortableClusterSize === null ? [] : clusterTrials(architecture.maxPortableClusterSize)),
    ...occupancyTrials(),
    ...gridAxis(1),
    ...gridAxis(2),
    // Last, as two thousand million blocks take a while and may wake a display's watchdog.
    ...gridAxis(0).reverse(),
  ];
}

function optInTrials(most: number): EdgeTrial[] {
  return [
    ...around('opt-in of 56 KiB, dynamic', 56 * KIB, (dynamicShared) => ({ optIn: 56 * KIB, dynamicShared })),
    ...around('opt-in and dynamic', most, (bytes) => ({ optIn: bytes, dynamicShared: bytes })),
  ];
}

function clusterTrials(largest: number): EdgeTrial[] {
  return [
    ...around('cluster of 2, grid', 4, (size) => ({ cluster: 2, grid: row(size) })),
    ...bothSides('cluster', largest, 2 * largest, (cluster) => ({ cluster, grid: row(cluster) })),
  ];
}

/** Legal launches whose occupancy depends on how registers and shared memory are rounded. */
function occupancyTrials(): EdgeTrial[] {
  return [96, 160, 256].flatMap((threads) => [
    ...[36, 72].map((registers) => ({
      title: `block ${threads}, ${registers} registers`,
      legal: true,
      block: row(threads),
      registers,
    })),
    { title: `block ${threads}, 16 KiB + 1 shared`, legal: true, block: row(threads), dynamicShared: 16 * KIB + 1 },
  ]);
}
