import { existsSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Report } from '../../analysis/report';
import { applyBaseline } from '../../baseline/apply';
import { type Baseline, baselineText, type Entry, readBaseline } from '../../baseline/format';
import { wasSought } from '../../baseline/stale';
import { formatPlural } from '../../gpu/format';
import { CannotRunError } from '../../workspace/errors';
import { isPythonFile, isSourceFile } from '../../workspace/paths';
import { diskReader, type ReadFile } from '../../workspace/shown-source';
import { printable, printDiagnosis } from '../terminal';
import { type Analysis, forTerminal } from './analysis';
import { type Results, shownPath } from './results';

export interface BaselineFlags {
  /** False for `--no-baseline`. */
  readonly baseline?: string | false;
  readonly writeBaseline?: string;
  readonly quiet?: boolean;
}

export interface BaselineUse {
  /** Takes out the accepted findings, so that they are not fixed. Undefined where the baseline is about to be written. */
  readonly sift: ((report: Report, read: ReadFile) => Report) | undefined;
  /** For the final report: writes the baseline, or tells of its stale entries. */
  settle(report: Report): Pick<Results, 'report' | 'baseline'>;
}

const STALE_SHOWN = 20;

const shown = (file: string): string => printable(shownPath(process.cwd(), file));

/** @throws CannotRunError if the file is no baseline, which also keeps any other file from being overwritten. */
export function openBaseline(given: string, analysis: Analysis, flags: BaselineFlags): BaselineUse {
  const file = path.resolve(given);
  const isWritten = flags.writeBaseline !== undefined;
  const old = isWritten ? readOverwritten(file) : readBaseline(file, shown(file));
  return {
    sift: isWritten ? undefined : (report, read) => applyBaseline(forTerminal(report), old, read).report,
    settle(whole) {
      const read = diskReader();
      const isJudged = judgedBy(analysis, whole);
      const baseline = isWritten ? renewed(old, whole, isJudged, read) : old;
      if (isWritten) write(baseline, flags);
      const { report, accepted, unused } = applyBaseline(whole, baseline, read);
      const stale = unused.filter(isJudged);
      warnOfStale(file, stale);
      return { report, baseline: { path: file, accepted, stale } };
    },
  };
}

/** Whether this check would have met the entry's finding. */
function judgedBy(analysis: Analysis, { files }: Report): (entry: Entry) => boolean {
  const refused = new Set(files.flatMap(({ path, failures }) => (failures.length > 0 ? path : [])));
  const uncompiled = new Set(
    files.flatMap(({ path, launches }) => (launches.some(({ compileFailure }) => compileFailure) ? path : [])),
  );
  return (entry) => {
    if (entry.nvcc && uncompiled.has(entry.path)) return false;
    // A header that is left out is met only through its callers.
    const isLeftOut =
      !isSourceFile(entry.path) && !isPythonFile(entry.path) && analysis.analyzer.isExcluded(entry.path);
    const file = isLeftOut && entry.in ? path.resolve(entry.path, '..', entry.in) : entry.path;
    return (
      analysis.covers(file) && !refused.has(file) && (wasSought(entry, analysis.configuration) || !existsSync(file))
    );
  };
}

/** A check of one folder, or for one GPU, keeps the entries of the others. */
function renewed(old: Baseline, report: Report, isJudged: (entry: Entry) => boolean, read: ReadFile): Baseline {
  const unused = new Set(applyBaseline(report, old, read).unused);
  const isWider = ({ gpus }: Entry): boolean => gpus.some((gpu) => !report.targets.some(({ name }) => name === gpu));
  const kept = old.entries.filter((entry) => !isJudged(entry) || (isWider(entry) && !unused.has(entry)));
  const { fresh } = applyBaseline(report, { ...old, entries: kept }, read);
  return { ...old, entries: [...kept, ...fresh] };
}

function readOverwritten(file: string): Baseline {
  if (!existsSync(path.dirname(file))) {
    throw new CannotRunError(`Cannot write the baseline ${shown(file)}: its folder does not exist.`);
  }
  try {
    return existsSync(file) ? readBaseline(file, shown(file)) : { path: file, entries: [] };
  } catch (error) {
    if (!(error instanceof CannotRunError)) throw error;
    throw new CannotRunError(`${error.message} It is left as it is. Name another file, or delete a damaged baseline.`);
  }
}

function write(baseline: Baseline, { quiet }: BaselineFlags): void {
  try {
    writeFileAtomic.sync(baseline.path, baselineText(baseline));
  } catch (error) {
    throw new CannotRunError(`Cannot write the baseline ${shown(baseline.path)}: ${(error as Error).message}`);
  }
  if (!quiet)
    printDiagnosis(`Wrote ${formatPlural(baseline.entries.length, 'entry', 'entries')} to ${shown(baseline.path)}.`);
}

function warnOfStale(file: string, stale: readonly Entry[]): void {
  if (stale.length === 0) return;
  const count = formatPlural(stale.length, 'stale entry', 'stale entries');
  const lines = stale
    .slice(0, STALE_SHOWN)
    .map(({ path, kernel, message, code }) => printable(`  ${shown(path)}: ${kernel}: ${message} [${code}]`));
  if (stale.length > STALE_SHOWN) lines.push('  ... (--format json lists them all)');
  printDiagnosis(
    [
      `warning: The baseline ${shown(file)} has ${count}, which no finding matches. --write-baseline renews it.`,
      ...lines,
    ].join('\n'),
  );
}
