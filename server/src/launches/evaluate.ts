import { Evaluator } from '../evaluate/evaluator';
import type { Evaluation, EvaluationRequest, RevisableEvaluation } from '../evaluate/request';
import { Describer } from './describer';
import { Kernels } from './kernels/kernels';
import { type ListedLaunch, listLaunches } from './listing';
import { changesOnlyBystanders } from './revision/bystanders';
import { Reviser } from './revision/reviser';

function evaluationOf(evaluator: Evaluator, listed: readonly ListedLaunch[]): Evaluation {
  return {
    steps: evaluator.steps,
    launches: listed.map(({ launch }) => launch),
    notes: [...evaluator.findings.notes.values(), ...listed.flatMap(({ notes }) => notes)],
  };
}

function start(request: EvaluationRequest): { evaluator: Evaluator; kernels: Kernels } {
  const evaluator = new Evaluator(request, (kernel): number => kernels.summaryOf(kernel).staticShared.bytes);
  const kernels = new Kernels(evaluator);
  return { evaluator, kernels };
}

/** Finds a unit's launches and the ways in which each runs on the target. */
export function evaluateUnit(request: EvaluationRequest): Evaluation {
  const { evaluator, kernels } = start(request);
  const sites = evaluator.run();
  const listed = listLaunches(new Describer(evaluator, kernels), sites, evaluator.findings.observations);
  return { ...evaluationOf(evaluator, listed), questions: evaluator.questions() };
}

/** As `evaluateUnit`, but it keeps the unit's syntax and states for edits to come. */
export function evaluateForEditing(request: EvaluationRequest): RevisableEvaluation {
  const { evaluator, kernels } = start(request);
  evaluator.summaries.edited = request.unit.main;
  const sites = evaluator.run();
  const describer = new Describer(evaluator, kernels);
  const listed = listLaunches(describer, sites, evaluator.findings.observations);
  evaluator.summaries.edited = undefined;
  const reviser = new Reviser(describer, listed);
  return {
    ...evaluationOf(evaluator, listed),
    revise(edit) {
      const revised = reviser.revise(edit);
      return revised && evaluationOf(evaluator, revised);
    },
    holdsAfter: (edit) => changesOnlyBystanders(evaluator.survey, edit),
  };
}
