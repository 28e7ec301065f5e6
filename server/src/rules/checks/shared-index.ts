import { formatCount } from '../../gpu/format';
import type { Rule } from '../rule';
import { witnessedProduct } from '../witness';
import { shapeText } from '../wording';

const example = (threads: number) => `__global__ void mirror(int *votes) {
  __shared__ int tally[256];
  tally[threadIdx.x] = votes[threadIdx.x];
  __syncthreads();
  votes[threadIdx.x] = tally[255 - threadIdx.x % 256];
}

void run(int *votes) {
  mirror<<<1, ${threads}>>>(votes);
}`;

export const sharedIndex: Rule = {
  code: 'shared-index',
  defaultLevel: 'warning',
  kind: 'running',
  replacedBy: 'missing-shared-size',
  docs: {
    summary: 'A thread of this block indexes past the end of a shared array.',
    why: 'The array was sized for a smaller block, and no condition in the kernel keeps the extra threads from it. They overwrite the next shared array, or memory that the block does not own.',
    atRunTime:
      "The launch starts. The results are wrong, or a later call fails with `cudaErrorIllegalAddress`. `compute-sanitizer` reports an invalid `__shared__` access if it leaves the block's memory.",
    gpu: 'any',
    bad: example(512),
    good: example(256),
    turnOff: 'Suppress it where the kernel runs from one row of an array into the next on purpose.',
  },

  check({ config: { block, kernel } }) {
    const [overrun] = kernel?.sharedOverruns ?? [];
    if (!kernel || !overrun || witnessedProduct(block) === undefined) return [];
    const { array, index, length } = overrun;
    return [
      {
        span: block.span,
        message: `With a block of ${shapeText(block)}, \`${kernel.name}\` reaches index ${formatCount(index)} of the shared array \`${array}\`, which holds ${formatCount(length)}.`,
        sizes: block.axes,
        related: kernel.sharedOverruns.flatMap((each) => [
          { span: each.access, message: `The index reaches ${formatCount(each.index)}` },
          { span: each.declaration, message: `\`${each.array}\` holds ${formatCount(each.length)}` },
        ]),
      },
    ];
  },
};
