import { type Analyzer, type AnalyzerOptions, createAnalyzer } from '../../analysis/analyzer';
import type { Report } from '../../analysis/report';
import { tuneEngine } from '../../boot/tuning';
import { recorded } from '../../cache/recording';
import { diskStore } from '../../cache/store';
import { formatPlural } from '../../gpu/format';
import type { Severity } from '../../rules/rule';
import { reaches } from '../../rules/severity';
import { CannotRunError } from '../../workspace/errors';
import { diskFileSystem } from '../../workspace/file-system';
import { loadGrammars } from '../../workspace/grammars';
import { findRoot } from '../../workspace/root';
import { ExitStatus } from '../exit-status';
import { printable, printDiagnosis, printResult, stdoutColors } from '../terminal';
import { defaultJobs, startHelper } from './helper-threads';
import { allDiagnostics, type Results, shownPath } from './results';
import { withProgress } from './progress';
import { absolutePaths, type SettingFlags, settingsFromFlags } from './settings-flags';
import { storedOutcome, storeOutcome } from './stored-check';
import { notesOf, totals } from './totals';

export interface CheckFlags extends SettingFlags {
  readonly format: 'text' | 'json' | 'sarif' | 'github';
  readonly changed?: boolean;
  readonly fix?: boolean;
  readonly unsafeFixes?: boolean;
  readonly reportUnusedSuppressions?: boolean;
  readonly failOn: Severity;
  readonly exitZero?: boolean;
  readonly jobs?: number;
  readonly cache: boolean;
}

const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export async function runCheck(given: readonly string[], flags: CheckFlags): Promise<void> {
  if (flags.unsafeFixes && !flags.fix) throw new CannotRunError('--unsafe-fixes works only together with --fix.');
  const workingFolder = process.cwd();
  const paths = absolutePaths(given.length > 0 ? given : ['.']);
  const root = findRoot(workingFolder, paths);
  tuneEngine();
  await loadGrammars();
  const setup = { root, settings: settingsFromFlags(flags) };
  const store = flags.cache ? diskStore() : undefined;
  const { system, recording } = recorded(diskFileSystem);
  // nvcc and fixes do more than read the disk.
  const keeper = flags.nvcc || flags.fix ? undefined : store;
  const analyzer = createAnalyzer({ ...setup, store, fileSystem: keeper ? system : diskFileSystem });
  const { problems, warnings: ignored } = analyzer.configuration();
  for (const { message } of ignored) printDiagnosis(`warning: ${message}`);
  if (problems.length > 0) throw new CannotRunError(problems.map(({ message }) => message).join('\n'));

  const key = [setup, paths, flags.changed];
  const stored = keeper && (await storedOutcome(keeper, key));
  const files = stored ? [] : flags.changed ? analyzer.affectedBy(paths) : analyzer.discover(paths);
  const warnings = stored?.warnings ?? discoveryWarnings(analyzer, files, flags);
  for (const message of warnings) printDiagnosis(`warning: ${printable(message)}`);
  if (!stored && files.length === 0 && flags.changed && flags.format === 'text') return;
  let report = stored?.report ?? (await prepared(analyzer, files, setup, flags));
  let fixesFailed = false;
  if (flags.fix) {
    const { fixFiles } = await import('./fix');
    const { applied, written, failures } = fixFiles(analyzer, report, {
      root,
      files,
      unsafe: flags.unsafeFixes ?? false,
    });
    for (const { path, reason } of failures)
      printDiagnosis(`error: Cannot fix ${shownPath(workingFolder, path)}: ${reason}`);
    printDiagnosis(`Applied ${formatPlural(applied, 'fix', 'fixes')} in ${formatPlural(written, 'file')}.`);
    fixesFailed = failures.length > 0;
    report = await analyse(analyzer, files, flags);
  }

  const results = { report, workingFolder, withUnusedSuppressions: flags.reportUnusedSuppressions ?? false };
  const fails = !flags.exitZero && allDiagnostics(results).some(({ severity }) => reaches(severity, flags.failOn));
  process.exitCode = fixesFailed ? ExitStatus.cannotRun : fails ? ExitStatus.faultsFound : ExitStatus.clean;
  printResult(await render(results, flags.format));
  if (flags.format === 'github') printDiagnosis([...notesOf(results), ...totals(results)].join('\n'));
  if (files.length === 0) return;
  await Promise.all([keeper && storeOutcome(keeper, key, recording, { report, warnings }), analyzer.persist()]);
  await store?.trim();
}

function discoveryWarnings(analyzer: Analyzer, files: readonly string[], { changed }: CheckFlags): string[] {
  const none = files.length === 0 && !changed ? ['No CUDA file, and no C or C++ file that launches, was found.'] : [];
  return [...analyzer.discoveryWarnings(), ...none];
}

/** The first report, with what earlier runs and other threads can contribute. */
async function prepared(
  analyzer: Analyzer,
  files: readonly string[],
  setup: AnalyzerOptions,
  flags: CheckFlags,
): Promise<Report> {
  await analyzer.restore(files);
  await withProgress('Checking', (onProgress) =>
    analyzer.prepare(files, { jobs: flags.jobs ?? defaultJobs(), startHelper: () => startHelper(setup), onProgress }),
  );
  return analyse(analyzer, files, flags);
}

async function analyse(analyzer: Analyzer, files: readonly string[], { nvcc }: CheckFlags): Promise<Report> {
  if (nvcc) {
    const { failures } = await withProgress('Compiling', (onProgress) =>
      untilInterrupted((signal) => analyzer.measure(files, { signal, onProgress })),
    );
    for (const failure of failures) printDiagnosis(`warning: ${failure}`);
  }
  return withProgress('Checking', (onProgress) => analyzer.check(files, { onProgress }));
}

/** nvcc runs in a process group of its own, which Ctrl-C does not reach: stop it first, and then die of the signal. */
async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => controller.abort(signal);
  for (const signal of INTERRUPTIONS) process.once(signal, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of INTERRUPTIONS) process.off(signal, interrupt);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason as NodeJS.Signals);
  }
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
