// Functions of numbers, in Python itself, `math`, NumPy and Triton.
import { rangeOf } from '../../domain/ranges';
import type { Term } from '../../domain/terms';
import { itemsOf } from '../collections';
import { Machine } from '../machine';
import {
  arithmetic,
  asAny,
  asFloat,
  asNumber,
  constant,
  dividedUp,
  type Numeric,
  rounded,
  unknownFloat,
  whole,
} from '../numbers';
import { formulasIn } from '../subjects';
import { lost, shortText } from '../unknowns';
import { type Int, stringOf, tuple, type Value } from '../values';
import { type Model, type Models, onPlain } from './model';

function onNumbers(model: (m: Machine, numbers: [Numeric, ...Numeric[]]) => Value | undefined): Model {
  return onPlain((m, values, { named }) => {
    const numbers = values.map((value) => asNumber(m, value));
    return named.size === 0 && numbers[0] && numbers.every((one) => one !== undefined)
      ? model(m, numbers as [Numeric])
      : undefined;
  });
}

/** Over the arguments, or over the items of the only one. */
function folding(operator: string, takesSeveral: boolean): Model {
  return onPlain((m, values, { named, call }) => {
    const items = values.length === 1 ? itemsOf(m, values[0]!) : takesSeveral ? values : undefined;
    if (!items?.length || named.size > 0) return undefined;
    return items.reduce((a, b) =>
      m.splitAll([a, b], (pair) => {
        const [x, y] = pair.map((value) => asNumber(m, value));
        return x && y ? arithmetic(m, operator, x, y) : m.unknown(call);
      }),
    );
  });
}

/** Known only for a known number. */
const computing = (compute: (x: number) => number, make: (m: Machine, result: number) => Value): Model =>
  onNumbers((m, [x, more]) => {
    const result = more ? NaN : compute(asFloat(x).value ?? NaN);
    return Number.isFinite(result) ? make(m, result) : undefined;
  });

const asConstant = (_: Machine, result: number): Value => constant(result);

/** Halves go to the even neighbour. */
const roundToEven = (x: number): number => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

const toInt: Model = onPlain((m, [value, base], { call }) => {
  const digits = value && stringOf(value);
  if (digits !== undefined) return !base && /^\d+$/.test(digits) ? constant(BigInt(digits)) : undefined;
  if (value?.kind !== 'opaque' || m.unknowns.numbers.has(value.term)) {
    const number = value && !base ? asNumber(m, value) : undefined;
    return number && rounded(m, 'truncate', number);
  }
  // It may be a string, so what is known of it says nothing of the number. An input is the same on each use, though.
  return value.term.origin.source === 'data'
    ? { ...asAny(value), type: 'int' }
    : m.unknowns.once(`int ${value.term.id}`, () =>
        withBehind(m, m.unknowns.int({ ...value.term.origin, name: shortText(call) }), value),
      );
});

function withBehind({ unknowns }: Machine, result: Int, source: Value): Int {
  unknowns.behind.set(result.operand as Term, formulasIn(source));
  return result;
}

/** NumPy keeps a float a float. What it makes of an integer depends on its version. */
const roundingArray = (how: 'ceil' | 'floor'): Model =>
  onNumbers((m, [x]) => (x.kind === 'float' ? asFloat(rounded(m, how, x)) : { ...rounded(m, how, x), type: 'number' }));

const fixedWidth =
  (bits: number, signed: boolean): Model =>
  (m, args) => {
    const result = toInt(m, args);
    const known = result && m.resolve(result);
    const fits =
      known?.kind !== 'int' ||
      typeof known.operand !== 'bigint' ||
      (signed ? BigInt.asIntN : BigInt.asUintN)(bits, known.operand) === known.operand;
    return fits ? result : undefined;
  };

function nextPowerOfTwo(m: Machine, [n]: [Numeric, ...Numeric[]]): Value | undefined {
  if (n.kind !== 'int') return undefined;
  const above = (x: bigint): bigint => (x <= 1n ? x : 1n << BigInt((x - 1n).toString(2).length));
  const { min, max } = rangeOf(n.operand, m.path.facts);
  if (min === max && min >= 0n && typeof n.operand === 'bigint') return constant(above(min));
  return withBehind(
    m,
    m.unknowns.int(
      lost(`next_power_of_2(${n.formula.kind === 'named' ? n.formula.name : '…'})`, 'it is computed at run time'),
      { min: min < 0n ? 0n : above(min), max: above(max < 0n ? 0n : max) },
    ),
    n,
  );
}

export function bitLength(_: Machine, { operand }: Int): Value | undefined {
  return typeof operand === 'bigint'
    ? constant(operand === 0n ? 0 : operand.toString(2).replace('-', '').length)
    : undefined;
}

export const MATH_MODELS: Models = {
  'builtins.int operator.index numpy.{intp,int_}': toInt,
  ...Object.fromEntries(
    [8, 16, 32, 64].flatMap((bits) =>
      [true, false].map((signed) => [`{numpy,cupy}.${signed ? '' : 'u'}int${bits}`, fixedWidth(bits, signed)]),
    ),
  ),
  'builtins.float numpy.float64': onNumbers((_, [x]) => asFloat(x)),
  'builtins.min numpy.{min,minimum}': folding('min', true),
  'builtins.max numpy.{max,maximum}': folding('max', true),
  'builtins.sum': folding('+', false),
  '{math,numpy}.prod': folding('*', false),
  'builtins.abs': onNumbers((m, [x]) =>
    x.kind === 'int' ? whole(m, 'max', x, whole(m, '-', constant(0), x)) : undefined,
  ),
  'builtins.divmod': onNumbers((m, [a, b]) => b && tuple([arithmetic(m, '//', a, b), arithmetic(m, '%', a, b)])),
  'builtins.pow': onNumbers((m, [a, b, modulus]) => (b && !modulus ? arithmetic(m, '**', a, b) : undefined)),
  'math.pow': onNumbers((m, [a, b]) => b && arithmetic(m, '**', asFloat(a), b)),
  'builtins.round': computing(roundToEven, asConstant),
  'math.isqrt': computing((x) => (x < 2 ** 52 ? Math.floor(Math.sqrt(x)) : NaN), asConstant),
  '{math,numpy}.sqrt': computing(Math.sqrt, unknownFloat),
  '{math,numpy}.log2': computing(Math.log2, unknownFloat),
  'math.ceil': onNumbers((m, [x]) => rounded(m, 'ceil', x)),
  'math.floor': onNumbers((m, [x]) => rounded(m, 'floor', x)),
  'math.trunc': onNumbers((m, [x]) => rounded(m, 'truncate', x)),
  'numpy.ceil': roundingArray('ceil'),
  'numpy.floor': roundingArray('floor'),
  'triton.cdiv': onNumbers((m, [a, b]) => (a.kind === 'int' && b?.kind === 'int' ? dividedUp(m, a, b) : undefined)),
  'triton.next_power_of_2': onNumbers(nextPowerOfTwo),
};
