// What a path takes for granted, and what paths that meet have in common.
import { assuming, onlyValue, rangeOf } from '../../domain/ranges';
import { markAsConstant, type Operand, type Term, unknownsIn } from '../../domain/terms';
import type { Trace } from '../../domain/trace';
import type { Int } from '../values/values';
import type { Outcome } from './journal';
import type { Paths } from './paths';
import { type Assumption, type State, withKnowledge } from './state';

/** The state once a condition has this outcome; undefined if it cannot. */
export function assume(state: State, condition: Int, outcome: boolean): State | undefined {
  const facts = assuming(state.facts, condition.operand, outcome);
  if (!facts || typeof condition.operand === 'bigint') return facts && state;
  // That an API call succeeded says nothing about sizes.
  if (unknownsIn(condition.operand).every(({ origin }) => origin.source === 'status'))
    return withKnowledge(state, facts, state.assumptions);
  return withKnowledge(
    state,
    facts,
    state.assumptions.concat(partsAssumed(condition.operand, outcome, condition.trace)),
  );
}

function partsAssumed(term: Operand, truth: boolean, trace: Trace): Assumption[] {
  if (typeof term === 'bigint') return [];
  if (term.operator === 'not') return partsAssumed(term.left, !truth, trace);
  return term.operator === (truth ? '&&' : '||')
    ? [...partsAssumed(term.left, truth, trace), ...partsAssumed(term.right, truth, trace)]
    : [{ term, truth, trace, failure: undefined }];
}

export function knownTruth(m: Paths, condition: Int): boolean | undefined {
  const value = onlyValue(rangeOf(condition.operand, m.state.facts));
  return value === undefined ? undefined : value !== 0n;
}

/** Goes on with each outcome that the condition can have. */
export function decide(m: Paths, condition: Int): boolean {
  return (
    knownTruth(m, condition) ??
    m.fork(() => {
      const yes = assume(m.state, condition, true);
      const no = assume(m.state, condition, false);
      const outcomes: Outcome<boolean>[] = yes ? [{ state: yes, value: true }] : [];
      if (no) outcomes.push({ state: no, value: false });
      return outcomes;
    })
  );
}

/** What is assumed within a constant expression is decided by the compiler, and so goes one way only. */
export function markAsDecided(before: readonly State[], after: readonly State[]): void {
  if (after.every((state) => before.some(({ assumptions }) => assumptions === state.assumptions))) return;
  const earlier = new Set(before.flatMap(({ assumptions }) => assumptions));
  for (const { assumptions } of after)
    for (const assumption of assumptions)
      if (assumption.term && !earlier.has(assumption)) markAsConstant(assumption.term);
}

/** Notes that unseen code may have stopped the program over these values. */
export const withDoubt = (state: State, traces: readonly Trace[]): State =>
  traces.length === 0
    ? state
    : withKnowledge(
        state,
        state.facts,
        state.assumptions.concat(traces.map((trace) => ({ term: undefined, truth: true, trace, failure: undefined }))),
      );

export const failureAmong = (assumptions: readonly Assumption[]): string | undefined =>
  assumptions.find(({ failure }) => failure)?.failure;

/** For each term, the first path's last word on it, or null where the paths end up disagreeing. */
function lastWordsOn(terms: ReadonlySet<Term>, all: readonly (readonly Assumption[])[]): Map<Term, Assumption | null> {
  const agreed = new Map<Term, Assumption | null>();
  for (const assumptions of all) {
    const seen = new Set<Term>();
    for (let i = assumptions.length - 1; i >= 0 && seen.size < terms.size; i--) {
      const last = assumptions[i]!;
      const { term } = last;
      if (!term || !terms.has(term) || seen.has(term)) continue;
      seen.add(term);
      const earlier = agreed.get(term);
      if (earlier === undefined) agreed.set(term, last);
      else if (earlier && earlier.truth !== last.truth) agreed.set(term, null);
    }
  }
  return agreed;
}

/** How many assumptions all the paths begin with. */
export function sharedLength(all: readonly (readonly Assumption[])[]): number {
  const first = all[0] ?? [];
  let shared = first.length;
  for (const other of all) {
    if (other === first) continue;
    let alike = 0;
    while (alike < shared && other[alike] === first[alike]) alike++;
    shared = alike;
  }
  return shared;
}

/**
 * What the paths assumed between them. A condition that some took one way and some the other is not assumed at all;
 * any other is kept, so that `a || b` still counts as a guard. A failure is kept only if every path came through one.
 */
export function jointAssumptions(all: readonly (readonly Assumption[])[]): readonly Assumption[] {
  const first = all[0] ?? [];
  if (all.every((other) => other === first)) return first;
  const shared = sharedLength(all);
  const byTerm = new Map<object, Assumption | null>();
  const disputed = new Set<Term>();
  for (const assumptions of all) {
    for (let i = shared; i < assumptions.length; i++) {
      const assumption = assumptions[i]!;
      const key = assumption.term ?? assumption;
      const earlier = byTerm.get(key);
      if (earlier === undefined) byTerm.set(key, assumption);
      else if (earlier && earlier.truth !== assumption.truth) disputed.add(assumption.term!);
    }
  }
  // A path may test again what only some of those joined into it assumed.
  if (disputed.size > 0) lastWordsOn(disputed, all).forEach((last, term) => byTerm.set(term, last));
  const joint = first.slice(0, shared);
  byTerm.forEach((assumption) => {
    if (assumption && (!assumption.failure || all.every(failureAmong))) joint.push(assumption);
  });
  return joint;
}
