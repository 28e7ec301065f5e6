import { formatBytes, formatCount } from './format';
import type { Gpu, Triple } from './gpu';

/** Shown with every card and comparison. */
export const THREADS_AND_CORES =
  'A grid may hold billions of threads; only the resident threads are on the GPU at one time, and they take turns on its far fewer cores.';

export interface CardRow {
  readonly label: string;
  /** One for each GPU. */
  readonly cells: readonly {
    /** "3,584", "48 KiB" or "unknown". */
    readonly text: string;
    /** "1.54×" of the first GPU's figure; undefined for that GPU, and where there is no ratio or it is 1. */
    readonly ratio: string | undefined;
  }[];
}

type Fact = string | { readonly amount: number; readonly text: string } | null;

export function cudaCores({ sms, architecture }: Gpu): number | null {
  return sms === null ? null : sms * architecture.fp32CoresPerSM;
}

export function maxResidentThreads({ sms, architecture }: Gpu): number | null {
  return sms === null ? null : sms * architecture.maxThreadsPerSM;
}

const quantity = (amount: number | null, format: (amount: number) => string = formatCount): Fact =>
  amount === null ? null : { amount, text: format(amount) };
const shape = (axes: Triple<number>): Fact => axes.map(formatCount).join(' × ');

const FACTS: Readonly<Record<string, (gpu: Gpu) => Fact>> = {
  Architecture: ({ architecture: { family, cc } }) => `${family}, compute capability ${cc}`,
  'Multiprocessors (SMs)': (gpu) => quantity(gpu.sms),
  'CUDA cores': (gpu) => quantity(cudaCores(gpu)),
  'Resident threads': (gpu) => quantity(maxResidentThreads(gpu)),
  Memory: (gpu) => quantity(gpu.memoryGB, (size) => `${size} GB`),
  'Memory bandwidth': (gpu) => quantity(gpu.memoryBandwidthGBs, (rate) => `${formatCount(rate)} GB/s`),
  'Peak FP32': (gpu) => quantity(gpu.peakFp32Tflops, (rate) => `${rate} TFLOPS`),
  'Threads per block': (gpu) => quantity(gpu.architecture.maxThreadsPerBlock),
  'Block dimensions': (gpu) => shape(gpu.architecture.maxBlockDim),
  'Grid dimensions': (gpu) => shape(gpu.architecture.maxGridDim),
  'Threads per SM': (gpu) => quantity(gpu.architecture.maxThreadsPerSM),
  'Warps per SM': (gpu) => quantity(gpu.architecture.maxWarpsPerSM),
  'Blocks per SM': (gpu) => quantity(gpu.architecture.maxBlocksPerSM),
  'Cores per SM': (gpu) => quantity(gpu.architecture.fp32CoresPerSM),
  'Registers per SM': (gpu) => quantity(gpu.architecture.registersPerSM),
  'Registers per block': (gpu) => quantity(gpu.architecture.maxRegistersPerBlock),
  'Registers per thread': (gpu) => quantity(gpu.architecture.maxRegistersPerThread),
  'Shared memory per SM': (gpu) => quantity(gpu.architecture.sharedPerSM, formatBytes),
  'Shared memory per block': (gpu) => quantity(gpu.architecture.sharedPerBlockDefault, formatBytes),
  'Shared memory with opt-in': (gpu) => quantity(gpu.architecture.sharedPerBlockOptIn, formatBytes),
  'Blocks per portable cluster': ({ architecture }) => quantity(architecture.maxPortableClusterSize) ?? 'no clusters',
};

/** The card of one GPU, or the comparison of several with the first. */
export function cardRows(gpus: readonly Gpu[]): CardRow[] {
  return Object.entries(FACTS).map(([label, factOf]) => {
    const facts = gpus.map(factOf);
    const cells = facts.map((fact) => ({
      text: typeof fact === 'string' ? fact : (fact?.text ?? 'unknown'),
      ratio: ratioOf(fact, facts[0]),
    }));
    return { label, cells };
  });
}

function ratioOf(fact: Fact, first: Fact | undefined): string | undefined {
  if (!fact || !first || typeof fact === 'string' || typeof first === 'string') return undefined;
  if (first.amount === 0 || fact.amount === first.amount) return undefined;
  return `${Number((fact.amount / first.amount).toPrecision(3))}×`;
}
