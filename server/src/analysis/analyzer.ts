import { CachingParser } from '../frontend/cpp/parser';
import type { Store } from '../cache/store';
import type { Compiler } from '../compiler/compiler';
import type { Configuration } from '../workspace/configuration';
import { affectedBy } from '../workspace/changes';
import { diskFileSystem, type FileSystem } from '../workspace/file-system';
import type { Settings } from '../workspace/settings';
import { Workspace } from '../workspace/workspace';
import { CompiledUnits } from './compiled-units';
import { measureUnits } from './measure';
import type { CheckOptions, MeasureOptions, MeasureResult, Progress } from './options';
import { type PrepareOptions, prepareUnits, runTask, type Task } from './parallel';
import { planUnits, runUnits } from './plan';
import type { Report } from './report';
import { buildReport } from './report-builder';
import { StoredUnits } from './stored-units';
import { UnitCache } from './unit-cache';

export type { CheckOptions, Configuration, MeasureOptions, MeasureResult, Progress };

export interface AnalyzerOptions {
  /** The workspace folder, absolute. The command line gets it from `findRoot` of `workspace/root.ts`. */
  readonly root: string;
  /** From the editor or the flags; they win over the settings file. Relative paths start at `root`. */
  readonly settings: Settings;
  /** The disk, unless given. */
  readonly fileSystem?: FileSystem;
  /** Keeps results for later runs. */
  readonly store?: Store | undefined;
}

/** The one entry point of the analysis. All paths are absolute. */
export interface Analyzer {
  /** Replaces the settings. `detectedGpu` is the target when none is set: a name for all of `detectGpus()`. */
  configure(settings: Settings, detectedGpu?: string): void;
  configuration(): Configuration;
  /** An open buffer wins over the disk; undefined closes it. */
  setBuffer(path: string, text: string | undefined): void;
  /** A file or folder was created, changed or deleted on disk. The settings file and the build's flags reload too. */
  fileChanged(path: string): void;
  /** The files that these files and folders mean, sorted. Throws `CannotRunError` for a missing path. */
  discover(paths: readonly string[]): string[];
  /** Of the files that the root means, those that are among these, or may include or be linked with one. */
  affectedBy(changed: readonly string[]): string[];
  /** What `discover` and `affectedBy` may have missed, and why. */
  discoveryWarnings(): string[];
  /** Whether a folder would mean this file, if nothing left it out. */
  canLaunch(path: string): boolean;
  /** Whether `exclude` leaves the file out. */
  isExcluded(path: string): boolean;
  /**
   * One `FileReport` for each path, then one for each other header whose launches they hold or cause a fault in.
   * Cheap for whatever has not changed, so after any change simply check every open file again.
   */
  check(paths: readonly string[], options?: CheckOptions): Report;
  /** Takes from the store what the next `check` of these paths may use. */
  restore(paths: readonly string[], maxIncluders?: number): Promise<void>;
  /** Gives the store what the checks so far have worked out. False if there was nothing. */
  persist(): Promise<boolean>;
  /** Has helpers, which are other analyzers of the same files and settings, do the work of the next `check` of these paths. */
  prepare(paths: readonly string[], options: PrepareOptions): Promise<void>;
  /** A helper's part. Undefined where the unit fails, which the `check` will then tell of. */
  help(task: Task): Uint8Array | undefined;
  /** Runs nvcc, if enabled, on the saved files behind these paths. Later checks use what it says. Never rejects. */
  measure(paths: readonly string[], options?: MeasureOptions): Promise<MeasureResult>;
}

/** A header is worth this many compiles at most: nvcc takes seconds for each. */
const MAX_MEASURED_INCLUDERS = 8;

/** Shared, so that its caches have one bound. */
const parser = new CachingParser();

/** Most runs never use nvcc, so its modules are loaded late. The tests' loader cannot follow an `import()`. */
function createCompiler(workspace: Workspace, store: Store | undefined): Compiler {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { Compiler } = require('../compiler/compiler') as typeof import('../compiler/compiler');
  return new Compiler(workspace, store);
}

export function createAnalyzer({ root, settings, fileSystem = diskFileSystem, store }: AnalyzerOptions): Analyzer {
  const workspace = new Workspace(root, fileSystem, settings);
  const units = new UnitCache(workspace, parser, store !== undefined);
  const stored = store && new StoredUnits(workspace, units, store);
  const unitsBehind = (paths: readonly string[], maxIncluders?: number): string[] =>
    [...planUnits(workspace, paths, maxIncluders).units].filter((unit) => workspace.indexes.finder.mayLaunch(unit));
  let isChecking = false;
  let compiled: CompiledUnits | undefined;
  const usesNvcc = (): boolean => workspace.configuration.settings.nvcc?.enable === true;

  return {
    configure: (settings, detectedGpu) => workspace.configure(settings, detectedGpu),
    setBuffer: (path, text) => workspace.setBuffer(path, text),
    fileChanged: (path) => workspace.fileChanged(path),
    discoveryWarnings: () => workspace.indexes.layout.warnings(),
    isExcluded: (path) => workspace.indexes.layout.isExcluded(path),

    configuration() {
      // A check may ask on another's behalf, and must go on seeing one version of each file.
      if (!isChecking) workspace.refresh();
      return workspace.configuration;
    },

    discover(paths) {
      workspace.refresh();
      return workspace.discover(paths);
    },

    affectedBy(changed) {
      workspace.refresh();
      return affectedBy(workspace, changed);
    },

    canLaunch(path) {
      workspace.refresh();
      return workspace.indexes.finder.canLaunch(path);
    },

    check(paths, options = {}) {
      workspace.refresh();
      isChecking = true;
      try {
        const nvcc = usesNvcc() ? compiled : undefined;
        const run = runUnits(workspace, units, paths, options, nvcc);
        return buildReport(workspace, run, nvcc?.compiler, options.throwIfCancelled);
      } finally {
        isChecking = false;
      }
    },

    async restore(paths, maxIncluders) {
      workspace.refresh();
      await stored?.restore(unitsBehind(paths, maxIncluders));
    },

    persist: async () => (await stored?.persist()) ?? false,

    async prepare(paths, options) {
      workspace.refresh();
      if (options.jobs > 1) await prepareUnits(workspace, units, stored, unitsBehind(paths), new Set(paths), options);
    },

    help: (task) => runTask(workspace, parser, task),

    async measure(paths, options = {}) {
      workspace.refresh();
      if (!usesNvcc() || options.signal?.aborted) return { changed: false, failures: [] };
      compiled ??= new CompiledUnits(workspace, parser, createCompiler(workspace, store));
      const run = runUnits(workspace, units, paths, { maxIncluders: MAX_MEASURED_INCLUDERS });
      return measureUnits(workspace, run, compiled, options);
    },
  };
}
