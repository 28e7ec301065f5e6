import { serialOf } from '../../common/attached';
import type { FunctionDeclaration } from '../../frontend/cpp/ast';
import { mentionsAny } from '../../frontend/cpp/semantics/syntax-queries';
import type { Defined } from '../../frontend/cpp/unit';
import { contains } from '../../source/token';
import { keyOfKernel } from '../../survey/kernel-keys';
import type { Slice } from '../../survey/slice/slice';
import { leaveEntry } from '../entries/run-entry';
import type { Coverage } from '../findings/coverage';
import { Findings } from '../findings/findings';
import { constantSizesOf, type Observation } from '../findings/observation';
import type { Machine } from '../machine';
import type { State } from '../paths/state';
import type { Verdicts } from '../paths/verdicts';
import { runFunction } from '../statements/bodies';
import { type Run, SummaryCache } from '../summary-cache';
import { Footprint } from './footprint';

/** The logged runs of a function, made again with one of its bodies. */
export interface Replay {
  /** For each run. */
  readonly observations: readonly (readonly Observation[])[];
  /** Equal for two bodies only if the rest of the evaluation would go the same way with either. */
  readonly footprint: string;
}

interface Repetition {
  readonly observations: readonly Observation[];
  readonly remainders: ReadonlySet<object>;
  readonly verdicts: Verdicts;
  readonly footprint: unknown;
}

/** Does some work with other values in an object's fields. */
function withFields<Target extends object, Result>(
  target: Target,
  fields: Partial<Target>,
  work: () => Result,
): Result {
  const saved = Object.keys(fields).map((key) => [key, target[key as keyof Target]] as const);
  Object.assign(target, fields);
  try {
    return work();
  } finally {
    Object.assign(target, Object.fromEntries(saved));
  }
}

/** Evaluation began here, so nothing goes on from its outcomes. */
const isEntry = ({ caller, instance, entry }: Run): boolean => !caller && instance === entry.instance;

/** Undefined if the run is cut short. */
function runAgain(m: Machine, run: Run, declaration: Defined, slice: Slice | undefined): Repetition | undefined {
  const footprint = new Footprint(declaration.body, run.state, m.terms.count);
  const instance = { ...run.instance, declaration };
  const outcomes = m.within(
    run.stepsLeft,
    () => runFunction(m, { ...run, instance, body: declaration.body, slice }).outcomes,
    () => undefined,
  );
  if (!outcomes) return undefined;
  if (isEntry(run)) leaveEntry(m, outcomes);
  const leftToCaller = !isEntry(run) && [
    outcomes.map(({ state, value }) => [footprint.ofValue(value), footprint.ofState(state)]),
    m.thrown?.map((state) => footprint.ofState(state)),
    [m.unseenCalls > 0, m.unfollowedCalls > 0],
  ];
  const { observations, remainders, verdicts, optInRequests } = m.findings;
  const requests = optInRequests.map(({ attribute, name, instance, bytes }) => [
    attribute,
    name,
    instance && keyOfKernel(instance),
    bytes,
  ]);
  return {
    observations,
    remainders,
    verdicts,
    footprint: [leftToCaller, footprint.ofShared(remainders).sort(), footprint.ofVerdicts(verdicts), requests],
  };
}

function repeat(m: Machine, run: Run, declaration: Defined, slice: Slice | undefined): Repetition | undefined {
  const { state, caller, steps, nesting, entry } = run;
  const thrown: State[] | undefined = run.inTry ? [] : undefined;
  const situation = { state, frame: caller, thrown, steps, nesting, entry, unseenCalls: 0, unfollowedCalls: 0 };
  const findings = new Findings(m.findings.coverage, m.findings.notes);
  return withFields(m, { ...situation, findings }, () => runAgain(m, run, declaration, slice));
}

/** What decides where else evaluation starts, and which opt-ins are in sight. */
function describeCoverage({ index }: Machine, coverage: Coverage, declaration: Defined): unknown {
  const launchers = (names: ReadonlySet<string>): string[] =>
    [...names].filter((name) => index.launching.has(name)).sort();
  const matters = ({ body }: FunctionDeclaration): boolean =>
    !!body && !contains(declaration, body) && (index.launches(body) || mentionsAny(body, index.kernels));
  return [
    [...coverage.entered].filter(matters).map(serialOf).sort(),
    launchers(coverage.reached),
    launchers(coverage.lostNames),
    [...coverage.escapedFunctions].sort(),
    [...coverage.handedOver.keys()],
  ];
}

/** Undefined if a run reaches a limit, loses a launch or comes back to the old body. */
export function replay(
  m: Machine,
  runs: readonly Run[],
  declaration: Defined,
  sliceFor: (logged: Slice) => Slice | undefined,
): Replay | undefined {
  const findings = new Findings();
  const { coverage, notes } = findings;
  const repetitions = withFields(m, { findings, summaries: new SummaryCache() }, () =>
    runs.flatMap((run) => repeat(m, run, declaration, run.slice && sliceFor(run.slice)) ?? []),
  );
  const logged = runs[0]?.instance.declaration ?? declaration;
  const recurses = logged !== declaration && coverage.entered.has(logged);
  const losesLaunch = [...coverage.lostCode].some((code) => m.index.launches(code));
  if (repetitions.length < runs.length || notes.size > 0 || recurses || losesLaunch) return undefined;

  for (const { remainders, verdicts } of repetitions) {
    for (const source of remainders) m.findings.remainders.add(source);
    for (const [constant, names] of verdicts.holders) m.findings.verdicts.add(constant, names);
  }
  // A caller's loop goes on for as long as its iterations launch with new sizes.
  const sizes = repetitions.map(({ observations }, i) => (isEntry(runs[i]!) ? '' : constantSizesOf(observations)));
  return {
    observations: repetitions.map(({ observations }) => observations),
    footprint: JSON.stringify([
      repetitions.map(({ footprint }) => footprint),
      sizes.map((text) => (text === '' ? -1 : sizes.indexOf(text))),
      describeCoverage(m, coverage, declaration),
    ]),
  };
}
