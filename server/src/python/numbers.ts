// Python's arithmetic, on numbers that are known and on those that are not.
import { memoised } from '../common/collections';
import type { Formula, FormulaOperator } from '../domain/formula';
import { lostInput } from '../domain/inputs';
import { compute, floorDivide, rangeOf } from '../domain/ranges';
import type { ArithmeticOperator, FloorOperator, Operand, Term } from '../domain/terms';
import type { Span } from '../source/source';
import { Machine } from './machine';
import { nodesWithin } from './subjects';
import { lost, WHOLE } from './unknowns';
import type { Choice, Float, Int, Opaque, Plain, Value } from './values';

const MAX_TERM_SIZE = 40;
const MAX_FORMULA_SIZE = 120;
const MAX_BITS = 256n;

export type Numeric = Int | Float;

export const literal = (value: number, span?: Span): Formula => ({ kind: 'literal', value, span });

export const constant = (value: bigint | number, span?: Span): Int => ({
  kind: 'int',
  type: 'int',
  operand: BigInt(value),
  formula: literal(Number(value), span),
});

export function float(value: number | null, formula: Formula, ratio?: Float['ratio']): Float {
  return {
    kind: 'float',
    value,
    formula,
    ratio: value === null ? ratio : Number.isInteger(value) ? [BigInt(value), 1n] : undefined,
  };
}

export const bool = (operand: Operand): Int => ({
  kind: 'int',
  type: 'bool',
  operand,
  formula: typeof operand === 'bigint' ? literal(Number(operand)) : { ...lostInput(-1 - operand.id), min: 0, max: 1 },
});

const sizeOfFormula = memoised((formula: Formula): number =>
  formula.kind === 'named'
    ? 1 + sizeOfFormula(formula.inner)
    : formula.kind === 'operation'
      ? formula.operands.reduce((sum, part) => sum + sizeOfFormula(part), 1)
      : 1,
);

/** Cut off where a loop has made it long. */
export function bounded(m: Machine, formula: Formula): Formula {
  if (sizeOfFormula(formula) <= MAX_FORMULA_SIZE) return formula;
  return formula.value === null
    ? m.unknowns.opaque(lost('?', 'it is computed in too many steps')).formula
    : literal(formula.value);
}

function operation(
  m: Machine,
  operator: FormulaOperator,
  value: number | null,
  parts: readonly { formula: Formula }[],
  operandSpans?: readonly Span[],
): Formula {
  return bounded(m, {
    kind: 'operation',
    operator,
    value,
    ...(operator === '/' && { symbol: ' // ' }),
    operands: parts.map(({ formula }) => formula),
    operandSpans,
  });
}

const numberOf = (operand: Operand): number | null => (typeof operand === 'bigint' ? Number(operand) : null);

/** What is opaque is taken for a number from here on. */
export function asNumber(m: Machine, value: Plain | Choice): Numeric | undefined {
  if (value.kind === 'int' || value.kind === 'float') return value;
  if (value.kind !== 'opaque') return undefined;
  m.unknowns.numbers.add(value.term);
  return { kind: 'int', type: 'number', operand: value.term, formula: value.formula };
}

export function asFloat(number: Numeric): Float {
  return number.kind === 'float' ? number : float(numberOf(number.operand), number.formula, [number.operand, 1n]);
}

/** Undefined where Python raises, or the result would be vast. */
function computed(operator: string, a: bigint, b: bigint): bigint | undefined {
  if (operator === '//' || operator === 'mod')
    return b === 0n ? undefined : operator === '//' ? floorDivide(a, b) : a - b * floorDivide(a, b);
  if (operator === '<<' || operator === '>>' || operator === '**') {
    if (b < 0n || b > MAX_BITS) return undefined;
    return operator === '<<' ? a << b : operator === '>>' ? a >> b : a ** b;
  }
  return compute(operator as ArithmeticOperator, a, b, WHOLE);
}

