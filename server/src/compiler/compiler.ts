import { createHash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Store } from '../cache/store';
import { memoised } from '../common/collections';
import type { Architecture } from '../gpu/gpu';
import type { SourceFile } from '../source/source';
import { lineBounds } from '../source/lines';
import type { ConstantAnswers, ConstantQuestion } from '../domain/compile-time';
import type { Kernel } from '../domain/launch';
import type { Refusal } from '../rules/rule';
import { isReadable } from '../workspace/files';
import { displayPath } from '../workspace/paths';
import { expandHome, type Settings } from '../workspace/settings';
import type { Workspace } from '../workspace/workspace';
import { invocationOf } from './arguments';
import { codeFor } from './built-code';
import { digestDeviceCode } from './device-code';
import { type Compiled, compileKernels, type Refused, type RefusedKernel } from './device-compile';
import { doubtAbout } from './doubts';
import { askForConstants } from './host-compile';
import { KeptResults, type Traced } from './kept-results';
import { CompiledKernels } from './match';
import type { Measurement } from './measurement';
import { type Failure, type Job, versionOf } from './nvcc';
import { probedTexts } from './probes';
import type { KernelUsage } from './ptxas';
import { SharedRuns } from './shared-runs';
import type { CompileUnit } from './unit';

const TIMEOUT_MS = 300_000;
const MAX_PARALLEL_RUNS = Math.min(4, availableParallelism());
/** Of kernels, and of the expressions that were asked about. */
const MAX_KEPT = 32_000;
/** They change what nvcc compiles, and show in no argument. */
const ENVIRONMENT = ['NVCC_PREPEND_FLAGS', 'NVCC_APPEND_FLAGS', 'CPATH', 'CPLUS_INCLUDE_PATH', 'INCLUDE'];

interface Figures {
  readonly compiled: Compiled;
  readonly kernels: CompiledKernels<KernelUsage>;
  /** Of the device code and the flags that were compiled. */
  readonly digest: string;
  readonly isDebug: boolean;
  readonly doubt: string | undefined;
}

/** The figures outlive a failed compile, so that a half-typed save makes them stale rather than gone. */
interface State {
  readonly figures: Figures | undefined;
  readonly failure: Failure | undefined;
  readonly refusal?: { readonly kernels: CompiledKernels<RefusedKernel>; readonly content: string } | undefined;
}

/** What was learnt of a unit's constants. It names places in the text, so it holds for that very text alone. */
interface Constants {
  readonly content: string;
  readonly outcome: ConstantAnswers | Failure;
}

/** A compile that is ready to start. */
interface Plan {
  readonly job: Omit<Job, 'limits'>;
  readonly hostCompiler: string | undefined;
  readonly doubt: string | undefined;
  /** Of all that the result rests on, as far as the analysis has read it. */
  readonly key: string;
}

export interface Outcome {
  readonly changed: boolean;
  /** Only when it has not been given before. */
  readonly failure?: string;
}

/** The slots are shared by the analyzers of all workspace folders. */
const limit = pLimit(MAX_PARALLEL_RUNS);

/** Runs nvcc on saved files, and keeps what it said of each unit and architecture. */
export class Compiler {
  private readonly states = new LRUCache<string, State>({
    maxSize: MAX_KEPT,
    sizeCalculation: ({ figures }) => 1 + (figures?.compiled.kernels.length ?? 0),
  });
  private readonly constants = new LRUCache<string, Constants>({
    maxSize: MAX_KEPT,
    sizeCalculation: ({ outcome }) => 1 + ('why' in outcome ? 0 : outcome.size),
  });
  private readonly kept: KeptResults;
  private readonly runs = new SharedRuns<object>();
  private readonly versions = new SharedRuns<string | Failure>();
  private readonly reportedGeneralFailures = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    store?: Store,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {
    this.kept = new KeptResults(store);
  }

  measurementOf(unit: CompileUnit, kernel: Kernel, architecture: Architecture): Measurement | undefined {
    const figures = this.states.get(slotOf(unit, architecture))?.figures;
    const usage = figures?.kernels.find(kernel);
    if (!figures || !usage) return undefined;
    const { symbol: _symbol, staticShared, ...counts } = usage;
    return {
      ...counts,
      staticShared: figures.compiled.knowsShared ? staticShared : Math.max(staticShared, kernel.staticShared),
      stale: figures.digest !== deviceDigestOf(unit),
      isDebug: figures.isDebug,
      doubt: figures.doubt,
    };
  }

