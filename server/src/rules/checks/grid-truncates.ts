import { formatCount, formatPlural } from '../../gpu/format';
import type { Config } from '../../domain/launch';
import { divisionRoundedDown, divisionRoundedUp } from '../division';
import { roundUpFixes } from '../fixes/round-up';
import { inNumba, pair } from '../python-examples';
import type { Rule } from '../rule';
import { axisName } from '../wording';
import { elementGuardsOf, type ElementGuard } from '../fit/element-guards';
import { type Failing, withInputs } from '../fit/scenarios';
import { type Shortfall, findShortfall } from '../fit/shortfalls';

const example = (blocks: string) => `__global__ void square(float *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= values[i];
}

void run(float *values) {
  const int n = 1000;
  square<<<${blocks}, 256>>>(values, n);
}`;

/** What is wrong with how the grid is computed, where that is one of the usual things. */
function causeOf(
  { grid, kernel }: Config,
  { axis, by }: ElementGuard,
  { scenario, failure }: Failing<Shortfall>,
): string | undefined {
  const blocks = grid.axes[axis];
  if (by === 'thread')
    return blocks.value === 1
      ? undefined
      : `\`${kernel?.name}\` does not use \`blockIdx.${axisName(axis)}\` for this index.`;
  if (blocks.value !== null) return undefined;
  const divisor = (divisionRoundedUp(blocks.formula) ?? divisionRoundedDown(blocks.formula))?.divisor.value;
  const each = failure.reach / scenario.grid[axis]!;
  if (divisor && divisor > each)
    return `Grid ${axisName(axis)} gives each block ${formatCount(divisor)} elements, but a block takes ${formatCount(each)}.`;
  return divisionRoundedDown(blocks.formula) && `Grid ${axisName(axis)} rounds down.`;
}

function sentenceOf(config: Config, guard: ElementGuard, failing: Failing<Shortfall>): string {
  const { axis, by } = guard;
  const {
    scenario,
    failure: { reach, elements },
  } = failing;
  const [blocks, threads] = [scenario.grid[axis]!, scenario.block[axis]!];
  const launched =
    by === 'thread'
      ? formatPlural(threads, 'thread')
      : formatPlural(blocks, 'block') + (blocks * threads === reach ? ` × ${formatPlural(threads, 'thread')}` : '');
  const rest = elements - reach === 1 ? 'the last gets' : `the last ${formatCount(elements - reach)} get`;
  const arithmetic = `${launched} ${launched === '1 block' ? 'reaches' : 'reach'} ${formatCount(reach)} of the ${formatCount(elements)} elements along ${axisName(axis)}; ${rest} no thread.`;
  const otherwise = guard.isInclusive && elements - reach === 1 ? ["Or else the kernel's test is off by one."] : [];
  return [causeOf(config, guard, failing) ?? [], withInputs(scenario, arithmetic), otherwise].flat().join(' ');
}

export const gridTruncates: Rule = {
  code: 'grid-truncates',
  defaultLevel: 'warning',
  kind: 'running',
  foldsInto: 'dim3-comma',
  docs: {
    summary: 'A kernel with one thread an element tests against a bound that grid × block does not reach.',
    why: 'The last elements get no thread where the grid rounds down (as an integer division does, even inside `ceil`), is capped, was divided by another block size, or stays at 1 on an axis that the kernel reads. The rule is silent for a grid-stride loop, which is correct with any grid, for a fixed grid whose pointer moves along the data, and for a count whose remainder the program tests or gives to another launch.',
    atRunTime: 'No error. The last elements keep their old values.',
    gpu: 'any',
    bad: example('n / 256'),
    good: example('(n + 255) / 256'),
    python: pair(
      (grid) => inNumba(`values = cuda.device_array(1000)\nscale[${grid}, 256](values)`),
      'values.size // 256',
      '(values.size + 255) // 256',
    ),
    fix: 'Rounds the division up, if only this grid uses its result. Of a helper that only divides, the argument is padded. Unsafe: elements that were skipped are now computed.',
    turnOff: 'Suppress it where the count is always a multiple of the block, or other code handles the rest.',
  },

  check(subject) {
    const { config } = subject;
    const { grid, kernel } = config;
    const shortfalls = (kernel?.facts ? elementGuardsOf(kernel.facts) : []).flatMap((guard) => {
      const failing = findShortfall(config, guard);
      return failing ? { ...guard, sentence: sentenceOf(config, guard, failing) } : [];
    });
    const firsts = shortfalls.filter((guard) => guard === shortfalls.find(({ axis }) => axis === guard.axis));
    if (firsts.length === 0) return [];

    const sizes = firsts.map(({ axis }) => grid.axes[axis]);
    return [
      {
        span: grid.span,
        message: firsts.map(({ sentence }) => sentence).join(' '),
        sizes,
        related: firsts.map(({ span }) => ({ span, message: 'The kernel tests the bound here' })),
        fixes: roundUpFixes(subject, sizes),
      },
    ];
  },
};
