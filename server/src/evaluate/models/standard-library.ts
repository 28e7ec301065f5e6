import { BOOL } from '../../domain/integers';
import { rangeOf } from '../../domain/ranges';
import type { Trace } from '../../domain/trace';
import { layoutOf } from '../../frontend/cpp/semantics/layout';
import {
  commonIntType,
  DOUBLE,
  FLOAT,
  INT,
  LONG,
  LONG_LONG,
  sameTemplateValue,
  SIZE,
  UNSIGNED,
  UNSIGNED_LONG_LONG,
} from '../../frontend/cpp/semantics/types';
import { namesExit } from '../../library/names';
import { ENDING_FUNCTIONS, OWNING_FACTORIES } from '../../library/signatures';
import { elementOf } from '../expressions/braces';
import { onHeap } from '../expressions/constructors';
import { convert, fromArguments } from '../expressions/initialise';
import type { Machine } from '../machine';
import { copyOfObject, isEmptiedByMove } from '../memory/copies';
import { clobber } from '../memory/forgetting';
import { peek, write } from '../memory/memory';
import type { Model, ModelCall } from '../model';
import { applyOperator, applyUnary, asNumber, type NumberValue, rounded, toFloat, toInt } from '../values/arithmetic';
import { asConstant } from '../values/provenance';
import {
  constant,
  isKnownInt,
  lost,
  NOTHING,
  type Passed,
  reference,
  truthValue,
  type Value,
  valueOfUnknown,
} from '../values/values';

/** The arguments as numbers, converted to the type in `std::min<T>`; the elements if they are one braced list. */
function numbersOf({ m, args, templateArguments: [explicit] }: ModelCall): NumberValue[] | undefined {
  const [first] = args;
  const items: readonly Passed[] = first?.value.kind === 'list' && args.length === 1 ? first.value.items : args;
  const numbers = items.map((item) =>
    item.value.type.kind === 'pointer'
      ? undefined
      : asNumber(explicit?.kind === 'type' ? convert(m, item, explicit.type) : item.value),
  );
  return numbers.length > 0 && numbers.every((number) => number !== undefined) ? numbers : undefined;
}

const taking = (argumentCounts: readonly number[], model: Model): Model =>
  Object.assign((call: ModelCall) => model(call), { argumentCounts });

const extreme = (operator: 'min' | 'max', type?: NumberValue['type']): Model =>
  taking([1, 2], (call) => {
    const { m, args } = call;
    const numbers = args.length > 1 || args[0]?.value.kind === 'list' ? numbersOf(call) : undefined;
    return numbers
      ?.map((number) => (!type ? number : type.kind === 'int' ? toInt(m, number, type) : toFloat(m, number, type)))
      .reduce((a, b) => applyOperator(m, operator, a, b));
  });

const extremesOf = (operator: 'min' | 'max'): [string, Model][] => [
  [operator, extreme(operator)],
  [`u${operator}`, extreme(operator, UNSIGNED)],
  [`ll${operator}`, extreme(operator, LONG_LONG)],
  [`ull${operator}`, extreme(operator, UNSIGNED_LONG_LONG)],
  [`f${operator}`, extreme(operator, DOUBLE)],
  [`f${operator}f`, extreme(operator, FLOAT)],
];

const clamp: Model = (call) => {
  const [value, low, high] = numbersOf(call) ?? [];
  return value && low && high && applyOperator(call.m, 'min', applyOperator(call.m, 'max', value, low), high);
};

const absolute: Model = (call) => {
  const [value] = numbersOf(call) ?? [];
  const isUnsigned = value?.kind === 'int' && !value.type.signed && value.type.rank >= INT.rank;
  return value && !isUnsigned ? applyOperator(call.m, 'max', value, applyUnary(call.m, '-', value)) : undefined;
};

const roundHalfAway = (x: number): number => Math.sign(x) * Math.round(Math.abs(x));

const FLOAT_FUNCTIONS: Readonly<Record<string, (x: number, y: number) => number>> = {
  ceil: Math.ceil,
  floor: Math.floor,
  trunc: Math.trunc,
  round: roundHalfAway,
  sqrt: Math.sqrt,
  cbrt: Math.cbrt,
  fabs: Math.abs,
  log: Math.log,
  log2: Math.log2,
  log10: Math.log10,
  exp2: (x) => 2 ** x,
  pow: (x, y) => x ** y,
  fmod: (x, y) => x % y,
};

