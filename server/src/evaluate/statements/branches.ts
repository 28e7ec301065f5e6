import type { Trace } from '../../domain/trace';
import type { Expression, Statement } from '../../frontend/cpp/ast';
import { resolveType } from '../../frontend/cpp/semantics/lookup';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { INT, promoted } from '../../frontend/cpp/semantics/types';
import { MODELLED_THROWERS } from '../../library/signatures';
import { forgetWrites } from '../calls/give-up';
import { branch } from '../expressions/conditions';
import { afterDecisions, afterTesting } from '../expressions/decisions';
import { evaluateNumber } from '../expressions/expressions';
import type { Machine } from '../machine';
import { introduce } from '../memory/introduce';
import { mergeStates } from '../memory/merge';
import { assume, markAsDecided, withDoubt } from '../paths/assumptions';
import { newLocal, type State, truncated } from '../paths/state';
import { subjectsOf } from '../paths/subjects';
import { applyOperator, asNumber, toCondition, toInt } from '../values/arithmetic';
import { type Int, lost, truthValue } from '../values/values';
import { isDeadEnd } from './dead-ends';
import { throughBranch } from './failures';
import { interestAt } from './interest';
import { afterDestructors, runNested, runSequence, runStatement, type States, unwound } from './statements';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

/** Whether the condition, as it is written, can come to this outcome in more than one way. */
function hasAlternatives(condition: Expression, outcome: boolean): boolean {
  if (condition.kind === 'unary' && condition.operator === '!') return hasAlternatives(condition.operand, !outcome);
  if (condition.kind !== 'logical') return condition.kind === 'fold' || condition.kind === 'conditional';
  return (
    outcome === (condition.operator === '||') ||
    hasAlternatives(condition.right, outcome) ||
    hasAlternatives(condition.left, outcome)
  );
}

/** The paths on which an `if` has been tested. */
interface Test {
  readonly statement: Of<'if'>;
  readonly count: number;
  readonly tested: readonly Trace[];
}

function runArm(m: Machine, { statement, count, tested }: Test, arm: Statement, scope: Scope, states: States): States {
  if (states.length === 0 || isDeadEnd(m, arm, scope, states)) return [];
  const launches = m.index.launches(arm);
  // `if (n == 64 || n == 128)` tells a launch its size only while the paths stay apart. Those of a callee tell it nothing.
  const most = hasAlternatives(statement.condition, arm === statement.then) ? 2 * tested.length : count;
  const entering = launches && states.length <= most ? states : mergeStates(m, states, interestAt(m, arm, arm.from));
  const before = m.unfollowedCalls;
  const after = throughBranch(m, [arm], runNested(m, arm, scope, entering));
  if (m.unfollowedCalls === before || launches) return after;
  // In `if (threads > 1024) fail();` an unseen `fail` probably does not return.
  const comparisons = tested.filter((trace) =>
    trace.value === null ? subjectsOf({ trace }).constants.size > 0 : trace.kind === 'operation',
  );
  return after.map((state) => withDoubt(state, comparisons));
}

export function runIf(m: Machine, first: Of<'if'>, scope: Scope, start: States): States {
  const tests: Trace[] = [];
  return afterDecisions(m, first, scope, tests, runChain(m, first, scope, start, tests));
}

/** Walks an `else if` chain in a loop, since it may be thousands of arms long. `tests` collects its conditions. */
function runChain(m: Machine, first: Of<'if'>, outer: Scope, start: States, tests: Trace[]): States {
  const { length } = start[0]?.cells ?? [];
  let ends: States = [];
  let [scope, states] = [outer, start];
  for (let statement = first; states.length > 0;) {
    if (statement.init) {
      scope = scope.child();
      states = runStatement(m, statement.init, scope, states);
    }
    const branches = branch(m, statement.condition, scope, states);
    const { tested } = branches;
    const [yes, no] = [afterTesting(branches.yes, tested), afterTesting(branches.no, tested)];
    const test = { statement, count: states.length, tested };
    tests.push(...tested);
    if (statement.constexpr) markAsDecided(states, [...yes, ...no]);
    ends = [...ends, ...unwound(runArm(m, test, statement.then, scope, yes), length)];
    const { otherwise } = statement;
    if (otherwise?.kind !== 'if' || m.frame?.slice?.gaps.has(otherwise))
      return [...ends, ...unwound(otherwise ? runArm(m, test, otherwise, scope, no) : no, length)];
    m.step();
    ends = mergeStates(m, ends, interestAt(m, first, first.to));
    states = mergeStates(m, no, interestAt(m, otherwise, otherwise.from));
    statement = otherwise;
  }
  return ends;
}

function matches(m: Machine, subject: Int, label: Of<'case'>, scope: Scope, state: State): Int {
  const { value } = label;
  const [outcome] = m.explore(state, () => {
    const number = value && asNumber(evaluateNumber(m, value, scope));
    return number && toCondition(m, applyOperator(m, '==', subject, number));
  });
  return outcome?.value ?? truthValue(false);
}

