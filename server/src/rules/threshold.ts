import { formatCount, formatList } from '../gpu/format';
import type { Formula, Input } from '../domain/formula';
import type { Shape } from '../domain/launch';
import { inputsOf, isQuery, namesOneNumber, nodesOf, unnamed, valueWithInputs } from './formulas';
import { AXES, axisName } from './wording';
import { lastPassing } from '../common/bisect';

/** No input is tried above this: sizes wrap around there, which formulas do not show. */
const LARGEST_INPUT = 2 ** 31 - 1;

/** Where a size stops meeting a condition as one run-time number grows. */
interface Threshold {
  /** The number's name, as near to the launch as it has one. */
  readonly name: string;
  /** The last value at which the condition holds. */
  readonly last: number;
  /** " (with `heads` at 1)", or nothing. */
  readonly others: string;
}

const MOST_BOUNDED = 4096;

/** It was lost track of, but it is too small to be what keeps a size within a limit. */
const isBounded = ({ source, min, max }: Input): boolean => source === 'lost' && min >= 0 && max <= MOST_BOUNDED;

/** The inputs that can take any value of their range; none if another input may bound the size in a way unseen. */
export function freeInputsOf(formulas: readonly Formula[]): Input[] {
  const isFree = ({ source, guarded }: Input): boolean => (source === 'data' || source === 'device') && !guarded;
  if (!formulas.flatMap(limitingInputsOf).every((input) => isFree(input) || isBounded(input))) return [];
  return inputsOf(formulas).filter((input) => isFree(input) && input.source === 'data');
}

/** Those that can make the size smaller by growing, or hold it down. A factor or a summand cannot. */
function limitingInputsOf(formula: Formula): Input[] {
  const node = unnamed(formula);
  if (node.kind !== 'operation') return [];
  const [first, ...others] = node.operands;
  if (['+', '*', 'max', 'ceil', 'floor', 'truncate'].includes(node.operator))
    return node.operands.flatMap(limitingInputsOf);
  return ['/', 'divide', '>>', '-'].includes(node.operator)
    ? [...limitingInputsOf(first!), ...inputsOf(others)]
    : inputsOf([node]);
}

/** A `dim3` that arrives ready-made is the choice of a caller that is out of sight, not a size of the data. */
export function isGivenWhole({ axes }: Shape): boolean {
  return AXES.every((axis) => {
    const node = unnamed(axes[axis].formula);
    return node.kind === 'input' && node.name.endsWith(`.${axisName(axis)}`);
  });
}

/** Where an input stays while another grows: the smallest real problem, on the largest device. */
export function restingValue(input: Input): number {
  return input.source === 'device' ? input.max : Math.min(Math.max(input.min, 1), input.max);
}

export function nameOf(input: Input, formulas: readonly Formula[]): string {
  const holder = nodesOf(formulas).find(
    (node) =>
      node.kind === 'named' && namesOneNumber(node) && node.inner.kind === 'input' && node.inner.id === input.id,
  );
  return holder?.kind === 'named' && isQuery(input) ? holder.name : input.name;
}

/** Grows `input` from `first`. Undefined unless the product of the factors meets `holds` there. */
export function thresholdOf(
  factors: readonly Formula[],
  input: Input,
  first: number,
  holds: (size: number) => boolean,
): (Threshold & { readonly holdsThroughout: boolean }) | undefined {
  const bounded = inputsOf(factors).some(isBounded);
  // It fails only if it does so at both ends of what was lost track of.
  const holdsAt = (value: number): boolean =>
    (bounded ? [false, true] : [false]).some((atTop) => {
      const valueOf = (other: Input) =>
        other.id === input.id ? value : atTop && isBounded(other) ? other.max : restingValue(other);
      return holds(factors.reduce((product, factor) => product * valueWithInputs(factor, valueOf), 1));
    });
  const largest = Math.min(input.max, LARGEST_INPUT);
  if (first > largest || !holdsAt(first)) return undefined;

  let [last, beyond] = [first, first];
  while (holdsAt(beyond) && last < largest) [last, beyond] = [beyond, Math.min(2 * beyond + 1, largest)];
  last = lastPassing(last, beyond, holdsAt);

  const others = inputsOf(factors)
    .filter(
      (other) => other.name !== input.name && other.name !== '?' && other.source !== 'device' && !isBounded(other),
    )
    .map((other) => `\`${nameOf(other, factors)}\` at ${formatCount(restingValue(other))}`);
  return {
    name: nameOf(input, factors),
    last,
    others: others.length > 0 ? ` (with ${formatList(others)})` : '',
    holdsThroughout: last === largest,
  };
}
