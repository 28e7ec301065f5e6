export type Triple<T> = readonly [T, T, T];

/** The limits of one compute capability. Sizes are in bytes unless the name says KiB. */
export interface Architecture {
  /** "8.6". */
  readonly cc: string;
  /** "sm_86". */
  readonly sm: string;
  readonly family: string;
  readonly warpSize: number;
  readonly maxThreadsPerBlock: number;
  readonly maxBlockDim: Triple<number>;
  readonly maxGridDim: Triple<number>;
  readonly maxThreadsPerSM: number;
  readonly maxWarpsPerSM: number;
  readonly maxBlocksPerSM: number;
  readonly registersPerSM: number;
  readonly maxRegistersPerBlock: number;
  readonly maxRegistersPerThread: number;
  readonly registerAllocationUnit: number;
  readonly registerAllocationGranularity: 'block' | 'warp';
  readonly warpAllocationGranularity: number;
  readonly sharedPerSM: number;
  readonly sharedPerBlockDefault: number;
  /** The most that a block can ever get, not counting `sharedReservedPerBlock`. */
  readonly sharedPerBlockOptIn: number;
  readonly sharedReservedPerBlock: number;
  readonly sharedAllocationUnit: number;
  readonly carveoutStepsKiB: readonly number[] | null;
  readonly barriersPerSM: number | null;
  readonly fp32CoresPerSM: number;
  readonly clusters: boolean;
  readonly maxPortableClusterSize: number | null;
}

/** A product, what several products share, or a bare architecture. Null is unknown. */
export interface Gpu {
  readonly name: string;
  readonly architecture: Architecture;
  /** Of the common board, where several share the name. It is for display: a finding rests on the two bounds. */
  readonly sms: number | null;
  /** The fewest and the most multiprocessors that a board of this name or architecture has. */
  readonly fewestSms: number | null;
  readonly mostSms: number | null;
  readonly memoryGB: number | null;
  /** The peak, in GB/s. */
  readonly memoryBandwidthGBs: number | null;
  readonly peakFp32Tflops: number | null;
}

/** What the user picked or the machine has: one GPU, one of several, or "any". */
export interface Target {
  readonly name: string;
  /** The GPUs that the program may run on. A fault is an error only if it holds on all of them. */
  readonly candidates: readonly Gpu[];
  /** The GPU whose occupancy is shown: one of the candidates, or sm_86 for "any". */
  readonly assumed: Gpu;
}

/** The bytes that a block gets by default from compute capability 2.0 on, and the most that it may declare statically. */
export const SHARED_WITHOUT_OPT_IN = 48 * 1024;
