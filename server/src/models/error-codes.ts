import type { Machine } from '../evaluate/machine';
import { type Value, valueOfUnknown } from '../evaluate/values';
import { INT, UNKNOWN } from '../semantics/types';

/** NVIDIA's libraries give 0 for success, and a positive number for anything else. */
const NVIDIA_CODE = /^(cudaError[A-Z]|CUDA_ERROR_|CU(BLAS|DNN|RAND|SOLVER|SPARSE|TENSOR)_STATUS_|ncclSuccess$)/;

/** What an undeclared name stands for, if it reads like a library's error code. */
export function errorCodeNamed(m: Machine, name: string): Value | undefined {
  const origin = () => ({ name, why: `\`${name}\` is an error code`, source: 'status' }) as const;
  if (!NVIDIA_CODE.test(name)) return name.includes('_STATUS_') ? m.unknown(origin(), UNKNOWN) : undefined;
  const bounds = /success$/i.test(name) ? { min: 0n, max: 0n } : { min: 1n, max: INT.max };
  return valueOfUnknown(m.namedTerm(`code ${name}`, UNKNOWN, origin, bounds), UNKNOWN);
}
