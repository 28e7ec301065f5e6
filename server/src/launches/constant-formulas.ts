import type { Formula, Literal, Named } from '../domain/formula';
import type { Size } from '../domain/launch';
import type { Trace } from '../domain/trace';
import type { Span } from '../source/source';

/** A name's latest values. One that takes many, as a loop's counter does, is not worth a search. */
const MAX_VALUES_OF_A_NAME = 12;

const areAlike = (a: Named, b: Named): boolean =>
  a.inner === b.inner &&
  a.value === b.value &&
  a.member === b.member &&
  a.name === b.name &&
  a.role === b.role &&
  a.spelling === b.spelling;

/**
 * A constant's formula is the same on every path, and mostly in every instantiation. The thousands of configurations of a
 * unit share one copy, which is all that is kept, sent to another thread and stored.
 */
export class ConstantFormulas {
  readonly ofTraces = new Map<Trace, Formula>();
  private readonly literals = new Map<Span | undefined, Map<number, Literal>>();
  private readonly names = new Map<Span, Named[]>();
  private readonly sizes = new Map<Formula, Size>();

  literal(value: number, span: Span | undefined): Literal {
    const byValue = this.literals.get(span) ?? new Map<number, Literal>();
    const literal = byValue.get(value) ?? { kind: 'literal', value, span };
    this.literals.set(span, byValue.set(value, literal));
    return literal;
  }

  named(formula: Named): Named {
    if (formula.value === null) return formula;
    const earlier = this.names.get(formula.span) ?? [];
    const twin = earlier.find((other) => areAlike(other, formula));
    if (!twin) this.names.set(formula.span, [formula, ...earlier.slice(0, MAX_VALUES_OF_A_NAME)]);
    return twin ?? formula;
  }

  /** For a size in no doubt. */
  size(value: number, formula: Formula): Size {
    const known = this.sizes.get(formula);
    if (known?.value === value) return known;
    const size = { value, min: value, max: value, formula, whyUnknown: undefined, doubt: undefined };
    this.sizes.set(formula, size);
    return size;
  }
}
