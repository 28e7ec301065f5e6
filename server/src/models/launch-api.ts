import type { LaunchForm } from '../evaluate/launch';

export interface LaunchApi {
  readonly form: LaunchForm;
  /** The position of the kernel among the arguments. */
  readonly kernel: number;
  /** Two `dim3`, six separate axes, or a `cudaLaunchConfig_t`. */
  readonly sizes: 'shapes' | 'axes' | 'config';
}

const APIS: readonly LaunchApi[] = [
  { form: 'cudaLaunchKernel', kernel: 0, sizes: 'shapes' },
  { form: 'cudaLaunchCooperativeKernel', kernel: 0, sizes: 'shapes' },
  { form: 'cudaLaunchKernelEx', kernel: 1, sizes: 'config' },
  { form: 'cudaLaunchKernelExC', kernel: 1, sizes: 'config' },
  { form: 'cuLaunchKernel', kernel: 0, sizes: 'axes' },
];

export const API_LAUNCHES: ReadonlyMap<string, LaunchApi> = new Map(APIS.map((api) => [api.form, api]));

export const ATTRIBUTE_SETTERS: ReadonlySet<string> = new Set([
  'cudaFuncSetAttribute',
  'cuFuncSetAttribute',
  'cuKernelSetAttribute',
  'cudaKernelSetAttributeForDevice',
]);

export const ERROR_CHECKS: ReadonlySet<string> = new Set(['cudaGetLastError', 'cudaPeekAtLastError']);

// Values of `cudaLaunchAttributeID` and `cudaFuncAttribute`, which the driver API's enumerations share.
export const COOPERATIVE_ATTRIBUTE = 2n;
export const CLUSTER_ATTRIBUTE = 4n;
export const MAX_DYNAMIC_SHARED_ATTRIBUTE = 8n;
export const NON_PORTABLE_CLUSTER_ATTRIBUTE = 14n;
