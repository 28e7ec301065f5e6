// A short loop is run round by round. Any other is run once, with all that it changes unknown.
import { rangeOf } from '../domain/ranges';
import type { Operand, Range } from '../domain/terms';
import { type Block, type Expression, lastName, type StatementOf, type Write } from '../frontend/python/ast';
import type { Span } from '../source/source';
import { assign } from './assignments';
import { itemsOf } from './collections';
import { conditionOf } from './conditions';
import { evaluate } from './expressions';
import { forget, loseTrack } from './forgetting';
import { Machine, type Region } from './machine';
import { asNumber } from './numbers';
import { cellNamed, variable } from './scopes';
import { runBlock } from './statements';
import { ANY_NUMBER, data, lost, shortText } from './unknowns';
import { type Cell, integerOf, UNBOUND, type Value } from './values';

/** How often nested loops may repeat their body in all. */
const MAX_REPEATS = 96;
const MAX_WIDENINGS = 12;

function widen(m: Machine, cell: Cell): void {
  const wasNumber = cell.value.kind === 'int' && cell.value.type !== 'any';
  loseTrack(m, cell, 'changes in a loop');
  if (wasNumber) asNumber(m, m.resolve(cell.value));
}

/** A round that read it took nothing for known. */
const saysNothing = (m: Machine, { value, hidesDefault }: Cell): boolean =>
  value.kind === 'opaque' ? !value.path && !m.path.facts.get(value.term) : value === UNBOUND && !hidesDefault;

/** Runs the body until it sets nothing that was taken for known. Only that last run's launches and exits are kept. */
function runWidened(m: Machine, loop: Span, writes: readonly Write[], goesOn: () => Operand, body: () => void): void {
  const { scope, breakTo, returnTo } = m.context;
  const { changedInLoops, observations, closures, visited } = m.session;
  // Starting from what is known keeps the cost of nested loops from multiplying.
  if (changedInLoops.get(loop)?.scope !== scope) changedInLoops.set(loop, { scope, cells: new Set() });
  const { cells } = changedInLoops.get(loop)!;
  for (const { name, isInPlace } of writes) {
    const value = cellNamed(scope, name)?.value;
    if (!isInPlace) cells.add(variable(m, name));
    else if (value?.kind === 'list' || value?.kind === 'dict') cells.add(value.cell);
  }
  for (const cell of cells) widen(m, cell);
  const results = [observations, closures, breakTo?.ends ?? [], returnTo?.ends ?? []];
  const lengths = results.map(({ length }) => length);
  for (let tries = 1; tries <= MAX_WIDENINGS; tries++) {
    // This run may not come to a launch that the last one did.
    for (const { call } of observations.slice(lengths[0])) visited.delete(call);
    results.forEach((list, i) => (list.length = lengths[i]!));
    const [start, now] = [m.written.length, m.now()];
    m.attempt(() => {
      m.assume(goesOn(), true, true);
      body();
    });
    const added = m.written.slice(start).filter((cell) => cell.age < now && cells.size < cells.add(cell).size);
    const isSettled = added.every((cell) => saysNothing(m, cell));
    for (const cell of added) widen(m, cell);
    if (isSettled) break;
  }
  m.assume(goesOn(), false, true);
}

function anyItem(m: Machine, iterable: Value, target: Expression): Value {
  const name = shortText(target);
  const origin = lost(name, `\`${name}\` changes in a loop`);
  const [start, stop, step] = (iterable.kind === 'modelled' && iterable.range) || [];
  if (!start || !stop || !step) {
    for (const item of itemsOf(m, iterable) ?? []) forget(m, item);
    return m.unknowns.opaque(
      iterable.kind === 'opaque' && iterable.term.origin.source === 'data' ? data(name) : origin,
    );
  }
  const [first, last, by] = [start, stop, step].map(({ operand }) => rangeOf(operand, m.path.facts)) as [
    Range,
    Range,
    Range,
  ];
  const bounds =
    by.min > 0n
      ? { min: first.min, max: last.max - 1n }
      : by.max < 0n
        ? { min: last.min + 1n, max: first.max }
        : ANY_NUMBER;
  const takesEvery = [start, stop].every((end) => integerOf(end) !== undefined) && step.operand === 1n;
  return m.unknowns.int(
    takesEvery ? { ...origin, source: 'data' } : origin,
    bounds.min <= bounds.max ? bounds : ANY_NUMBER,
  );
}

/** False if the items are not known. */
export function repeatOver(
  m: Machine,
  given: Value,
  target: Expression,
  body: () => void,
  after: () => void = () => undefined,
  writes: readonly Write[] = [],
): boolean {
  const iterable = m.resolve(given);
  const items = iterable.kind === 'array' && iterable.shape[0]!.operand === 0n ? [] : itemsOf(m, iterable);
  const repeats = m.context.repeats * (items?.length ?? Infinity);
  if (items && repeats <= MAX_REPEATS && !m.context.forced) {
    m.with({ repeats }, () => {
      for (const item of items) {
        assign(m, target, item, undefined, true);
        body();
      }
    });
    after();
    return true;
  }
  const goesOn = m.unknowns.flag(lost('?', 'a loop may go on'));
  runWidened(
    m,
    target,
    [{ name: lastName(target), isInPlace: target.kind !== 'name' }, ...writes],
    () => goesOn,
    () => {
      const item = anyItem(m, iterable, target);
      assign(m, target, item, undefined, true);
      body();
      const { remainders } = m.unknowns;
      if (item.kind === 'opaque' && iterable.kind === 'opaque' && remainders.has(item.term.id))
        remainders.add(iterable.term.id);
    },
  );
  after();
  return false;
}

function runRound(m: Machine, body: Block, breakTo: Region | undefined): void {
  m.region((continueTo) => m.with({ breakTo, continueTo }, () => runBlock(m, body)));
}

export function runFor(m: Machine, { target, iterable, body, writes, otherwise }: StatementOf<'for'>): void {
  const [items, outer] = [evaluate(m, iterable), m.context.breakTo];
  const after = (): void => m.with({ breakTo: outer }, () => runBlock(m, otherwise));
  m.region((breakTo) =>
    m.with(
      { breakTo },
      () => void repeatOver(m, items, target, () => runRound(m, body, m.context.breakTo), after, writes),
    ),
  );
}

export function runWhile(m: Machine, { condition, body, writes, otherwise }: StatementOf<'while'>): void {
  const { breakTo: outer, repeats, returnTo, forced } = m.context;
  const after = (): void => m.with({ breakTo: outer }, () => runBlock(m, otherwise));
  m.region((breakTo) =>
    m.with({ breakTo }, () => {
      const exits = (): number => breakTo.ends.length + (returnTo?.ends.length ?? 0);
      const before = exits();
      for (let rounds = 1; rounds * repeats <= MAX_REPEATS / 2 && exits() === before && !forced; rounds++) {
        let goesOn: boolean | undefined;
        m.attempt(() => (goesOn = m.outcomeOf(conditionOf(m, condition))));
        if (goesOn === undefined) break;
        conditionOf(m, condition);
        if (!goesOn) return after();
        m.with({ repeats: repeats * 4 }, () => runRound(m, body, breakTo));
      }
      runWidened(
        m,
        condition,
        writes,
        () => conditionOf(m, condition),
        () => runRound(m, body, breakTo),
      );
      after();
    }),
  );
}
