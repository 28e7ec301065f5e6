// A launcher that is called again in the same context launches as it did, so one long run stands for all such calls.
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import { LONG_RUN_STEPS } from '../budgets';
import type { Machine } from '../machine';
import type { Outcome } from '../paths/journal';
import type { Completion } from '../statements/bodies';
import { signature } from '../values/signature';
import type { Value } from '../values/values';
import { contextOf } from './call-context';

/** True if there is such a run, whose launches then stand for this call's. */
export function useStandIn(m: Machine, instance: FunctionInstance, inputs: readonly Value[]): boolean {
  const { standIns } = m.summaries.of(instance.declaration);
  const run = standIns.size > 0 ? standIns.get(contextOf(m, instance, inputs)) : undefined;
  if (!run?.found) return false;
  const { observations, optInRequests } = m.findings;
  // A loop may have taken them back since.
  if (observations.lastIndexOf(run.found.observations[0]!) < 0) observations.push(...run.found.observations);
  optInRequests.push(...run.found.optInRequests.filter((request) => !optInRequests.includes(request)));
  m.summaries.noteStandIn(run, m.frame);
  return true;
}

/** Keeps a run that has just ended, if it was long, launched, and gave its caller no constant. */
export function keepAsStandIn(m: Machine, { run, outcomes }: Completion, inputs: readonly Value[]): void {
  const keepsCaller = ({ state }: Outcome<Value>): boolean =>
    state.cells.every((cell, slot) => signature(cell.value, false) === '' || cell === run.state.cells[slot]);
  if (m.steps - run.steps <= LONG_RUN_STEPS || !run.found?.observations.length) return;
  if (outcomes.length > 0 && outcomes.every(keepsCaller))
    m.summaries.of(run.instance.declaration).standIns.set(contextOf(m, run.instance, inputs), run);
}
