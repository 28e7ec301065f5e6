// Numbers are doubles, and NaN is one that is not known. A truth is 0 or 1.

/** `/` rounds toward zero. */
export type Operator =
  '+' | '-' | '*' | '/' | '%' | '<<' | '>>' | '&' | '|' | '^' | 'min' | 'max' | '<' | '<=' | '==' | 'and' | 'or';

const exact = (value: number): number => (Number.isSafeInteger(value) ? value : NaN);

function bitwise(operator: '&' | '|' | '^', a: number, b: number): number {
  if ((a | 0) === a && (b | 0) === b) return operator === '&' ? a & b : operator === '|' ? a | b : a ^ b;
  if (!Number.isSafeInteger(a) || !Number.isSafeInteger(b)) return NaN;
  const [x, y] = [BigInt(a), BigInt(b)];
  return Number(operator === '&' ? x & y : operator === '|' ? x | y : x ^ y);
}

export function apply(operator: Operator, a: number, b: number): number {
  if (operator === 'and' && (a === 0 || b === 0)) return 0;
  if (operator === 'or' && (a === 1 || b === 1)) return 1;
  if (Number.isNaN(a) || Number.isNaN(b)) return NaN;
  switch (operator) {
    case '+':
      return exact(a + b);
    case '-':
      return exact(a - b);
    case '*':
      return exact(a * b);
    case '/':
      return Number.isSafeInteger(a) ? exact(Math.trunc(a / b)) : NaN;
    case '%':
      return Number.isSafeInteger(a) ? exact(a % b) : NaN;
    case '<<':
      return exact(a * 2 ** b);
    case '>>':
      return Number.isSafeInteger(a) ? Math.floor(a / 2 ** b) : NaN;
    case '&':
    case '|':
    case '^':
      return bitwise(operator, a, b);
    case 'min':
      return Math.min(a, b);
    case 'max':
      return Math.max(a, b);
    case '<':
      return Number(a < b);
    case '<=':
      return Number(a <= b);
    case '==':
      return Number(a === b);
    case 'and':
    case 'or':
      return a;
  }
}

/** A negative number in 64 unsigned bits comes out rounded, which is good enough to compare it. */
export function wrapped(value: number, bits: number, signed: boolean): number {
  const count = 2 ** bits;
  const least = signed ? -count / 2 : 0;
  if (value >= least && value < least + count) return value;
  return bits === 64 ? value + count : ((((value - least) % count) + count) % count) + least;
}
