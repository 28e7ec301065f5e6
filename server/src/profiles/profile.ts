import type { Triple } from '../gpu/gpu';

// Plain data. Null is a figure that the profile does not give.

export type Profiler = 'nvprof' | 'Nsight Systems' | 'Nsight Compute' | 'PyTorch';

/** One or more runs of a kernel with one grid and block. Where they differ, registers and bytes are the largest. */
export interface Runs {
  /** As the profiler wrote it. It may be mangled, or cut short. */
  readonly name: string;
  readonly grid: Triple<number> | null;
  readonly block: Triple<number> | null;
  readonly registers: number | null;
  /** The bytes that the printed figure means. Nsight's figures are rounded. */
  readonly staticShared: number | null;
  readonly dynamicShared: number | null;
  /** Static and dynamic together, from PyTorch, which does not tell them apart. */
  readonly totalShared: number | null;
  /** The mean of one run. */
  readonly microseconds: number | null;
  readonly count: number;
  /** The mean, as a fraction. PyTorch's is an estimate. */
  readonly achievedOccupancy: number | null;
  /** The GPU's name, or only its architecture, such as `sm_86`. */
  readonly device: string | null;
}

export interface KernelRuns extends Runs {
  /** The function's bare name. */
  readonly kernel: string;
}

export interface Profile {
  /** Absolute. */
  readonly path: string;
  readonly profiler: Profiler;
  /** One for each name, grid and block, in the order of their first runs. */
  readonly kernels: readonly KernelRuns[];
  /** Whole sentences, on what was left out. */
  readonly warnings: readonly string[];
}

/** Takes what a format's reader finds. */
export type AddRuns = (runs: Pick<Runs, 'name'> & Partial<Runs>) => void;

export const volumeOf = ([x, y, z]: Triple<number>): number => x * y * z;

/** Whether a template argument may stand for the block that these runs had. */
export const isBlockSize = (argument: string | null, { block }: Runs): boolean =>
  block !== null && [volumeOf(block), ...block.filter((size) => size > 1)].some((size) => `${size}` === argument);

export const totalTimeOf = ({ microseconds, count }: Runs): number => (microseconds ?? 0) * count;

/** Static and dynamic together. */
export const sharedBytesOf = ({ staticShared, dynamicShared, totalShared }: Runs): number | null =>
  totalShared ?? (staticShared === null || dynamicShared === null ? null : staticShared + dynamicShared);
