import { distinctBy } from '../common/collections';
import type { Outcome } from '../compiler/compiler';
import type { ConstantQuestion } from '../domain/compile-time';
import type { Launch } from '../domain/launch';
import type { Target } from '../gpu/gpu';
import { isPythonFile } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { CompiledUnits } from './compiled-units';
import type { MeasureOptions, MeasureResult } from './options';
import type { Run } from './plan';
import { touches } from './report-builder';
import type { UnitResult } from './unit-result';

interface Job {
  readonly unit: UnitResult;
  run(): Promise<Outcome>;
}

/** A unit whose second evaluation fails keeps the sizes that it has. */
function questionsOrNone(units: CompiledUnits, unit: UnitResult): (readonly ConstantQuestion[])[] {
  try {
    return units.questionsOf(unit);
  } catch {
    return [];
  }
}

/**
 * For each unit that launches on behalf of the named files, and each architecture: compiles its kernels if one is known,
 * and asks for the constants that its sizes lack.
 */
export async function measureUnits(
  workspace: Workspace,
  run: Run,
  units: CompiledUnits,
  { signal, onProgress }: MeasureOptions,
): Promise<MeasureResult> {
  const { compiler } = units;
  const named = new Set(run.named);
  const { targets } = workspace.configuration;

  function jobsFor(unit: UnitResult, target: Target): Job[] {
    const index = targets.indexOf(target);
    const { architecture } = target.assumed;
    const wantedOf = ({ at, configs }: Launch) =>
      configs.filter((config) => named.has(unit.main.path) || named.has(at.file.path) || touches(config, named));
    const configs = unit.launches[index]!.flatMap(wantedOf);
    const questions = (configs.length > 0 && questionsOrNone(units, unit)[index]) || [];
    return [
      ...(configs.some(({ kernel }) => kernel) ? [() => compiler.measure(unit, architecture, signal)] : []),
      ...(questions.length > 0 ? [() => compiler.ask(unit, questions, architecture, signal)] : []),
    ].map((start) => ({ unit, run: start }));
  }

  const jobs = run.results
    .filter(({ main }) => !isPythonFile(main.path))
    .flatMap((unit) =>
      distinctBy(
        targets.map((target) => ({ target, own: jobsFor(unit, target) })).filter(({ own }) => own.length > 0),
        ({ target }) => target.assumed.architecture.sm,
      ).flatMap(({ own }) => own),
    );

  let done = 0;
  if (jobs[0]) onProgress?.({ done, total: jobs.length, path: jobs[0].unit.main.path });
  const outcomes = await Promise.all(
    jobs.map(async (job) => {
      const outcome = await job.run();
      onProgress?.({ done: ++done, total: jobs.length, path: job.unit.main.path });
      return outcome;
    }),
  );
  return {
    changed: outcomes.some(({ changed }) => changed),
    failures: outcomes.flatMap(({ failure }) => failure ?? []),
  };
}
