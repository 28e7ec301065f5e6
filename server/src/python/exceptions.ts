// `try` and `with`: where an exception may cut code short, and whether the program expects one.
import { type Block, type Handler, lastName, type StatementOf } from '../frontend/python/ast';
import { catchesImports, catchesOtherErrors, expectsException, onlyReports } from '../library/python/guesses';
import { assign } from './assignments';
import { callSpecial } from './attributes';
import { evaluate } from './expressions';
import { loseTrack } from './forgetting';
import { Machine } from './machine';
import { runBlock } from './statements';
import { lost } from './unknowns';
import { type Cell, UNBOUND } from './values';

function onlyTells(body: Block): boolean {
  return body.every((statement) => {
    if (statement.kind === 'expression')
      return statement.value.kind === 'call' && onlyReports(lastName(statement.value));
    return (
      statement.kind === 'raise' || statement.kind === 'import' || (statement.kind === 'return' && !statement.value)
    );
  });
}

/** It tries something else, or takes the failure for an answer. */
const dealsWithFailure = ({ caught, body }: Handler): boolean =>
  !catchesOtherErrors(caught) && (body.length === 0 || !onlyTells(body));

/** Success leaves the loop, and a failure goes on to its next round. */
const triesAgain = (tried: Block, handlers: readonly Handler[]): boolean =>
  tried.some(({ kind }) => kind === 'break' || kind === 'return') &&
  handlers.some(
    ({ caught, body }) =>
      !catchesOtherErrors(caught) && body.every(({ kind }) => kind !== 'raise' && kind !== 'return'),
  );

/** Either the code runs to its end, or it is cut short at some point and `recover` runs. */
function mayBeCutShort(m: Machine, run: () => void, then: () => void, recover: () => void): void {
  const start = m.written.length;
  let changed: Cell[] = [];
  const whole = (): void => {
    const isComplete = m.completes(run);
    changed = m.written.slice(start);
    if (isComplete) then();
    else m.endPath();
  };
  const cut = (): void => {
    for (const cell of new Set(changed))
      if (cell.value !== UNBOUND) loseTrack(m, cell, 'depends on where an exception is raised');
    recover();
  };
  m.branch(m.unknowns.flag(lost('?', 'an exception may be raised')), whole, cut, true);
}

function runHandlers(m: Machine, [handler, ...others]: readonly Handler[]): void {
  const run = (): void => {
    if (handler!.target) assign(m, handler!.target, m.unknown(handler!.target));
    runBlock(m, handler!.body);
  };
  if (others.length === 0) run();
  else m.branch(m.unknowns.flag(lost('?', 'the exception is not known')), run, () => runHandlers(m, others), true);
}

export function runTry(m: Machine, { body, handlers: all, otherwise, last }: StatementOf<'try'>): void {
  // Code that launches runs only where its imports succeed.
  const onlyImports = body.every(({ kind }) => kind === 'import');
  const handlers = m.context.forced ? all : all.filter(({ caught }) => !catchesImports(caught) && !onlyImports);
  const expectsFailure =
    m.context.expectsFailure === true ||
    handlers.some(dealsWithFailure) ||
    (!!m.context.breakTo && triesAgain([...body, ...otherwise], handlers));
  const run = (): void => m.with({ expectsFailure }, () => runBlock(m, body));
  const guarded = (): void => {
    if (handlers.length > 0)
      return mayBeCutShort(
        m,
        run,
        () => runBlock(m, otherwise),
        () => runHandlers(m, handlers),
      );
    run();
    runBlock(m, otherwise);
  };
  if (last.length === 0) return guarded();

  // `finally` runs on each way out.
  const exits = ['returnTo', 'breakTo', 'continueTo'] as const;
  const through = (rest: readonly (typeof exits)[number][]): void => {
    const [exit] = rest;
    if (!exit) return guarded();
    const target = m.context[exit];
    m.region((onward) => {
      const result = m.region((inner) => m.with({ [exit]: inner }, () => (through(rest.slice(1)), m.leave(onward))));
      runBlock(m, last);
      m.leave(target, result);
    });
  };
  const finish = (): void => runBlock(m, last);
  mayBeCutShort(
    m,
    () => through(exits),
    finish,
    () => (finish(), m.endPath()),
  );
}

export function runWith(m: Machine, { items, body }: StatementOf<'with'>): void {
  const managers = items.map(({ value, target }) => {
    const manager = m.resolve(evaluate(m, value));
    const entered =
      manager.kind === 'instance'
        ? callSpecial(m, manager, '__enter__')
        : manager.kind === 'modelled'
          ? manager
          : undefined;
    if (target) assign(m, target, entered ?? m.unknown(target));
    return manager;
  });
  if (!items.some(({ value }) => expectsException(lastName(value)))) {
    runBlock(m, body);
    for (const manager of managers) if (manager.kind === 'instance') callSpecial(m, manager, '__exit__');
    return;
  }
  const nothing = (): void => undefined;
  mayBeCutShort(m, () => m.with({ expectsFailure: true }, () => runBlock(m, body)), nothing, nothing);
}
