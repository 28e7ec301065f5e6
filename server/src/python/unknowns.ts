// The run-time values of one evaluation, and what is remembered about each.
import { memoised } from '../common/collections';
import type { Formula } from '../domain/formula';
import { lostInput } from '../domain/inputs';
import { BOOL, type Integer, integer } from '../domain/integers';
import { type Origin, type Range, type Term, Terms, type Unknown } from '../domain/terms';
import { canonical, isInputSource } from '../library/python/modules';
import { type Span, textOf } from '../source/source';
import type { Int, Opaque, Value } from './values';

/** Wide enough that no size overflows it. */
export const WHOLE: Integer = integer('int', 16, true, 9);
const LARGEST = 2n ** 62n;
export const ANY_NUMBER: Range = { min: -LARGEST, max: LARGEST };
/** The axes of an array, or the bytes of an element. */
export const FEW: Range = { min: 0n, max: 32n };
export const COUNT: Range = { min: 0n, max: LARGEST };

const LONGEST_NAME = 40;

/** An expression's text, as messages quote it. */
export const shortText = memoised((node: Span): string => {
  const text = textOf({ ...node, end: Math.min(node.end, node.start + 4 * LONGEST_NAME) }).replace(/\s+/g, ' ');
  return text.length <= LONGEST_NAME ? text : `${text.slice(0, LONGEST_NAME - 1)}…`;
});

export const lost = (name: string, why = `\`${name}\` is not followed`): Origin => ({ name, why, source: 'lost' });
export const data = (name: string, why = `\`${name}\` is known only at run time`): Origin => ({
  name,
  why,
  source: 'data',
});

export class Unknowns {
  readonly terms = new Terms();
  /** By the id of the `Input` that stands for each in a formula. */
  readonly inputs = new Map<number, Unknown>();
  /** What has been used as a number, and so is no tuple. */
  readonly numbers = new Set<Unknown>();
  /** What a variable holds once it is lost track of. Another variable may hold the same object. */
  readonly blurred = new WeakSet<Unknown>();
  /** The inputs and the written numbers of which a remainder is taken. */
  readonly remainders = new Set<Formula | number>();
  /** By its id, the shape that an extent is taken from. */
  readonly shapeOf = new Map<number, number>();
  /** The numbers that went into a comparison, or into the result of code out of sight. */
  readonly behind = new Map<Term, readonly Formula[]>();
  private readonly remembered = new Map<string, Value>();

  opaque(origin: Origin, bounds = ANY_NUMBER, path?: string): Opaque {
    const term = this.terms.fresh(origin, WHOLE, bounds);
    this.inputs.set(term.id, term);
    return { kind: 'opaque', term, formula: lostInput(term.id, origin.name), path };
  }

  int(origin: Origin, bounds = ANY_NUMBER, type: Int['type'] = 'int'): Int {
    const { term, formula } = this.opaque(origin, bounds);
    return { kind: 'int', type, operand: term, formula };
  }

  flag(origin: Origin, behind: readonly Formula[] = []): Unknown {
    const term = this.terms.fresh(origin, BOOL);
    if (behind.length > 0) this.behind.set(term, behind);
    return term;
  }

  /** What went into the whole went into its part. */
  passOn(whole: Term, part: Term): void {
    const behind = this.behind.get(whole);
    if (behind) this.behind.set(part, behind);
  }

  /** A loop over a shape that takes a remainder takes that of each extent. */
  hasRemainderTaken(id: number): boolean {
    return this.remainders.has(id) || this.remainders.has(this.shapeOf.get(id) ?? id);
  }

  /** The same value each time that it is asked for by this key. */
  once<Own extends Value>(key: string, create: () => Own): Own {
    if (!this.remembered.has(key)) this.remembered.set(key, create());
    return this.remembered.get(key) as Own;
  }

  /** What is imported from outside the workspace. */
  external(written: string): Opaque {
    const path = canonical(written);
    const name = path.replace(/^builtins\./, '');
    const origin = isInputSource(path) ? data(name) : lost(name, `\`${name}\` is not in sight`);
    return this.once(`import ${path}`, () => this.opaque(origin, ANY_NUMBER, path));
  }
}
