import { BOOL, type IntType } from '../semantics/types';

export interface Range {
  readonly min: bigint;
  readonly max: bigint;
  /** The few values that are possible, where not all between are. */
  readonly values?: readonly bigint[];
}

/** What a run-time value is, for messages and for judging conditions on it. */
export interface Origin {
  readonly name: string;
  /** A clause: "`n` is a parameter". */
  readonly why: string;
  /**
   * `data`, `device` and `lost` are those of `Input`. `status` is an API's error code, `loop` a variable that a loop
   * changes, and `thread` an index inside a kernel.
   */
  readonly source: 'data' | 'device' | 'lost' | 'status' | 'loop' | 'thread';
}

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '<<' | '>>' | '&' | '|' | '^' | 'min' | 'max';
/** The other comparisons are spelled with these, so that a test and its opposite share a term. */
export type TermOperator = ArithmeticOperator | '<' | '==' | '&&' | '||' | 'not' | 'cast';

interface TermBase {
  readonly id: number;
  readonly type: IntType;
  readonly size: number;
  /** Its real type is unknown and may be a float, so nothing may rest on its being whole. */
  readonly loose: boolean;
}

export interface Unknown extends TermBase {
  readonly operator: 'unknown';
  readonly origin: Origin;
  readonly bounds: Range;
}

export interface Compound extends TermBase {
  readonly operator: TermOperator;
  readonly left: Operand;
  /** 0 for `not` and `cast`. */
  readonly right: Operand;
  /** Its range on any path, once that is worked out. */
  widest: Range | undefined;
}

/** A run-time integer. Equal expressions are one object, so a fact about one use holds for all. */
export type Term = Unknown | Compound;
export type Operand = bigint | Term;

export const operandKey = (operand: Operand): string => (typeof operand === 'bigint' ? `${operand}` : `#${operand.id}`);
export const sizeOf = (operand: Operand): number => (typeof operand === 'bigint' ? 1 : operand.size);
const isLoose = (operand: Operand): boolean => typeof operand !== 'bigint' && operand.loose;

export class Terms {
  private count = 0;
  private readonly interned = new Map<string, Term>();

  fresh(origin: Origin, type: IntType, bounds: Range = type, loose = false): Unknown {
    return { id: this.count++, operator: 'unknown', type, size: 1, loose, origin, bounds };
  }

  /** The same unknown each time that it is asked for by this key. */
  named(key: string, create: () => Unknown): Unknown {
    const known = this.interned.get(key);
    if (known?.operator === 'unknown') return known;
    const term = create();
    this.interned.set(key, term);
    return term;
  }

  compound(operator: TermOperator, type: IntType, left: Operand, right: Operand = 0n): Term {
    const key = `${operator} ${type.name} ${operandKey(left)} ${operandKey(right)}`;
    let term = this.interned.get(key);
    if (!term) {
      const loose = operator !== 'cast' && type !== BOOL && (isLoose(left) || isLoose(right));
      term = {
        id: this.count++,
        operator,
        type,
        left,
        right,
        size: 1 + sizeOf(left) + sizeOf(right),
        loose,
        widest: undefined,
      };
      this.interned.set(key, term);
    }
    return term;
  }
}

/** With repeats, left to right. */
export function unknownsIn(operand: Operand): Unknown[] {
  if (typeof operand === 'bigint') return [];
  return operand.operator === 'unknown' ? [operand] : [...unknownsIn(operand.left), ...unknownsIn(operand.right)];
}

export function withoutCasts(operand: Operand): Operand {
  return typeof operand !== 'bigint' && operand.operator === 'cast' ? withoutCasts(operand.left) : operand;
}
