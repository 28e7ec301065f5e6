import type { Shape } from '../../domain/launch';
import { roundUpFixes } from '../fixes/round-up';
import { FOR_DELIBERATE_FAILURE, INVALID_CONFIGURATION } from '../page-phrases';
import { inNumba, pair } from '../python-examples';
import type { Fault, Rule, Subject } from '../rule';
import { witnessed } from '../witness';
import { AXES, axisClause } from '../wording';

const example = (blocks: string) => `__global__ void clear(float *values, int n) {}

void run(float *values) {
  const int n = 100;
  clear<<<${blocks}, 256>>>(values, n);
}`;

function zeroAxes(what: 'Block' | 'Grid', shape: Shape, subject: Subject): Fault[] {
  const zeros = AXES.filter((axis) => (witnessed(shape.axes[axis]) ?? 1) <= 0);
  if (zeros.length === 0 || (what === 'Grid' && subject.config.library?.allowsZero)) return [];
  const clauses = zeros.map((axis) => axisClause(what, axis, shape.axes[axis]));
  const sizes = zeros.map((axis) => shape.axes[axis]);
  const message = `${clauses.join('. ')}; every GPU needs at least 1 on each axis.`;
  return [{ span: shape.span, message, sizes, fixes: what === 'Grid' ? roundUpFixes(subject, sizes) : [] }];
}

export const zeroDim: Rule = {
  code: 'zero-dim',
  defaultLevel: 'error',
  kind: 'limit',
  docs: {
    summary: 'An axis of the grid or the block is 0.',
    why: 'An empty launch is an error, not a launch that does nothing. The usual causes are an integer division of a count that is smaller than the block, and a 0 written for an unused axis, which must be 1.',
    atRunTime: INVALID_CONFIGURATION,
    gpu: 'any',
    bad: example('n / 256'),
    good: example('(n + 255) / 256'),
    python: pair(
      (grid) => inNumba(`values = cuda.device_array(100)\nscale[${grid}, 256](values)`),
      'values.size // 256',
      '(values.size + 255) // 256',
    ),
    fix: 'Rounds the division up, where one gave the 0, only this grid uses its result, and the kernel ignores the threads past the end. Unsafe: a kernel that never started now runs.',
    turnOff: FOR_DELIBERATE_FAILURE,
  },

  check: (subject) => [
    ...zeroAxes('Grid', subject.config.grid, subject),
    ...zeroAxes('Block', subject.config.block, subject),
  ],
};
