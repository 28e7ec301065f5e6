// The libraries through which Python launches: what each takes for a size, and what it does about a fault.
import type { Library } from '../../domain/library';

/** What a library takes for a grid or a block. */
export interface ShapeRule {
  readonly takesNumber: boolean;
  readonly takesList: boolean;
  /** `refusedBy` is the first release that does, where older ones round them down. */
  readonly floats: 'taken' | 'refused' | { readonly refusedBy: string };
  /** How many items a tuple may have. */
  readonly fewest: number;
  readonly most: number;
  /** The exception for anything else. */
  readonly raises: string;
  /** For too many items or too few, where it is another. */
  readonly raisesForCount?: string;
  readonly raisesForFloat?: string;
}

export interface Launcher {
  readonly library: Library;
  readonly grid: ShapeRule;
  readonly block: ShapeRule;
  /** What becomes of an axis below 1, where that is no error. */
  readonly onZero?: 'skips' | 'takes 1';
  /** A release that wants an opt-in for exactly 48 KiB too, which the driver does not. */
  readonly fullDefaultRefusedBy?: string;
}

const TUPLE: ShapeRule = {
  takesNumber: false,
  takesList: true,
  floats: 'refused',
  fewest: 1,
  most: 3,
  raises: 'TypeError',
};
const FIRST = 'the grid comes first';
const BY_NAME = '`grid` counts the blocks';

const numba: Library = {
  name: 'Numba',
  raises: 'CUDAError',
  raisesFor: { 'zero-dim': 'ValueError' },
  raisedFormerly: 'CudaAPIError',
  allowsZero: false,
  optIn: undefined,
  order: FIRST,
};
const NUMBA_SHAPE = { ...TUPLE, takesNumber: true, takesList: false, fewest: 0, raisesForCount: 'ValueError' };
export const NUMBA: Launcher = { library: numba, grid: NUMBA_SHAPE, block: NUMBA_SHAPE };
export const FORALL: Launcher = { ...NUMBA, library: { ...numba, allowsZero: true }, onZero: 'skips' };

const CUPY_SHAPE = {
  ...TUPLE,
  takesList: false,
  floats: { refusedBy: 'CuPy 14' },
  most: Infinity,
  raisesForCount: 'IndexError',
};
export const CUPY: Launcher = {
  library: {
    name: 'CuPy',
    raises: 'CUDADriverError',
    allowsZero: true,
    optIn: 'max_dynamic_shared_size_bytes',
    optInCode: 'KERNEL.max_dynamic_shared_size_bytes = BYTES',
    order: FIRST,
  },
  grid: CUPY_SHAPE,
  block: CUPY_SHAPE,
  onZero: 'takes 1',
};
const CUPYX_SHAPE = { ...CUPY_SHAPE, takesNumber: true };
export const CUPY_SUBSCRIPT: Launcher = { ...CUPY, grid: CUPYX_SHAPE, block: CUPYX_SHAPE };

export const PYCUDA: Launcher = {
  library: { name: 'PyCUDA', raises: 'LogicError', allowsZero: false, optIn: 'set_attribute', order: BY_NAME },
  grid: { ...TUPLE, fewest: 0 },
  block: { ...TUPLE, fewest: 3, raises: 'ArgumentError' },
};
export const PYCUDA_PREPARED: Launcher = { ...PYCUDA, library: { ...PYCUDA.library, order: FIRST } };

const CORE_SHAPE = { ...NUMBA_SHAPE, raises: 'ValueError' };
export const CUDA_CORE: Launcher = {
  library: {
    name: 'cuda.core',
    raises: 'CUDAError',
    raisesFor: { 'zero-dim': 'ValueError' },
    allowsZero: false,
    optIn: 'cuKernelSetAttribute',
    order: BY_NAME,
  },
  grid: CORE_SHAPE,
  block: CORE_SHAPE,
};

const TORCH_SHAPE = {
  ...TUPLE,
  fewest: 3,
  most: Infinity,
  raisesForCount: 'IndexError',
  raisesForFloat: 'ArgumentError',
};
export const TORCH: Launcher = {
  library: {
    name: 'PyTorch',
    raises: 'RuntimeError',
    allowsZero: false,
    optIn: 'set_shared_memory_config',
    optInCode: 'KERNEL.set_shared_memory_config(BYTES)',
    order: FIRST,
  },
  grid: TORCH_SHAPE,
  block: TORCH_SHAPE,
  fullDefaultRefusedBy: 'PyTorch 2.11',
};

export const TRITON: Launcher = {
  library: {
    name: 'Triton',
    raises: 'RuntimeError',
    raisesFor: { 'block-threads': 'OutOfResources', 'block-dim': 'OutOfResources' },
    allowsZero: true,
    optIn: undefined,
    order: FIRST,
  },
  grid: { ...TUPLE, most: Infinity, raisesForCount: 'IndexError' },
  block: NUMBA_SHAPE,
  onZero: 'skips',
};

export const DRIVER: Launcher = {
  library: { name: 'cuda.bindings', raises: undefined, allowsZero: false, optIn: 'cuFuncSetAttribute', order: FIRST },
  grid: { ...TUPLE, floats: 'taken' },
  block: { ...TUPLE, floats: 'taken' },
};

/** Each way of opting in to more shared memory holds one of these words. */
export const OPT_IN_WORDS = /max_dynamic_shared_size_bytes|set_shared_memory_config|(?:func|kernel)SetAttribute/gi;
