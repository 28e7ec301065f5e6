import { type Comparison, isComparison } from '../../domain/comparisons';
import { NO_FACTS } from '../../domain/facts';
import { BOOL, wrap } from '../../domain/integers';
import { compute, onlyValue, rangeOf } from '../../domain/ranges';
import { type ArithmeticOperator, type Operand, type Origin, sizeOf, type TermOperator } from '../../domain/terms';
import { firstInput, type Trace } from '../../domain/trace';
import { shownName } from '../../frontend/cpp/semantics/identity';
import {
  commonIntType,
  DOUBLE,
  FLOAT,
  type FloatType,
  INT,
  type IntType,
  LONG_DOUBLE,
  promoted,
  type Type,
} from '../../frontend/cpp/semantics/types';
import type { BinaryOperator } from '../../ir/host/operators';
import type { TokenRange } from '../../source/token';
import { MAX_TERM_SIZE } from '../budgets';
import type { Numbers } from './numbers';
import { tracesOf } from './provenance';
import { constant, type Float, type Int, lost, truthValue, type Value } from './values';

export type NumberValue = Int | Float;
export type Operator = BinaryOperator | 'min' | 'max';

/** An unknown that is computed from these values is unknown for the same reason as the first of them. */
export function originFrom(traces: readonly Trace[], otherwise: string): Origin {
  for (const trace of traces) {
    const origin = firstInput(trace)?.origin;
    if (origin)
      return origin.source === 'data' || origin.isUnseen || origin.converts
        ? lost(origin.name, origin.why, origin.source === 'data' ? undefined : origin.want)
        : origin;
  }
  return lost('?', otherwise);
}

function operation(
  operator: Operator | 'divide',
  operands: readonly Trace[],
  value: number | null,
  nodes?: readonly TokenRange[],
): Trace {
  return { kind: 'operation', operator: isComparison(operator) ? 'other' : operator, operands, value, nodes };
}

export function withValue(trace: Trace, value: bigint | number): Trace {
  if (trace.kind === 'input' || trace.value === Number(value)) return trace;
  if (trace.kind === 'literal') return { kind: 'literal', value: Number(value), node: undefined };
  return { ...trace, value: Number(value) };
}

function combine(m: Numbers, operator: TermOperator, type: IntType, left: Operand, right: Operand, trace: Trace): Int {
  const term = m.terms.compound(operator, type, left, right);
  if (sizeOf(term) <= MAX_TERM_SIZE) return { kind: 'int', type, operand: term, trace };
  const bounds = rangeOf(term, m.facts);
  return m.unknownInt(
    originFrom([trace], 'the expression is too long'),
    type,
    [trace],
    bounds.min < bounds.max ? bounds : type,
  );
}

export function toInt(m: Numbers, value: Value, type: IntType): Int {
  switch (value.kind) {
    case 'int': {
      const { operand, trace } = value;
      if (value.type === type) return value;
      if (typeof operand !== 'bigint') {
        const sameValues = value.type.min === type.min && value.type.max === type.max;
        return sameValues ? { kind: 'int', type, operand, trace } : combine(m, 'cast', type, operand, 0n, trace);
      }
      const wrapped = wrap(operand, type);
      return { kind: 'int', type, operand: wrapped, trace: wrapped === operand ? trace : withValue(trace, wrapped) };
    }
    case 'float':
      return truncate(m, value, type);
    case 'opaque':
      return value.number ? toInt(m, value.number, type) : combine(m, 'cast', type, value.term, 0n, value.trace);
    case 'pointer':
    case 'function':
    case 'closure':
      if (type === BOOL) return truthValue(value.kind !== 'pointer' || value.place !== undefined);
      return m.unknownInt(lost('address', 'an address is known only at run time'), type);
    default: {
      const origin = value.kind === 'aggregate' && value.rest !== 'zero' ? value.rest.origin : undefined;
      return m.unknownInt(
        lost(origin?.name ?? '?', origin?.why ?? 'a conversion is not followed'),
        type,
        tracesOf(value),
      );
    }
  }
}

