import type { Triple } from '../server/src/gpu/gpu';

/** The driver's `cuLaunchKernel` is left out, so that the program links where no driver is installed. */
export const FORMS = ['<<<', 'cudaLaunchKernel', 'cudaLaunchKernelEx', 'cudaLaunchCooperativeKernel'] as const;

/** One launch. Each has a kernel of its own, so that no opt-in carries over. */
export interface Setup {
  readonly form?: (typeof FORMS)[number];
  readonly grid?: Triple<number>;
  readonly block?: Triple<number>;
  readonly staticShared?: number;
  readonly dynamicShared?: number;
  readonly optIn?: number;
  readonly launchBounds?: number;
  readonly registers?: number;
  readonly cluster?: number;
}

export interface Trial extends Setup {
  readonly title: string;
}
