import { type Facts, NO_FACTS } from './facts';
import { BOOL, type Integer, wrap } from './integers';
import { type ArithmeticOperator, type Compound, type FloorOperator, isLoose, type Operand, type Range } from './terms';

const FALSE: Range = { min: 0n, max: 0n };
const TRUE: Range = { min: 1n, max: 1n };

const least = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const greatest = (a: bigint, b: bigint): bigint => (a > b ? a : b);
const spanning = (values: readonly bigint[]): Range => ({ min: values.reduce(least), max: values.reduce(greatest) });
const MAX_LISTED_VALUES = 8;
const listed = ({ min, max, values }: Range): readonly bigint[] | undefined =>
  values ?? (min === max ? [min] : undefined);

export function hull(a: Range, b: Range): Range {
  const min = least(a.min, b.min);
  const max = greatest(a.max, b.max);
  const first = listed(a);
  const second = listed(b);
  const values = first && second && min < max ? [...new Set([...first, ...second])] : undefined;
  return values && values.length <= MAX_LISTED_VALUES ? { min, max, values } : { min, max };
}

/** Empty if its `min` is above its `max`. */
export function overlap(a: Range, b: Range): Range {
  if (!a.values && !b.values && within(a, b)) return a;
  const min = greatest(a.min, b.min);
  const max = least(a.max, b.max);
  const possible = a.values ?? b.values;
  return possible ? listedWithin(possible, min, max) : { min, max };
}

function listedWithin(possible: readonly bigint[], min: bigint, max: bigint): Range {
  const values = possible.filter((value) => value >= min && value <= max);
  return values.length > 0 ? { ...spanning(values), values } : { min: 1n, max: 0n };
}

const within = (inner: Range, outer: Range): boolean => inner.min >= outer.min && inner.max <= outer.max;
export const rangeText = ({ min, max, values }: Range): string => `${min}..${max} ${values?.join() ?? ''}`;
export const onlyValue = ({ min, max }: Range): bigint | undefined => (min === max ? min : undefined);

export const floorDivide = (a: bigint, b: bigint): bigint => a / b - (a % b !== 0n && a < 0n !== b < 0n ? 1n : 0n);

/** The mathematical result, before it is fitted to the type; undefined where C leaves it undefined. */
export function compute(operator: ArithmeticOperator, a: bigint, b: bigint, type: Integer): bigint | undefined {
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return b === 0n ? undefined : a / b;
    case '%':
      return b === 0n || a / b > type.max ? undefined : a % b;
    case '<<': {
      if (b < 0n || b >= type.bytes * 8 || a < 0n) return undefined;
      // Shifting into the sign bit is defined; shifting past it is not.
      return type.signed && a << b <= type.max * 2n + 1n ? wrap(a << b, type) : a << b;
    }
    case '>>':
      return b < 0n || b >= type.bytes * 8 ? undefined : a >> b;
    case '&':
      return a & b;
    case '|':
      return a | b;
    case '^':
      return a ^ b;
    case 'min':
      return least(a, b);
    case 'max':
      return greatest(a, b);
  }
}

/** The range of an operation whose extremes lie at those of its operands. */
function corners(operator: ArithmeticOperator, a: Range, b: Range, type: Integer): Range {
  const w = compute(operator, a.min, b.min, type);
  const x = compute(operator, a.min, b.max, type);
  const y = compute(operator, a.max, b.min, type);
  const z = compute(operator, a.max, b.max, type);
  if (w === undefined || x === undefined || y === undefined || z === undefined) return type;
  return { min: least(least(w, x), least(y, z)), max: greatest(greatest(w, x), greatest(y, z)) };
}

