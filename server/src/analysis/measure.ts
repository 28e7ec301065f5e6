import type { Launch } from '../domain/launch';
import type { Workspace } from '../workspace/workspace';
import type { Compiler } from '../compiler/compiler';
import type { MeasureOptions, MeasureResult } from './options';
import type { Run } from './plan';
import { touches } from './report-builder';
import { isPythonFile } from '../workspace/paths';

/** Compiles each unit that launches a known kernel on behalf of the named files, once for each architecture. */
export async function measureUnits(
  workspace: Workspace,
  run: Run,
  compiler: Compiler,
  { signal, onProgress }: MeasureOptions,
): Promise<MeasureResult> {
  const named = new Set(run.named);
  const { targets } = workspace.configuration;
  const jobs = run.results
    .filter(({ main }) => !isPythonFile(main.path))
    .flatMap((unit) => {
      const isWanted = ({ at, configs }: Launch): boolean =>
        configs.some(
          (config) => config.kernel && (named.has(unit.main.path) || named.has(at.file.path) || touches(config, named)),
        );
      const architectures = targets
        .filter((_, index) => unit.launches[index]!.some(isWanted))
        .map(({ assumed }) => assumed.architecture);
      return [...new Map(architectures.map((architecture) => [architecture.sm, { unit, architecture }])).values()];
    });

  let done = 0;
  if (jobs[0]) onProgress?.({ done, total: jobs.length, path: jobs[0].unit.main.path });
  const outcomes = await Promise.all(
    jobs.map(async ({ unit, architecture }) => {
      const outcome = await compiler.measure(unit, architecture, signal);
      onProgress?.({ done: ++done, total: jobs.length, path: unit.main.path });
      return outcome;
    }),
  );
  return {
    changed: outcomes.some(({ changed }) => changed),
    failures: outcomes.flatMap(({ failure }) => failure ?? []),
  };
}