  /** Undefined unless this very text compiles only for a newer GPU, because of this kernel. */
  refusalOf(unit: CompileUnit, kernel: Kernel, architecture: Architecture): Refusal | undefined {
    const refusal = this.states.get(slotOf(unit, architecture))?.refusal;
    const refused = refusal && refusal.content === contentOf(unit) ? refusal.kernels.find(kernel) : undefined;
    if (!refused) return undefined;
    const { error, newer, place } = refused;
    const file = place && unit.files.get(path.normalize(place.path));
    return { error, newer, span: file && { file, ...lineBounds(file, place.line) } };
  }

  /** Why the last compile failed, as a clause. */
  failureOf(unit: CompileUnit, architecture: Architecture): string | undefined {
    return this.states.get(slotOf(unit, architecture))?.failure?.why;
  }

  /** Undefined unless this very text was asked about. */
  constantsOf(unit: CompileUnit, architecture: Architecture): ConstantAnswers | Failure | undefined {
    const constants = this.constants.get(slotOf(unit, architecture));
    return constants && constants.content === contentOf(unit) ? constants.outcome : undefined;
  }

  async measure(unit: CompileUnit, architecture: Architecture, signal?: AbortSignal): Promise<Outcome> {
    const files = [...unit.files.keys()].map((file) => this.workspace.files.readSaved(file));
    // A buffer that was never saved has nothing to compile.
    if (!files.every(isReadable)) return { changed: false };
    const saved = { ...unit, files: new Map(files.map((file) => [file.path, file])) };
    const slot = slotOf(unit, architecture);
    const plan = await this.planOf(saved, architecture, signal);
    if (!plan) return { changed: false };
    if ('why' in plan) return this.fail(unit, slot, plan);
    const result = await this.run<Compiled | Refused>(slot, saved, plan, signal, compileKernels);
    if (!result) return { changed: false };
    if ('why' in result) return this.fail(unit, slot, result);
    if ('refused' in result)
      return this.fail(unit, slot, result.failure, {
        kernels: new CompiledKernels(result.refused),
        content: contentOf(saved),
      });

    const before = this.states.get(slot);
    if (before?.figures?.compiled === result && !before.failure) return { changed: false };
    const figures = {
      compiled: result,
      kernels: new CompiledKernels(result.kernels),
      isDebug: plan.job.invocation.args.includes('--device-debug'),
      doubt: plan.doubt,
      digest: deviceDigestOf(saved),
    };
    this.states.set(slot, { figures, failure: undefined });
    return { changed: true };
  }

  /** What stops every compile is left to `measure` to tell. */
  async ask(
    unit: CompileUnit,
    questions: readonly ConstantQuestion[],
    architecture: Architecture,
    signal?: AbortSignal,
  ): Promise<Outcome> {
    if (!this.isSaved(unit)) return { changed: false };
    const slot = slotOf(unit, architecture);
    const plan = await this.planOf(unit, architecture, signal);
    if (!plan || 'why' in plan) return { changed: false };
    const inquiry = { root: this.workspace.root, hostCompiler: plan.hostCompiler, unit, questions };
    const key = hashOf([plan.key, ...probedTexts(unit.main, questions)].flat());
    const outcome = await this.run(`constants ${slot}`, unit, { ...plan, key }, signal, (job) =>
      askForConstants(job, inquiry),
    );
    if (!outcome || outcome === this.constantsOf(unit, architecture)) return { changed: false };
    this.constants.set(slot, { content: contentOf(unit), outcome });
    return { changed: true };
  }

  private fail(unit: CompileUnit, slot: string, failure: Failure, refusal?: State['refusal']): Outcome {
    const before = this.states.get(slot);
    this.states.set(slot, { figures: before?.figures, failure, refusal });
    const isNew = before?.failure?.why !== failure.why;
    const changed = isNew || before.refusal?.content !== refusal?.content;
    if (!isNew || refusal || this.reportedGeneralFailures.has(failure.why)) return { changed };
    if (failure.general) this.reportedGeneralFailures.add(failure.why);
    const subject = failure.general ? '' : ` for ${displayPath(this.workspace.root, unit.main.path)}`;
    return { changed, failure: `Registers were not measured${subject}: ${failure.why}.` };
  }