function applyFloatFunction(m: Machine, name: string, args: readonly NumberValue[], single: boolean): Value {
  const type = single || args.every((number) => number.type === FLOAT) ? FLOAT : DOUBLE;
  const operands = args.map((number) => toFloat(m, number, type).trace);
  const [x = NaN, y = NaN] = operands.map(({ value }) => value ?? NaN);
  const exact = operands.some(({ value }) => value === null) ? NaN : (FLOAT_FUNCTIONS[name]?.(x, y) ?? NaN);
  const value = Number.isFinite(exact) ? rounded(exact, type) : null;
  return {
    kind: 'float',
    type,
    trace: { kind: 'operation', operator: name === 'ceil' || name === 'floor' ? name : 'other', operands, value },
  };
}

function floatFunction(name: string, single: boolean): Model {
  const model = taking([FLOAT_FUNCTIONS[name]!.length], (call) => {
    const numbers = numbersOf(call);
    return numbers && applyFloatFunction(call.m, name, numbers, single);
  });
  return Object.assign(model, { givesFloat: true });
}

const roundToLong: Model = (call) => {
  const value = floatFunction('round', call.name.endsWith('f'))(call);
  return value && toInt(call.m, value, LONG);
};

const bitFunction =
  (width: number, compute: (bits: string) => number): Model =>
  ({ args: [first] }) => {
    const bits = first && isKnownInt(first.value) && first.value.operand > 0n ? first.value.operand.toString(2) : '';
    return bits && bits.length <= width ? constant(BigInt(compute(bits)), INT) : undefined;
  };

const bitBuiltins = (suffix: string, width: number): [string, Model][] => [
  [`__builtin_clz${suffix}`, bitFunction(width, (bits) => width - bits.length)],
  [`__builtin_ctz${suffix}`, bitFunction(width, (bits) => bits.length - 1 - bits.lastIndexOf('1'))],
  [`__builtin_popcount${suffix}`, bitFunction(width, (bits) => bits.replaceAll('0', '').length)],
];

const euclid = (a: bigint, b: bigint): bigint => (b === 0n ? (a < 0n ? -a : a) : euclid(b, a % b));

/** It is no larger than either number, unless that is 0. */
const commonDivisor: Model = (call) => {
  const { m } = call;
  const [a, b] = numbersOf(call) ?? [];
  if (a?.kind !== 'int' || b?.kind !== 'int') return undefined;
  const type = commonIntType(a.type, b.type);
  const trace = (value: bigint): Trace => ({
    kind: 'operation',
    operator: 'other',
    operands: [a.trace, b.trace],
    value: Number(value),
  });
  if (isKnownInt(a) && isKnownInt(b))
    return { kind: 'int', type, operand: euclid(a.operand, b.operand), trace: trace(euclid(a.operand, b.operand)) };
  const bounds = [a, b].map(({ operand }) => rangeOf(operand, m.state.facts)).filter(({ min }) => min > 0n);
  const max = bounds.reduce((least, range) => (range.max < least ? range.max : least), type.max);
  return m.unknownInt(lost('gcd(…)', 'a common divisor is computed at run time'), type, [], {
    min: bounds.length > 0 ? 1n : 0n,
    max,
  });
};

const swap: Model = ({ m, args: [a, b] }) => {
  if (!a?.place || !b?.place) return undefined;
  write(m, a.place, b.value);
  write(m, b.place, a.value);
  return NOTHING;
};

const identity: Model = ({ args: [first] }) => first && (first.place ? reference(first.place) : first.value);

/** The library's is never called without its type, and many a network has a `forward` of its own. */
const forward: Model = (call) => (call.templateArguments.length > 0 ? identity(call) : undefined);

const move: Model = (call) => {
  const { m, args } = call;
  const { value, place } = args[0] ?? {};
  if (!value || !place || place.constant || !isEmptiedByMove(value.type)) return identity(call);
  const moved = copyOfObject(m, value);
  clobber(m, place, 'may have been moved from');
  return moved;
};

/** As `new`: the smart pointer stands for a plain one, whose own methods are out of sight. */
const makeOwned: Model = ({ m, name, args, node, templateArguments: [made] }) => {
  if (made?.kind !== 'type' || (made.type.kind !== 'record' && made.type.kind !== 'unknown')) return undefined;
  return onHeap(m, `${name}(…)`, made.type, fromArguments(m, made.type, args, node));
};

const length: Model = ({ m, args: [first] }) => {
  const array = first?.value;
  if (array?.type.kind !== 'array') return undefined;
  if (array.type.length !== undefined) return constant(BigInt(array.type.length), SIZE);
  if (array.kind !== 'aggregate' || array.rest === 'zero') return undefined;
  const { id, origin } = array.rest;
  const name = `${origin.name}.size()`;
  return valueOfUnknown(
    m.namedTerm(`${id}.size`, SIZE, () => ({ ...origin, name }), { min: 0n, max: LONG.max }),
    SIZE,
  );
};