export function termOf(
  m: Machine,
  operator: ArithmeticOperator | FloorOperator | '**',
  a: Operand,
  b: Operand,
): Operand {
  const known = typeof a === 'bigint' && typeof b === 'bigint' ? (computed(operator, a, b) ?? null) : undefined;
  if (typeof known === 'bigint' && BigInt.asIntN(Number(MAX_BITS), known) === known) return known;
  if ((b === 1n && (operator === '*' || operator === '//')) || (b === 0n && (operator === '+' || operator === '-')))
    return a;
  if (a === 1n && operator === '*') return b;
  const { unknowns } = m;
  if (known !== undefined || operator === '**') return unknowns.opaque(lost('?', 'it is not worked out')).term;
  const term = unknowns.terms.compound(operator, WHOLE, a, b);
  return term.size <= MAX_TERM_SIZE
    ? term
    : unknowns.opaque(lost('?', 'it is computed in too many steps'), rangeOf(term, m.path.facts)).term;
}

function negated(formula: Formula): Formula | undefined {
  if (formula.kind === 'named') return negated(formula.inner);
  return formula.kind === 'operation' && formula.operator === '-' && formula.operands[0]!.value === 0
    ? formula.operands[1]
    : undefined;
}

/** `-(-n // d)` and `-(n // -d)` round up. */
function roundedUp(m: Machine, { formula }: Int, value: number | null): Formula | undefined {
  const [quotient] = formula.kind === 'operation' && formula.operator === 'floor' ? formula.operands : [];
  const [top, bottom] = quotient?.kind === 'operation' && quotient.operator === 'divide' ? quotient.operands : [];
  if (!top || !bottom || !negated(top) === !negated(bottom)) return undefined;
  const parts = [top, bottom].map((part) => ({ formula: negated(part) ?? part }));
  return operation(m, 'ceil', value, [{ formula: operation(m, 'divide', quotient!.value && -quotient!.value, parts) }]);
}

function noteRemainder({ unknowns }: Machine, { formula }: Int): void {
  for (const node of nodesWithin([formula])) unknowns.remainders.add(node.kind === 'input' ? node.id : node);
}

export function whole(m: Machine, operator: string, a: Int, b: Int, spans?: readonly Span[]): Int {
  if (operator === '**' && b.operand === 2n) return whole(m, '*', a, a);
  const operand = termOf(m, operator === '%' ? 'mod' : (operator as ArithmeticOperator), a.operand, b.operand);
  const value = numberOf(operand);
  const isWhole = ({ type }: Int): boolean => type === 'int' || type === 'bool';
  const made = (formula: Formula): Int => ({
    kind: 'int',
    type: isWhole(a) && isWhole(b) ? 'int' : 'number',
    operand,
    formula,
  });
  if (operator === '%' || operator === '&') noteRemainder(m, a);
  if (operator === '**') return made(value === null ? lostInput((operand as Term).id) : literal(value));
  if (operator === '//' && (negated(a.formula) ?? negated(b.formula))) {
    const exact = value === null ? null : Number(a.operand) / Number(b.operand);
    return made(operation(m, 'floor', value, [{ formula: operation(m, 'divide', exact, [a, b]) }]));
  }
  const ceiling = operator === '-' && a.operand === 0n ? roundedUp(m, b, value) : undefined;
  return made(
    ceiling ??
      operation(
        m,
        operator === '//' ? '/' : (operator as FormulaOperator),
        value,
        [a, b],
        operator === '//' ? spans : undefined,
      ),
  );
}

const ON_FLOATS: Readonly<Record<string, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '**': (a, b) => a ** b,
  min: Math.min,
  max: Math.max,
};

function ratioOf(m: Machine, operator: string, { ratio: a }: Float, { ratio: b }: Float): Float['ratio'] {
  if (!a || !b) return undefined;
  const times = (x: Operand, y: Operand): Operand => termOf(m, '*', x, y);
  if (operator === '*') return [times(a[0], b[0]), times(a[1], b[1])];
  if (operator === '/') return [times(a[0], b[1]), times(a[1], b[0])];
  return operator === '+' || operator === '-'
    ? [termOf(m, operator, times(a[0], b[1]), times(b[0], a[1])), times(a[1], b[1])]
    : undefined;
}

