import type { Block, Expression, Statement } from '../../frontend/cpp/ast';
import { resolveType } from '../../frontend/cpp/semantics/lookup';
import type { Local, Scope } from '../../frontend/cpp/semantics/scope';
import { mentionsAny } from '../../frontend/cpp/semantics/syntax-queries';
import { AUTO, type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import type { TokenRange } from '../../source/token';
import { Effect, type Gap } from '../../survey/slice/slice';
import { actsOnOperands, callsOwn } from '../../survey/writes';
import { afterGivingUp, forgetWrites } from '../calls/give-up';
import { asReturned } from '../expressions/decisions';
import { evaluate, pass } from '../expressions/expressions';
import { convert } from '../expressions/initialise';
import type { Machine } from '../machine';
import { forgetEscaped, forgetHeap, forgetShared } from '../memory/forgetting';
import { read } from '../memory/memory';
import { mergeStates } from '../memory/merge';
import { type Cell, type State, truncated, withCell, withCells } from '../paths/state';
import { lost, NOTHING, type Value } from '../values/values';
import { runIf, runSwitch, runTry } from './branches';
import { localFor, runDeclaration } from './declarations';
import { interestAt } from './interest';
import { runLoop, runRangeLoop } from './loops';

export type States = readonly State[];

export const unwound = (states: States, length: number): State[] => states.map((state) => truncated(state, length));

/** Runs an expression for its effects. */
export function runExpression(m: Machine, expression: Expression, scope: Scope, states: States): State[] {
  return m.applyTo(states, () => pass(m, expression, scope));
}

export const afterDestructors = (m: Machine, any: boolean, states: States): States =>
  any ? m.applyTo(states, () => forgetShared(m, 'a destructor')) : states;

function runReturn(m: Machine, value: Expression | undefined, scope: Scope, states: States): void {
  const { frame } = m;
  if (!frame) return;
  const returned = (): Value => {
    const result = value ? convert(m, pass(m, value, scope), frame.resultType) : NOTHING;
    const dangles =
      result.kind === 'reference' && result.place.root.kind === 'local' && result.place.root.slot >= frame.result.slot;
    return asReturned(dangles ? read(m, result.place) : result, m.state);
  };
  for (const start of states)
    for (const { state, value: result } of m.explore(start, returned))
      frame.returns.push(withCell(truncated(state, frame.result.slot + 1), frame.result, result));
}

const declares = ({ kind }: Statement): boolean => kind === 'declarations';

function dispatch(m: Machine, statement: Statement, scope: Scope, states: States): States {
  switch (statement.kind) {
    case 'expression': {
      const after = runExpression(m, statement.expression, scope, states);
      if (!actsOnOperands(statement.expression) || callsOwn(statement.expression, m.index)) return after;
      return m.applyTo(after, () => forgetWrites(m, statement, scope, 'may be written by an operator'));
    }
    case 'unparsed':
      return runExpression(m, statement, scope, states);
    case 'declarations':
      return statement.declarations.reduce(
        (current, declaration) => runDeclaration(m, declaration, scope, current),
        states,
      );
    case 'block': {
      const destructors = m.frame?.destructors;
      const inner = statement.statements.some(declares) ? scope.child() : scope;
      const ends = unwound(runSequence(m, statement.statements, inner, states), states[0]?.cells.length ?? 0);
      return afterDestructors(m, m.frame?.destructors !== destructors, ends);
    }
    case 'if':
      return runIf(m, statement, scope, states);
    case 'switch':
      return runSwitch(m, statement, scope, states);
    case 'try':
      return runTry(m, statement, scope, states);
    case 'loop':
      return runLoop(m, statement, scope, states);
    case 'range-loop':
      return runRangeLoop(m, statement, scope, states);
    case 'return':
      runReturn(m, statement.value, scope, states);
      return [];
    case 'break':
      m.frame?.breaks.push(...states);
      return [];
    case 'continue':
      m.frame?.continues.push(...states);
      return [];
    case 'goto':
      // A jump backward adds nothing: its label has already forgotten what the code between them writes.
      if (!m.frame?.passedLabels.has(statement.label))
        m.frame?.gotos.push(...states.map((state) => ({ label: statement.label, state })));
      return [];
    case 'label':
    case 'case':
      return states;
  }
}

/** Stands in for statements that have no bearing on a launch. */
function passGap(m: Machine, { declared, effect, mayThrow }: Gap, scope: Scope, start: States): States {
  let states = start;
  if (mayThrow) m.unseenCalls++;
  if (declared.length > 0) {
    const slot = states[0]!.cells.length;
    const cells = declared.map((declaration, i) => {
      const local = localFor(declaration, slot + i);
      scope.names.set(local.name, local);
      return unknownCell(m, local, resolveType(declaration.type, scope));
    });
    states = states.map((state) => withCells(state, state.cells.concat(cells)));
  }
  if (effect === Effect.None) return states;
  const onlyLocals = effect === Effect.Escaped && states.every(({ globals }) => globals.size === 0);
  const forget = onlyLocals ? forgetEscaped : effect === Effect.Shared ? forgetShared : forgetHeap;
  return m.applyTo(states, () => forget(m, 'code that is not followed'));
}

/** Gives the paths that reach the statement's end. A declaration leaves its cells on them. */
export function runStatement(m: Machine, statement: Statement, scope: Scope, states: States): States {
  if (states.length === 0) return [];
  m.step();
  const gap = m.frame?.slice?.gaps.get(statement);
  if (gap) return passGap(m, gap, scope, states);
  m.nesting++;
  const after = m.within(
    Infinity,
    () => dispatch(m, statement, scope, states),
    () =>
      skipDeclarations(
        m,
        statement,
        scope,
        afterGivingUp(m, states, statement, scope, 'is named in a statement that is too large to follow'),
      ),
  );
  m.nesting--;
  return after;
}

/** Runs the body of a branch or a loop, whose declarations end with it. */
export const runNested = (m: Machine, statement: Statement, scope: Scope, states: States): State[] =>
  unwound(
    runStatement(m, statement, declares(statement) ? scope.child() : scope, states),
    states[0]?.cells.length ?? 0,
  );

function unknownCell(m: Machine, local: Local, type: Type): Cell {
  const origin = lost(local.name, `the declaration of \`${local.name}\` is not followed`);
  return { local, value: m.unjournaled(() => m.unknown(origin, type === AUTO ? UNKNOWN : type)) };
}

/** Declares the statement's variables without running it. `layout` receives their cells. */
function skipDeclarations(
  m: Machine,
  statement: Statement,
  scope: Scope,
  states: States,
  layout = states[0]?.cells.slice() ?? [],
): States {
  if (statement.kind !== 'declarations') return states;
  for (const declaration of statement.declarations) {
    if (declaration.kind !== 'variable') continue;
    const local = localFor(declaration, layout.length);
    scope.names.set(local.name, local);
    layout.push(
      unknownCell(m, local, declaration.type.kind === 'array-type' ? UNKNOWN : resolveType(declaration.type, scope)),
    );
  }
  return states.map((state) => fitted(m, state, layout));
}

/** A path that has jumped, with the cells that are declared at its destination. */
function fitted(m: Machine, state: State, layout: readonly Cell[]): State {
  const cells = layout.map(({ local, value }, slot) => {
    const own = state.cells[slot];
    return own?.local === local ? own : unknownCell(m, local, value.kind === 'reference' ? UNKNOWN : value.type);
  });
  return { ...state, cells };
}

const jumpsTo = (label: string, { tokens, from, to }: TokenRange): boolean =>
  tokens.slice(from, to).some(({ text }, i, all) => text === 'goto' && all[i + 1]?.text === label);

/** A label that a later `goto` jumps back to begins a loop, of which only what it writes is worked out. */
function arriveAtLabel(
  m: Machine,
  label: Statement & { kind: 'label' },
  later: readonly Statement[],
  scope: Scope,
  states: States,
): States {
  const { frame } = m;
  if (!frame || !jumpsTo(label.label, { ...frame.body, from: label.to })) return states;
  frame.passedLabels.add(label.label);
  const fromBeyond = jumpsTo(label.label, { ...frame.body, from: (later.at(-1) ?? label).to });
  const last = later.findLastIndex((statement) => jumpsTo(label.label, statement));
  const repeated = fromBeyond ? [frame.body.block()] : later.slice(0, last + 1);
  return m.applyTo(states, () => {
    for (const statement of repeated) forgetWrites(m, statement, scope, 'is changed around a `goto`');
  });
}

const isJumpTarget = ({ kind }: Statement): boolean => kind === 'label' || kind === 'case';

/** Runs statements in order. `arrivals` gives the paths that a `switch` sends to each of its labels. */
export function runSequence(
  m: Machine,
  statements: readonly Statement[],
  scope: Scope,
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
      if (statement.kind === 'label') states = arriveAtLabel(m, statement, statements.slice(i + 1), scope, states);
    } else if (states.length > 0) {
      states = runStatement(m, statement, scope, states);
      i += (m.frame?.slice?.gaps.get(statement)?.length ?? 1) - 1;
    } else if (i > (lastTarget ??= statements.findLastIndex(isJumpTarget))) break;
    else {
      const extended = layout.slice();
      skipDeclarations(m, statement, scope, [], extended);
      layout = extended;
    }
    layout = states[0]?.cells ?? layout;
    // Paths that enter a run of labels stay apart until a statement has used what each label says.
    if (
      states.length > 1 &&
      statement.kind !== 'case' &&
      !(arrivals && statements[i + 1] && mentionsAny(statements[i + 1] ?? statement, m.index.launching))
    )
      states = mergeStates(m, states, interestAt(m, statement, statement.to));
  }
  return states;
}

/** GNU's `({ …; value; })`. */
export function runStatementExpression(m: Machine, { statements }: Block, outer: Scope): Value {
  return m.fork(() => {
    const { length } = m.state.cells;
    const scope = outer.child();
    const last = statements.at(-1);
    const result = last?.kind === 'expression' ? last.expression : undefined;
    const states = runSequence(m, result ? statements.slice(0, -1) : statements, scope, [m.state]);
    const outcomes = states.flatMap((start) => m.explore(start, () => (result ? evaluate(m, result, scope) : NOTHING)));
    return outcomes.map(({ state, value }) => ({ state: truncated(state, length), value }));
  });
}
