import type { Span } from '../source/source';

export type FormulaOperator =
  | '+'
  | '-'
  | '*'
  | '/'
  | '%'
  | '<<'
  | '>>'
  | '&'
  | '|'
  | '^'
  | 'min'
  | 'max'
  | 'ceil'
  | 'floor'
  /** `/` rounds toward zero; this is the division of floats. */
  | 'divide'
  /** A conversion from a float to an integer. */
  | 'truncate';

/** A number written in the source. */
export interface Literal {
  readonly kind: 'literal';
  readonly value: number;
  /** Where it is spelled, which may be a `#define` body; undefined for a default or a computed value. */
  readonly span: Span | undefined;
}

/** A number that only the running program knows. */
export interface Input {
  readonly kind: 'input';
  readonly value: null;
  /** Equal ids are the same run-time number. */
  readonly id: number;
  /** As the user would write it: `batch`, `job.batch`, `x.size(0)`. */
  readonly name: string;
  /** What the path to the launch leaves of its range. */
  readonly min: number;
  readonly max: number;
  /**
   * `data`: the program's input or a caller sets it, so it may take any value of its range. `device`: a property of
   * the GPU. `lost`: the evaluation could not follow it, so it may well be bounded in ways that are not seen. `first call`:
   * a static variable has kept what its function was first given.
   */
  readonly source: 'data' | 'device' | 'lost' | 'first call';
  /** A condition on the path tests it in a way that `min` and `max` do not capture. */
  readonly guarded: boolean;
  /** The path has tested that it is not 0. */
  readonly excludesZero: boolean;
  /** The program takes a remainder of it somewhere, so it may deal with a partial last block. */
  readonly remainderTested: boolean;
  /** The path has found it to be a multiple of this, or with 0 that it leaves a remainder. */
  readonly multipleOf: number;
}

export interface Operation {
  readonly kind: 'operation';
  readonly value: number | null;
  readonly operator: FormulaOperator;
  readonly operands: readonly Formula[];
  /** For a division that is written in one piece, the text of each operand. */
  readonly operandSpans: readonly Span[] | undefined;
  /** How its language writes it, where C writes it otherwise. */
  readonly symbol?: string;
}

/** A name that the number passed through. */
export interface Named {
  readonly kind: 'named';
  readonly value: number | null;
  readonly name: string;
  /** What follows the name of a struct or an array: `.x`, `[2]`. */
  readonly member: string;
  readonly role: 'macro' | 'variable' | 'argument';
  /** The name in its `#define`, declaration or assignment; for an `argument`, the expression in the call. */
  readonly span: Span;
  /** The expression that gave the value, where it is spelled in one piece and so can be rewritten. */
  readonly spelling: Span | undefined;
  readonly inner: Formula;
}

/** How a size was computed, cut off at a fixed size. `value` is null where it is unknown. */
export type Formula = Literal | Input | Operation | Named;