function truncate(m: Numbers, { trace }: Float, type: IntType): Int {
  const { value } = trace;
  const whole = value !== null && Number.isFinite(value) ? BigInt(Math.trunc(value)) : undefined;
  if (value !== null && type === BOOL) return truthValue(value !== 0);
  const fits = whole !== undefined && whole >= type.min && whole <= type.max;
  if (fits && Number(whole) === value) return { kind: 'int', type, operand: whole, trace };
  if (value !== null && !fits)
    return m.unknownInt(lost(`${value}`, `${value} does not fit \`${shownName(type.name)}\``), type);
  const operand = whole ?? m.freshTerm(originFrom([trace], 'a float is not followed'), type);
  return {
    kind: 'int',
    type,
    operand,
    trace: { kind: 'operation', operator: 'truncate', operands: [trace], value: fits ? Number(whole) : null },
  };
}

export const rounded = (value: number, type: FloatType): number => (type === FLOAT ? Math.fround(value) : value);

export function toFloat(m: Numbers, value: Value, type: FloatType): Float {
  if (!('trace' in value)) return toFloat(m, toInt(m, value, INT), type);
  const { trace } = value;
  const exact = value.kind === 'int' && typeof value.operand === 'bigint' ? Number(value.operand) : trace.value;
  if (exact === null) return { kind: 'float', type, trace };
  if (type === LONG_DOUBLE)
    return { kind: 'float', type, trace: m.unknownInt(lost('?', '`long double` is not followed'), INT).trace };
  const result = rounded(exact, type);
  return {
    kind: 'float',
    type,
    trace: result === trace.value || trace.kind === 'input' ? trace : { ...trace, value: result },
  };
}

/** An object of an unknown type takes part as a loose integer. */
export function asNumber(value: Value): NumberValue | undefined {
  if (value.kind === 'int' || value.kind === 'float') return value;
  return value.kind === 'opaque'
    ? { kind: 'int', type: value.term.type as IntType, operand: value.term, trace: value.trace }
    : undefined;
}

const isLoose = ({ operand }: Int): boolean => typeof operand !== 'bigint' && operand.loose;

export function commonType(a: Type, b: Type): Type | undefined {
  if (a.kind === 'int' && b.kind === 'int') return commonIntType(a, b);
  if ((a.kind !== 'int' && a.kind !== 'float') || (b.kind !== 'int' && b.kind !== 'float')) return undefined;
  return [LONG_DOUBLE, DOUBLE, FLOAT].find((type) => type === a || type === b);
}

export function applyOperator(
  m: Numbers,
  operator: Operator,
  left: NumberValue,
  right: NumberValue,
  nodes?: readonly TokenRange[],
): NumberValue {
  if (left.kind === 'float' || right.kind === 'float') {
    const common = commonType(left.type, right.type);
    const type = common?.kind === 'float' ? common : DOUBLE;
    return applyToFloats(m, operator, toFloat(m, left, type), toFloat(m, right, type));
  }
  const shifts = operator === '<<' || operator === '>>';
  const loose = isLoose(left) ? left : isLoose(right) ? right : undefined;
  const type = loose?.type ?? (shifts ? promoted(left.type) : commonIntType(left.type, right.type));
  const a = toInt(m, left, type);
  const b = shifts ? right : toInt(m, right, type);
  return isComparison(operator) ? compare(m, operator, a, b) : applyToInts(m, operator, a, b, nodes);
}

function applyToInts(
  m: Numbers,
  operator: ArithmeticOperator,
  left: Int,
  right: Int,
  nodes: readonly TokenRange[] | undefined,
): Int {
  const { type, operand: a } = left;
  const b = right.operand;
  const traces = [left.trace, right.trace];
  if (typeof a === 'bigint' && typeof b === 'bigint') {
    const exact = compute(operator, a, b, type);
    if (exact === undefined || (type.signed && (exact < type.min || exact > type.max))) {
      const text = `${a} ${operator} ${b}`;
      return m.unknownInt(lost(text, `${text} is undefined for \`${shownName(type.name)}\``), type, traces);
    }
    const value = wrap(exact, type);
    return { kind: 'int', type, operand: value, trace: operation(operator, traces, Number(value), nodes) };
  }
  const neutral =
    operator === '*' || operator === '/' ? 1n : ['+', '-', '<<', '>>'].includes(operator) ? 0n : undefined;
  if (b === neutral) return left;
  if (a === neutral && (operator === '*' || operator === '+')) return right;
  const result = combine(m, operator, type, a, b, operation(operator, traces, null, nodes));
  // `min(1, max(n, 1))` and `n * 0` hold on every path.
  const value = onlyValue(rangeOf(result.operand, NO_FACTS));
  return value === undefined
    ? result
    : { ...result, operand: value, trace: operation(operator, traces, Number(value)) };
}

