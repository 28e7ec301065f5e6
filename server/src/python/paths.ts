// The conditions under which code runs, and how the ends of several ways are told apart where they meet.
import { Facts, NO_FACTS } from '../domain/facts';
import { BOOL } from '../domain/integers';
import { assuming, onlyValue, rangeOf } from '../domain/ranges';
import { type Operand, type Term, Terms } from '../domain/terms';

export interface Assumption {
  readonly term: Term;
  readonly truth: boolean;
  /** It chooses nothing: it is asserted, or says that a loop has ended or that nothing was raised. */
  readonly isIncidental: boolean;
  /** It was not tested here, but picks one of the values that an earlier branch has left. */
  readonly picks?: boolean;
}

export interface Path {
  readonly facts: Facts;
  readonly last: Assumption | undefined;
  readonly before: Path | undefined;
  readonly length: number;
}

export const START: Path = { facts: NO_FACTS, last: undefined, before: undefined, length: 0 };

export const followedBy = (before: Path, last: Assumption, facts: Facts): Path => ({
  facts,
  last,
  before,
  length: before.length + 1,
});

/** Undefined if the condition cannot turn out so. */
export function pathWith(path: Path, assumption: Assumption): Path | undefined {
  const facts = assuming(path.facts, assumption.term, assumption.truth);
  return facts && followedBy(path, assumption, facts);
}

/** Oldest first, and no more than the newest `most`. */
export function assumptionsOf(path: Path, since = START, most = Infinity): Assumption[] {
  const all: Assumption[] = [];
  for (let at = path; at.length > since.length && all.length < most; at = at.before!) all.push(at.last!);
  return all.reverse();
}

/** The comparisons that a condition comes down to, where the facts tell which of its parts hold. */
export function simplified(assumption: Assumption, facts: Facts): Assumption[] {
  const { term, truth } = assumption;
  const part = (operand: Operand, holds = truth): Assumption[] =>
    typeof operand === 'bigint' ? [] : simplified({ ...assumption, term: operand, truth: holds }, facts);
  if (term.operator === 'not') return part(term.left, !truth);
  if (term.operator !== '&&' && term.operator !== '||') return [assumption];
  const sides = [term.left, term.right];
  if (truth === (term.operator === '&&')) return sides.flatMap((side) => part(side));
  const outcomes = sides.map((side) => onlyValue(rangeOf(side, facts)));
  const deciding = sides.find((_, i) => outcomes[i] === BigInt(truth) || outcomes[1 - i] === BigInt(!truth));
  return deciding === undefined ? [assumption] : part(deciding);
}

/** A later condition may show that an earlier one, of the kind `a or b`, cannot hold. */
export function isFeasible(assumptions: readonly Assumption[]): boolean {
  let facts: Facts | undefined = NO_FACTS;
  for (const { term, truth } of assumptions.toReversed()) facts &&= assuming(facts, term, truth);
  return facts !== undefined;
}

export interface Way<End> {
  readonly end: End;
  readonly assumptions: readonly Assumption[];
}

export type Decision<End> =
  { readonly end: End } | { readonly test: Term; readonly then: Decision<End>; readonly otherwise: Decision<End> };

export function allOf(terms: Terms, assumptions: readonly Assumption[]): Operand {
  const parts = assumptions.map(({ term, truth }): Operand => (truth ? term : terms.compound('not', BOOL, term)));
  return parts.length > 0 ? parts.reduce((a, b) => terms.compound('&&', BOOL, a, b)) : 1n;
}

/** The ways by the outcome of the condition that they all meet at this depth, if there is one. */
function sidesOf<End>(ways: readonly Way<End>[], depth: number): [Term, Way<End>[], Way<End>[]] | undefined {
  const term = ways[0]!.assumptions[depth]?.term;
  if (!term || !ways.every(({ assumptions }) => assumptions[depth]?.term === term)) return undefined;
  const side = (truth: boolean) => ways.filter(({ assumptions }) => assumptions[depth]!.truth === truth);
  return [term, side(true), side(false)];
}

/** `testOf` gives the condition on which one of the ways is taken. */
export function decisionAmong<End>(
  ways: readonly Way<End>[],
  testOf: (rest: readonly Assumption[]) => Term,
  depth = 0,
): Decision<End> {
  const [first, ...others] = ways as [Way<End>, ...Way<End>[]];
  if (others.length === 0) return first;
  const sides = sidesOf(ways, depth);
  if (!sides)
    return {
      test: testOf(first.assumptions.slice(depth)),
      then: first,
      otherwise: decisionAmong(others, testOf, depth),
    };
  const [test, then, otherwise] = sides;
  const next = (some: readonly Way<End>[]) => decisionAmong(some, testOf, depth + 1);
  return then.length === 0 || otherwise.length === 0
    ? next(ways)
    : { test, then: next(then), otherwise: next(otherwise) };
}

/** Whether one of the ways is taken however the conditions turn out. */
export function leaveNothingOut<End>(ways: readonly Way<End>[], depth = 0): boolean {
  if (ways.length === 0) return false;
  if (ways.some(({ assumptions }) => assumptions.length === depth)) return true;
  const sides = sidesOf(ways, depth);
  return !!sides && leaveNothingOut(sides[1], depth + 1) && leaveNothingOut(sides[2], depth + 1);
}
