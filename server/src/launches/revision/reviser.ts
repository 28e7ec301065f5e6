import { serialOf } from '../../common/attached';
import { memoised } from '../../common/collections';
import type { Observation } from '../../evaluate/findings/observation';
import type { Replay } from '../../evaluate/summaries/replay';
import type { Run } from '../../evaluate/summary-cache';
import { mentionsAny } from '../../frontend/cpp/semantics/syntax-queries';
import type { BodyEdit, Defined, InnerEdit } from '../../frontend/cpp/unit';
import { contains } from '../../source/token';
import { sitesIn } from '../../survey/sites';
import type { Slice } from '../../survey/slice/slice';
import type { Describer } from '../describer';
import { type ListedLaunch, listLaunches } from '../listing';
import { editedGlobals, looksAlike, standApart } from './preconditions';

/** Puts what each run observes now in the place of what it observed. Undefined where that had no place. */
function substituted(all: readonly Observation[], runs: readonly Run[], { observations }: Replay) {
  const successors = new Map<Observation, readonly Observation[]>();
  for (const [i, run] of runs.entries()) {
    if (run.found!.observations.length === 0 && observations[i]!.length > 0) return undefined;
    for (const observation of run.found!.observations) successors.set(observation, observations[i]!);
  }
  return [...new Set([...new Set(all.map((one) => successors.get(one) ?? one))].flat())];
}

/** The launches that calls in sight lead to. A function with others is run once more, on its own. */
function reachedBy(observations: readonly Observation[], edited: Defined): string {
  const nodes = new Set(observations.flatMap(({ node, entry }) => (entry.kind === 'unreached' ? [] : node)));
  const elsewhere = [...nodes].filter((node) => !contains(edited, node));
  return `${sitesIn(edited).every(({ node }) => nodes.has(node))} ${elsewhere.map(serialOf).sort().join()}`;
}

/** What the runs of an edited function gave, and what it takes to repeat them with its new body. */
interface Plan extends BodyEdit {
  readonly runs: readonly Run[];
  readonly slices: ReadonlyMap<Slice, Slice>;
  readonly original: Replay;
}

/**
 * Gives a unit's launches after an edit, by repeating only the runs of the functions that it concerns. It declines
 * wherever the edit could change how the rest is evaluated.
 */
export class Reviser {
  private readonly replayAsItWas: (declaration: Defined) => Replay | undefined;

  constructor(
    private readonly describer: Describer,
    private readonly listed: readonly ListedLaunch[],
  ) {
    this.replayAsItWas = memoised((declaration) =>
      describer.evaluator.replay(describer.evaluator.summaries.runsOf(declaration)!, declaration, (slice) => slice),
    );
  }

  revise({ bodies, initialisers }: InnerEdit): ListedLaunch[] | undefined {
    const { evaluator, kernels } = this.describer;
    const { index, survey, findings } = evaluator;
    // Such a launch has no site until it has run.
    if (findings.guessedLaunches.size > 0) return undefined;
    const edits = [...bodies, ...initialisers];
    for (const { before, after } of edits) index.placeLike(after, before);
    const declarations = editedGlobals(index, initialisers);
    if (!declarations || !standApart(index, bodies)) return undefined;
    const plans = bodies.flatMap((edit) => this.planFor(edit) ?? []);
    if (plans.length < bodies.length) return undefined;

    const listed = evaluator.withDeclarations(declarations, () => {
      let observations: readonly Observation[] | undefined = findings.observations;
      for (const plan of plans) observations &&= this.observationsAfter(plan, observations);
      return observations && this.relisted(bodies, observations);
    });
    // Asked last, since the new code may have been the first to read a global. A device pass has globals of its own.
    const holds =
      edits.every(({ before, after }) => survey.globals.areWrittenAlike(before, after)) &&
      (initialisers.length === 0 || !kernels.hasDevicePass);
    return holds ? listed : undefined;
  }

  private planFor(edit: BodyEdit): Plan | undefined {
    const { evaluator, kernels } = this.describer;
    const { index, survey, findings } = evaluator;
    const { before, after } = edit;
    if (!looksAlike(survey, edit) || !kernels.readOnDevice(edit)) return undefined;
    const runs = evaluator.summaries.runsOf(before);
    const isLost = [...findings.coverage.lostCode].some((code) => contains(before, code) && index.launches(code));
    const isUnentered = runs?.length === 0 && (index.launches(before.body) || mentionsAny(before.body, index.kernels));
    if (!runs || isLost || isUnentered) return undefined;

    const slices = survey.slicer.counterparts(before.body, after);
    const original = slices && this.replayAsItWas(before);
    return original && { before, after, runs, slices, original };
  }

  private observationsAfter(plan: Plan, earlier: readonly Observation[]): Observation[] | undefined {
    const { before, after, runs, slices, original } = plan;
    const revised = this.describer.evaluator.replay(runs, after, (slice) => slices.get(slice));
    if (revised?.footprint !== original.footprint) return undefined;
    const observations = substituted(earlier, runs, revised);
    return observations && (runs.length === 0 || reachedBy(observations, after) === reachedBy(earlier, before))
      ? observations
      : undefined;
  }

  private relisted(bodies: readonly BodyEdit[], replayed: readonly Observation[]): ListedLaunch[] {
    const { findings } = this.describer.evaluator;
    const observations = replayed.map((one) => {
      const { instance } = one;
      const edit = bodies.find(({ before }) => before === instance?.declaration);
      return instance && edit ? { ...one, instance: { ...instance, declaration: edit.after } } : one;
    });
    const [earlier, now] = [new Set(findings.observations), new Set(observations)];
    const changed = [
      ...observations.filter((one) => !earlier.has(one)),
      ...findings.observations.filter((one) => !now.has(one)),
    ];
    const touched = new Set(changed.map(({ node }) => node));
    const others = this.listed.filter(({ sites }) => !bodies.some(({ before }) => contains(before, sites[0]!.node)));
    const isTouched = ({ sites }: ListedLaunch): boolean => sites.some(({ node }) => touched.has(node));
    const groups = [
      others.filter(isTouched).flatMap(({ sites }) => sites),
      ...bodies.map(({ after }) => sitesIn(after)),
    ];
    return [
      ...others.filter((launch) => !isTouched(launch)),
      ...groups.flatMap((sites) => listLaunches(this.describer, sites, observations)),
    ];
  }
}
