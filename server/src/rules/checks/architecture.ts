import type { Rule } from '../rule';

const example = (sum: string) => `__global__ void total(unsigned *values) {
  unsigned sum = values[threadIdx.x];
  ${sum}
  if (threadIdx.x == 0) values[0] = sum;
}

void run(unsigned *values) {
  total<<<1, 32>>>(values);
}`;

export const architecture: Rule = {
  code: 'architecture',
  defaultLevel: 'warning',
  kind: 'mistake',
  docs: {
    summary: 'The kernel does not compile for the target GPU, though it does for a newer one.',
    why: 'Intrinsics, tensor-core types and PTX instructions each need some least architecture. This rule needs nvcc (`--nvcc`, or the setting `nvcc.enable`) and a chosen GPU. When a file fails to compile for the target, newer generations are tried, and the kernels that hold the errors are reported. Give older GPUs other code under `#if __CUDA_ARCH__`.',
    atRunTime:
      'The build for this GPU fails. A build for newer ones alone gives `cudaErrorNoKernelImageForDevice` ("no kernel image is available for execution on the device").',
    gpu: 'Tesla T4',
    needsNvcc: true,
    bad: example('sum = __reduce_add_sync(~0u, sum);'),
    good: example('for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);'),
    turnOff: 'Turn it off for files that your build compiles, and your program calls, only for newer GPUs.',
  },

  check({ launch, config: { kernel }, gpus: [gpu], refused }) {
    const refusal = kernel && gpu && refused?.(kernel);
    if (!refusal) return [];
    const { error, newer, span } = refusal;
    const message = `\`${kernel.path.join('::')}\` does not compile for ${gpu.name}, though it does for ${newer}. nvcc says: ${error}.`;
    const related = {
      span: span ?? kernel.definition,
      message: span ? 'nvcc stops here' : 'The kernel is defined here',
    };
    return [{ span: launch.at, message, sizes: [], related: [related], cause: related.span }];
  },
};
