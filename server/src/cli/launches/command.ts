import { type AnalysisFlags, startAnalysis } from '../check/analysis';
import { measuredIn, readProfiles } from '../check/measured';
import { type Results, verbosityOf } from '../check/results';
import { launchTotals, notesOf } from '../check/totals';
import { printDiagnosis, printResult } from '../terminal';
import { launchesCsv, launchesJson } from './data';
import { rowsOf } from './rows';
import { launchesTable } from './table';

export interface LaunchesFlags extends AnalysisFlags {
  readonly format: 'text' | 'json' | 'csv' | 'markdown';
}

export async function runLaunches(given: readonly string[], flags: LaunchesFlags): Promise<void> {
  const analysis = await startAnalysis('launches', given, flags);
  const profiles = await readProfiles(flags.profile, analysis.configuration.settings.profiles);
  const report = await analysis.firstReport();
  const results: Results = {
    report,
    workingFolder: process.cwd(),
    withUnusedSuppressions: false,
    verbosity: verbosityOf(flags),
    measuredOf: await measuredIn(report, profiles),
  };
  const rows = rowsOf(report);
  const { format } = flags;
  if (format === 'json') {
    printResult(launchesJson(rows, results));
  } else {
    printResult(format === 'csv' ? launchesCsv(rows, results) : launchesTable(rows, results, format));
    // These stay off stdout, so that two tables can be compared.
    for (const line of [...notesOf(results), ...(flags.quiet ? [] : launchTotals(results))]) printDiagnosis(line);
  }
  await analysis.finish();
}
