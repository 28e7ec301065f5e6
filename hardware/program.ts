import type { Trial } from './trial';

export const kernelName = (index: number): string => `kernel${index}`;

/** One CUDA program, which the linter reads and the GPU runs. */
export function programFor(trials: readonly Trial[]): string {
  return `#include "harness.cuh"
${trials.map((trial, index) => kernel(trial, index) + launcher(trial, index)).join('')}
int main() {
  float* scratch;
  if (cudaMalloc(&scratch, kScratchFloats * sizeof(float)) != cudaSuccess) return 1;
${trials.map((_, index) => `  trial${index}(scratch);`).join('\n')}
}
`;
}

function kernel({ title, staticShared, launchBounds, registers, cluster }: Trial, index: number): string {
  const attributes = [
    launchBounds && `__launch_bounds__(${launchBounds}) `,
    registers && `__maxnreg__(${registers}) `,
    cluster && `__cluster_dims__(${cluster}, 1, 1) `,
  ];
  const body = [
    registers && '  useManyRegisters(scratch);\n',
    staticShared &&
      `  __shared__ char tile[${staticShared}];
  tile[threadIdx.x] = scratch[0];
  __syncthreads();
  scratch[1] = tile[blockIdx.x];
`,
  ];
  return `
// ${title}
__global__ void ${attributes.filter(Boolean).join('')}${kernelName(index)}(float* scratch) {
${body.filter(Boolean).join('')}}
`;
}

function launchStatements(form: Trial['form'] = '<<<', name: string, shapes: string, bytes: number): string[] {
  if (form === '<<<') return [`${name}<<<${shapes}, ${bytes}>>>(scratch);`];
  if (form === 'cudaLaunchKernelEx')
    return [`const cudaLaunchConfig_t config = {${shapes}, ${bytes}};`, `${form}(&config, ${name}, scratch);`];
  return ['void* arguments[] = {&scratch};', `${form}((void*)${name}, ${shapes}, arguments, ${bytes});`];
}

function launcher(
  { form, grid = [1, 1, 1], block = [32, 1, 1], dynamicShared = 0, optIn }: Trial,
  index: number,
): string {
  const name = kernelName(index);
  const statements = [
    ...(optIn ? [`cudaFuncSetAttribute(${name}, cudaFuncAttributeMaxDynamicSharedMemorySize, ${optIn});`] : []),
    'int activeBlocks = -1;',
    `cudaOccupancyMaxActiveBlocksPerMultiprocessor(&activeBlocks, ${name}, ${block.join(' * ')}, ${dynamicShared});`,
    'cudaGetLastError();',
    ...launchStatements(form, name, `dim3(${grid.join(', ')}), dim3(${block.join(', ')})`, dynamicShared),
    `record(${index}, cudaGetLastError(), activeBlocks);`,
  ];
  return `
static void trial${index}(float* scratch) {
${statements.map((statement) => `  ${statement}`).join('\n')}
}
`;
}
