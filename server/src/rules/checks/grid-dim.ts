import { axisFaults } from '../axis-limits';
import { FOR_DELIBERATE_FAILURE, INVALID_CONFIGURATION } from '../page-phrases';
import { inTriton, pair } from '../python-examples';
import type { Rule } from '../rule';

const example = (grid: string) => `__global__ void scale_rows(float *rows) {}

void run(float *rows) {
  const int heads = 32, length = 2048;
  scale_rows<<<dim3(${grid}), 128>>>(rows);
}`;

export const gridDim: Rule = {
  code: 'grid-dim',
  defaultLevel: 'error',
  kind: 'limit',
  docs: {
    summary: 'An axis of the grid is over its limit.',
    why: 'The y and z axes stop at 65,535 blocks. The x axis stops at 2³¹ − 1, or at 65,535 before compute capability 3.0. Put the large count in x, or let the kernel stride. A size near 2³² is usually a negative number that became unsigned.',
    atRunTime: INVALID_CONFIGURATION,
    gpu: 'any',
    bad: example('4, heads * length'),
    good: example('heads * length, 4'),
    python: pair(
      (grid) => inTriton(`heads, length = 32, 4096\nclear[(${grid})](out)`),
      '4, heads * length',
      'heads * length, 4',
    ),
    turnOff: FOR_DELIBERATE_FAILURE,
  },

  check: ({ config, gpus }) => axisFaults('Grid', config.grid, gpus, (architecture) => architecture.maxGridDim),
};
