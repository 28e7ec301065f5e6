import type { Invocation } from '../frame';
import type { Machine } from '../machine';
import type { Outcome } from '../paths/journal';
import type { CallKind } from '../services';
import { runFunction } from '../statements/bodies';
import type { Value } from '../values/values';
import { escapeAliases } from './aliases';
import { callSummarised } from './helpers';
import { keepAsStandIn } from './stand-ins';

/** Gives a call's outcomes from a summary, or else from a run. Undefined once the function has had all its steps. */
export function runCall(
  m: Machine,
  invocation: Invocation,
  { launches, isHelper, inputs }: CallKind,
): Outcome<Value>[] | undefined {
  const { instance, body, slice, bindings, self } = invocation;
  const summarised = isHelper && callSummarised(m, invocation);
  if (summarised) return summarised;
  if (m.summaries.isExhausted(instance.declaration, launches)) return undefined;
  if (slice) escapeAliases(m, body, bindings.map(({ value }) => value).concat(self ?? []));
  const completion = runFunction(m, invocation);
  m.summaries.charge(instance.declaration, m.steps - completion.run.steps);
  keepAsStandIn(m, completion, inputs);
  return completion.outcomes;
}
