import { createAnalyzer } from '../../server/src/analysis/analyzer';
import type { Report } from '../../server/src/analysis/report';
import type { Settings } from '../../server/src/workspace/settings';
import { inRoot, memoryDisk, ROOT } from './memory-disk';

export { ROOT };

/** Checks a snippet as `main.cu`, or files by relative path: those in `paths`, else the whole folder. */
export function check(
  source: string | Record<string, string | Uint8Array>,
  settings: Settings = {},
  paths = ['.'],
): Report {
  const fileSystem = memoryDisk(typeof source === 'string' ? { 'main.cu': source } : source);
  const analyzer = createAnalyzer({ root: ROOT, settings, fileSystem });
  const [problem] = analyzer.configuration().problems;
  if (problem) throw new Error(problem.message);
  return analyzer.check(analyzer.discover(paths.map(inRoot)));
}

export const launchesOf = (report: Report) => report.files.flatMap((file) => file.launches);

export const diagnosticsOf = (report: Report) => launchesOf(report).flatMap((launch) => launch.diagnostics);
