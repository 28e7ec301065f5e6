import { accessesIn, isReached } from '../fit/uses';
import { inNumba, pair } from '../python-examples';
import type { Rule } from '../rule';
import { sharedSpanOf } from '../shared-budget';
import { witnessed } from '../witness';

const example = (bytes: string) => `__global__ void reverse(float *values) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

void run(float *values) {
  reverse<<<1, 256${bytes}>>>(values);
}`;

export const missingSharedSize: Rule = {
  code: 'missing-shared-size',
  defaultLevel: 'warning',
  kind: 'mistake',
  docs: {
    summary: 'The kernel uses `extern __shared__` memory, and the launch gives it 0 bytes.',
    why: 'An `extern __shared__` array gets its size, in bytes, from the third argument of the launch. Without one, every access is out of bounds.',
    atRunTime:
      'The launch starts. The results are wrong, or a later call fails with `cudaErrorIllegalAddress` ("an illegal memory access was encountered").',
    gpu: 'any',
    bad: example(''),
    good: example(', 256 * sizeof(float)'),
    python: pair(
      (bytes) =>
        inNumba(
          `scale[64, 256${bytes}](values)`,
          'tile = cuda.shared.array(0, float32)\ntile[cuda.threadIdx.x] = values[cuda.grid(1)]\ncuda.syncthreads()\nvalues[cuda.grid(1)] = tile[0]',
        ),
      '',
      ', 0, 256 * 4',
    ),
    turnOff: 'Suppress it if the kernel reaches the array only for arguments that this launch never passes.',
  },

  check(subject) {
    const { kernel, shared, sharedArgument } = subject.config;
    if (!kernel || witnessed(shared) !== 0) return [];
    const use = [...accessesIn(subject.config, 'dynamic shared').values()]
      .flat()
      .find((site) => isReached(subject.config, site, !sharedArgument));
    if (!use) return [];
    const [array, { span }] = [use.effect.address.buffer!.name, use.effect];
    const given = sharedArgument ? 'gives it 0 bytes' : 'gives it no size';
    return [
      {
        span: sharedSpanOf(subject),
        message: `\`${kernel.name}\` uses the ${kernel.isPython ? 'dynamic shared' : '`extern __shared__`'} array \`${array}\`, but the launch ${given}.`,
        sizes: [shared],
        related: [{ span, message: `\`${array}\` is used here` }],
      },
    ];
  },
};
