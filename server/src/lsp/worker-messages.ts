import type { MeasureResult, Progress } from '../analysis/analyzer';
import type { FileReport } from '../analysis/report';
import type { Entry } from '../baseline/format';
import type { Target } from '../gpu/gpu';
import type { Problem } from '../workspace/errors';
import type { TargetInfo } from './protocol';

// What passes between the server's two threads.

/** The editor's `cudaLaunchLint` settings, not yet validated. */
export type Section = Readonly<Record<string, unknown>>;

export interface Environment {
  readonly folders: readonly { readonly path: string; readonly section: Section }[];
  /** For files outside every folder. */
  readonly section: Section;
  readonly detectedGpus: readonly string[];
  readonly trusted: boolean;
}

/** What has changed since the last request. */
export interface Changes {
  readonly environment: Environment | undefined;
  /** Undefined text closes the buffer. */
  readonly buffers: ReadonlyMap<string, string | undefined>;
  readonly files: ReadonlySet<string>;
}

export interface CheckedFile {
  readonly report: FileReport;
  readonly targets: readonly Target[];
  /** The paths that its project's settings give. */
  readonly profiles: readonly string[];
  /** The baseline's entries for it that no finding matches. */
  readonly stale: readonly Entry[];
  readonly isRevision: boolean;
  /** It is a header, and only its first includer has been checked so far. */
  readonly isPartial: boolean;
}

export interface Project {
  readonly target: TargetInfo;
  readonly problems: readonly Problem[];
  /** Where its settings, its build's flags, its profiles and its baseline may be read from. */
  readonly files: readonly string[];
}

export interface Discovery {
  readonly files: readonly string[];
  /** What may have been missed, and why. */
  readonly warnings: readonly string[];
}

interface Operations {
  check(params: {
    path: string;
    maxIncluders: number | undefined;
    mayRevise: boolean;
    onlyIfItCanLaunch: boolean;
  }): CheckedFile | 'excluded' | 'cannot-launch' | 'cancelled';
  /** The projects that hold these files and folders, each once. */
  projects(params: { paths: readonly string[] }): Project[];
  discover(params: { folders: readonly string[] }): Discovery;
  measure(params: { path: string }): MeasureResult;
}

export type Operation = keyof Operations;
export type ParamsOf<Name extends Operation> = Parameters<Operations[Name]>[0];
export type ResultOf<Name extends Operation> = ReturnType<Operations[Name]>;

export type Call = { [Name in Operation]: { readonly operation: Name; readonly params: ParamsOf<Name> } }[Operation];

export type ToWorker =
  | { readonly id: number; readonly changes: Changes; readonly call: Call }
  /** Stops a `measure`. A `check` is stopped sooner through `WorkerData.cancelledCheck`. */
  | { readonly abort: number };

export type FromWorker = { readonly id: number } & (
  { readonly result: ResultOf<Operation> } | { readonly progress: Progress }
);

export interface WorkerData {
  /** Shared memory that holds the id of the last check to be cancelled. */
  readonly cancelledCheck: Int32Array;
}
