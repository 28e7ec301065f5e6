import { formatCount } from '../../gpu/format';
import { INVALID_CONFIGURATION } from '../page-phrases';
import type { Fix, Rule, Subject } from '../rule';
import { contains, emptySpanAt } from '../spans';
import { textOf } from '../../source/source';

const example = (cast: string) => `__global__ void clear(float *cells, long long count) {}

void run(float *cells, int height, int width) {
  clear<<<(${cast}height * width + 255) / 256, 256>>>(cells, (long long)height * width);
}`;

/** Elsewhere, the product would still be stored in 32 bits. */
function widen({ config: { grid, narrowCount } }: Subject): Fix[] {
  const factor = narrowCount?.firstFactor;
  if (
    !factor ||
    !grid.editable ||
    !contains(grid.editable, factor) ||
    !/^[\w\s()+*/-]*$/.test(textOf(grid.editable)) ||
    /\w\s*\(/.test(textOf(grid.editable))
  )
    return [];
  return [
    {
      title: 'Compute the product in 64 bits',
      safe: false,
      edits: [{ span: emptySpanAt(factor, factor.start), text: '(long long)' }],
    },
  ];
}

export const sizeOverflow: Rule = {
  code: 'size-overflow',
  defaultLevel: 'info',
  kind: 'running',
  docs: {
    summary: 'The grid is computed in 32 bits from a count that has 64 bits elsewhere.',
    why: 'The kernel takes the count in 64 bits, or the count comes as such, like the `numel()` of a tensor. From 2³¹ elements on, the product or the `int` that holds it overflows before it is divided into blocks. The narrowed counts of a file are one finding. A test that bounds the factors silences the rule.',
    atRunTime: `For a large input the grid is too small, and elements are left out. If it is 0 or negative, ${INVALID_CONFIGURATION}`,
    gpu: 'any',
    bad: example(''),
    good: example('(long long)'),
    fix: 'Casts the first factor, where the product is written in the launch. Unsafe: large inputs get another grid.',
    turnOff: 'Turn it off where no array can have 2³¹ elements.',
  },
  check(subject) {
    const { grid, narrowCount, kernel } = subject.config;
    if (!narrowCount) return [];
    const { factors, max, parameter } = narrowCount;
    const count = `\`${factors.join(' × ')}\``;
    const sizes = grid.axes.filter(({ value }) => value === null);
    if (!parameter) {
      const message = `The grid is computed from ${count} after that is cut from 64 bits to 32, so it is wrong above ${formatCount(max)} elements.`;
      return [{ span: grid.span, message, sizes, cause: emptySpanAt(grid.span, 0) }];
    }
    const message = `The grid is computed from ${count} in 32 bits, which overflows above ${formatCount(max)}. \`${kernel?.name}\` takes that count in 64 bits.`;
    const related = [{ span: parameter, message: `\`${textOf(parameter)}\` has 64 bits` }];
    return [{ span: grid.span, message, sizes, related, fixes: widen(subject) }];
  },
};