function arithmeticRange(operator: ArithmeticOperator, a: Range, b: Range, type: Integer): Range {
  if (a.min === a.max && b.min === b.max) return corners(operator, a, b, type);
  switch (operator) {
    case '+':
      return { min: a.min + b.min, max: a.max + b.max };
    case '-':
      return { min: a.min - b.max, max: a.max - b.min };
    case '*':
      return a.min >= 0n && b.min >= 0n ? { min: a.min * b.min, max: a.max * b.max } : corners(operator, a, b, type);
    case 'min':
      return { min: least(a.min, b.min), max: least(a.max, b.max) };
    case 'max':
      return { min: greatest(a.min, b.min), max: greatest(a.max, b.max) };
    case '/':
      if (a.min >= 0n && b.min > 0n) return { min: a.min / b.max, max: a.max / b.min };
      return b.min >= 0n && b.max > 0n ? corners(operator, a, { min: greatest(b.min, 1n), max: b.max }, type) : type;
    case '%': {
      const most = greatest(greatest(-b.min, b.max) - 1n, 0n);
      return { min: greatest(least(a.min, 0n), -most), max: least(greatest(a.max, 0n), most) };
    }
    case '&':
      if (a.min < 0n && b.min < 0n) return type;
      return { min: 0n, max: least(a.min < 0n ? b.max : a.max, b.min < 0n ? a.max : b.max) };
    case '|':
    case '^':
      return type;
    case '<<':
      return a.min >= 0n && b.min >= 0n && b.max < 64n && a.max << b.max <= type.max
        ? corners(operator, a, b, type)
        : type;
    case '>>':
      return corners(operator, a, b, type);
  }
}

function floorRange(operator: FloorOperator, a: Range, b: Range, type: Integer): Range {
  if (b.min < 0n || b.max === 0n) return type;
  const divisors = [greatest(b.min, 1n), b.max];
  const quotients = spanning([a.min, a.max].flatMap((end) => divisors.map((divisor) => floorDivide(end, divisor))));
  if (operator === '//') return quotients;
  const whole = b.min === b.max && quotients.min === quotients.max ? quotients.min * b.min : undefined;
  if (whole !== undefined) return { min: a.min - whole, max: a.max - whole };
  return { min: 0n, max: a.min >= 0n ? least(a.max, b.max - 1n) : b.max - 1n };
}

function truthRange({ min, max }: Range): Range {
  if (min === 0n && max === 0n) return FALSE;
  return min > 0n || max < 0n ? TRUE : BOOL;
}

function compoundRange({ operator, left, right, type, loose }: Compound, facts: Facts): Range {
  const a = rangeOf(left, facts);
  const b = rangeOf(right, facts);
  switch (operator) {
    case '<':
      return a.max < b.min ? TRUE : a.min >= b.max ? FALSE : BOOL;
    case '==':
      return a.max < b.min || b.max < a.min ? FALSE : a.min === a.max && b.min === b.max ? TRUE : BOOL;
    case 'not':
      return { min: 1n - a.max, max: 1n - a.min };
    case '&&':
      return { min: a.min & b.min, max: a.max & b.max };
    case '||':
      return { min: a.min | b.min, max: a.max | b.max };
    case 'cast':
      return type === BOOL ? truthRange(a) : fitted(a, type);
    case '//':
    case 'mod':
      return floorRange(operator, a, b, type);
    default: {
      if (loose) return type;
      const exact = arithmeticRange(operator, a, b, type);
      // Signed arithmetic is assumed not to overflow.
      const clamped = overlap(exact, type);
      if (type.signed) return clamped.min < clamped.max || within(exact, type) ? clamped : type;
      return fitted(exact, type);
    }
  }
}

function fitted(range: Range, type: Integer): Range {
  if (within(range, type)) return range;
  const value = wrap(range.min, type);
  return range.min === range.max ? { min: value, max: value } : type;
}

function isNarrowed(operand: Operand): boolean {
  if (typeof operand === 'bigint') return false;
  return (
    operand.narrowed || (operand.operator !== 'unknown' && (isNarrowed(operand.left) || isNarrowed(operand.right)))
  );
}

export function rangeOf(operand: Operand, facts: Facts): Range {
  if (typeof operand === 'bigint') return { min: operand, max: operand };
  const fact = facts.get(operand);
  if (operand.operator === 'unknown') return fact ?? operand.bounds;
  const isAffected = facts !== NO_FACTS && (isNarrowed(operand.left) || isNarrowed(operand.right));
  const computed = isAffected ? compoundRange(operand, facts) : (operand.widest ??= compoundRange(operand, NO_FACTS));
  if (!fact) return computed;
  const both = overlap(fact, computed);
  return both.min <= both.max ? both : fact;
}

