import {
  CHAR,
  DOUBLE,
  FLOAT,
  type FloatType,
  INT,
  type IntType,
  LONG,
  LONG_LONG,
  SIZE,
  UNSIGNED,
  UNSIGNED_LONG_LONG,
} from '../../semantics/types';

export type Literal =
  | { readonly kind: 'integer'; readonly value: bigint; readonly type: IntType }
  | { readonly kind: 'float'; readonly value: number; readonly type: FloatType };

const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?(?:ll|l|z)?|(?:ll|l|z)u)$/;
const DECIMAL_FLOAT = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)(f?)$/;
const INTEGER_TYPES = [INT, UNSIGNED, LONG, SIZE, LONG_LONG, UNSIGNED_LONG_LONG];

/** Undefined for a form that is not followed: a user-defined suffix, a hexadecimal float, `long double`. */
export function numberLiteral(written: string): Literal | undefined {
  const text = written.replaceAll("'", '').toLowerCase();
  const [, digits, suffix = ''] = INTEGER.exec(text) ?? [];
  if (digits === undefined) {
    const [, decimal, single] = DECIMAL_FLOAT.exec(text) ?? [];
    if (decimal === undefined) return undefined;
    return single
      ? { kind: 'float', value: Math.fround(Number(decimal)), type: FLOAT }
      : { kind: 'float', value: Number(decimal), type: DOUBLE };
  }
  const value = BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
  const leastRank = suffix.includes('ll') ? LONG_LONG.rank : /[lz]/.test(suffix) ? LONG.rank : INT.rank;
  const type = INTEGER_TYPES.find(({ rank, signed, max }) => {
    const allowed = suffix.includes('u') ? !signed : signed || digits.startsWith('0');
    return allowed && rank >= leastRank && value <= max;
  });
  return type && { kind: 'integer', value, type };
}

const ESCAPES: Readonly<Record<string, number>> = { n: 10, t: 9, r: 13, '0': 0, '\\': 92, "'": 39, '"': 34 };

export function characterLiteral(text: string): Literal | undefined {
  const [, plain, escaped] = /^'(?:([ -~])|\\(.))'$/.exec(text) ?? [];
  const code = plain?.charCodeAt(0) ?? ESCAPES[escaped ?? ''];
  return code === undefined ? undefined : { kind: 'integer', value: BigInt(code), type: CHAR };
}

/** Of `48_KiB`, the operator that may take the number rather than its digits. */
export function converterOf(text: string): { name: string; value: bigint } | undefined {
  const [, digits, suffix] = /^(\d[\d']*)(_\w+)$/.exec(text) ?? [];
  const number = digits === undefined ? undefined : numberLiteral(`${digits}ull`);
  return number?.kind === 'integer' ? { name: `operator""${suffix}`, value: number.value } : undefined;
}
