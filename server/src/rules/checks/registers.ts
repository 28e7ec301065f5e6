import { formatCount } from '../../gpu/format';
import type { Gpu } from '../../gpu/gpu';
import { shrinkBlockFixes } from '../fixes/shrink-block';
import { blockFitsRegisters, resourcesOn } from '../occupancy-query';
import { ONLY_IF_ASKED, SHRINKS_THE_BLOCK } from '../page-phrases';
import type { Fault, Rule, Subject } from '../rule';
import { leastProduct } from '../witness';
import { blockClause } from '../wording';

const example = (threads: number) => `__global__ void moments(const double *samples, double *out, int count) {
  double sum[40] = {};
#pragma unroll 1
  for (int i = 0; i < count; ++i) {
    double power = samples[threadIdx.x + i];
    for (int m = 0; m < 40; ++m) sum[m] += power *= 1.5;
  }
  for (int m = 0; m < 40; ++m) out[threadIdx.x * 40 + m] = sum[m];
}

void run(const double *samples, double *out, int count) {
  moments<<<1, ${threads}>>>(samples, out, count);
}`;

function largestFittingBlock(subject: Subject, gpu: Gpu): number {
  const { maxThreadsPerBlock, warpSize } = gpu.architecture;
  let threads = maxThreadsPerBlock;
  while (threads > 0 && !blockFitsRegisters(subject, gpu, threads)) threads -= warpSize;
  return threads;
}

/** The fault on one GPU, if the kernel was measured for it. */
export function registerFault(subject: Subject, gpu: Gpu): Fault | undefined {
  const { block, kernel } = subject.config;
  const threads = leastProduct(block);
  const resources = resourcesOn(subject, gpu);
  const { maxThreadsPerBlock, maxRegistersPerBlock } = gpu.architecture;
  if (!kernel || !resources || threads > maxThreadsPerBlock || blockFitsRegisters(subject, gpu, threads))
    return undefined;

  const usage = `\`${kernel.name}\` uses ${resources.registers} registers a thread`;
  const room = `${gpu.name} gives a block ${formatCount(maxRegistersPerBlock)}`;
  const most = formatCount(largestFittingBlock(subject, gpu));
  return {
    span: block.span,
    message: `${blockClause(block, threads)} and ${usage}; ${room}, which after rounding is enough for ${most} threads.`,
    sizes: block.axes,
    related: [{ span: kernel.definition, message: usage }],
  };
}

export const registers: Rule = {
  code: 'registers',
  defaultLevel: 'error',
  kind: 'limit',
  docs: {
    summary: 'One block needs more registers than the target GPU has for it.',
    why: 'Only the compiler knows how many registers a kernel uses, so this rule needs nvcc (`--nvcc`, or the setting `nvcc.enable`). Registers are handed out in rounded lots to groups of warps, so a block can fail although threads × registers looks small enough. Use a smaller block, or give the kernel `__launch_bounds__` so that the compiler makes it fit.',
    atRunTime: `\`cudaErrorLaunchOutOfResources\` ("too many resources requested for launch"). ${ONLY_IF_ASKED}`,
    gpu: 'sm_86',
    needsNvcc: true,
    bad: example(1024),
    good: example(256),
    fix: SHRINKS_THE_BLOCK,
    turnOff:
      'If your build limits registers with a flag such as `-maxrregcount`, give the linter its `compile_commands.json` instead.',
  },

  check(subject) {
    const faults = subject.gpus.map((gpu) => registerFault(subject, gpu));
    const newest = faults.at(-1);
    return newest && !faults.includes(undefined) ? [{ ...newest, fixes: shrinkBlockFixes(subject) }] : [];
  },
};
