import { type Connection, Emitter } from 'vscode-languageserver';
import { diskFileSystem } from '../workspace/file-system';
import { isInside, isPythonFile, isSourceFile } from '../workspace/paths';
import type { AnalysisWorker } from './analysis-worker';
import { withProgress } from './check-progress';
import { logFailure } from './context';
import type { Documents } from './documents';
import type { EditorSettings } from './settings';
import type { CheckedFile } from './worker-messages';

/** An open header is first checked through this many includers, and through the rest when there is time. */
const QUICK_INCLUDERS = 1;
/** A pause in typing, after which the checks that took a shortcut are made in full. */
const PAUSE_MS = 300;
/** The first crash may be due to what the worker did before, so the file gets another try on a new one. */
const MAX_CRASHES = 2;

export interface Result {
  /** The version of the document that was checked; undefined for a closed file. */
  readonly version: number | undefined;
  /** Undefined for a file that is excluded, or could not be checked. */
  readonly checked: CheckedFile | undefined;
  readonly failure?: string;
}

/**
 * Keeps a result for each open file and each tracked one. The worker checks one file at a time, the last edited
 * first. Nothing is debounced: a change cancels the running check, and changes that come meanwhile share the next.
 */
export class Checker {
  private readonly resultChanged = new Emitter<string>();
  /** A file has a new result, or no longer has one. */
  readonly onDidChangeResult = this.resultChanged.event;
  readonly results = new Map<string, Result>();

