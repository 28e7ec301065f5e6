// Constants that only a compiler can work out, and what it says of them.
import type { Span } from '../source/source';

/** A name on which a constant may depend: a template's parameter, or a local alias or constant. */
export interface Setting {
  readonly name: string;
  readonly isType: boolean;
}

export interface ConstantQuestion {
  /** The expression's own text, which may lie in a `#define` body. */
  readonly span: Span;
  /** Where a compiler reports an error in it: there, or at the uses of that macro. */
  readonly uses: readonly Span[];
  /** They tell the instantiations and the macro's uses apart. */
  readonly settings: readonly Setting[];
}

/** What the expression is in one instantiation of the code around it. */
export interface ConstantAnswer {
  readonly line: number;
  /** By name, as a demangler prints them; null where one has no plain spelling. */
  readonly settings: ReadonlyMap<string, string | null>;
  /** Undefined where it is no constant integer. */
  readonly constant:
    | {
        readonly value: bigint;
        /** After promotion: `int`, `unsigned long`. */
        readonly type: string;
        /** The expression is an object that converts to this number. */
        readonly isObject: boolean;
      }
    | undefined;
}

/** By `keyOfQuestion`. */
export type ConstantAnswers = ReadonlyMap<string, readonly ConstantAnswer[]>;

export const keyOfQuestion = ({ file, start, end }: Span): string => `${start} ${end} ${file.path}`;