/** What a `switch` runs from one label up to the next that it does not share. */
function branchAt(statements: readonly Statement[], label: Statement): readonly Statement[] {
  let from = statements.indexOf(label);
  while (statements[from]?.kind === 'case') from++;
  let to = from;
  while (to < statements.length && statements[to]!.kind !== 'case') to++;
  return statements.slice(from, to);
}

export function runSwitch(m: Machine, statement: Of<'switch'>, outer: Scope, start: States): States {
  const { frame } = m;
  const { length } = start[0]?.cells ?? [];
  const scope = outer.child();
  const states = statement.init ? runStatement(m, statement.init, scope, start) : start;
  const labels = statement.statements.filter((inner) => inner.kind === 'case');
  // A label inside a nested statement, as in Duff's device, is not followed.
  const flatCases = (inner: Statement): boolean =>
    inner.kind !== 'block' || inner.statements.every((one) => one.kind !== 'case' && flatCases(one));
  if (!frame || !statement.statements.every(flatCases) || labels.some(({ value }) => value?.kind === 'unparsed'))
    return m.abandon();
  const arrivals = new Map<Statement, State[]>(labels.map((label) => [label, []]));
  const unmatched: State[] = [];
  const tests: Trace[] = [];
  for (const entry of states) {
    const outcomes = m.explore(entry, () => {
      const value = evaluateNumber(m, statement.condition, scope);
      const number = asNumber(value);
      return number?.kind === 'int' ? toInt(m, number, promoted(number.type)) : toInt(m, value, INT);
    });
    for (const { state, value: subject } of outcomes) {
      tests.push(subject.trace);
      const chosen = afterTesting([truncated(state, entry.cells.length)], [subject.trace])[0]!;
      let rest: State | undefined = chosen;
      for (const label of labels) {
        if (!rest || !label.value) continue;
        const condition = matches(m, subject, label, scope, chosen);
        const taken = assume(rest, condition, true) && assume(chosen, condition, true);
        if (taken) arrivals.get(label)?.push(taken);
        rest = assume(rest, condition, false);
      }
      const fallback = labels.find(({ value }) => !value);
      if (rest) (fallback ? arrivals.get(fallback) : unmatched)?.push(rest);
    }
  }
  const entering = new Map(
    [...arrivals].map(([label, own]) => [
      label,
      own.length > 0 ? throughBranch(m, branchAt(statement.statements, label), own) : own,
    ]),
  );
  const outerBreaks = frame.breaks;
  const breaks: State[] = (frame.breaks = []);
  try {
    const ends = runSequence(m, statement.statements, scope, [], entering, states[0]?.cells);
    return afterDecisions(m, statement, outer, tests, unwound([...ends, ...breaks, ...unmatched], length));
  } finally {
    frame.breaks = outerBreaks;
  }
}

/** What is thrown is not recorded, so only a handler for everything is known to be the one that runs. */
function catchesAll({ parameter }: Of<'try'>['handlers'][number]): boolean {
  let type = parameter?.type;
  while (type && 'inner' in type) type = type.inner;
  return !type || (type.kind === 'named-type' && lastName(type.name) === 'exception');
}

export function runTry(m: Machine, { body, handlers }: Of<'try'>, outer: Scope, start: States): States {
  const { length } = start[0]?.cells ?? [];
  const { thrown: outerThrown, unseenCalls } = m;
  const thrown: State[] = (m.thrown = []);
  let ends: States;
  try {
    ends = runNested(m, body, outer, start);
  } finally {
    m.thrown = outerThrown;
  }
  const forget = (states: States, code: Statement, why: string): State[] =>
    m.applyTo(states, () => forgetWrites(m, code, outer, why));
  const { index } = m;
  const mayThrow = m.unseenCalls > unseenCalls || index.mentions(body, index.namesReaching(MODELLED_THROWERS));
  // Destructors count as unseen calls, and run on the way to the handler.
  const unwinding = afterDestructors(m, mayThrow, unwound(thrown, length));
  const caught = mergeStates(m, unwinding, interestAt(m, body, body.to));
  if (!handlers.some(catchesAll)) outerThrown?.push(...caught);
  const results: State[] = [];
  for (const handler of handlers) {
    const runHandler = (states: States): State[] => {
      const scope = outer.child();
      const token = handler.parameter?.name;
      if (!token || !handler.parameter || states.length === 0) return runNested(m, handler.body, scope, states);
      const { type } = handler.parameter;
      const local = newLocal(token.text, token, length);
      scope.names.set(local.name, local);
      const entered = introduce(m, local, states, () =>
        m.unknown(lost(local.name, `\`${local.name}\` is an exception`), resolveType(type, scope)),
      );
      return unwound(runNested(m, handler.body, scope, entered), length);
    };
    const why = 'depends on which exception is thrown';
    const handled = runHandler(caught);
    results.push(...(handlers.length === 1 && catchesAll(handler) ? handled : forget(handled, handler.body, why)));
    if (mayThrow && runHandler(forget(start, body, why)).length > 0) ends = forget(ends, handler.body, why);
  }
  return [...ends, ...results];
}
