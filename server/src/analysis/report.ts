import type { Measurement } from '../compiler/measurement';
import type { Target, Triple } from '../gpu/gpu';
import type { Occupancy, OccupancyQuery } from '../gpu/occupancy';
import type { Severity } from '../rules/rule';
import type { Location } from '../workspace/location';

// What every adapter shows. Plain data that survives `structuredClone`, with no source text.

export type { Location, Measurement };

export interface FixReport {
  readonly title: string;
  /** It cannot change a working program. */
  readonly safe: boolean;
  readonly edits: readonly { readonly location: Location; readonly text: string }[];
}

export interface Diagnostic {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  /** Diagnostics that share it are shown once. */
  readonly cause: string;
  /** The names of the targets that it holds for. */
  readonly gpus: readonly string[];
  /** May lie in another file than the launch: the call that passes the bad size to a wrapper. */
  readonly location: Location;
  readonly related: readonly { readonly location: Location; readonly message: string }[];
  readonly fixes: readonly FixReport[];
  /** Adds a comment that silences it. Not among `fixes`, so that `--fix` never applies it. */
  readonly suppression: FixReport;
  /** Another diagnostic of this launch says the same: JSON lists both, people see one. */
  readonly folded: boolean;
}

export interface SizeReport {
  readonly value: number | null;
  /** `kThreads`, `⌈n/128⌉`; undefined for a bare number. */
  readonly formula: string | undefined;
  readonly whyUnknown: string | undefined;
}

export interface KernelReport {
  readonly name: string;
  /** `name`, with enumerators in place of their numbers. */
  readonly label?: string | undefined;
  /** Outermost first. An unnamed one is left out. */
  readonly namespaces: readonly string[];
  /** Only where it has overloads: its parameters' types, as a demangler prints them. Null is unknown. */
  readonly overload?: readonly (string | null)[] | undefined;
  readonly definition: Location;
  readonly staticShared: number;
  readonly staticSharedDoubt: string | undefined;
  /** From `__launch_bounds__`. */
  readonly maxThreads: number | undefined;
  readonly blockIsFixed: boolean;
}

export interface OccupancyReport {
  /** The name of a target in `Report.targets`; the figures are for its `assumed` GPU. */
  readonly target: string;
  readonly query: OccupancyQuery;
  readonly result: Occupancy;
  readonly measurement: Measurement | undefined;
}

export interface ConfigReport {
  readonly grid: Triple<SizeReport>;
  readonly block: Triple<SizeReport>;
  readonly shared: SizeReport;
  /** What one more thread adds to `shared`. Null: it follows the block in some other way. */
  readonly sharedPerThread: number | null;
  readonly kernel: KernelReport | undefined;
  /** The calls that lead here, innermost first. A call that `wraps` stands for the launch in the editor. */
  readonly callers: readonly { readonly callee: string; readonly location: Location; readonly wraps: boolean }[];
  /** The macros and variables behind the sizes and tiles: each name where it is defined, and its value's text. */
  readonly constants: readonly {
    readonly name: string;
    readonly location: Location;
    readonly valueLocation: Location | undefined;
  }[];
  /** The targets on which the launch runs this way. */
  readonly targets: readonly string[];
  /** The targets on which an error stops this configuration. */
  readonly failsOn: readonly string[];
  /** Why it is no error, although it breaks a limit as it stands. */
  readonly unproved?: string | undefined;
  /** Why the sizes are no witness to a fault. */
  readonly doubt: string | undefined;
  /** One for each of `targets`; empty when the block is unknown. */
  readonly occupancy: readonly OccupancyReport[];
}

export interface LaunchReport {
  /** The `<<<`, the API's name or the macro use. */
  readonly at: Location;
  /** The whole launch. */
  readonly extent: Location;
  readonly kernel: string;
  /** For a launch that is written in Python: `Numba`, `CuPy`, `Triton` and so on. */
  readonly library?: string | undefined;
  /** Why nvcc gave no figures for it, where it was run and failed. */
  readonly compileFailure?: string | undefined;
  /** Sorted, unknowns last. Two may have equal sizes and differ in kernel or caller. Empty for a dead launch. */
  readonly configs: readonly ConfigReport[];
  readonly diagnostics: readonly Diagnostic[];
}

export interface InactiveLaunchReport {
  readonly at: Location;
  readonly region: Location;
  readonly condition: string;
  readonly enablingDefine: string | undefined;
}

export interface FileReport {
  readonly path: string;
  /** What was skipped, inactive or cut short, and why. */
  readonly notes: readonly string[];
  /** Those that matter to no launch, such as most missing headers. They are shown only on request. */
  readonly minorNotes?: readonly string[];
  /** Those of `notes` which say that the file, or a part of it, could not be checked. */
  readonly failures: readonly string[];
  /** The one which says so of the whole file. */
  readonly refusal: string | undefined;
  /** The launches written in this file. */
  readonly launches: readonly LaunchReport[];
  /** Launches written elsewhere that this file calls, feeds or holds the kernel of, with just those configs. */
  readonly linkedLaunches: readonly LaunchReport[];
  readonly inactiveLaunches: readonly InactiveLaunchReport[];
  /** Suppression comments that silence nothing. */
  readonly unusedSuppressions: readonly Location[];
  /** The files whose change makes this report out of date. */
  readonly dependencies: readonly string[];
}

export interface Report {
  readonly targets: readonly Target[];
  /** The files asked for, in that order; then the headers that they launch through. A launch is in `launches` once. */
  readonly files: readonly FileReport[];
  /** `mayRevise` was made use of. */
  readonly isRevision: boolean;
  /** `maxIncluders` was, so that a header's report is provisional. */
  readonly isPartial: boolean;
}