const element: Model = ({ m, args: [whole], templateArguments: [index] }) => {
  if (whole?.value.type.kind !== 'record' || index?.kind !== 'constant') return undefined;
  return elementOf(m, whole.value, whole.place, Number(index.value));
};

/** Only `memset(&object, 0, sizeof object)`. */
const zeroFill: Model = ({ m, args: [target, byte, size] }) => {
  const place = target?.value.kind === 'pointer' ? target.value.place : undefined;
  const object = place && peek(m, place);
  const isWhole =
    object && size?.value.kind === 'int' && size.value.operand === BigInt(layoutOf(object.type)?.size ?? -1);
  if (!place || object?.kind !== 'aggregate' || !isWhole || byte?.value.kind !== 'int' || byte.value.operand !== 0n)
    return undefined;
  write(m, place, { ...object, parts: new Map(), rest: 'zero' });
  return target?.value;
};

const stop: Model = ({ m, name, args: [status] }) => {
  // An exit that may report success is the program's normal end, not its answer to a refused opt-in.
  const failed =
    !namesExit(name) ||
    (status?.value.kind === 'int' && typeof status.value.operand === 'bigint' && status.value.operand !== 0n);
  if (!failed) m.findings.noteSurvival(m.state);
  return m.endPath();
};

const sameTypes: Model = ({ templateArguments: [a, b] }) => {
  const same = a && b && sameTemplateValue(a, b);
  return same === undefined ? undefined : truthValue(same);
};

const typeIs =
  (kind: 'int' | 'float'): Model =>
  ({ templateArguments: [first] }) => {
    if (first?.kind !== 'type' || first.type.kind === 'unknown') return undefined;
    const holds = first.type.kind === kind && !('enumerators' in first.type);
    return holds && first.qualifier === 'perhaps-reference' ? undefined : truthValue(holds);
  };

const typeLimit =
  (end: 'min' | 'max'): Model =>
  ({ templateArguments: [first] }) =>
    first?.kind === 'type' && first.type.kind === 'int' ? constant(first.type[end], first.type) : undefined;

/** One of several types that the data selects at run time. */
const dispatchChoice: Model = ({ m }) =>
  m.unknownInt({ name: 'dtype', why: 'the element type is chosen at run time', source: 'data' }, INT);

/** Each use has one answer, which we cannot tell: we evaluate constant expressions and run-time code alike. */
const decidedByCompiler: Model = ({ m, name }) =>
  asConstant(m.unknownInt(lost(`${name}()`, `only the compiler knows what \`${name}\` gives here`), BOOL));

const named = (names: string, model: Model): [string, Model][] => names.split(' ').map((name) => [name, model]);

export const STANDARD_MODELS: Readonly<Record<string, Model>> = Object.fromEntries([
  ...extremesOf('min'),
  ...extremesOf('max'),
  ['clamp', taking([3], clamp)],
  ...named('abs labs llabs', taking([1], absolute)),
  ...Object.keys(FLOAT_FUNCTIONS).flatMap((name): [string, Model][] => [
    [name, floatFunction(name, false)],
    [`${name}f`, floatFunction(name, true)],
  ]),
  ...named('lround lroundf llround', taking([1], roundToLong)),
  ...bitBuiltins('', 32),
  ...bitBuiltins('l', 64),
  ...bitBuiltins('ll', 64),
  ...named('is_constant_evaluated __builtin_is_constant_evaluated __builtin_constant_p', decidedByCompiler),
  ['swap', taking([2], swap)],
  ['memset', zeroFill],
  ...[...OWNING_FACTORIES].map((name): [string, Model] => [name, makeOwned]),
  ['get', taking([1], element)],
  ['move', taking([1], move)],
  ['forward', taking([1], forward)],
  ...named('as_const __builtin_expect', identity),
  ...named('size __length', taking([1], length)),
  ...[...ENDING_FUNCTIONS].map((name): [string, Model] => [name, stop]),
  // The prelude's own.
  ['__common_divisor', commonDivisor],
  ['__same_types', sameTypes],
  ['__integral_type', typeIs('int')],
  ['__floating_type', typeIs('float')],
  ['__least_of', typeLimit('min')],
  ['__most_of', typeLimit('max')],
  ['__dispatch_choice', dispatchChoice],
]);
