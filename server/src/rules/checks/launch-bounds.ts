import type { Config } from '../../domain/launch';
import { formatCount } from '../../gpu/format';
import { shrinkBlockFixes } from '../fixes/shrink-block';
import { FOR_DELIBERATE_FAILURE, INVALID_VALUE, SHRINKS_THE_BLOCK } from '../page-phrases';
import { GUARDED_BODY, inNumba, pair } from '../python-examples';
import type { Fault, Rule } from '../rule';
import { leastProduct, witnessed } from '../witness';
import { blockClause, boundsText, sizesText } from '../wording';

const example = (threads: number) => `__global__ void __launch_bounds__(256) filter(float *signal) {}

void run(float *signal) {
  filter<<<64, ${threads}>>>(signal);
}`;

function otherThanDeclared({ block, kernel }: Config): Fault[] {
  const declared = kernel?.declaredBlock;
  if (!declared || block.doubt) return [];
  const asked = block.axes.map((axis) => witnessed(axis) ?? null);
  if ([...asked, ...declared].includes(null) || asked.join() === declared.join()) return [];
  const message = `The block is ${sizesText(asked)}; the \`__block_size__\` of \`${kernel.name}\` allows only ${sizesText(declared)}, or 1.`;
  return [{ span: block.span, message, sizes: block.axes }];
}

export const launchBounds: Rule = {
  code: 'launch-bounds',
  defaultLevel: 'error',
  kind: 'limit',
  docs: {
    summary: "The block has more threads than the kernel's `__launch_bounds__`, or is not its `__block_size__`.",
    why: 'The bound is a promise on which the compiler hands out registers, and the driver refuses a launch that breaks it, on every GPU. A kernel with `__block_size__` must be launched with that very block, or with one of 1.',
    atRunTime: INVALID_VALUE,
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
    if (!kernel?.launchBounds || threads <= kernel.launchBounds.maxThreads) return otherThanDeclared(subject.config);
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
