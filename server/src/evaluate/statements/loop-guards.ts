// That a loop runs, or that it ends, is no condition on the sizes around it: `i < n` says nothing of `<<<1, n>>>`. But
// a part of its condition that the loop cannot change is as good as an `if`.
import { unknownsIn } from '../../domain/terms';
import type { Trace } from '../../domain/trace';
import type { StatementOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { tracesNamedIn } from '../calls/give-up';
import type { Machine } from '../machine';
import { withDoubt } from '../paths/assumptions';
import { type State, withKnowledge } from '../paths/state';
import { subjectsOf } from '../paths/subjects';

export type Loop = StatementOf<'loop'>;

export const unguarded = (state: State, head: State): State => withKnowledge(state, state.facts, head.assumptions);

function guardsOf(m: Machine, loop: Loop, env: Environment, state: State, head: State): Trace[] {
  const { condition } = loop;
  // As `IF_FITS(threads) { … }`.
  if (condition?.kind === 'unseen') return m.explore(head, () => tracesNamedIn(m, condition, env))[0]?.value ?? [];
  const written = m.survey.writesOf(loop.source);
  return state.assumptions.slice(head.assumptions.length).flatMap(({ term, trace }) => {
    const counts = term && unknownsIn(term).some(({ origin }) => origin.source === 'loop');
    return counts || subjectsOf(trace).namesRead.some((name) => written.has(name)) ? [] : trace;
  });
}

/** For a path from the loop's head that has passed its condition. */
export const enteringBody = (m: Machine, loop: Loop, env: Environment, state: State, head: State): State =>
  withDoubt(unguarded(state, head), m.index.launches(loop.source) ? guardsOf(m, loop, env, state, head) : []);
