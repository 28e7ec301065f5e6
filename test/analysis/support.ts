import path from 'node:path';
import { createAnalyzer } from '../../server/src/analysis/analyzer';
import type { Report } from '../../server/src/analysis/report';
import type { Settings } from '../../server/src/workspace/settings';
import { diagnosticsOf, launchesOf } from '../support/check';
import { memoryDisk, ROOT } from '../support/memory-disk';

export const KERNEL = '__global__ void k() {}\n';

export function open(files: Record<string, string>, settings: Settings = {}) {
  const disk = memoryDisk(files);
  return { disk, analyzer: createAnalyzer({ root: ROOT, settings, fileSystem: disk }) };
}

export async function checkFolder(root: string, settings: Settings = {}): Promise<Report> {
  const analyzer = createAnalyzer({ root, settings });
  const files = analyzer.discover([root]);
  await analyzer.measure(files);
  return analyzer.check(files);
}

/** `a.cu:3 block-threads` for each error that people see. */
export const errorsOf = (report: Report) =>
  diagnosticsOf(report)
    .filter(({ severity, folded }) => severity === 'error' && !folded)
    .map(({ location, code }) => `${path.basename(location.path)}:${location.line} ${code}`);

/** The distinct block widths of each launch. */
export const blocksOf = (report: Report) =>
  launchesOf(report).map(({ configs }) => [...new Set(configs.map(({ block }) => block[0].value))]);

export const fileNamed = (report: Report, name: string) =>
  report.files.find((file) => path.basename(file.path) === name)!;

/** A report's files, with the dependencies of each as a set. */
export const comparable = ({ files }: Report) =>
  files.map((file) => ({ ...file, dependencies: file.dependencies.toSorted() }));