function holds<T extends bigint | number>(operator: Comparison, a: T, b: T): boolean {
  switch (operator) {
    case '<':
      return a < b;
    case '<=':
      return a <= b;
    case '>':
      return a > b;
    case '>=':
      return a >= b;
    case '==':
      return a === b;
    case '!=':
      return a !== b;
  }
}

function decided(truth: boolean, traces: readonly Trace[]): Int {
  return { kind: 'int', type: BOOL, operand: truth ? 1n : 0n, trace: operation('==', traces, Number(truth)) };
}

function compare(m: Numbers, operator: Comparison, left: Int, right: Int): Int {
  const a = left.operand;
  const b = right.operand;
  const traces = [left.trace, right.trace];
  if (typeof a === 'bigint' && typeof b === 'bigint') return decided(holds(operator, a, b), traces);
  if (a === b && !isLoose(left)) return decided(holds(operator, 0, 0), traces);
  const equality = operator === '==' || operator === '!=';
  const swaps = equality
    ? typeof a === 'bigint' || (typeof b !== 'bigint' && a.id > b.id)
    : operator === '>' || operator === '<=';
  const test = combine(m, equality ? '==' : '<', BOOL, swaps ? b : a, swaps ? a : b, operation('==', traces, null));
  return operator === '<' || operator === '>' || operator === '==' ? test : not(m, test);
}

function applyToFloats(m: Numbers, operator: Operator, left: Float, right: Float): NumberValue {
  const a = left.trace.value;
  const b = right.trace.value;
  const traces = [left.trace, right.trace];
  const known = a !== null && b !== null;
  if (isComparison(operator))
    return known
      ? decided(holds(operator, a, b), traces)
      : m.unknownInt(originFrom(traces, 'a float is not followed'), BOOL, traces);
  const results: Partial<Record<Operator, number>> = known
    ? { '+': a + b, '-': a - b, '*': a * b, '/': a / b, min: Math.min(a, b), max: Math.max(a, b) }
    : {};
  const exact = results[operator];
  const value = exact === undefined || Number.isNaN(exact) ? null : rounded(exact, left.type);
  return { kind: 'float', type: left.type, trace: operation(operator === '/' ? 'divide' : operator, traces, value) };
}

/** The value as a condition, spelled as `!= 0` so that `if (n)` and `if (n == 0)` share a term. */
export function toCondition(m: Numbers, value: Value): Int {
  if (value.kind === 'int' && value.type === BOOL) return value;
  const number = value.kind === 'float' ? undefined : asNumber(value);
  const result = number && applyOperator(m, '!=', number, constant(0n, INT));
  return result?.kind === 'int' ? result : toInt(m, value, BOOL);
}

export function not(m: Numbers, { operand, trace }: Int): Int {
  if (typeof operand === 'bigint') return decided(operand === 0n, [trace]);
  const opposite = operation('==', [trace], null);
  if (operand.operator === 'not') return { kind: 'int', type: BOOL, operand: operand.left, trace: opposite };
  return combine(m, 'not', BOOL, operand, 0n, opposite);
}

/** Joins two conditions without following each outcome of the first. */
export function connect(m: Numbers, operator: '&&' | '||', left: Int, right: Int): Int {
  if (typeof right.operand === 'bigint') return (right.operand === 1n) === (operator === '||') ? right : left;
  return combine(m, operator, BOOL, left.operand, right.operand, operation('==', [left.trace, right.trace], null));
}

export function applyUnary(m: Numbers, operator: '+' | '-' | '~', value: NumberValue): NumberValue {
  if (value.kind === 'float') return operator === '-' ? applyOperator(m, '*', constant(-1n, INT), value) : value;
  const operand = toInt(m, value, promoted(value.type));
  if (operator === '+') return operand;
  if (operator === '~') return applyOperator(m, '^', operand, constant(wrap(-1n, operand.type), operand.type));
  const negated = applyOperator(m, '-', constant(0n, operand.type), operand);
  const { value: result } = negated.trace;
  return value.trace.kind === 'literal' && result !== null
    ? { ...negated, trace: { kind: 'literal', value: result, node: undefined } }
    : negated;
}
