import type { TokenRange } from '../../source/token';

/** What the IR carries for a front end without looking into it. */
export interface Language {
  /** The text that a node was made from, to which findings point. */
  readonly expression: TokenRange;
  readonly statement: TokenRange;
  readonly declaration: TokenRange;
  readonly variable: TokenRange;
  readonly call: TokenRange;
  readonly launch: TokenRange;
  readonly lambda: TokenRange;
  /** What only an instantiation gives a meaning. */
  readonly name: TokenRange;
  readonly type: unknown;
  readonly typeArguments: unknown;
  readonly integerType: unknown;
  readonly floatType: unknown;
  /** How a name shows in a value's history. */
  readonly label: unknown;
}
