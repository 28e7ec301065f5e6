import type { Handler, Statement, StatementOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { MODELLED_THROWERS } from '../../library/signatures';
import { forgetWrites } from '../calls/give-up';
import { Machine } from '../machine';
import { introduce } from '../memory/introduce';
import { mergeStates } from '../memory/merge';
import type { State } from '../paths/state';
import { lost } from '../values/values';
import { localFor } from './declarations';
import { interestAt } from './interest';
import { afterDestructors, runNested, type States, unwound } from './statements';

function runHandler(m: Machine, { exception, body }: Handler, env: Environment, states: States): State[] {
  const [first] = states;
  if (!exception || !first) return runNested(m, body, env, states);
  const local = localFor(exception, first.cells.length);
  env.bind(exception.variable, local);
  const entered = introduce(m, local, states, () =>
    m.unknown(lost(local.name, `\`${local.name}\` is an exception`), env.typeOf(exception.type)),
  );
  return unwound(runNested(m, body, env, entered), local.slot);
}

export function runTry(
  m: Machine,
  { body, handlers, sight }: StatementOf<'try'>,
  env: Environment,
  start: States,
): States {
  const { length } = start[0]?.cells ?? [];
  const { thrown: outerThrown, unseenCalls, index } = m;
  const thrown: State[] = (m.thrown = []);
  let ends: States;
  try {
    ends = runNested(m, body, env, start);
  } finally {
    m.thrown = outerThrown;
  }
  const forget = (states: States, { source }: Statement): State[] =>
    m.applyTo(states, () => forgetWrites(m, { source, sight }, env, 'depends on which exception is thrown'));
  const mayThrow = m.unseenCalls > unseenCalls || index.mentions(body.source, index.namesReaching(MODELLED_THROWERS));
  // Destructors count as unseen calls, and run on the way to the handler.
  const unwinding = afterDestructors(m, mayThrow, unwound(thrown, length));
  const caught = mergeStates(m, unwinding, interestAt(m, body.source, body.source.to));
  if (!handlers.some(({ catchesAll }) => catchesAll)) outerThrown?.push(...caught);
  const results: State[] = [];
  for (const handler of handlers) {
    const handled = runHandler(m, handler, env, caught);
    results.push(...(handlers.length === 1 && handler.catchesAll ? handled : forget(handled, handler.body)));
    if (mayThrow && runHandler(m, handler, env, forget(start, body)).length > 0) ends = forget(ends, handler.body);
  }
  return [...ends, ...results];
}
