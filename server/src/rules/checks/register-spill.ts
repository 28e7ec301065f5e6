import { formatCount } from '../../gpu/format';
import { resourcesOn } from '../occupancy-query';
import type { Rule } from '../rule';

const example = (threads: number) => `__global__ void __launch_bounds__(${threads}) mix(float *values) {
  float held[96];
#pragma unroll
  for (int i = 0; i < 96; i++) held[i] = values[i * ${threads} + threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 96; i++) values[i * ${threads} + threadIdx.x] = held[i] * held[95 - i] + held[i * 7 % 96];
}

void run(float *values) {
  mix<<<1, ${threads}>>>(values);
}`;

export const registerSpill: Rule = {
  code: 'register-spill',
  defaultLevel: 'info',
  kind: 'running',
  docs: {
    summary: 'The kernel has more live values than registers, and keeps the rest in local memory.',
    why: 'A thread has at most 255 registers, and fewer under `__launch_bounds__` or `-maxrregcount`. What does not fit is stored to memory and loaded again. This rule needs nvcc (`--nvcc`, or the setting `nvcc.enable`) and a chosen GPU. It is silent for a debug build (`-G`). Loosen the bound, or give each thread less to hold.',
    atRunTime: 'No error. The kernel may be slower, above all where it spills inside a loop.',
    gpu: 'sm_86',
    needsNvcc: true,
    bad: example(1024),
    good: example(256),
    turnOff: 'A small spill can be the price of more resident blocks. Turn it off where you have timed both.',
  },

  check(subject) {
    const { launch, config, gpus } = subject;
    const [gpu] = gpus;
    const resources = gpu && resourcesOn(subject, gpu);
    if (!config.kernel || !resources || resources.isDebug || resources.spillStores === 0) return [];
    const { name, definition, launchBounds } = config.kernel;
    const { registers, spillStores, spillLoads, doubt } = resources;
    const spill = `${formatCount(spillStores)} bytes of stores and ${formatCount(spillLoads)} of loads`;
    const caveat = doubt === undefined ? '' : ` That is not certain: ${doubt}.`;
    const related = launchBounds
      ? { span: launchBounds.span, message: 'This bound limits its registers' }
      : { span: definition, message: 'The kernel is defined here' };
    const message = `\`${name}\` spills on ${gpu.name}: it has ${registers} registers a thread, and ${spill} go to local memory.${caveat}`;
    return [{ span: launch.at, message, sizes: [], related: [related], cause: definition }];
  },
};
