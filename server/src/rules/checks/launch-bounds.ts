import { formatCount } from '../../gpu/format';
import { shrinkBlockFixes } from '../fixes/shrink-block';
import { FOR_DELIBERATE_FAILURE, ONLY_IF_ASKED, SHRINKS_THE_BLOCK } from '../page-phrases';
import { GUARDED_BODY, inNumba, pair } from '../python-examples';
import type { Rule } from '../rule';
import { leastProduct } from '../witness';
import { blockClause, boundsText } from '../wording';

const example = (threads: number) => `__global__ void __launch_bounds__(256) filter(float *signal) {}

void run(float *signal) {
  filter<<<64, ${threads}>>>(signal);
}`;

export const launchBounds: Rule = {
  code: 'launch-bounds',
  defaultLevel: 'error',
  kind: 'limit',
  docs: {
    summary: "The block has more threads than the kernel's `__launch_bounds__`.",
    why: 'The bound is a promise on which the compiler hands out registers, and the driver refuses a launch that breaks it, on every GPU.',
    atRunTime: `The driver reports \`CUDA_ERROR_INVALID_VALUE\` ("invalid argument"). ${ONLY_IF_ASKED}`,
    gpu: 'any',
    bad: example(512),
    good: example(256),
    python: pair((block) => inNumba(`scale[64, ${block}](values)`, GUARDED_BODY, '(launch_bounds=256)'), 512, 256),
    fix: SHRINKS_THE_BLOCK,
    turnOff: FOR_DELIBERATE_FAILURE,
  },

  check(subject) {
    const { block, kernel } = subject.config;
    const threads = leastProduct(block);
    if (!kernel?.launchBounds || threads <= kernel.launchBounds.maxThreads) return [];
    const bound = formatCount(kernel.launchBounds.maxThreads);
    return [
      {
        span: block.span,
        message: `${blockClause(block, threads)}; the ${boundsText(kernel)} of \`${kernel.name}\` allow ${bound}.`,
        sizes: block.axes,
        related: [{ span: kernel.launchBounds.span, message: `The bound is ${bound}` }],
        fixes: shrinkBlockFixes(subject),
      },
    ];
  },
};
