import path from 'node:path';
import { createAnalyzer } from '../../server/src/analysis/analyzer';
import type { Report } from '../../server/src/analysis/report';
import type { Settings } from '../../server/src/workspace/settings';

/** The folder that in-memory files lie in. A lone snippet is its `main.cu`. */
export const ROOT = path.resolve('/project');

/** Checks a snippet, or files by relative path: those in `paths`, else the whole folder. */
export async function check(
  source: string | Record<string, string>,
  settings: Settings = {},
  paths = ['.'],
): Promise<Report> {
  const analyzer = await createAnalyzer({ root: ROOT, settings });
  const files = typeof source === 'string' ? { 'main.cu': source } : source;
  for (const [name, text] of Object.entries(files)) analyzer.setBuffer(path.join(ROOT, name), text);
  return analyzer.check(analyzer.discover(paths.map((name) => path.join(ROOT, name))));
}

export const launchesOf = (report: Report) => report.files.flatMap((file) => file.launches);

export const diagnosticsOf = (report: Report) => launchesOf(report).flatMap((launch) => launch.diagnostics);
