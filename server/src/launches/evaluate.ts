import { JOINED_STEPS } from '../evaluate/budgets';
import { contains } from '../source/token';
import type { Initializer, TypeSyntax } from '../frontend/cpp/ast';
import { mentionsAny, mentionsOf } from '../frontend/cpp/semantics/syntax-queries';
import { codeInHead } from '../frontend/cpp/semantics/walk';
import { guessedSite, looseOwners, sitesIn } from '../survey/sites';
import { LAUNCH_NAMES } from '../survey/unit-index';
import { Entries } from '../evaluate/entries';
import type { Evaluation, EvaluationRequest, RevisableEvaluation } from '../evaluate/request';
import { RunLog } from '../evaluate/run-log';
import { type ListedLaunch, listLaunches } from './listing';
import { changesOnlyBystanders } from './revision/bystanders';
import { Reviser } from './revision/reviser';
import { UnitSession } from './unit-session';

const mayRunCode = (type: TypeSyntax, init: Initializer): boolean =>
  init.kind === 'arguments' ||
  init.value.kind === 'call' ||
  init.value.kind === 'construct' ||
  (init.value.kind === 'braces' && (type.kind === 'const-type' ? type.inner : type).kind === 'named-type');

function findLaunches(session: UnitSession): ListedLaunch[] {
  const { index, coverage, request } = session;
  const entries = new Entries(session);
  const loose = looseOwners(request.unit.declarations);
  // What initialises a global runs before `main`, unseen.
  for (const declaration of index.initialised) {
    if (!declaration.init || loose.includes(declaration)) continue;
    if (index.launches(declaration)) coverage.lose(declaration);
    if (mayRunCode(declaration.type, declaration.init))
      for (const name of mentionsOf(declaration)) coverage.functionEscaped(name);
  }
  entries.run();
  // It may have missed calls, so it counts for nothing.
  if (request.caller && session.machine.steps > JOINED_STEPS) return [];
  for (const owner of loose) entries.runGlobal(owner);

  const functions = index.definitions.filter(({ body, declaration }) => {
    // Only bodies count for what leads to a launch, so one in a head may run unseen.
    const inHead = codeInHead(declaration).filter((code) => mentionsAny(code, LAUNCH_NAMES));
    for (const code of inHead) coverage.lose(code);
    return !entries.skipped.has(declaration) && (inHead.length > 0 || mentionsAny(body, LAUNCH_NAMES));
  });
  const sites = [...functions.map(({ declaration }) => declaration), ...loose].flatMap(sitesIn);
  const lostCode = [...coverage.lostCode].filter((code) => mentionsAny(code, LAUNCH_NAMES));
  for (const site of sites) if (lostCode.some((code) => contains(code, site.node))) entries.runOrphan(site);

  const guessed = [...session.guessedLaunches].flatMap(([call, { kernel, owner }]) =>
    owner ? guessedSite(call, kernel, owner) : [],
  );
  return listLaunches(session, [...sites, ...guessed], session.observations);
}

const evaluationOf = ({ notes, machine }: UnitSession, listed: readonly ListedLaunch[]): Evaluation => ({
  steps: machine.steps,
  launches: listed.map(({ launch }) => launch),
  notes: [...notes.values(), ...listed.flatMap(({ note }) => note ?? [])],
});

const questionsOf = ({ inquiry, observations, optInRequests }: UnitSession): Evaluation['questions'] =>
  inquiry?.questionsAbout(
    [...observations.flatMap(({ block, shared }) => [...block.axes, shared]), ...optInRequests].flatMap(
      ({ trace }) => trace ?? [],
    ),
    observations.flatMap(({ grid }) => grid.axes.map(({ trace }) => trace)),
    observations.flatMap(({ state }) => state.assumptions.map(({ trace }) => trace)),
  );

/** Finds a unit's launches and the ways in which each runs on the target. */
export function evaluateUnit(request: EvaluationRequest): Evaluation {
  const session = new UnitSession(request);
  return { ...evaluationOf(session, findLaunches(session)), questions: questionsOf(session) };
}

/** As `evaluateUnit`, but it keeps the unit's syntax and states for edits to come. */
export function evaluateForEditing(request: EvaluationRequest): RevisableEvaluation {
  const session = new UnitSession(request);
  const log = (session.runLog = new RunLog(request.unit.main));
  const listed = findLaunches(session);
  session.runLog = undefined;
  const reviser = new Reviser(session, log, listed);
  return {
    ...evaluationOf(session, listed),
    revise(edit) {
      const revised = reviser.revise(edit);
      return revised && evaluationOf(session, revised);
    },
    holdsAfter: (edit) => changesOnlyBystanders(session, edit),
  };
}
