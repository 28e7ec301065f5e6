import { shrinkBlockFixes } from '../fixes/shrink-block';
import { FOR_DELIBERATE_FAILURE, INVALID_CONFIGURATION, SHRINKS_THE_BLOCK } from '../page-phrases';
import { inNumba, pair } from '../python-examples';
import type { Rule } from '../rule';
import { leastProduct, mostGenerous } from '../witness';
import { allowsClause, blockClause } from '../wording';

const example = (side: number) => `__global__ void blur(float *image) {}

void run(float *image) {
  blur<<<16, dim3(${side}, ${side})>>>(image);
}`;

export const blockThreads: Rule = {
  code: 'block-threads',
  defaultLevel: 'error',
  kind: 'limit',
  docs: {
    summary: 'A block has more threads than the target GPU allows.',
    why: 'The limit is on x × y × z, so a block can be too large although each axis is legal. nvcc compiles the launch without a message, and the kernel never starts. A tile kernel (`__tile_global__`) must be launched with a block of 1, or with none.',
    atRunTime: INVALID_CONFIGURATION,
    gpu: 'any',
    bad: example(64),
    good: example(32),
    python: pair((side) => inNumba(`scale[16, (${side}, ${side})](values)`, 'values[cuda.grid(2)] *= 2'), 64, 32),
    fix: SHRINKS_THE_BLOCK,
    turnOff: FOR_DELIBERATE_FAILURE,
  },

  check(subject) {
    const { block, kernel } = subject.config;
    const threads = leastProduct(block);
    if (kernel?.isTile && threads > 1) {
      const message = `${blockClause(block, threads)}; the tile kernel \`${kernel.name}\` takes a block of 1, since the compiler chooses its threads.`;
      return [{ span: block.span, message, sizes: block.axes }];
    }
    const limit = mostGenerous(subject.gpus, (architecture) => architecture.maxThreadsPerBlock);
    if (threads <= limit) return [];
    const message = `${blockClause(block, threads)}; ${allowsClause(subject.gpus, limit)}.`;
    return [{ span: block.span, message, sizes: block.axes, fixes: shrinkBlockFixes(subject) }];
  },
};
