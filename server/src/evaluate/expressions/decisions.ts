import { allOf, asPicked, chainOf, type Trace } from '../../domain/trace';
import type { Expression, Statement } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { storedIn } from '../../survey/holders';
import { assignedIn } from '../../survey/writes';
import type { Machine } from '../machine';
import { afterTests, latestTests } from '../paths/decisions';
import { isAliased, type State, withCell, withDecisions } from '../paths/state';
import { retraced, tracesOf } from '../values/provenance';
import type { Place, Value } from '../values/values';

// `if (threads > 1024) return Status::Bad;` puts the outcome of a known test into a value that is not followed. Whoever
// tests that value then tests `threads`, so the value keeps the test among its sources.

const isDecision = (test: Trace): boolean => test.value !== null && test.kind !== 'literal';

function isUnfollowed(value: Value): boolean {
  const source = 'trace' in value && value.trace.value === null ? chainOf(value.trace).at(-1) : undefined;
  return source?.kind === 'input' && source.term.origin.source === 'lost';
}

/** The value as one that these tests have chosen. */
export function decidedBy(value: Value, tests: readonly Trace[]): Value {
  const operands = tests.length > 0 && isUnfollowed(value) ? tests.filter(isDecision) : [];
  if (operands.length === 0) return value;
  return retraced(value, (trace) => asPicked(trace, allOf(operands)));
}

/** Keeps the tests for what the running function will return. */
export function afterTesting(states: readonly State[], tests: readonly Trace[]): readonly State[] {
  const decided = tests.filter(isDecision);
  return decided.length === 0
    ? states
    : states.map((state) => withDecisions(state, afterTests(state.decisions, decided)));
}

/** The value as the running function's result. */
export const asReturned = (value: Value, { decisions }: State): Value =>
  decisions && isUnfollowed(value) ? decidedBy(value, latestTests(decisions)) : value;

/** For an assignment. What is stored outside the function's own variables may be forgotten before it is tested. */
export function noteStored(m: Machine, { root }: Place, value: Value, target: Expression): void {
  if (root.kind === 'local' && !isAliased(m.state, root)) return;
  for (const trace of tracesOf(value)) if (isDecision(trace)) m.findings.verdicts.note(trace, storedIn(target.source));
}

/** For the paths that leave an `if` or a `switch`. It has also chosen a value that only another arm would replace. */
export function afterDecisions(
  m: Machine,
  statement: Statement,
  env: Environment,
  tests: readonly Trace[],
  states: readonly State[],
): readonly State[] {
  if (!tests.some(isDecision)) return states;
  const { index, survey } = m;
  const { verdicts } = m.findings;
  const { source } = statement;
  if (!index.launches(source))
    for (const test of tests.filter(isDecision)) verdicts.note(test, survey.holdersIn(source));
  const locals = [...assignedIn(source)]
    .map((name) => env.lookUp(name, statement))
    .filter((one) => one?.kind === 'local');
  return states.map((start) =>
    locals.reduce((state, local) => {
      const cell = state.cells[local.slot];
      const value = cell?.local === local && !cell.exposed && decidedBy(cell.value, tests);
      return value && value !== cell.value ? withCell(state, local, value) : state;
    }, start),
  );
}
