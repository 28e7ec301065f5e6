import type { Expression, ExpressionOf, Statement, StatementOf, TypedSlot } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import type { Local } from '../../frontend/cpp/semantics/scope';
import { mentionsAny } from '../../frontend/cpp/semantics/syntax-queries';
import { AUTO, type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { Effect } from '../../ir/host/statements';
import { afterGivingUp, forgetWrites } from '../calls/give-up';
import { asReturned } from '../expressions/decisions';
import { evaluate, pass } from '../expressions/expressions';
import { convert } from '../expressions/initialise';
import type { Machine } from '../machine';
import { forgetEscaped, forgetHeap, forgetShared } from '../memory/forgetting';
import { read } from '../memory/memory';
import { mergeStates } from '../memory/merge';
import { type Cell, endingIn, type State, truncated, withCells } from '../paths/state';
import { lost, NOTHING, type Value } from '../values/values';
import { runIf, runSwitch } from './branches';
import { localFor, runDeclaration } from './declarations';
import { runTry } from './exceptions';
import { interestAt } from './interest';
import { runEach, runLoop, runOnce } from './loops';

export type States = readonly State[];

export const unwound = (states: States, length: number): State[] => states.map((state) => truncated(state, length));

/** Runs an expression for its effects. */
export function runExpression(m: Machine, expression: Expression, env: Environment, states: States): State[] {
  return m.applyTo(states, () => pass(m, expression, env));
}

export const afterDestructors = (m: Machine, any: boolean, states: States): States =>
  any ? m.applyTo(states, () => forgetShared(m, 'a destructor')) : states;

function runReturn(m: Machine, value: Expression | undefined, env: Environment, states: States): void {
  const { frame } = m;
  if (!frame) return;
  const returned = (): Value => {
    const result = value ? convert(m, pass(m, value, env), frame.resultType) : NOTHING;
    const dangles =
      result.kind === 'reference' && result.place.root.kind === 'local' && result.place.root.slot >= frame.result.slot;
    return asReturned(dangles ? read(m, result.place) : result, m.state);
  };
  for (const start of states)
    for (const { state, value: result } of m.explore(start, returned))
      frame.returns.push(endingIn(state, frame.result, result));
}

function dispatch(m: Machine, statement: Statement, env: Environment, states: States): States {
  switch (statement.kind) {
    case 'do': {
      const after = runExpression(m, statement.expression, env, states);
      if (!statement.writesOperands) return after;
      return m.applyTo(after, () => forgetWrites(m, statement, env, 'may be written by an operator'));
    }
    case 'declare':
      return statement.declarations.reduce((current, one) => runDeclaration(m, one, env, current), states);
    case 'skip':
      return skip(m, statement, env, states);
    case 'block': {
      const destructors = m.frame?.destructors;
      const ends = unwound(runSequence(m, statement.statements, env, states), states[0]?.cells.length ?? 0);
      return afterDestructors(m, m.frame?.destructors !== destructors, ends);
    }
    case 'if':
      return runIf(m, statement, env, states);
    case 'switch':
      return runSwitch(m, statement, env, states);
    case 'try':
      return runTry(m, statement, env, states);
    case 'loop':
      return runLoop(m, statement, env, states);
    case 'once':
      return runOnce(m, statement, env, states);
    case 'each':
      return runEach(m, statement, env, states);
    case 'return':
      runReturn(m, statement.value, env, states);
      return [];
    case 'break':
      m.frame?.breaks.push(...states);
      return [];
    case 'continue':
      m.frame?.continues.push(...states);
      return [];
    case 'goto':
      // A jump backward adds nothing: its label has already forgotten what the code between them writes.
      if (!m.frame?.passedLabels.includes(statement.label))
        m.frame?.gotos.push(...states.map((state) => ({ label: statement.label, state })));
      return [];
    case 'label':
    case 'case':
      return states;
  }
}

/** Stands in for statements that have no bearing on a launch. */
function skip(
  m: Machine,
  { declared, effect, mayThrow }: StatementOf<'skip'>,
  env: Environment,
  start: States,
): States {
  if (mayThrow) m.unseenCalls++;
  const cells = declareUnknown(m, declared, env, start[0]!.cells.length);
  const states = cells.length > 0 ? start.map((state) => withCells(state, state.cells.concat(cells))) : start;
  if (effect === Effect.None) return states;
  const onlyLocals = effect === Effect.Escaped && states.every(({ globals }) => globals.size === 0);
  const forget = onlyLocals ? forgetEscaped : effect === Effect.Shared ? forgetShared : forgetHeap;
  return m.applyTo(states, () => forget(m, 'code that is not followed'));
}

/** Gives the paths that reach the statement's end. A declaration leaves its cells on them. */
export function runStatement(m: Machine, statement: Statement, env: Environment, states: States): States {
  if (states.length === 0) return [];
  m.step();
  m.nesting++;
  const after = m.within(
    Infinity,
    () => dispatch(m, statement, env, states),
    () => passOver(m, statement, env, states),
  );
  m.nesting--;
  return after;
}

/** Runs the body of a branch or a loop, whose declarations end with it. */
export const runNested = (m: Machine, statement: Statement, env: Environment, states: States): State[] =>
  unwound(runStatement(m, statement, env, states), states[0]?.cells.length ?? 0);

function unknownCell(m: Machine, local: Local, type: Type): Cell {
  const origin = lost(local.name, `the declaration of \`${local.name}\` is not followed`);
  return { local, value: m.unjournaled(() => m.unknown(origin, type === AUTO ? UNKNOWN : type)), exposed: undefined };
}

/** The cells, from a slot on, of variables whose definitions are not run. */
const declareUnknown = (m: Machine, declared: readonly TypedSlot[], env: Environment, slot: number): Cell[] =>
  declared.map((one, i) => {
    const local = localFor(one, slot + i);
    env.bind(one.variable, local);
    return unknownCell(m, local, env.typeOf(one.type));
  });

function declaredBy(statement: Statement): readonly TypedSlot[] {
  if (statement.kind === 'skip') return statement.declared;
  return statement.kind === 'declare' ? statement.declarations.filter((one) => one.kind === 'variable') : [];
}

/** Stands in for a statement that is too large to run. */
function passOver(m: Machine, statement: Statement, env: Environment, start: States): States {
  const states = afterGivingUp(m, start, statement, env, 'is named in a statement that is too large to follow');
  const cells = declareUnknown(m, declaredBy(statement), env, start[0]!.cells.length);
  return states.map((state) => withCells(state, state.cells.concat(cells)));
}

/** A path that has jumped, with the cells that are declared at its destination. */
function fitted(m: Machine, state: State, layout: readonly Cell[]): State {
  const cells = layout.map(({ local, value }, slot) => {
    const own = state.cells[slot];
    return own?.local === local ? own : unknownCell(m, local, value.kind === 'reference' ? UNKNOWN : value.type);
  });
  return { ...state, cells };
}

/** A label that a later `goto` jumps back to begins a loop, of which only what it writes is worked out. */
function arriveAtLabel(
  m: Machine,
  { label, repeated, sight }: StatementOf<'label'>,
  env: Environment,
  states: States,
): States {
  if (repeated.length === 0) return states;
  m.frame?.passedLabels.push(label);
  return m.applyTo(states, () => {
    for (const source of repeated) forgetWrites(m, { source, sight }, env, 'is changed around a `goto`');
  });
}

const isJumpTarget = ({ kind }: Statement): boolean => kind === 'label' || kind === 'case';

/** Runs statements in order. `arrivals` gives the paths that a `switch` sends to each of its labels. */
export function runSequence(
  m: Machine,
  statements: readonly Statement[],
  env: Environment,
  start: States,
  arrivals?: ReadonlyMap<Statement, States>,
  cells = start[0]?.cells ?? [],
): States {
  let states = start;
  let layout = cells;
  let lastTarget: number | undefined;
  for (let i = 0, statement = statements[0]; statement; statement = statements[++i]) {
    if (isJumpTarget(statement)) {
      const waiting = m.frame?.gotos ?? [];
      const jumps = statement.kind === 'label' ? waiting.filter(({ label }) => label === statement.label) : [];
      for (const jump of jumps) waiting.splice(waiting.indexOf(jump), 1);
      const arrived = [...(arrivals?.get(statement) ?? []), ...jumps.map(({ state }) => state)];
      states = [...states, ...arrived.map((state) => fitted(m, state, layout))];
      if (statement.kind === 'label') states = arriveAtLabel(m, statement, env, states);
    } else if (states.length > 0) states = runStatement(m, statement, env, states);
    else if (i > (lastTarget ??= statements.findLastIndex(isJumpTarget))) break;
    else layout = layout.concat(declareUnknown(m, declaredBy(statement), env, layout.length));
    layout = states[0]?.cells ?? layout;
    // Paths that enter a run of labels stay apart until a statement has used what each label says.
    if (
      states.length > 1 &&
      statement.kind !== 'case' &&
      !(arrivals && statements[i + 1] && mentionsAny(statements[i + 1]!.source, m.index.launching))
    )
      states = mergeStates(m, states, interestAt(m, statement.source, statement.source.to));
  }
  return states;
}

export function runStatementExpression(
  m: Machine,
  { statements, result }: ExpressionOf<'statements'>,
  env: Environment,
): Value {
  return m.fork(() => {
    const { length } = m.state.cells;
    const states = runSequence(m, statements, env, [m.state]);
    const outcomes = states.flatMap((start) => m.explore(start, () => (result ? evaluate(m, result, env) : NOTHING)));
    return outcomes.map(({ state, value }) => ({ state: truncated(state, length), value }));
  });
}
