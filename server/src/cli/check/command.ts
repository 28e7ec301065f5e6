import type { Report } from '../../analysis/report';
import { formatPlural } from '../../gpu/format';
import type { Severity } from '../../rules/rule';
import { reaches } from '../../rules/severity';
import { CannotRunError } from '../../workspace/errors';
import { ExitStatus } from '../exit-status';
import { printDiagnosis, printResult, stdoutColors } from '../terminal';
import { type Analysis, type AnalysisFlags, startAnalysis } from './analysis';
import type { BaselineFlags, BaselineUse } from './baseline';
import { measuredIn, readProfiles } from './measured';
import { allDiagnostics, type Results, shownPath, verbosityOf } from './results';
import { notesOf, totals } from './totals';

export interface CheckFlags extends AnalysisFlags, BaselineFlags {
  readonly format: 'text' | 'json' | 'sarif' | 'github';
  readonly fix?: boolean;
  readonly unsafeFixes?: boolean;
  readonly reportUnusedSuppressions?: boolean;
  readonly failOn: Severity;
  readonly exitZero?: boolean;
}

export async function runCheck(given: readonly string[], flags: CheckFlags): Promise<void> {
  if (flags.unsafeFixes && !flags.fix) throw new CannotRunError('--unsafe-fixes works only together with --fix.');
  const { format } = flags;
  const analysis = await startAnalysis('check', given, flags);
  const { settings } = analysis.configuration;
  if (analysis.files.length === 0 && flags.changed && format === 'text' && !flags.writeBaseline) return;

  // Both are read first, so that a bad file is refused before the long part.
  const baselineFile = flags.writeBaseline ?? flags.baseline ?? settings.baseline ?? false;
  const baseline =
    baselineFile === false ? undefined : (await import('./baseline')).openBaseline(baselineFile, analysis, flags);
  // A commit hook should not wait for a large trace that the settings name.
  const showsProfiles = format === 'json' || (format === 'text' && flags.verbose);
  const profiles = await readProfiles(flags.profile, showsProfiles ? settings.profiles : []);

  let report = await analysis.firstReport();
  let fixesFailed = false;
  if (flags.fix) {
    fixesFailed = !(await fix(analysis, report, baseline, flags));
    report = await analysis.nextReport();
  }

  const results: Results = {
    report,
    workingFolder: process.cwd(),
    withUnusedSuppressions: flags.reportUnusedSuppressions ?? false,
    verbosity: verbosityOf(flags),
    measuredOf: await measuredIn(report, profiles),
    ...baseline?.settle(report),
  };
  const fails = !flags.exitZero && allDiagnostics(results).some(({ severity }) => reaches(severity, flags.failOn));
  process.exitCode = fixesFailed ? ExitStatus.cannotRun : fails ? ExitStatus.faultsFound : ExitStatus.clean;
  printResult(await render(results, format));
  if (format === 'github') for (const line of [...notesOf(results), ...totals(results)]) printDiagnosis(line);
  await analysis.finish();
}

/** Returns whether every file could be written. */
async function fix(
  analysis: Analysis,
  report: Report,
  baseline: BaselineUse | undefined,
  { unsafeFixes = false, quiet }: CheckFlags,
): Promise<boolean> {
  const { fixFiles } = await import('./fix');
  const { applied, written, failures } = fixFiles(analysis.analyzer, report, {
    root: analysis.root,
    files: analysis.files,
    unsafe: unsafeFixes,
    sift: baseline?.sift,
  });
  for (const { path, reason } of failures) {
    printDiagnosis(`error: Cannot fix ${shownPath(process.cwd(), path)}: ${reason}`);
  }
  if (!quiet || applied > 0) {
    printDiagnosis(`Applied ${formatPlural(applied, 'fix', 'fixes')} in ${formatPlural(written, 'file')}.`);
  }
  return failures.length === 0;
}

async function render(results: Results, format: CheckFlags['format']): Promise<string> {
  switch (format) {
    case 'text':
      return (await import('./text')).renderText(results, stdoutColors());
    case 'json':
      return (await import('./json')).renderJson(results);
    case 'sarif':
      return (await import('./sarif')).renderSarif(results);
    case 'github':
      return (await import('./github')).renderGithub(results);
  }
}
