import type { Type } from '../frontend/cpp/semantics/types';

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
export const CLUSTER_MODE_ATTRIBUTE = 17n;
export const SHARED_MODE_ATTRIBUTE = 18n;
/** Of either mode, the last value that allows no more than a launch without the attribute gets. */
export const PORTABLE_MODE = 1n;
export const MAX_DYNAMIC_SHARED_ATTRIBUTE = 8n;
export const NON_PORTABLE_CLUSTER_ATTRIBUTE = 14n;
export const KERNEL_NODE_TYPE = 0n;

/** An attribute that is not declared is an unknown that goes by its name. */
export const namesLaunchAttribute = (name: string): boolean =>
  /^(::)?(cudaLaunchAttribute|CU_LAUNCH_ATTRIBUTE_)\w+$/.test(name);

/** It is given a kernel, and neither launches it nor opts in. */
export const onlyInspectsKernel = (name: string): boolean =>
  /^cuda(Occupancy|FuncGet|FuncSet(Cache|SharedMem)Config)/.test(name);

export const ATTRIBUTE_QUERIES: ReadonlySet<string> = new Set(['cudaDeviceGetAttribute', 'cuDeviceGetAttribute']);

export const DEVICE_QUERIES: ReadonlySet<string> = new Set([
  'cudaGetDeviceProperties',
  'cudaDeviceGetAttribute',
  'cudaDeviceProp',
  'major',
]);

/** What makes a launch legal on some GPUs only. */
export const GPU_DEPENDENT: ReadonlySet<string> = new Set([
  ...ATTRIBUTE_SETTERS,
  'cudaLaunchCooperativeKernel',
  'cuLaunchCooperativeKernel',
  'cudaLaunchAttribute',
  'CUlaunchAttribute',
]);

/** They let a kernel reach memory of the host's own. */
export const HOST_REGISTRATIONS: ReadonlySet<string> = new Set([
  'cudaHostRegister',
  'cuMemHostRegister',
  'hipHostRegister',
]);

/** They take where to store the pointer, and then the bytes. */
export const DEVICE_ALLOCATORS: ReadonlySet<string> = new Set(['cudaMalloc', 'cudaMallocManaged', 'cudaMallocAsync']);
export const HOST_ALLOCATORS: ReadonlySet<string> = new Set(['malloc', 'calloc', 'aligned_alloc']);
export const ALLOCATORS: ReadonlySet<string> = new Set([
  ...DEVICE_ALLOCATORS,
  ...HOST_ALLOCATORS,
  'new',
  'std::vector',
  'vector',
]);

/** An attribute of a kernel that lifts no limit. One that is named after shared memory, the carve-out aside, may. */
export const namesOtherFunctionAttribute = (name: string): boolean =>
  /^((cuda|hip)FuncAttribute|CU_FUNC_ATTRIBUTE_)(?!shared_?mem)/i.test(name);

/** Whatever holds one has it from the runtime, so its fields are the GPU's. */
export const isDeviceProperties = (type: Type): boolean => type.kind === 'record' && type.name === 'cudaDeviceProp';
