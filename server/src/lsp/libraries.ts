// How the library of a Python launch speaks of it.

import { CUDA_CORE, CUPY, NUMBA, PYCUDA, TORCH, TRITON } from '../library/python/launchers';
import type { Variant } from './variants';

const LIBRARIES = [NUMBA, CUPY, PYCUDA, CUDA_CORE, TORCH, TRITON].map(({ library }) => library);

/** Its user gives `num_warps`, and a grid of programs. */
export const isTriton = ({ launch }: Variant): boolean => launch.library === TRITON.library.name;

/** What shared memory over the default takes, as the end of a sentence. Undefined where it takes nothing. */
export function optInText(variant: Variant): string | undefined {
  if (isTriton(variant)) return undefined;
  const library = LIBRARIES.find(({ name }) => name === variant.launch.library);
  if (!library) return 'an opt-in with cudaFuncSetAttribute';
  return library.optIn ? `an opt-in with ${library.optIn}` : `an opt-in, which ${library.name} does not offer`;
}
