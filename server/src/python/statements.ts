import type { Block, MatchCase, Statement, StatementOf } from '../frontend/python/ast';
import type { Span } from '../source/source';
import { assign, update } from './assignments';
import { evaluateUnpacked } from './collections';
import { conditionOf, relation, truthOf, unknownTest } from './conditions';
import { defineClass, defineFunction } from './definitions';
import { runTry, runWith } from './exceptions';
import { evaluate } from './expressions';
import { blur, forget, holdsData } from './forgetting';
import { runFor, runWhile } from './loops';
import { Machine } from './machine';
import { runImport } from './modules';
import { bool } from './numbers';
import { cellNamed, variable } from './scopes';
import { type Plain, tuple, type Value } from './values';

export function runBlock(m: Machine, block: Block): void {
  if (m.context.forced) return forceBlock(m, block);
  for (const statement of block) run(m, statement);
}

/** Comes to each statement, whether or not a path leads there. */
function forceBlock(m: Machine, block: Block): void {
  let { forced } = m.context;
  for (const statement of block) {
    const goesOn = m.with({ forced }, () => m.completes(() => run(m, statement)));
    // A call that never returns may be one that was misread.
    if (!goesOn && statement.kind !== 'expression' && statement.kind !== 'assign') forced = 'dead';
  }
  if (forced !== m.context.forced) m.endPath();
}

function runIf(m: Machine, { condition, then, otherwise }: StatementOf<'if'>): void {
  const test = conditionOf(m, condition);
  const outcome = m.context.forced && m.outcomeOf(test);
  if (outcome !== undefined)
    m.with({ forced: 'dead', returnTo: undefined, breakTo: undefined, continueTo: undefined }, () =>
      m.attempt(() => runBlock(m, outcome ? otherwise : then)),
    );
  m.branch(
    test,
    () => runBlock(m, then),
    () => runBlock(m, otherwise),
  );
}

function runCases(m: Machine, subject: Value, [first, ...rest]: readonly MatchCase[], node: Span): void {
  if (!first) return;
  const { options, names, body } = first;
  const matches = (given: Plain): Value =>
    bool(
      options === 'any'
        ? 1n
        : options
          ? relation(m, 'in', given, tuple(options.map((option) => evaluate(m, option))), node)
          : unknownTest(m, node, [given]),
    );
  const chosen = (): void => {
    for (const name of names) blur(m, variable(m, name), 'is bound by a pattern');
    runBlock(m, body);
  };
  m.branch(truthOf(m, m.split(subject, matches), node), chosen, () => runCases(m, subject, rest, node));
}

/** Stands in for code that is not run: it may assign whatever it names. */
export function passOver(m: Machine, names: Iterable<string>, why: string): void {
  for (const name of names) {
    const cell = cellNamed(m.context.scope, name);
    if (!cell || !holdsData(cell)) continue;
    forget(m, cell.value);
    blur(m, cell, why);
  }
}

export function run(m: Machine, statement: Statement): void {
  m.step();
  const { returnTo, breakTo, continueTo } = m.context;
  switch (statement.kind) {
    case 'expression':
      return void (statement.value.kind !== 'string' && evaluate(m, statement.value));
    case 'assign': {
      const [first] = statement.targets;
      const count = first?.kind === 'tuple' && first.items.every(({ kind }) => kind !== '*') ? first.items.length : 0;
      const value =
        statement.value && (count > 0 ? evaluateUnpacked(m, statement.value, count) : evaluate(m, statement.value));
      if (value) for (const target of statement.targets) assign(m, target, value, statement.value);
      return;
    }
    case 'update':
      return update(m, statement);
    case 'if':
      return runIf(m, statement);
    case 'match':
      return runCases(m, evaluate(m, statement.subject), statement.cases, statement.subject);
    case 'for':
      return runFor(m, statement);
    case 'while':
      return runWhile(m, statement);
    case 'try':
      return runTry(m, statement);
    case 'with':
      return runWith(m, statement);
    case 'return':
      return m.leave(returnTo, statement.value && evaluate(m, statement.value));
    case 'break':
      return m.leave(breakTo);
    case 'continue':
      return m.leave(continueTo);
    case 'raise':
      return m.endPath();
    case 'assert':
      return m.assume(conditionOf(m, statement.condition), true, true);
    case 'delete': {
      const { target } = statement;
      for (const one of 'items' in target ? target.items : [target])
        if (one.kind === 'subscript') forget(m, evaluate(m, one.object));
        else assign(m, one, m.unknown(one));
      return;
    }
    case 'function':
      return defineFunction(m, statement.definition);
    case 'class':
      return defineClass(m, statement);
    case 'import':
      return statement.imports.forEach((one) => runImport(m, one, statement));
    case 'unparsed':
      // It may be a guard, too.
      m.assume(
        unknownTest(
          m,
          statement,
          statement.names.flatMap((name) => cellNamed(m.context.scope, name)?.value ?? []),
        ),
        true,
        true,
      );
      return passOver(m, statement.names, 'is in code that does not parse');
  }
}
