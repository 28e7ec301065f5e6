import type { Trace } from '../../domain/trace';

/** A long function's result rests on its latest tests, if on any. */
const MAX_DECISIONS = 16;

/** The tests with a known outcome that a path has made in the running function, the latest first. */
export type Decisions = { readonly test: Trace; readonly earlier: Decisions } | undefined;

export function latestTests(decisions: Decisions): Trace[] {
  const tests = [];
  for (let one = decisions; one && tests.length < MAX_DECISIONS; one = one.earlier) tests.push(one.test);
  return tests.reverse();
}

export const afterTests = (decisions: Decisions, tests: readonly Trace[]): Decisions =>
  tests.reduce<Decisions>((earlier, test) => ({ test, earlier }), decisions);

export function unitedDecisions(a: Decisions, b: Decisions): Decisions {
  if (a === b || !a || !b) return a ?? b;
  const known = latestTests(a);
  return afterTests(
    a,
    latestTests(b).filter((test) => !known.includes(test)),
  );
}
