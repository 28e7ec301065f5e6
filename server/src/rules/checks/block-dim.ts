import { axisFaults } from '../axis-limits';
import { shrinkBlockFixes } from '../fixes/shrink-block';
import { FOR_DELIBERATE_FAILURE, INVALID_CONFIGURATION, SHRINKS_THE_BLOCK } from '../page-phrases';
import { inNumba, pair } from '../python-examples';
import type { Rule } from '../rule';

const example = (block: string) => `__global__ void relax(float *cells) {}

void run(float *cells) {
  relax<<<16, dim3(${block})>>>(cells);
}`;

export const blockDim: Rule = {
  code: 'block-dim',
  defaultLevel: 'error',
  kind: 'limit',
  foldsInto: 'block-threads',
  docs: {
    summary: 'An axis of the block is over its limit.',
    why: 'Each axis has a limit of its own, and that of z is only 64. A block can pass it with far fewer threads than the GPU allows in all. Where `block-threads` marks the same argument, the editor and the text output show only that finding.',
    atRunTime: INVALID_CONFIGURATION,
    gpu: 'any',
    bad: example('2, 1, 128'),
    good: example('128, 1, 2'),
    python: pair(
      (block) => inNumba(`scale[16, (${block})](values)`, 'values[cuda.grid(3)] *= 2'),
      '2, 1, 128',
      '128, 1, 2',
    ),
    fix: SHRINKS_THE_BLOCK,
    turnOff: FOR_DELIBERATE_FAILURE,
  },

  check(subject) {
    const faults = axisFaults('Block', subject.config.block, subject.gpus, (architecture) => architecture.maxBlockDim);
    return faults.map((fault) => ({ ...fault, fixes: shrinkBlockFixes(subject) }));
  },
};
