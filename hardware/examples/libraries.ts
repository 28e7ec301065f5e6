import type { Example } from './example';

interface Library {
  readonly name: string;
  /** Defines the kernel `k`. */
  readonly preamble: string;
  readonly launch: (grid: string, block: string, bytes: number) => string;
  /** Launches that only this library can write. */
  readonly others?: readonly string[];
}

const KERNEL = `'extern "C" __global__ void k() {}'`;
const [GRID, BLOCK] = ['(4, 1, 1)', '(32, 1, 1)'];
const OVER_DEFAULT = 48 * 1024 + 1;

/** Tried as the grid and as the block: types that a library may refuse, and numbers that the driver may. */
const SHAPES = [
  '4',
  '(4,)',
  '(4, 1)',
  '[4, 1, 1]',
  '(4, 1, 1, 1)',
  '()',
  '8 / 2',
  '(8 / 2, 1, 1)',
  '(np.ceil(3.5), 1, 1)',
  '(np.int64(4), 1, 1)',
  'np.int64(4)',
  '(0, 1, 1)',
  '(4, 0, 1)',
  '(-1, 1, 1)',
  '(1, 65536, 1)',
  '(1, 1, 65)',
  '(64, 32, 1)',
];

const LIBRARIES: readonly Library[] = [
  {
    name: 'Numba',
    preamble: 'from numba import cuda\n\n@cuda.jit\ndef k():\n    pass',
    launch: (grid, block, bytes) => `k[${grid}, ${block}, 0, ${bytes}]()`,
    others: ['k.forall(0)()', 'k.forall(4096, 1024)()', 'k.forall(4096, 2048)()', 'k.forall(-1)()'],
  },
  {
    name: 'CuPy',
    preamble: `import cupy\n\nk = cupy.RawKernel(${KERNEL}, "k")`,
    launch: (grid, block, bytes) => `k(${grid}, ${block}, (), shared_mem=${bytes})`,
    others: [65536, 1024].map(
      (bytes) => `k.max_dynamic_shared_size_bytes = ${bytes}; k(${GRID}, ${BLOCK}, (), shared_mem=${OVER_DEFAULT})`,
    ),
  },
  {
    name: "CuPy's rawkernel",
    preamble: 'from cupyx import jit\n\n@jit.rawkernel()\ndef k():\n    pass',
    launch: (grid, block, bytes) => (bytes ? `k(${grid}, ${block}, (), ${bytes})` : `k[${grid}, ${block}]()`),
    others: ['k(4, 32, ())', 'k((4,), (32,), ())'],
  },
  {
    name: 'cuda.core',
    preamble: `from cuda.core import Device, LaunchConfig, Program, launch

device = Device()
device.set_current()
k = Program(${KERNEL}, code_type="c++").compile("cubin").get_kernel("k")`,
    launch: (grid, block, bytes) =>
      `launch(device.default_stream, LaunchConfig(grid=${grid}, block=${block}, shmem_size=${bytes}), k)`,
    others: [3, 16].map((size) => `launch(device.default_stream, LaunchConfig(grid=4, cluster=${size}, block=32), k)`),
  },
  {
    name: 'PyTorch',
    preamble:
      'import torch\n\ntorch.zeros(1, device="cuda")\nk = torch.cuda._compile_kernel("__global__ void k() {}", "k")',
    launch: (grid, block, bytes) => `k(${grid}, ${block}, [], shared_mem=${bytes})`,
    others: [
      `k(${GRID}, ${BLOCK}, [], shared_mem=${OVER_DEFAULT - 2})`,
      `k.set_shared_memory_config(65536); k(${GRID}, ${BLOCK}, [], shared_mem=65536)`,
    ],
  },
  {
    name: 'Triton',
    preamble: 'import triton\n\n@triton.jit\ndef k():\n    pass',
    launch: (grid) => `k[${grid}]()`,
    others: ['k[lambda meta: (4,)]()', ...[0, 3, 32, 64].map((warps) => `k[(4,)](num_warps=${warps})`)],
  },
];

/** What each Python library makes of sizes that are odd in type or number. */
export function libraryExamples(): Example[] {
  return LIBRARIES.flatMap(({ name, preamble, launch, others = [] }) => {
    const launches = new Set([
      ...SHAPES.flatMap((shape) => [launch(shape, BLOCK, 0), launch(GRID, shape, 0)]),
      ...[OVER_DEFAULT - 1, OVER_DEFAULT].map((bytes) => launch(GRID, BLOCK, bytes)),
      ...others,
    ]);
    return [...launches].map((line) => ({
      title: `${name}, ${line}`,
      file: 'example.py',
      knownDifference: line.includes('np.int64') ? "NumPy's integers are not told from Python's." : undefined,
      source: `import numpy as np\n${preamble}\n\ndef run():\n    ${line}`,
    }));
  });
}
