import { formatCount, formatList } from '../../gpu/format';
import type { Formula, Input } from '../../domain/formula';
import type { Shape, Size } from '../../domain/launch';
import { INVALID_CONFIGURATION } from '../page-phrases';
import { inNumba, pair } from '../python-examples';
import type { Fault, Rule } from '../rule';
import { freeInputsOf, isGivenWhole, restingValue, thresholdOf } from '../threshold';
import { AXES, axisClause } from '../wording';
import { isAmong } from '../fit/scenarios';
import { nodesOf, inputsOf, valueWithInputs } from '../formulas';
import { namesExtent } from '../../library/names';

const example = (guard: string) => `__global__ void mark(int *keys, int count) {}

void run(int *keys, int count) {${guard}
  mark<<<(count + 127) / 128, 128>>>(keys, count);
}`;

const smallestOf = (input: Input) => Math.max(input.min, input.excludesZero ? 1 : 0);

const LARGE = 1024;

/** A count that was lost track of, such as a sum over a loop, can be 0 all the same. */
function countsIn(formula: Formula): Input[] {
  const [only, another] = inputsOf([formula]);
  return only && !another && only.source === 'lost' && !only.guarded && namesExtent(only.name)
    ? [only]
    : freeInputsOf([formula]);
}

/** A remainder is 0 for a multiple of its divisor, and a quotient for a divisor that is larger than the count. */
function zeroForSome({ formula }: Size): string | undefined {
  // A bound from above rules out neither.
  const inputs = inputsOf([formula]).filter(({ source }) => source === 'data');
  const divisors = nodesOf([formula]).flatMap((node) =>
    node.kind === 'operation' && node.operator === '%' ? (node.operands[1]?.value ?? []) : [],
  );
  const resting = (other: Input): string => `\`${other.name}\` is ${formatCount(restingValue(other))}`;
  for (const input of inputs) {
    const isDivisor = nodesOf([formula]).some(
      (node) =>
        node.kind === 'operation' && node.operator === '/' && isAmong([input], inputsOf(node.operands.slice(1))),
    );
    const value = [
      ...divisors,
      ...(isDivisor && !inputs.some(({ remainderTested, guarded }) => remainderTested || guarded)
        ? [Math.min(LARGE, input.max)]
        : []),
    ].find(
      (one) =>
        one >= input.min &&
        one <= input.max &&
        valueWithInputs(formula, (other) => (other.id === input.id ? one : restingValue(other))) === 0,
    );
    if (value !== undefined)
      return formatList([
        `\`${input.name}\` is ${formatCount(value)}`,
        ...inputs.filter((other) => other !== input).map(resting),
      ]);
  }
  return undefined;
}

/** "`n` is 0" or "`n` is below 256", if an input can make the size 0. */
function zeroWhen(size: Size): string | undefined {
  if (size.value === 0 && size.doubt?.kind === 'stand-in') return 'it takes the path that gives 0';
  if (size.value !== null || size.min > 0) return undefined;
  const [widest] = countsIn(size.formula)
    // A count that is not 0 and divides evenly gives at least one block.
    .filter((input) => smallestOf(input) === 0 || !input.remainderTested)
    .flatMap((input) => thresholdOf([size.formula], input, smallestOf(input), (value) => value === 0) ?? [])
    .sort((a, b) => Number(a.holdsThroughout) - Number(b.holdsThroughout) || b.last - a.last);
  if (!widest) return zeroForSome(size);
  const { name, last, others, holdsThroughout } = widest;
  return last === 0 || holdsThroughout ? `\`${name}\` is 0` : `\`${name}\` is below ${formatCount(last + 1)}${others}`;
}

function zeroRisks(what: 'Block' | 'Grid', shape: Shape): Fault[] {
  if (isGivenWhole(shape)) return [];
  return AXES.flatMap((axis) => {
    const size = shape.axes[axis];
    const condition = zeroWhen(size);
    if (!condition) return [];
    const message = `${axisClause(what, axis, size)}. It is 0, and the launch fails, when ${condition}.`;
    return [{ span: shape.span, message, sizes: [size], about: `${what} ${axis}` }];
  });
}

export const mayBeZero: Rule = {
  code: 'may-be-zero',
  defaultLevel: 'off',
  kind: 'running',
  docs: {
    summary: 'An empty or small input gives an axis of 0.',
    why: 'A launch with no blocks is an error, so code that handles an empty batch everywhere else fails here. A division that rounds down gives 0 for small inputs too, and the message says below which value.',
    atRunTime: `For an empty input, ${INVALID_CONFIGURATION}`,
    gpu: 'any',
    bad: example(''),
    good: example('\n  if (count == 0) return;'),
    python: pair(
      (guard) => inNumba(`${guard}scale[(values.size + 255) // 256, 256](values)`),
      '',
      'if values.size == 0:\n    return\n',
    ),
    turnOff: 'It is off by default, since most programs never see an empty input. Turn it on in libraries.',
  },

  check: ({ config }) =>
    config.library?.allowsZero ? [] : [...zeroRisks('Grid', config.grid), ...zeroRisks('Block', config.block)],
};
