import type { Trace } from '../../domain/trace';
import type { Branch, StatementOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { INT, promoted } from '../../frontend/cpp/semantics/types';
import type { Failure } from '../../ir/host/statements';
import { branch } from '../expressions/conditions';
import { afterDecisions, afterTesting } from '../expressions/decisions';
import { evaluateNumber } from '../expressions/expressions';
import type { Machine } from '../machine';
import { mergeStates } from '../memory/merge';
import { assume, markAsDecided, withDoubt } from '../paths/assumptions';
import { type Assumption, type State, truncated, withKnowledge } from '../paths/state';
import { subjectsOf } from '../paths/subjects';
import { applyOperator, asNumber, toCondition, toInt } from '../values/arithmetic';
import { type Int, truthValue } from '../values/values';
import { isDeadEnd } from './dead-ends';
import { interestAt } from './interest';
import { runNested, runSequence, runStatement, type States, unwound } from './statements';

/** Marks the paths through a branch that probably ends the program. They go on, since it may not. */
function throughBranch(m: Machine, failure: Failure | undefined, states: States): States {
  if (!failure || states.length === 0 || failure.branch.some((statement) => m.index.launches(statement))) return states;
  const trace: Trace = { kind: 'literal', value: 1, node: failure.call };
  const returned: Assumption = { term: undefined, truth: true, trace, failure: failure.name };
  return states.map((state) => withKnowledge(state, state.facts, [...state.assumptions, returned]));
}

/** The paths on which an `if` has been tested. */
interface Test {
  readonly count: number;
  readonly tested: readonly Trace[];
}

function runBranch(m: Machine, { count, tested }: Test, taken: Branch, env: Environment, states: States): States {
  if (states.length === 0 || isDeadEnd(m, taken, env, states)) return [];
  const { body } = taken;
  const { source } = body;
  const launches = m.index.launches(source);
  // `if (n == 64 || n == 128)` tells a launch its size only while the paths stay apart. Those of a callee tell it nothing.
  const most = taken.hasAlternatives ? 2 * tested.length : count;
  const entering =
    launches && states.length <= most ? states : mergeStates(m, states, interestAt(m, source, source.from));
  const before = m.unfollowedCalls;
  const after = throughBranch(m, taken.failure, runNested(m, body, env, entering));
  if (m.unfollowedCalls === before || launches) return after;
  // In `if (threads > 1024) fail();` an unseen `fail` probably does not return.
  const comparisons = tested.filter((trace) =>
    trace.value === null ? subjectsOf(trace).constants.size > 0 : trace.kind === 'operation',
  );
  return after.map((state) => withDoubt(state, comparisons));
}

export function runIf(m: Machine, statement: StatementOf<'if'>, env: Environment, start: States): States {
  const tests: Trace[] = [];
  return afterDecisions(m, statement, env, tests, runArms(m, statement, env, start, tests));
}

/** `tests` collects their conditions. */
function runArms(
  m: Machine,
  { arms, otherwise, source }: StatementOf<'if'>,
  env: Environment,
  start: States,
  tests: Trace[],
): States {
  const { length } = start[0]?.cells ?? [];
  let ends: States = [];
  let states = start;
  for (let i = 0; states.length > 0;) {
    const { init, condition, isCompileTime, then } = arms[i]!;
    if (init) states = runStatement(m, init, env, states);
    const branches = branch(m, condition, env, states);
    const { tested } = branches;
    const [yes, no] = [afterTesting(branches.yes, tested), afterTesting(branches.no, tested)];
    const test = { count: states.length, tested };
    tests.push(...tested);
    if (isCompileTime) markAsDecided(states, [...yes, ...no]);
    ends = [...ends, ...unwound(runBranch(m, test, then, env, yes), length)];
    const next = arms[++i]?.source;
    if (!next) return [...ends, ...unwound(otherwise ? runBranch(m, test, otherwise, env, no) : no, length)];
    m.step();
    ends = mergeStates(m, ends, interestAt(m, source, source.to));
    states = mergeStates(m, no, interestAt(m, next, next.from));
  }
  return ends;
}

function matches(m: Machine, subject: Int, { value }: StatementOf<'case'>, env: Environment, state: State): Int {
  const [outcome] = m.explore(state, () => {
    const number = value && asNumber(evaluateNumber(m, value, env));
    return number && toCondition(m, applyOperator(m, '==', subject, number));
  });
  return outcome?.value ?? truthValue(false);
}

export function runSwitch(m: Machine, statement: StatementOf<'switch'>, env: Environment, start: States): States {
  const { frame } = m;
  const { length } = start[0]?.cells ?? [];
  const states = statement.init ? runStatement(m, statement.init, env, start) : start;
  if (!frame || !statement.isFlat) return m.abandon();
  const labels = statement.statements.filter((inner) => inner.kind === 'case');
  const arrivals = new Map(labels.map((label): [StatementOf<'case'>, State[]] => [label, []]));
  const unmatched: State[] = [];
  const tests: Trace[] = [];
  for (const entry of states) {
    const outcomes = m.explore(entry, () => {
      const value = evaluateNumber(m, statement.subject, env);
      const number = asNumber(value);
      return number?.kind === 'int' ? toInt(m, number, promoted(number.type)) : toInt(m, value, INT);
    });
    for (const { state, value: subject } of outcomes) {
      tests.push(subject.trace);
      const chosen = afterTesting([truncated(state, entry.cells.length)], [subject.trace])[0]!;
      let rest: State | undefined = chosen;
      for (const label of labels) {
        if (!rest || !label.value) continue;
        const condition = matches(m, subject, label, env, chosen);
        const taken = assume(rest, condition, true) && assume(chosen, condition, true);
        if (taken) arrivals.get(label)?.push(taken);
        rest = assume(rest, condition, false);
      }
      const fallback = labels.find(({ value }) => !value);
      if (rest) (fallback ? arrivals.get(fallback) : unmatched)?.push(rest);
    }
  }
  const entering = new Map([...arrivals].map(([label, own]) => [label, throughBranch(m, label.failure, own)]));
  const outerBreaks = frame.breaks;
  const breaks: State[] = (frame.breaks = []);
  try {
    const ends = runSequence(m, statement.statements, env, [], entering, states[0]?.cells);
    return afterDecisions(m, statement, env, tests, unwound([...ends, ...breaks, ...unmatched], length));
  } finally {
    frame.breaks = outerBreaks;
  }
}
