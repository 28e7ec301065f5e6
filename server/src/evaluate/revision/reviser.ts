import { memoised, serialOf } from '../../common/collections';
import { contains } from '../../syntax/token';
import type { BodyEdit, Defined } from '../../syntax/unit';
import type { Observation } from '../launches';
import { type ListedLaunch, listLaunches } from '../listing';
import { isSmall } from '../relevance';
import type { Session } from '../session';
import { sitesIn } from '../sites';
import { replay, type Replay } from './replay';
import type { Run, RunLog } from './run-log';

/** Whether all that is judged from a function's tokens, without running it, comes out the same for both bodies. */
function looksAlike({ index, relevance, slicer }: Session, { before, after }: BodyEdit): boolean {
  return (
    isSmall(before) === isSmall(after) &&
    relevance.alwaysStops(before.body) === relevance.alwaysStops(after.body) &&
    slicer.callees.behaveAlike(before, after) &&
    index.mentionAlike(before.body, after.body)
  );
}

/** Puts what each run observes now in the place of what it observed. Undefined where that had no place. */
function substituted(all: readonly Observation[], runs: readonly Run[], { observations }: Replay) {
  const successors = new Map<Observation, readonly Observation[]>();
  for (const [i, run] of runs.entries()) {
    if (run.observations!.length === 0 && observations[i]!.length > 0) return undefined;
    for (const observation of run.observations!) successors.set(observation, observations[i]!);
  }
  return [...new Set([...new Set(all.map((one) => successors.get(one) ?? one))].flat())];
}

/** The launches that calls in sight lead to. A function with others is run once more, on its own. */
function reachedBy(observations: readonly Observation[], edited: Defined): string {
  const nodes = new Set(observations.flatMap(({ node, entry }) => (entry.kind === 'unreached' ? [] : node)));
  const elsewhere = [...nodes].filter((node) => !contains(edited, node));
  return `${sitesIn(edited).every(({ node }) => nodes.has(node))} ${elsewhere.map(serialOf).sort().join()}`;
}

/**
 * Gives a unit's launches after an edit to one function's body, by repeating only that function's runs. It declines
 * wherever the edit could change how the rest is evaluated.
 */
export class Reviser {
  private readonly kernelRunCount: number;
  private readonly replayAsItWas: (declaration: Defined) => Replay | undefined;

  constructor(
    private readonly session: Session,
    private readonly log: RunLog,
    private readonly listed: readonly ListedLaunch[],
  ) {
    this.kernelRunCount = session.kernelRuns.count;
    this.replayAsItWas = memoised((declaration) =>
      replay(session, log.runsOf(declaration)!, declaration, (slice) => slice),
    );
  }

  revise(edit: BodyEdit): ListedLaunch[] | undefined {
    const { session } = this;
    const { before, after } = edit;
    session.kernelRuns.count = this.kernelRunCount;
    session.index.placeLike(after, before);
    const observations =
      looksAlike(session, edit) && session.kernels.readOnDevice(edit) ? this.observationsAfter(edit) : undefined;
    if (!observations) return undefined;

    const [earlier, now] = [new Set(session.observations), new Set(observations)];
    const changed = [
      ...observations.filter((one) => !earlier.has(one)),
      ...session.observations.filter((one) => !now.has(one)),
    ];
    const touched = new Set(changed.map(({ node }) => node));
    const others = this.listed.filter(({ sites }) => !contains(before, sites[0]!.node));
    const isTouched = ({ sites }: ListedLaunch): boolean => sites.some(({ node }) => touched.has(node));
    const relisted = [others.filter(isTouched).flatMap(({ sites }) => sites), sitesIn(after)].flatMap((sites) =>
      listLaunches(session, sites, observations),
    );
    // Asked last, since the new body may have been the first to read a global.
    if (!session.globals.areWrittenAlike(session.machine, before, after)) return undefined;
    return [...others.filter((launch) => !isTouched(launch)), ...relisted];
  }

  private observationsAfter({ before, after }: BodyEdit): Observation[] | undefined {
    const { session } = this;
    const runs = this.log.runsOf(before);
    const isLost = [...session.coverage.lostCode].some(
      (code) => contains(before, code) && session.index.launches(code),
    );
    const isUnentered = runs?.length === 0 && session.index.launches(before.body);
    if (!runs || isLost || isUnentered) return undefined;

    const slices = session.slicer.counterparts(before.body, after);
    const original = slices && this.replayAsItWas(before);
    const revised = original && replay(session, runs, after, (slice) => slices.get(slice));
    if (!revised || revised.footprint !== original.footprint) return undefined;

    const observations = substituted(session.observations, runs, revised);
    if (
      !observations ||
      (runs.length > 0 && reachedBy(observations, after) !== reachedBy(session.observations, before))
    )
      return undefined;
    return observations.map((one) =>
      one.instance?.declaration === before ? { ...one, instance: { ...one.instance, declaration: after } } : one,
    );
  }
}
