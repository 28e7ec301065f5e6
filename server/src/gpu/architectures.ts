import type { Architecture } from './gpu';

// docs/gpus.md names the sources of these figures.

type Limits = Omit<Architecture, 'cc' | 'sm' | 'maxWarpsPerSM' | 'clusters'>;

export function defineArchitecture(cc: string, limits: Limits): Architecture {
  return {
    ...limits,
    cc,
    sm: `sm_${cc.replace('.', '')}`,
    maxWarpsPerSM: Math.floor(limits.maxThreadsPerSM / limits.warpSize),
    clusters: limits.maxPortableClusterSize !== null,
  };
}

const sm10 = defineArchitecture('1.0', {
  family: 'Tesla',
  warpSize: 32,
  maxThreadsPerBlock: 512,
  maxBlockDim: [512, 512, 64],
  maxGridDim: [65535, 65535, 1],
  maxThreadsPerSM: 768,
  maxBlocksPerSM: 8,
  registersPerSM: 8192,
  maxRegistersPerBlock: 8192,
  maxRegistersPerThread: 124,
  registerAllocationUnit: 256,
  registerAllocationGranularity: 'block',
  warpAllocationGranularity: 2,
  sharedPerSM: 16384,
  sharedPerBlockDefault: 16384,
  sharedPerBlockOptIn: 16384,
  sharedReservedPerBlock: 0,
  sharedAllocationUnit: 512,
  carveoutStepsKiB: null,
  barriersPerSM: null,
  fp32CoresPerSM: 8,
  maxPortableClusterSize: null,
});
const sm11 = defineArchitecture('1.1', sm10);
const sm12 = defineArchitecture('1.2', {
  ...sm11,
  maxThreadsPerSM: 1024,
  registersPerSM: 16384,
  maxRegistersPerBlock: 16384,
  registerAllocationUnit: 512,
});
const sm13 = defineArchitecture('1.3', sm12);
const sm20 = defineArchitecture('2.0', {
  ...sm13,
  family: 'Fermi',
  maxThreadsPerBlock: 1024,
  maxBlockDim: [1024, 1024, 64],
  maxGridDim: [65535, 65535, 65535],
  maxThreadsPerSM: 1536,
  registersPerSM: 32768,
  maxRegistersPerBlock: 32768,
  maxRegistersPerThread: 63,
  registerAllocationUnit: 64,
  registerAllocationGranularity: 'warp',
  sharedPerSM: 49152,
  sharedPerBlockDefault: 49152,
  sharedPerBlockOptIn: 49152,
  sharedAllocationUnit: 128,
  fp32CoresPerSM: 32,
});
const sm21 = defineArchitecture('2.1', { ...sm20, fp32CoresPerSM: 48 });
const sm30 = defineArchitecture('3.0', {
  ...sm21,
  family: 'Kepler',
  maxGridDim: [2 ** 31 - 1, 65535, 65535],
  maxThreadsPerSM: 2048,
  maxBlocksPerSM: 16,
  registersPerSM: 65536,
  maxRegistersPerBlock: 65536,
  registerAllocationUnit: 256,
  warpAllocationGranularity: 4,
  sharedAllocationUnit: 256,
  fp32CoresPerSM: 192,
});
const sm32 = defineArchitecture('3.2', { ...sm30, maxRegistersPerBlock: 32768, maxRegistersPerThread: 255 });
const sm35 = defineArchitecture('3.5', { ...sm32, maxRegistersPerBlock: 65536 });
const sm37 = defineArchitecture('3.7', { ...sm35, registersPerSM: 131072, sharedPerSM: 114688 });
const sm50 = defineArchitecture('5.0', {
  ...sm35,
  family: 'Maxwell',
  maxBlocksPerSM: 32,
  sharedPerSM: 65536,
  fp32CoresPerSM: 128,
});
const sm52 = defineArchitecture('5.2', { ...sm50, sharedPerSM: 98304 });
const sm53 = defineArchitecture('5.3', { ...sm50, maxRegistersPerBlock: 32768 });
const sm60 = defineArchitecture('6.0', { ...sm50, family: 'Pascal', warpAllocationGranularity: 2, fp32CoresPerSM: 64 });
const sm61 = defineArchitecture('6.1', { ...sm52, family: 'Pascal' });
const sm62 = defineArchitecture('6.2', { ...sm53, family: 'Pascal' });
const sm70 = defineArchitecture('7.0', {
  ...sm61,
  family: 'Volta',
  sharedPerBlockOptIn: 98304,
  carveoutStepsKiB: [0, 8, 16, 32, 64, 96],
  fp32CoresPerSM: 64,
});
const sm72 = defineArchitecture('7.2', sm70);
const sm75 = defineArchitecture('7.5', {
  ...sm72,
  family: 'Turing',
  maxThreadsPerSM: 1024,
  maxBlocksPerSM: 16,
  sharedPerSM: 65536,
  sharedPerBlockOptIn: 65536,
  carveoutStepsKiB: [32, 64],
});
const sm80 = defineArchitecture('8.0', {
  ...sm72,
  family: 'Ampere',
  sharedPerSM: 167936,
  sharedPerBlockOptIn: 166912,
  sharedReservedPerBlock: 1024,
  sharedAllocationUnit: 128,
  carveoutStepsKiB: [0, 8, 16, 32, 64, 100, 132, 164],
});
const sm86 = defineArchitecture('8.6', {
  ...sm80,
  maxThreadsPerSM: 1536,
  maxBlocksPerSM: 16,
  sharedPerSM: 102400,
  sharedPerBlockOptIn: 101376,
  carveoutStepsKiB: [0, 8, 16, 32, 64, 100],
  fp32CoresPerSM: 128,
});
const sm87 = defineArchitecture('8.7', {
  ...sm86,
  sharedPerSM: 167936,
  sharedPerBlockOptIn: 166912,
  carveoutStepsKiB: [0, 8, 16, 32, 64, 100, 132, 164],
});
const sm88 = defineArchitecture('8.8', sm86);
const sm89 = defineArchitecture('8.9', { ...sm88, family: 'Ada', maxBlocksPerSM: 24 });
const sm90 = defineArchitecture('9.0', {
  ...sm80,
  family: 'Hopper',
  sharedPerSM: 233472,
  sharedPerBlockOptIn: 232448,
  carveoutStepsKiB: [0, 8, 16, 32, 64, 100, 132, 164, 196, 228],
  barriersPerSM: 64,
  fp32CoresPerSM: 128,
  maxPortableClusterSize: 8,
});
const sm100 = defineArchitecture('10.0', { ...sm90, family: 'Blackwell' });
const sm101 = defineArchitecture('10.1', { ...sm100, maxThreadsPerSM: 1536, maxBlocksPerSM: 24, barriersPerSM: 24 });
const sm103 = defineArchitecture('10.3', sm100);
const sm110 = defineArchitecture('11.0', sm101);
const sm120 = defineArchitecture('12.0', {
  ...sm110,
  sharedPerSM: 102400,
  sharedPerBlockOptIn: 101376,
  carveoutStepsKiB: [0, 8, 16, 32, 64, 100],
});
const sm121 = defineArchitecture('12.1', sm120);

/** Oldest first. */
// prettier-ignore
export const ARCHITECTURES: readonly Architecture[] = [
  sm10, sm11, sm12, sm13, sm20, sm21, sm30, sm32, sm35, sm37, sm50, sm52, sm53, sm60, sm61, sm62,
  sm70, sm72, sm75, sm80, sm86, sm87, sm88, sm89, sm90, sm100, sm101, sm103, sm110, sm120, sm121,
];