export function unknownFloat(m: Machine, value = NaN): Float {
  return Number.isFinite(value)
    ? float(value, literal(value))
    : float(null, m.unknowns.opaque(lost('?', 'it is not worked out')).formula);
}

function onFloats(m: Machine, operator: string, a: Float, b: Float, spans?: readonly Span[]): Float {
  if (operator === '//') {
    // Where the quotient is not exact, Python works from the remainder.
    const isExact = [a, b].every(({ value }) => value === null || Number.isInteger(value));
    return isExact ? asFloat(rounded(m, 'floor', onFloats(m, '/', a, b))) : unknownFloat(m);
  }
  const result = ON_FLOATS[operator]?.(a.value ?? NaN, b.value ?? NaN) ?? NaN;
  if (operator === '**' || !(operator in ON_FLOATS)) return unknownFloat(m, a.value === null ? NaN : result);
  const value = Number.isFinite(result) ? result : null;
  const formula = operation(
    m,
    operator === '/' ? 'divide' : (operator as FormulaOperator),
    value,
    [a, b],
    operator === '/' ? spans : undefined,
  );
  return float(value, formula, value === null ? ratioOf(m, operator, a, b) : undefined);
}

/** `operator` is as Python writes it, or `min` or `max`. */
export function arithmetic(m: Machine, operator: string, a: Numeric, b: Numeric, spans?: readonly Span[]): Numeric {
  const isFraction = operator === '/' || (operator === '**' && b.kind === 'int' && (numberOf(b.operand) ?? 0) < 0);
  if (a.kind === 'int' && b.kind === 'int' && !isFraction) return whole(m, operator, a, b, spans);
  const result = onFloats(m, operator, asFloat(a), asFloat(b), spans);
  if ((operator !== 'min' && operator !== 'max') || a.kind === b.kind) return result;
  // It is one of the two, with that one's type.
  return result.value === null
    ? { ...rounded(m, 'truncate', result), type: 'number' }
    : asFloat(a).value === result.value
      ? a
      : b;
}

export function rounded(m: Machine, how: 'ceil' | 'floor' | 'truncate', number: Numeric): Int {
  const made = (operand: Operand): Int => ({
    kind: 'int',
    type: 'int',
    operand,
    formula: operation(m, how, numberOf(operand), [number]),
  });
  if (number.kind === 'int')
    return how === 'ceil' && number.formula.kind === 'operation' ? made(number.operand) : { ...number, type: 'int' };
  if (number.value !== null) return made(BigInt(Math[how === 'truncate' ? 'trunc' : how](number.value)));
  if (!number.ratio) return made(m.unknowns.opaque(lost('?', 'it is not worked out')).term);
  const [top, bottom] = number.ratio;
  if (how !== 'ceil') return made(termOf(m, how === 'floor' || bottom === 1n ? '//' : '/', top, bottom));
  return made(termOf(m, '//', termOf(m, '+', top, termOf(m, '-', bottom, 1n)), bottom));
}

export const productOf = (m: Machine, factors: readonly Int[]): Int =>
  factors.length > 0 ? factors.reduce((product, factor) => whole(m, '*', product, factor)) : constant(1);

/** `(count + divisor - 1) // divisor`. */
export const dividedUp = (m: Machine, count: Int, divisor: Int): Int =>
  whole(m, '//', whole(m, '-', whole(m, '+', count, divisor), constant(1)), divisor);

/** As a number, although it may be none. */
export const asAny = (value: Int | Opaque): Int =>
  value.kind === 'int' ? value : { kind: 'int', type: 'any', operand: value.term, formula: value.formula };

export const mayBeTuple = ({ unknowns }: Machine, value: Value): value is Int | Opaque =>
  value.kind === 'opaque' ? !unknowns.numbers.has(value.term) : value.kind === 'int' && value.type === 'any';
