// What a path's conditions say of a run-time number, in the form that rules read.
import type { Facts } from './facts';
import type { Input } from './formula';
import { overlap, rangeOf } from './ranges';
import { type Compound, type Operand, type Range, type Term, type Unknown, unknownsIn, withoutCasts } from './terms';

export interface Condition {
  /** Undefined where unseen code may have ended the program. */
  readonly term: Term | undefined;
  readonly truth: boolean;
}

/** A path, and what its language knows beyond the terms. */
export interface InputContext<Own extends Condition> {
  readonly facts: Facts;
  readonly assumptions: readonly Own[];
  readonly source: Unknown['origin']['source'];
  readonly remainderTested: boolean;
  /** Whether the number went into a value that the condition tests, such as the result of an unseen `fits(n)`. */
  wentInto(condition: Own): boolean;
}

const MOST_IN_32_BITS = 2n ** 31n - 1n;

function mentions(operand: Operand, name: string): boolean {
  const unknowns = unknownsIn(operand);
  for (let i = 0; i < unknowns.length; i++) if (unknowns[i]!.origin.name === name) return true;
  return false;
}

const isNoInput = ({ origin }: Unknown): boolean => origin.source !== 'data';

const takesRemainder = (term: Term): term is Compound =>
  term.operator === '%' || term.operator === 'mod' || term.operator === '&';

function boundsFromAbove(term: Term, truth: boolean, input: Unknown): boolean {
  if (term.operator === 'unknown' || (term.operator !== '<' && term.operator !== '=='))
    return term.operator !== 'unknown';
  if (term.operator === '==' && !truth) return false;
  const sides = [term.left, term.right].map(withoutCasts);
  // A test against the range of a type guards against overflow, and caps nothing that a GPU would accept.
  if (sides.some((side) => typeof side === 'bigint' && side >= MOST_IN_32_BITS)) return false;
  const upper = term.operator === '==' ? sides : sides.slice(truth ? 0 : 1, truth ? 1 : 2);
  return upper.some((side) => {
    if (typeof side === 'bigint' || !mentions(side, input.origin.name) || takesRemainder(side)) return false;
    return side !== input || (term.operator === '<' && !sides.some((other) => typeof other === 'bigint'));
  });
}

function testsNonZero({ term, truth }: Condition, input: Unknown): boolean {
  if (term?.operator === '<') return truth && term.left === 0n && withoutCasts(term.right) === input;
  return term?.operator === '==' && !truth && term.right === 0n && mentions(term.left, input.origin.name);
}

/** What a test of a remainder says of the input, as `Input.multipleOf` does. */
function divisorIn({ term, truth }: Condition, input: Unknown): number {
  if (term?.operator !== '==' && term?.operator !== '<') return 1;
  const isEquality = term.operator === '==';
  const zero = isEquality ? term.right : term.left;
  const remainder = withoutCasts(isEquality ? term.left : term.right);
  if (zero !== 0n || typeof remainder === 'bigint' || !takesRemainder(remainder)) return 1;
  if (withoutCasts(remainder.left) !== input || typeof remainder.right !== 'bigint') return 1;
  return truth === isEquality ? Number(remainder.right) + Number(remainder.operator === '&') : 0;
}

const commonMultiple = (a: number, b: number): number => (a % b === 0 ? a : a * b);

/** What is known of a narrowed copy is taken to hold for the number itself. */
function rangeOfInput(term: Unknown, facts: Facts): Range {
  let range = rangeOf(term, facts);
  for (const cast of term.casts ?? []) {
    const narrowed = overlap(range, facts.get(cast) ?? range);
    if (narrowed.min <= narrowed.max) range = narrowed;
  }
  return range;
}

export function describeInput<Own extends Condition>(input: Unknown, context: InputContext<Own>): Input {
  const { facts, assumptions, source, remainderTested } = context;
  const { name, isKept } = input.origin;
  const { min, max } = rangeOfInput(input, facts);
  // What the GPU answers is small, so a range that does not show as much says nothing of it.
  const isVague = source === 'device' && input.bounds.max === input.type.max;
  /** It may cap the number in a way that its range does not show. */
  const mayCap = (condition: Own): boolean => {
    const { term, truth } = condition;
    if (term && mentions(term, name)) return boundsFromAbove(term, truth, input);
    return (!term || unknownsIn(term).some(isNoInput)) && context.wentInto(condition);
  };
  return {
    kind: 'input',
    value: null,
    id: input.id,
    name,
    min: Number(min),
    max: Number(max),
    source: isKept ? 'first call' : source === 'data' || (source === 'device' && !isVague) ? source : 'lost',
    guarded: assumptions.some(mayCap),
    excludesZero: assumptions.some((assumption) => testsNonZero(assumption, input)),
    remainderTested,
    multipleOf: remainderTested ? assumptions.reduce((all, one) => commonMultiple(all, divisorIn(one, input)), 1) : 1,
  };
}

/** Stands for a number that has no formula. */
export const lostInput = (id: number, name = '?'): Input => ({
  kind: 'input',
  value: null,
  id,
  name,
  min: -Number.MAX_SAFE_INTEGER,
  max: Number.MAX_SAFE_INTEGER,
  source: 'lost',
  guarded: false,
  excludesZero: false,
  remainderTested: false,
  multipleOf: 1,
});
