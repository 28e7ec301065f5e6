import type { Location, Position, Range } from 'vscode-languageserver';
import type { Gpu, Target } from '../gpu/gpu';
import type { OccupancyQuery } from '../gpu/occupancy';
import type { Axes } from '../gpu/shape';
import type { Profiler } from '../profiles/profile';
import type { Severity } from '../rules/rule';
import type { Measurements } from './measurements';

// What the server says beyond LSP. Only types and names, so that a client can import it at no cost.

export const SETTINGS_SECTION = 'cudaLaunchLint';
export const NOTEBOOK_TYPE = 'jupyter-notebook';

export interface CellLocation extends Location {
  /** In a notebook: the cell, counted from 1. `uri` is then the cell's while the notebook is open, else the file's. */
  readonly cell?: number;
}

/** The `client` key of `initializationOptions`; its other keys are settings. */
export interface ClientOptions {
  /** Hovers may hold SVG images, `$(icon)`s, coloured `<span>`s and links to `Command`s, all of which the client has. */
  readonly richMarkdown?: boolean;
  /** The client handles the server's requests and notifications in `Method`. */
  readonly extendedProtocol?: boolean;
  /** When false the server runs no program, not nvcc, nvidia-smi or git. True if left out. */
  readonly trusted?: boolean;
}

/** Commands that hover links and code actions run. Only a client with `richMarkdown` is sent them. */
export const Command = {
  /** No argument, or a GPU's name. */
  selectGpu: 'cudaLaunchLint.selectGpu',
  /** No argument, or GPU names to start from, one an argument. */
  compareGpus: 'cudaLaunchLint.compareGpus',
  /** No argument (the cursor), or a `LaunchParams`. */
  exploreLaunch: 'cudaLaunchLint.exploreLaunch',
  /** `NAME` or `NAME=VALUE`, to add to the `defines` setting, then the document's URI. */
  addDefine: 'cudaLaunchLint.addDefine',
  /** No argument. Turns nvcc on and compiles the open files, after asking for consent if there is none. */
  measureRegisters: 'cudaLaunchLint.measureRegisters',
  /** No argument, or the profile's `Uri`. */
  importProfile: 'cudaLaunchLint.importProfile',
  /** No argument. */
  openNvccSettings: 'cudaLaunchLint.openNvccSettings',
  /** No argument. */
  manageTrust: 'cudaLaunchLint.manageTrust',
  /** The documents' URIs, one an argument. */
  saveDocuments: 'cudaLaunchLint.saveDocuments',
  /** No argument. */
  showLog: 'cudaLaunchLint.showLog',
} as const;

export const Method = {
  /** Request: `TargetParams` to `TargetInfo`. */
  target: 'cudaLaunchLint/target',
  /** Request: `LaunchParams` to `LaunchDetails`, or null where the position has no launch. */
  launch: 'cudaLaunchLint/launch',
  /** Request: no parameters to `FileOverview[]`: the open files, and those of the last workspace check. */
  overview: 'cudaLaunchLint/overview',
  /**
   * Request: `CheckWorkspaceParams` to `WorkspaceSummary`. It publishes diagnostics for closed files too, and keeps
   * them up to date. Cancel it as any request; what was checked by then stays, and is kept up too.
   */
  checkWorkspace: 'cudaLaunchLint/checkWorkspace',
  /** Request: `ProfileParams` to `ProfileSummary`. It changes no setting. */
  readProfile: 'cudaLaunchLint/readProfile',
  /** Notification to the server: `TrustParams`. */
  didChangeTrust: 'cudaLaunchLint/didChangeTrust',
  /** Notification to the server, no parameters: forget a refusal to run nvcc, and compile the open files. */
  compileAgain: 'cudaLaunchLint/compileAgain',

  /** Notification from the server, no parameters: `target` may now give another answer. */
  targetChanged: 'cudaLaunchLint/targetChanged',
  /** Notification from the server, no parameters: `overview` and `launch` may now give other answers. */
  launchesChanged: 'cudaLaunchLint/launchesChanged',
  /**
   * Request from the server: `NvccConsentParams` to a boolean. It comes before the first compile, when `nvcc.enable`
   * is on in a trusted workspace, and again only if the nvcc settings change, or after `compileAgain`.
   * The client remembers the user's answer.
   */
  nvccConsent: 'cudaLaunchLint/nvccConsent',
  /** Notification from the server: `NvccStatus`. A failed compile comes once, as `window/showMessage`. */
  nvccStatus: 'cudaLaunchLint/nvccStatus',
} as const;

/**
 * A diagnostic's `codeDescription.href` is the `file:` URI of `CODE.md` in this folder of the package. The server finds
 * it from its own bundle in `dist/`.
 */
export const RULE_PAGES_FOLDER = 'docs/rules';

export interface TargetParams {
  /** The document whose folder's settings are meant; the first folder's if left out. */
  readonly uri?: string;
}

export type TargetSource = 'setting' | 'settings-file' | 'detected' | 'default';