class Narrowing {
  constructor(public facts: Facts) {}

  /** False if the operand cannot lie in the range. */
  narrow(operand: Operand, to: Range): boolean {
    const before = rangeOf(operand, this.facts);
    const range = overlap(before, to);
    if (range.min > range.max) return false;
    if (typeof operand === 'bigint' || within(before, range)) return true;
    this.facts = this.facts.with(operand, range);
    return operand.operator === 'unknown' || operand.loose || this.narrowParts(operand, range);
  }

  private exclude(operand: Operand, other: Range): boolean {
    const value = onlyValue(other);
    const { min, max } = rangeOf(operand, this.facts);
    if (value === undefined || isLoose(operand)) return true;
    return this.narrow(operand, { min: min === value ? min + 1n : min, max: max === value ? max - 1n : max });
  }

  private narrowParts(term: Compound, range: Range): boolean {
    const { left, right, type } = term;
    const a = rangeOf(left, this.facts);
    const b = rangeOf(right, this.facts);
    const holds = range.min === 1n;
    switch (term.operator) {
      case 'not':
        return this.narrow(left, holds ? FALSE : TRUE);
      case '&&':
      case '||':
        return holds !== (term.operator === '&&') || (this.narrow(left, range) && this.narrow(right, range));
      case '==':
        return holds ? this.narrow(left, b) && this.narrow(right, a) : this.exclude(left, b) && this.exclude(right, a);
      case '<': {
        const gap = isLoose(left) || isLoose(right) ? 0n : 1n;
        return holds
          ? this.narrow(left, { min: a.min, max: b.max - gap }) && this.narrow(right, { min: a.min + gap, max: b.max })
          : this.narrow(left, { min: b.min, max: a.max }) && this.narrow(right, { min: b.min, max: a.max });
      }
      case 'cast': {
        if (type === BOOL) return holds ? this.exclude(left, FALSE) : this.narrow(left, FALSE);
        if (typeof left === 'bigint' || left.loose) return true;
        const keepsValue =
          within(a, type) || (type.bytes >= left.type.bytes && range.min >= 0n && range.max <= left.type.max);
        return !keepsValue || this.narrow(left, range);
      }
      case '//':
        if (typeof right !== 'bigint' || right <= 0n) return true;
        return this.narrow(left, { min: range.min * right, max: range.max * right + right - 1n });
      case 'mod':
        return true;
      default: {
        const mayWrap = !type.signed && !within(arithmeticRange(term.operator, a, b, type), type);
        return mayWrap || this.narrowArithmetic(term, range, a, b);
      }
    }
  }

  private narrowArithmetic({ operator, left, right }: Compound, { min, max }: Range, a: Range, b: Range): boolean {
    switch (operator) {
      case '+':
        return (
          this.narrow(left, { min: min - b.max, max: max - b.min }) &&
          this.narrow(right, { min: min - a.max, max: max - a.min })
        );
      case '-':
        return (
          this.narrow(left, { min: min + b.min, max: max + b.max }) &&
          this.narrow(right, { min: a.min - max, max: a.max - min })
        );
      case '*': {
        const [factor, other] = typeof left === 'bigint' ? [left, right] : [right, left];
        if (typeof factor !== 'bigint' || factor <= 0n) return true;
        return this.narrow(other, { min: -floorDivide(-min, factor), max: floorDivide(max, factor) });
      }
      case '/':
        if (typeof right !== 'bigint' || right <= 0n) return true;
        return this.narrow(left, {
          min: min * right - (min > 0n ? 0n : right - 1n),
          max: max * right + (max < 0n ? 0n : right - 1n),
        });
      default:
        return true;
    }
  }
}

/** The facts once the operand lies in the range; undefined if it cannot. */
export function narrowed(facts: Facts, operand: Operand, range: Range): Facts | undefined {
  const narrowing = new Narrowing(facts);
  return narrowing.narrow(operand, range) ? narrowing.facts : undefined;
}

/** The facts once a condition has this outcome; undefined if it cannot. */
export const assuming = (facts: Facts, condition: Operand, outcome: boolean): Facts | undefined =>
  narrowed(facts, condition, outcome ? TRUE : FALSE);
