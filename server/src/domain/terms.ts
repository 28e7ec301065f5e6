import { kept } from '../common/collections';
import { BOOL, type Integer } from './integers';
import type { Want } from './launch';
import { NO_TRACES, type Trace } from './trace';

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
   * `data`, `device` and `lost` are those of `Input`. `status` is an API's error code, and `loop` a variable that a
   * loop changes.
   */
  readonly source: 'data' | 'device' | 'lost' | 'status' | 'loop';
  /** Code out of sight gave it, or the object that it is part of. */
  readonly isUnseen?: boolean | undefined;
  /** The number that was converted to a type out of sight, which by its name is an integer too. */
  readonly converts?: Trace | undefined;
  /** A static variable has kept it from the first call of its function. */
  readonly isKept?: boolean | undefined;
  /** What another file may hold that would give the value. */
  readonly want?: Want | undefined;
}

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '<<' | '>>' | '&' | '|' | '^' | 'min' | 'max';
/** The quotient that rounds down, and its remainder. */
export type FloorOperator = '//' | 'mod';
/** The other comparisons are spelled with these, so that a test and its opposite share a term. */
export type TermOperator = ArithmeticOperator | FloorOperator | '<' | '==' | '&&' | '||' | 'not' | 'cast';

interface TermBase {
  readonly id: number;
  readonly type: Integer;
  readonly size: number;
  /** Its real type is unknown and may be a float, so nothing may rest on its being whole. */
  readonly loose: boolean;
  /** Some path has a fact about it. Most terms never get one, and need not be looked up. */
  narrowed: boolean;
  /** What `unknownsIn` gives, once that is worked out. */
  unknowns: readonly Unknown[] | undefined;
  /** By hash, the terms whose newest operand it is. They are kept here so that they are freed along with it. */
  users: Map<number, Compound> | undefined;
}

export interface Unknown extends TermBase {
  readonly operator: 'unknown';
  readonly origin: Origin;
  readonly bounds: Range;
  /** The compiler knows its value, so a condition on it goes one way only. */
  isConstant: boolean;
  /** The unknowns that stand for what is read from it, such as its members. */
  derived: Map<string | number, Unknown> | undefined;
  /** The values that it, and all that is read from it, depends on in some unseen way. */
  from: readonly Trace[];
  /** Its conversions to other types. */
  casts: Compound[] | undefined;
}

export interface Compound extends TermBase {
  readonly operator: TermOperator;
  readonly left: Operand;
  /** 0 for `not` and `cast`. */
  readonly right: Operand;
  /** Its range on any path, once that is worked out. */
  widest: Range | undefined;
  /** Another term with the same hash. */
  readonly twin: Compound | undefined;
}

/** A run-time integer. Equal expressions are one object, so a fact about one use holds for all. */
export type Term = Unknown | Compound;
export type Operand = bigint | Term;

export const operandKey = (operand: Operand): string => (typeof operand === 'bigint' ? `${operand}` : `#${operand.id}`);
export const sizeOf = (operand: Operand): number => (typeof operand === 'bigint' ? 1 : operand.size);
export const isLoose = (operand: Operand): boolean => typeof operand !== 'bigint' && operand.loose;

const idOf = (operand: Operand): number => (typeof operand === 'bigint' ? -1 : operand.id);
const hashOf = (operand: Operand): number => (typeof operand === 'bigint' ? ~Number(operand) : operand.id);

/** On Windows, the `long` that a program writes is narrower than the one that evaluation uses. */
const isSame = (a: Integer, b: Integer): boolean => a.name === b.name && a.bytes === b.bytes;

export function markAsConstant(operand: Operand): void {
  for (const unknown of unknownsIn(operand)) unknown.isConstant = true;
}

export class Terms {
  /** The id of the next term. */
  count = 0;
  private readonly unknowns = new Map<string, Unknown>();
  private readonly withKeys = new Set<Unknown>();
  private readonly ofConstants = new Map<number, Compound>();

  fresh(origin: Origin, type: Integer, bounds: Range = type, loose = false): Unknown {
    const id = this.count++;
    return {
      id,
      operator: 'unknown',
      type,
      size: 1,
      loose,
      narrowed: false,
      unknowns: undefined,
      users: undefined,
      origin,
      bounds,
      isConstant: false,
      derived: undefined,
      from: NO_TRACES,
      casts: undefined,
    };
  }

  /** The same unknown each time that it is asked for by this key. */
  named(key: string, create: () => Unknown): Unknown {
    return kept(this.unknowns, key, () => {
      const term = create();
      this.withKeys.add(term);
      return term;
    });
  }

  isNamed(term: Unknown): boolean {
    return this.withKeys.has(term);
  }

  compound(operator: TermOperator, type: Integer, left: Operand, right: Operand = 0n): Term {
    const hash = (Math.imul(hashOf(left), 0x9e3779b1) + hashOf(right)) & 0x3fffffff;
    const newest = idOf(left) >= idOf(right) ? left : right;
    const users = typeof newest === 'bigint' ? this.ofConstants : (newest.users ??= new Map<number, Compound>());
    const twin = users.get(hash);
    for (let known = twin; known; known = known.twin)
      if (known.operator === operator && known.left === left && known.right === right && isSame(known.type, type))
        return known;

    const loose = operator !== 'cast' && type !== BOOL && (isLoose(left) || isLoose(right));
    const size = 1 + sizeOf(left) + sizeOf(right);
    const id = this.count++;
    const term: Compound = {
      id,
      operator,
      type,
      size,
      loose,
      narrowed: false,
      unknowns: undefined,
      users: undefined,
      left,
      right,
      widest: undefined,
      twin,
    };
    users.set(hash, term);
    const converted = operator === 'cast' ? withoutCasts(left) : 0n;
    if (typeof converted !== 'bigint' && converted.operator === 'unknown') (converted.casts ??= []).push(term);
    return term;
  }
}

const NO_UNKNOWNS: readonly Unknown[] = [];

/** With repeats, left to right. */
export function unknownsIn(operand: Operand): readonly Unknown[] {
  if (typeof operand === 'bigint') return NO_UNKNOWNS;
  return (operand.unknowns ??=
    operand.operator === 'unknown' ? [operand] : unknownsIn(operand.left).concat(unknownsIn(operand.right)));
}

export function withoutCasts(operand: Operand): Operand {
  return typeof operand !== 'bigint' && operand.operator === 'cast' ? withoutCasts(operand.left) : operand;
}
