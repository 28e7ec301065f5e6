import { ARCHITECTURES, defineArchitecture } from './architectures';
import type { Architecture, Gpu } from './gpu';
import { bareGpu, capabilityNumber, findArchitecture, peakFp32Tflops } from './table';

/** The limits that a custom GPU may set. Each is a positive integer; sizes are in bytes. */
export const CUSTOM_LIMITS = [
  'maxThreadsPerBlock',
  'maxThreadsPerSM',
  'maxBlocksPerSM',
  'registersPerSM',
  'maxRegistersPerBlock',
  'sharedPerSM',
  'sharedPerBlockOptIn',
  'fp32CoresPerSM',
] as const;

export type CustomLimits = { readonly [Name in (typeof CUSTOM_LIMITS)[number]]?: number };

/** An entry of the `customGpus` setting. */
export interface CustomGpu {
  readonly name: string;
  /** The compute capability, such as "8.6". It supplies every limit that `limits` leaves out. */
  readonly cc: string;
  readonly sms?: number;
  readonly memoryGB?: number;
  readonly clockMHz?: number;
  readonly limits?: CustomLimits;
}

/** A GPU that cannot be used as named or described. The message is meant for the user. */
export class GpuError extends Error {}

/** @throws GpuError if too little is known about its compute capability. */
export function gpuFromCustom(custom: CustomGpu): Gpu {
  const { name, sms = null, memoryGB = null, clockMHz = null } = custom;
  const architecture = architectureOf(custom);
  const mostSms = sms ?? bareGpu(architecture).mostSms;
  const rate = peakFp32Tflops(architecture, sms, clockMHz);
  return { name, architecture, sms, fewestSms: sms, mostSms, memoryGB, memoryBandwidthGBs: null, peakFp32Tflops: rate };
}

function architectureOf({ name, cc, limits = {} }: CustomGpu): Architecture {
  const known = findArchitecture(cc);
  if (known && Object.keys(limits).length === 0) return known;

  const base = known ?? ARCHITECTURES.findLast((older) => capabilityNumber(older) < capabilityNumber({ cc }));
  if (!base || !/^\d+\.\d$/.test(cc)) throw new GpuError(`${name}: "${cc}" is not a compute capability such as "8.6".`);
  // These two differ even within a generation, so borrowing them would raise false errors.
  if (!known && (limits.maxThreadsPerSM === undefined || limits.sharedPerSM === undefined)) {
    throw new GpuError(
      `${name}: compute capability ${cc} is not in the table. Describe it in customGpus with limits.maxThreadsPerSM and limits.sharedPerSM, which deviceQuery prints.`,
    );
  }

  const canOptIn = base.sharedPerBlockOptIn > base.sharedPerBlockDefault;
  const sharedPerBlockOptIn =
    canOptIn && limits.sharedPerSM !== undefined
      ? limits.sharedPerSM - base.sharedReservedPerBlock
      : base.sharedPerBlockOptIn;
  return defineArchitecture(cc, { ...base, sharedPerBlockOptIn, ...limits });
}
