import type { TokenRange } from '../../source/token';
import {
  CHAR,
  DOUBLE,
  FLOAT,
  INT,
  LONG,
  LONG_LONG,
  SIZE,
  UNSIGNED,
  UNSIGNED_LONG_LONG,
} from '../../frontend/cpp/semantics/types';
import { rounded } from './arithmetic';
import { constant, type Value } from './values';

const SMALL_NUMBERS = new Map(Array.from({ length: 1025 }, (_, number) => [`${number}`, BigInt(number)]));
const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?(?:ll|l|z)?|(?:ll|l|z)u)$/;
const DECIMAL_FLOAT = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)(f?)$/;
const INTEGER_TYPES = [INT, UNSIGNED, LONG, SIZE, LONG_LONG, UNSIGNED_LONG_LONG];

const numbers = new WeakMap<TokenRange, Value | undefined>();

/** Undefined for a form that is not followed: a user-defined suffix, a hexadecimal float, `long double`. */
export function numberLiteral(node: TokenRange & { readonly text: string }): Value | undefined {
  const small = SMALL_NUMBERS.get(node.text);
  if (small !== undefined) return constant(small, INT, node);
  let value = numbers.get(node);
  if (!value) numbers.set(node, (value = parseNumber(node.text.replaceAll("'", '').toLowerCase(), node)));
  return value;
}

function parseNumber(text: string, node: TokenRange): Value | undefined {
  const [, digits, suffix = ''] = INTEGER.exec(text) ?? [];
  if (digits === undefined) {
    const [, decimal, single] = DECIMAL_FLOAT.exec(text) ?? [];
    const type = single ? FLOAT : DOUBLE;
    return decimal === undefined
      ? undefined
      : { kind: 'float', type, trace: { kind: 'literal', value: rounded(Number(decimal), type), node } };
  }
  const value = BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
  const leastRank = suffix.includes('ll') ? LONG_LONG.rank : /[lz]/.test(suffix) ? LONG.rank : INT.rank;
  const type = INTEGER_TYPES.find(({ rank, signed, max }) => {
    const allowed = suffix.includes('u') ? !signed : signed || digits.startsWith('0');
    return allowed && rank >= leastRank && value <= max;
  });
  return type && constant(value, type, node);
}

const ESCAPES: Readonly<Record<string, number>> = { n: 10, t: 9, r: 13, '0': 0, '\\': 92, "'": 39, '"': 34 };

export function characterLiteral(text: string): Value | undefined {
  const [, plain, escaped] = /^'(?:([ -~])|\\(.))'$/.exec(text) ?? [];
  const code = plain?.charCodeAt(0) ?? ESCAPES[escaped ?? ''];
  return code === undefined ? undefined : constant(BigInt(code), CHAR);
}
