import { ARCHITECTURES } from './architectures';
import type { Architecture, Gpu, Target } from './gpu';
import { MOST_SMS_OF_UNLISTED, PRODUCT_ROWS } from './products';

export { ARCHITECTURES };

export interface Product extends Gpu {
  /** What the driver prints, or what the product is commonly called, where that differs from `name`. */
  readonly alias: string | undefined;
}

export interface Generation {
  /** "Ampere". */
  readonly family: string;
  readonly products: readonly Gpu[];
  /** Its bare architectures, named like `sm_86`. */
  readonly architectures: readonly Gpu[];
}

export function findArchitecture(cc: string): Architecture | undefined {
  return ARCHITECTURES.find((architecture) => architecture.cc === cc);
}

/** 86 for compute capability 8.6, so that capabilities can be ordered. */
export function capabilityNumber({ cc }: { readonly cc: string }): number {
  return Number(cc.replace('.', ''));
}

/** Two operations a core and cycle: one fused multiply-add. */
export function peakFp32Tflops(architecture: Architecture, sms: number | null, clockMHz: number | null): number | null {
  if (sms === null || clockMHz === null) return null;
  return Math.round((2 * sms * architecture.fp32CoresPerSM * clockMHz) / 1e4) / 100;
}

export const PRODUCTS: readonly Product[] = PRODUCT_ROWS.map((row) => {
  const [name, cc, sms, memoryGB, clockMHz, memoryBandwidthGBs, extra] = row;
  const architecture = findArchitecture(cc)!;
  return {
    name,
    alias: extra?.alias,
    architecture,
    sms,
    fewestSms: extra?.fewestSms ?? sms,
    mostSms: extra?.mostSms ?? sms,
    memoryGB,
    memoryBandwidthGBs,
    peakFp32Tflops: peakFp32Tflops(architecture, sms, clockMHz),
  };
});

/** An architecture as a GPU of which nothing else is known. */
export function bareGpu(architecture: Architecture): Gpu {
  const counts = PRODUCTS.flatMap((product) => (product.architecture === architecture ? (product.mostSms ?? []) : []));
  const { cc, sm: name } = architecture;
  const mostSms = Math.max(MOST_SMS_OF_UNLISTED[cc] ?? 0, ...counts) || null;
  return {
    name,
    architecture,
    sms: null,
    fewestSms: null,
    mostSms,
    memoryGB: null,
    memoryBandwidthGBs: null,
    peakFp32Tflops: null,
  };
}

/** The default target: every architecture that the current toolkit compiles for. */
export const ANY_TARGET: Target = {
  name: 'any',
  candidates: ARCHITECTURES.filter((architecture) => capabilityNumber(architecture) >= 75).map(bareGpu),
  assumed: bareGpu(findArchitecture('8.6')!),
};

/** Newest first. */
export function generations(): Generation[] {
  const families = new Set(ARCHITECTURES.map(({ family }) => family).reverse());
  return [...families].map((family) => ({
    family,
    products: PRODUCTS.filter((product) => product.architecture.family === family),
    architectures: ARCHITECTURES.filter((architecture) => architecture.family === family).map(bareGpu),
  }));
}