  private readonly tracked = new Set<string>();
  private readonly outdated = new Set<string>();
  /**
   * Files to check at the next pause: their result comes from only some of their includers, or from evaluating only
   * what an edit concerns, or they are plain C++ that an edit elsewhere may have made launch.
   */
  private readonly partial = new Set<string>();
  private readonly crashes = new Map<string, number>();
  private readonly waiting = new Map<string, (() => void)[]>();
  private lastEdited: string | undefined;
  /** Set from an edit until the next pause. */
  private typing: NodeJS.Timeout | undefined;
  private running: AbortController | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly worker: AnalysisWorker,
    private readonly documents: Documents,
    private readonly settings: EditorSettings,
  ) {
    worker.setEnvironment(settings.environment);
    settings.onDidChange(() => {
      worker.setEnvironment(settings.environment);
      this.recheckAll();
    });
    documents.onDidChange((file) => this.bufferChanged(file));
    documents.onDidClose((file) => this.bufferChanged(file));
  }

  /** The file's result once it is up to date; undefined for a file that is not checked. */
  async current(file: string): Promise<Result | undefined> {
    if (this.outdated.has(file)) await this.nextResult(file);
    return this.results.get(file);
  }

  /** As `current`, but a header's is that of all its includers. */
  async complete(file: string): Promise<Result | undefined> {
    let result = await this.current(file);
    while (result?.checked?.isPartial && this.partial.has(file)) {
      await this.nextResult(file);
      result = await this.current(file);
    }
    return result;
  }

  private nextResult(file: string): Promise<void> {
    return new Promise((resolve) => this.waiting.set(file, [...(this.waiting.get(file) ?? []), resolve]));
  }

  /** Keeps a result for the file even while it is closed. */
  track(file: string): void {
    this.tracked.add(file);
    if (!this.results.has(file)) this.outdated.add(file);
    void this.run();
  }

  isTracked(file: string): boolean {
    return this.tracked.has(file);
  }

  untrack(matches: (file: string) => boolean): void {
    const files = [...this.tracked].filter(matches);
    for (const file of files) this.tracked.delete(file);
    if (files.length > 0) this.recheck(files);
  }

  /** These files or folders were created, changed or deleted on disk. */
  filesChanged(files: readonly string[]): void {
    for (const file of files) this.worker.fileChanged(file);
    this.recheckAll();
  }

  /** The files whose result depends on this file, or on one in this folder. */
  dependentsOf(entry: string): string[] {
    return [...this.results]
      .filter(([, { checked }]) => checked?.report.dependencies.some((dependency) => isInside(entry, dependency)))
      .map(([file]) => file);
  }

  recheckAll(): void {
    this.crashes.clear();
    this.recheck([...this.documents.paths, ...this.tracked]);
  }

  private bufferChanged(file: string): void {
    const document = this.documents.get(file);
    this.worker.setBuffer(file, document?.getText());
    this.crashes.delete(file);
    this.lastEdited = document && file;
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.typingPaused(), PAUSE_MS);
    // An edit can add an include or a caller, which no list of dependencies foresees. Unchanged units are cached.
    const others = this.documents.paths.filter((other) => other !== file);
    const plain = new Set(others.filter((other) => !this.results.has(other) && !this.isWanted(other)));
    for (const other of plain) this.partial.add(other);
    this.recheck([file, ...others.filter((other) => !plain.has(other)), ...this.dependentsOf(file)]);
  }

  private typingPaused(): void {
    this.typing = undefined;
    void this.run();
  }

  private recheck(files: readonly string[]): void {
    this.running?.abort();
    for (const file of files) {
      if (!this.tracked.has(file) && !this.documents.get(file)) this.finish(file, undefined);
      else if ((this.crashes.get(file) ?? 0) < MAX_CRASHES) this.outdated.add(file);
    }
    void this.run();
  }

  /** Any other file is left alone unless it can launch, which only the worker can tell. */
  private isWanted(file: string): boolean {
    if (this.tracked.has(file) || this.documents.isCuda(file)) return true;
    return this.dependentsOf(file).some((dependent) => dependent !== file);
  }

  private next(): string | undefined {
    const open = this.documents.paths;
    const isUnit = (file: string): boolean => isSourceFile(file) && this.documents.isCuda(file);
    const byUrgency = [this.lastEdited, ...open.filter((file) => this.waiting.has(file) || isUnit(file)), ...open];
    const urgent = [...byUrgency, ...this.waiting.keys()].find((file) => file && this.outdated.has(file));
    return urgent ?? first(this.outdated) ?? (this.typing ? undefined : first(this.partial));
  }

  private async run(): Promise<void> {
    if (this.running || !this.settings.ready) return;
    for (let file = this.next(); file !== undefined; file = this.next()) {
      this.running = new AbortController();
      await this.check(file, this.running.signal);
    }
    this.running = undefined;
  }

  private async check(file: string, signal: AbortSignal): Promise<void> {
    const version = this.documents.get(file)?.version;
    // News of a deletion may come late, or never.
    if (version === undefined && !diskFileSystem.status(file)) return this.finish(file, undefined);
    const mayRevise = this.outdated.has(file);
    const isQuick = mayRevise && version !== undefined && !isSourceFile(file) && !isPythonFile(file);
    try {
      const maxIncluders = isQuick ? QUICK_INCLUDERS : undefined;
      const params = { path: file, maxIncluders, mayRevise, onlyIfItCanLaunch: !this.isWanted(file) };
      const outcome = await withProgress(this.connection, file, (onProgress) =>
        this.worker.request('check', params, signal, onProgress),
      );
      if (outcome === 'cancelled' || signal.aborted) return;
      if (outcome === 'cannot-launch') return this.finish(file, undefined);
      const checked = outcome === 'excluded' ? undefined : outcome;
      this.finish(file, { version, checked });
      if (checked?.isPartial || checked?.isRevision) this.partial.add(file);
      this.checkHeadersOf(file);
    } catch (error) {
      logFailure(this.connection, `Checking ${file}`, error);
      if (signal.aborted) return;
      const crashes = (this.crashes.get(file) ?? 0) + 1;
      this.crashes.set(file, crashes);
      const failure = `Not checked: the analysis failed (${(error as Error).message}).`;
      if (crashes >= MAX_CRASHES) this.finish(file, { version, checked: undefined, failure });
    }
  }

  /** An open `.h` file is known to matter only once a file that includes it has been checked. */
  private checkHeadersOf(file: string): void {
    for (const header of this.results.get(file)?.checked?.report.dependencies ?? []) {
      if (this.documents.get(header) && !this.results.has(header)) this.outdated.add(header);
    }
  }

  private finish(file: string, result: Result | undefined): void {
    this.outdated.delete(file);
    this.partial.delete(file);
    if (result) this.results.set(file, result);
    if (result || this.results.delete(file)) this.resultChanged.fire(file);
    for (const resolve of this.waiting.get(file) ?? []) resolve();
    this.waiting.delete(file);
  }
}

function first(files: ReadonlySet<string>): string | undefined {
  return files.values().next().value;
}
