import { lookUp } from '../semantics/lookup';
import type { Scope } from '../semantics/scope';
import { mentionsOf } from '../semantics/syntax-queries';
import type { TokenRange } from '../syntax/token';
import { withDoubt } from './conditions';
import type { Machine } from './machine';
import { clobber, escape, forgetShared, peek } from './memory';
import { placeOfEntity } from './places';
import { type State, truncated } from './state';
import { tracesOf } from './values';

/** Makes the named locals and fields unknown in the current state. */
export function forgetNames(m: Machine, names: Iterable<string>, scope: Scope, range: TokenRange, why: string): void {
  for (const name of names) {
    const entity = lookUp(name, scope);
    if (entity?.kind !== 'local' && entity?.kind !== 'field') continue;
    const place = placeOfEntity(m, entity, { ...range, kind: 'this' });
    const value = peek(m, place);
    escape(m, value);
    if (!place.constant) clobber(m, place, why);
    else if (!m.kernel) m.state = withDoubt(m.state, tracesOf(value));
  }
  forgetShared(m, 'code that is not followed');
}

/** Stands in for code that is not run: it may have written whatever it names, and called whatever it names. */
export function giveUp(m: Machine, range: TokenRange, scope: Scope, why: string): void {
  m.session.coverage.lose(range);
  const names = mentionsOf(range);
  // A method that it calls may write any field.
  if (m.self && [...names].some((name) => name === 'this' || lookUp(name, scope)?.kind === 'functions'))
    escape(m, m.self);
  forgetNames(m, names, scope, range, why);
}

export const afterGivingUp = (
  m: Machine,
  states: readonly State[],
  range: TokenRange,
  scope: Scope,
  why: string,
): State[] =>
  states.flatMap((start) =>
    m.explore(start, () => giveUp(m, range, scope, why)).map(({ state }) => truncated(state, start.cells.length)),
  );
