// From paths and flags to a report, for `check` and `launches`.
import { type Analyzer, createAnalyzer } from '../../analysis/analyzer';
import type { Report } from '../../analysis/report';
import { tuneEngine, tuneForManyUnits } from '../../boot/tuning';
import { recorded } from '../../cache/recording';
import { diskStore } from '../../cache/store';
import type { Configuration } from '../../workspace/configuration';
import { CannotRunError } from '../../workspace/errors';
import { diskFileSystem } from '../../workspace/file-system';
import { loadGrammars } from '../../workspace/grammars';
import { isInside } from '../../workspace/paths';
import { findRoot } from '../../workspace/root';
import { printable, printDiagnosis } from '../terminal';
import { defaultJobs, startHelper } from './helper-threads';
import { type WithProgress, withoutProgress, withProgress } from './progress';
import { existingPath, type SettingFlags, settingsFromFlags } from './settings-flags';
import { storedOutcome, storeOutcome } from './stored-check';

export interface AnalysisFlags extends SettingFlags {
  readonly changed?: boolean;
  readonly profile?: readonly string[];
  readonly quiet?: boolean;
  readonly verbose?: boolean;
  readonly jobs?: number;
  readonly cache: boolean;
}

export interface Analysis {
  readonly root: string;
  readonly analyzer: Analyzer;
  readonly configuration: Configuration;
  /** Those that the paths mean. */
  readonly files: readonly string[];
  /** Whether the paths mean this file, or would if it could still launch. */
  covers(file: string): boolean;
  /** Call it once. It takes what earlier runs and other threads can contribute. */
  firstReport(): Promise<Report>;
  /** After files were changed. */
  nextReport(): Promise<Report>;
  /** Keeps the results for later runs. */
  finish(): Promise<void>;
}

const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** @throws CannotRunError for a bad path, flag or setting. */
export async function startAnalysis(
  command: string,
  given: readonly string[],
  flags: AnalysisFlags & { readonly fix?: boolean },
): Promise<Analysis> {
  const paths = (given.length > 0 ? given : ['.']).map((entry) => existingPath(command, entry));
  const root = findRoot(process.cwd(), paths);
  tuneEngine();
  tuneForManyUnits();
  await loadGrammars();
  const setup = { root, settings: settingsFromFlags(flags, root) };
  const store = flags.cache ? diskStore() : undefined;
  const { system, recording } = recorded(diskFileSystem);
  // nvcc and fixes do more than read the disk.
  const keeper = flags.nvcc || flags.fix ? undefined : store;
  const analyzer = createAnalyzer({ ...setup, store, fileSystem: keeper ? system : diskFileSystem });
  const configuration = analyzer.configuration();
  for (const { message } of configuration.warnings) printDiagnosis(`warning: ${message}`);
  if (configuration.problems.length > 0) {
    throw new CannotRunError(configuration.problems.map(({ message }) => message).join('\n'));
  }

  const key = [setup, paths, flags.changed];
  const stored = keeper && (await storedOutcome(keeper, key));
  const files = stored?.files ?? (flags.changed ? analyzer.affectedBy(paths) : analyzer.discover(paths));
  const warnings = stored?.warnings ?? discoveryWarnings(analyzer, files, flags);
  for (const message of warnings) printDiagnosis(`warning: ${printable(message)}`);

  const showing = flags.quiet ? withoutProgress : withProgress;
  const named = new Set(files);
  let report: Report | undefined;
  const nextReport = async (): Promise<Report> => {
    if (flags.nvcc) await compile(analyzer, files, showing);
    return (report = forTerminal(await showing('Checking', (onProgress) => analyzer.check(files, { onProgress }))));
  };
  return {
    ...{ root, analyzer, configuration, files, nextReport },
    covers: (file) =>
      named.has(file) || (!flags.changed && paths.some((entry) => isInside(entry, file)) && !analyzer.isExcluded(file)),
    async firstReport() {
      if (stored) return stored.report;
      await analyzer.restore(files);
      const jobs = flags.jobs ?? defaultJobs();
      await showing('Checking', (onProgress) =>
        analyzer.prepare(files, { jobs, startHelper: () => startHelper(setup), onProgress }),
      );
      return nextReport();
    },
    async finish() {
      if (!report || files.length === 0) return;
      await Promise.all([
        keeper && storeOutcome(keeper, key, recording, { report, files, warnings }),
        analyzer.persist(),
      ]);
      await store?.trim();
    },
  };
}

/** What only the editor shows is most of a report, and some of it is worked out on demand. */
export function forTerminal(report: Report): Report {
  const files = report.files.map(
    ({ path, notes, minorNotes = [], failures, refusal, launches, inactiveLaunches, unusedSuppressions }) => ({
      ...{ path, notes, minorNotes, failures, refusal, launches, inactiveLaunches, unusedSuppressions },
      linkedLaunches: [],
      dependencies: [],
    }),
  );
  return { ...report, files };
}

function discoveryWarnings(analyzer: Analyzer, files: readonly string[], { changed }: AnalysisFlags): string[] {
  const none =
    files.length === 0 && !changed ? ['No CUDA file, and no C, C++ or Python file that launches, was found.'] : [];
  return [...analyzer.discoveryWarnings(), ...none];
}

async function compile(analyzer: Analyzer, files: readonly string[], showing: WithProgress): Promise<void> {
  const { failures } = await showing('Compiling', (onProgress) =>
    untilInterrupted((signal) => analyzer.measure(files, { signal, onProgress })),
  );
  for (const failure of new Set(failures)) printDiagnosis(`warning: ${failure}`);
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