  private isSaved({ files }: CompileUnit): boolean {
    return [...files.values()].every((file) => this.workspace.files.isSaved(file));
  }

  private async planOf(
    unit: CompileUnit,
    { sm }: Architecture,
    signal?: AbortSignal,
  ): Promise<Plan | Failure | undefined> {
    if (signal) setMaxListeners(0, signal);
    const programs = programsOf(this.workspace.configuration.settings);
    if ('why' in programs) return programs;
    const { nvcc, hostCompiler } = programs;
    const invocation = invocationOf(unit.main.path, unit.flags, unit.impliedFolders, hostCompiler);
    if ('why' in invocation) return { ...invocation, general: false };
    const { timeoutMs } = this;
    const version = await this.versions.join('', nvcc, signal, (stop) => versionOf(nvcc, { timeoutMs, signal: stop }));
    if (typeof version !== 'string') return version;

    const code = codeFor(unit.flags.command, sm);
    const doubt = doubtAbout(this.workspace, unit.main.path, unit.flags, version) ?? code.doubt;
    const job = { nvcc, invocation, code };
    const environment = ENVIRONMENT.map((name) => process.env[name]);
    return {
      job,
      hostCompiler,
      doubt,
      key: hashOf([JSON.stringify([job, version, doubt, environment]), contentOf(unit)]),
    };
  }

  /** Undefined when cancelled or superseded. */
  private run<Result extends object>(
    slot: string,
    unit: CompileUnit,
    { job, key }: Plan,
    signal: AbortSignal | undefined,
    compile: (job: Job) => Promise<Traced<Result> | Failure | undefined>,
  ): Promise<Result | Failure | undefined> {
    const folders = [...unit.flags.includePaths, ...unit.impliedFolders];
    const start = async (stop: AbortSignal): Promise<Traced<Result> | Failure | undefined> => {
      const result = await compile({ ...job, limits: { timeoutMs: this.timeoutMs, signal: stop } });
      this.workspace.files.startRound();
      // A file that was saved again meanwhile may have been compiled in either version.
      return this.isSaved(unit) ? result : undefined;
    };
    return this.runs.join(slot, key, signal, (stop) =>
      this.kept.resultOf(key, folders, () => limit(start, stop)),
    ) as Promise<Result | Failure | undefined>;
  }
}

/** A relative path would mean a program of whichever folder is open. */
function programsOf({ nvcc: given }: Settings): { nvcc: string; hostCompiler: string | undefined } | Failure {
  const nvcc = expandHome(given?.path ?? 'nvcc');
  // nvcc 12.4 does not read this variable itself.
  const host = given?.hostCompiler ?? process.env.NVCC_CCBIN;
  const hostCompiler = host ? expandHome(host) : undefined;
  for (const [setting, program = ''] of Object.entries({ path: nvcc, hostCompiler })) {
    if (!path.isAbsolute(program) && path.basename(program) !== program)
      return { why: `nvcc.${setting} must be absolute or a bare name, and is ${program}`, general: true };
  }
  return { nvcc, hostCompiler };
}

const slotOf = ({ main }: CompileUnit, { sm }: Architecture): string => `${sm} ${main.path}`;

const flagsTextOf = ({ main, flags, impliedFolders }: CompileUnit): string =>
  JSON.stringify([invocationOf(main.path, flags, impliedFolders), flags.command]);

const deviceDigestOf = memoised((unit: CompileUnit): string => {
  const macros = unit.flags.defines.map((define) => define.split(/\W/, 1)[0]!);
  return flagsTextOf(unit) + digestDeviceCode([...unit.files.values()], macros);
});

const hashOfFile = memoised(({ path, text }: SourceFile): string => hashOf([path, text]));

const contentOf = memoised((unit: CompileUnit): string =>
  hashOf([flagsTextOf(unit), ...[...unit.files.values()].map(hashOfFile)]),
);

function hashOf(texts: readonly string[]): string {
  const hash = createHash('sha256');
  for (const text of texts) hash.update(`${text.length}\0`).update(text);
  return hash.digest('hex');
}