export interface GpuSuggestion {
  /** A value for the `gpu` setting. */
  readonly name: string;
  /** Reported by nvidia-smi, named by compile_commands.json, or described in `customGpus`. */
  readonly origin: 'detected' | 'build' | 'custom';
  readonly gpu: Gpu;
}

export interface TargetInfo {
  readonly targets: readonly Target[];
  readonly source: TargetSource;
  /** For the top of the picker, in this order. */
  readonly suggestions: readonly GpuSuggestion[];
}

/** Any position that has a hover: a launch, a wrapper's caller, a kernel's definition or a constant. */
export interface LaunchParams {
  readonly uri: string;
  readonly position: Position;
  /** Asks for the site of an earlier answer again; `position` is then ignored. */
  readonly following?: Following;
}

/** What tells a site from the others of its file. A client only hands it back. */
export interface SiteMark {
  readonly kind: string;
  readonly kernel: string;
  /** The texts of all sites of this kind and kernel, and which of them it is. */
  readonly peers: readonly string[];
  readonly index: number;
}

export interface Following {
  readonly mark: SiteMark;
  /** Where edits have moved the site; left out if they replaced it. */
  readonly range?: Range;
}

/** One way in which a launch runs on one target. */
export interface LaunchVariant {
  /** The instantiation, or the callee as written. */
  readonly kernel: string;
  /** For a launch that is written in Python. */
  readonly library: string | undefined;
  /** What shared memory over the default takes: `an opt-in with cudaFuncSetAttribute`. */
  readonly optIn: string | undefined;
  readonly location: CellLocation;
  readonly gpu: Gpu;
  /** The target is "any", and `gpu` stands for it. */
  readonly assumed: boolean;
  /** For display: `32 × 8`, `⌈n/128⌉`, `?`. */
  readonly block: string;
  readonly grid: string;
  readonly blockAxes: Axes;
  readonly gridAxes: Axes;
  /** Blocks in the grid; null is unknown. */
  readonly gridBlocks: number | null;
  /** The calculator's inputs. Undefined when the block is unknown. */
  readonly query: OccupancyQuery | undefined;
  /** These two are known even where the block is not. An unknown dynamic size is null. */
  readonly staticShared: number;
  readonly dynamicShared: number | null;
  /** What one more thread adds to the dynamic size. Null: it follows the block in some other way. */
  readonly sharedPerThread: number | null;
  /** From `__launch_bounds__`. */
  readonly maxThreads: number | undefined;
  readonly blockIsFixed: boolean;
  /** `query` holds a register count measured before the last edit. */
  readonly stale: boolean;
  /** An error stops it. */
  readonly fails: boolean;
  /** Why its sizes are not certain. */
  readonly doubt: string | undefined;
  readonly measured: Measurements;
  readonly filled: Filled | undefined;
}

/** The calculator's inputs, with a profile's figures for what the source leaves unknown. */
export interface Filled {
  /** Its path. */
  readonly profile: string;
  /** What it gave: `block`, `registers`, `shared memory`. */
  readonly figures: readonly string[];
  readonly query: OccupancyQuery;
  /** On the target, from 0 to 1. */
  readonly occupancy: number;
}

/** The location is that of the site that was found. */
export interface LaunchDetails extends CellLocation {
  /** Never empty. */
  readonly variants: readonly LaunchVariant[];
  readonly mark: SiteMark;
}

export interface LaunchOverview extends CellLocation {
  /** It is the call of a wrapper, whose launch has a row too. */
  readonly isCall: boolean;
  readonly kernel: string;
  /** Plain text, as in the inlay hint: `256 threads · ≤ 67%`. */
  readonly summary: string;
  /** Its two parts: `256 threads`, and `≤ 67%` or `cannot launch`. Either is left out where the summary has none. */
  readonly size?: string;
  readonly outcome?: string;
  /** The lowest, from 0 to 1. It is 0 where the launch may not start, and null where no block is known. */
  readonly occupancy: number | null;
  readonly findings: readonly {
    readonly code: string;
    readonly severity: Severity;
    readonly message: string;
    readonly location: CellLocation;
  }[];
}

/** Files with no launch are left out. */
export interface FileOverview {
  readonly uri: string;
  readonly launches: readonly LaunchOverview[];
}

export interface CheckWorkspaceParams {
  /** Standard work-done progress (begin, report with a percentage and the file's name, end) is sent on this token. */
  readonly workDoneToken?: string | number;
}

export interface WorkspaceSummary {
  readonly files: number;
  readonly launches: number;
  readonly errors: number;
  readonly warnings: number;
}

export interface ProfileParams {
  /** Absolute. */
  readonly path: string;
}

export type ProfileSummary =
  | { readonly profiler: Profiler; readonly kernels: number; readonly warnings: readonly string[] }
  /** Why it was not read. There may be several lines. */
  | { readonly problem: string };

export interface TrustParams {
  readonly trusted: boolean;
}

export interface NvccConsentParams {
  /** The program that would run. */
  readonly nvcc: string;
}

export interface NvccStatus {
  /** The paths being compiled or waiting to be; empty when idle. */
  readonly compiling: readonly string[];
}
