// The programs around the Python examples of the rule pages.

/** What varies between the faulty example and the correct one. */
export const pair = <Part>(example: (part: Part) => string, bad: Part, good: Part) => ({
  bad: example(bad),
  good: example(good),
});

const indented = (lines: string): string => lines.replace(/^/gm, '    ');

export const GUARDED_BODY = 'i = cuda.grid(1)\nif i < values.size:\n    values[i] *= 2';

/** `launch` is the body of a function that is given `values`. */
export function inNumba(launch: string, body = GUARDED_BODY, options = ''): string {
  return `from numba import cuda${body.includes('float32') ? ', float32' : ''}

@cuda.jit${options}
def scale(values):
${indented(body)}

def run(${launch.includes('values =') ? '' : 'values'}):
${indented(launch)}`;
}

export const inTriton = (launch: string): string => `import triton
import triton.language as tl

@triton.jit
def clear(out):
    tl.store(out + tl.program_id(0) * tl.num_programs(1) + tl.program_id(1), 0)

def run(out):
${indented(launch)}`;

export const inCupy = (launch: string): string => `import cupy as cp

count = cp.RawKernel(r"""
extern "C" __global__ void count(int *bins) { extern __shared__ int local[]; }
""", "count")

def run(bins):
${indented(launch)}`;
