import type { Target } from '../gpu/gpu';
import type { Problem } from '../workspace/errors';
import type { Settings } from '../workspace/settings';
import type { Report } from './report';

export interface AnalyzerOptions {
  /** The workspace folder, absolute. The command line gets it from `findRoot` of `workspace/root.ts`. */
  readonly root: string;
  /** From the editor or the flags; they win over the settings file. Relative paths start at `root`. */
  readonly settings: Settings;
}

/** Plain data. */
export interface Configuration {
  /** The settings file and the editor's or the flags' settings, merged. */
  readonly settings: Settings;
  readonly targets: readonly Target[];
  readonly targetSource: 'setting' | 'settings-file' | 'nvidia-smi' | 'default';
  /** What compile_commands.json builds for, such as `sm_86`. */
  readonly buildArchitectures: readonly string[];
  /** The command line stops at these. The editor shows them and goes on without the faulty values. */
  readonly problems: readonly Problem[];
}

export interface Progress {
  readonly done: number;
  readonly total: number;
  /** The file that is being worked on. */
  readonly path: string;
}

export interface CheckOptions {
  /** Polled often. What it throws leaves `check`, and the units finished so far stay cached. */
  readonly throwIfCancelled?: () => void;
  readonly onProgress?: (progress: Progress) => void;
  /** For typing in a header: check it through at most this many includers, those with an open buffer first. */
  readonly maxIncluders?: number;
}

export interface MeasureOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface MeasureResult {
  /** New figures arrived, so `check` has more to say. */
  readonly changed: boolean;
  /** Each with its cause, and each given only once. A file's failure is also in its notes. */
  readonly failures: readonly string[];
}

/** The one entry point of the analysis. All paths are absolute. */
export interface Analyzer {
  /** Replaces the settings. `detectedGpu` is the target when none is set: the first of `detectGpus()`. */
  configure(settings: Settings, detectedGpu?: string): void;
  configuration(): Configuration;
  /** An open buffer wins over the disk; undefined closes it. */
  setBuffer(path: string, text: string | undefined): void;
  /** A file or folder was created, changed or deleted on disk. The settings file and the build's flags reload too. */
  fileChanged(path: string): void;
  /** The files that these files and folders mean, sorted. Throws `CannotRunError` for a missing path. */
  discover(paths: readonly string[]): string[];
  /** Whether `exclude` leaves the file out. */
  isExcluded(path: string): boolean;
  /**
   * One `FileReport` for each path, then one for each other header whose launches they hold (see `FileReport`).
   * Cheap for whatever has not changed, so after any change simply check every open file again.
   */
  check(paths: readonly string[], options?: CheckOptions): Report;
  /** Runs nvcc, if enabled, on the saved files behind these paths. Later checks use the figures. Never rejects. */
  measure(paths: readonly string[], options?: MeasureOptions): Promise<MeasureResult>;
}

export declare function createAnalyzer(options: AnalyzerOptions): Promise<Analyzer>;
