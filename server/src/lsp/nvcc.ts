import path from 'node:path';
import type { WorkDoneProgressServerReporter } from 'vscode-languageserver';
import { diskFileSystem } from '../workspace/file-system';
import { isReadable, loadFile, MAX_FILE_BYTES } from '../workspace/files';
import { isPythonFile } from '../workspace/paths';
import { type Context, ignoreFailure, logFailure, showWarning } from './context';
import { Method, type NvccConsentParams, type NvccStatus } from './protocol';
import type { FileWatcher } from './watcher';

/** What stands between a file and its register counts. With `done`, nvcc has had its turn. `unsaved` has URIs. */
export type NvccState =
  'untrusted' | 'off' | 'unanswered' | 'compiling' | 'done' | { readonly unsaved: readonly string[] };

/** Runs nvcc on open files when they are opened, and when they or what they read are saved. */
export class BackgroundCompiler {
  private readonly controllers = new Map<string, AbortController>();
  private readonly compiling = new Map<Promise<unknown>, string>();
  private readonly consents = new Map<string, Promise<boolean>>();
  private readonly allowed = new Set<string>();
  private progress: Promise<WorkDoneProgressServerReporter | undefined> | undefined;

  constructor(
    private readonly context: Context,
    watcher: FileWatcher,
  ) {
    const { connection, documents, settings, checker } = context;
    documents.onDidOpen((file) => this.start(file));
    connection.onNotification(Method.compileAgain, () => {
      this.consents.clear();
      for (const file of documents.paths) this.start(file);
    });
    documents.onDidClose((file) => this.cancel(file));
    settings.onDidChange(() => {
      // Turning nvcc off and on again is how a user takes back a refusal.
      if (documents.paths.every((file) => settings.nvccFor(file) === undefined)) this.consents.clear();
      for (const file of documents.paths) {
        this.cancel(file);
        this.start(file);
      }
    });
    watcher.onDidChange((entries) => {
      const affected = new Set(entries.flatMap((entry) => [entry, ...checker.dependentsOf(entry)]));
      const flagsChanged = entries.some((entry) => /\.(?:json|rsp)$/.test(entry));
      for (const file of documents.paths) if (flagsChanged || affected.has(file)) this.start(file);
    });
  }

  stateOf(file: string): NvccState {
    const { settings, documents, client, checker } = this.context;
    const nvcc = settings.nvccFor(file);
    if (!settings.isTrusted) return 'untrusted';
    if (nvcc === undefined) return 'off';
    if (!documents.hasFile(file)) return { unsaved: [documents.uriOf(file)] };
    if (client.extendedProtocol && this.consents.has(nvcc) && !this.allowed.has(nvcc)) return 'unanswered';
    if ([...this.compiling.values()].includes(file)) return 'compiling';
    const read = new Set([file, ...(checker.results.get(file)?.checked?.report.dependencies ?? [])]);
    const unsaved = documents.paths.filter((open) => read.has(open) && !isSaved(open, documents.get(open)!.getText()));
    return unsaved.length > 0 ? { unsaved: unsaved.map((open) => documents.uriOf(open)) } : 'done';
  }

  /** Leaves no compiler running. */
  async stop(): Promise<void> {
    for (const file of [...this.controllers.keys()]) this.cancel(file);
    await Promise.allSettled(this.compiling.keys());
  }

  private cancel(file: string): void {
    this.controllers.get(file)?.abort();
    this.controllers.delete(file);
  }

  /** An earlier run is left to the compiler layer, which joins it if the files are the same and else stops it. */
  private start(file: string): void {
    const { connection, settings, documents } = this.context;
    const nvcc = settings.nvccFor(file);
    if (nvcc === undefined || !settings.ready || !documents.hasFile(file) || isPythonFile(file)) return;
    const controller = this.controllers.get(file) ?? new AbortController();
    this.controllers.set(file, controller);
    this.compile(file, nvcc, controller.signal).catch((error) => logFailure(connection, `Compiling ${file}`, error));
  }

  private async compile(file: string, nvcc: string, signal: AbortSignal): Promise<void> {
    const { connection, worker, checker } = this.context;
    const report = (await checker.current(file))?.checked?.report;
    if (!report || report.launches.length + report.linkedLaunches.length === 0) return;
    if (signal.aborted || !(await this.consent(nvcc)) || signal.aborted) return;

    const measuring = worker.request('measure', { path: file }, signal);
    this.compiling.set(measuring, file);
    this.showStatus();
    try {
      const { changed, failures } = await measuring;
      for (const failure of failures) showWarning(connection, failure);
      if (changed) checker.recheckAll();
    } finally {
      this.compiling.delete(measuring);
      this.showStatus();
    }
  }

  /** Other clients cannot remember an answer, so for them the setting is the consent. */
  private consent(nvcc: string): Promise<boolean> {
    const { connection, client } = this.context;
    if (!client.extendedProtocol) return Promise.resolve(true);
    const answer =
      this.consents.get(nvcc) ??
      connection.sendRequest<unknown>(Method.nvccConsent, { nvcc } satisfies NvccConsentParams).then(
        (agreed) => {
          if (agreed === true) this.allowed.add(nvcc);
          return agreed === true;
        },
        () => false,
      );
    this.consents.set(nvcc, answer);
    return answer;
  }

  private showStatus(): void {
    const { connection, client } = this.context;
    const compiling = [...new Set(this.compiling.values())];
    if (client.extendedProtocol) {
      ignoreFailure(connection.sendNotification(Method.nvccStatus, { compiling } satisfies NvccStatus));
    } else if (compiling.length === 0) {
      void this.progress?.then((reporter) => reporter?.done());
      this.progress = undefined;
    } else {
      this.progress ??= this.beginProgress();
      const names = compiling.map((file) => path.basename(file)).join(', ');
      void this.progress.then((reporter) => reporter?.report(names));
    }
  }

  private async beginProgress(): Promise<WorkDoneProgressServerReporter | undefined> {
    const reporter = await this.context.connection.window.createWorkDoneProgress().catch(() => undefined);
    reporter?.begin('nvcc');
    return reporter;
  }
}

function isSaved(file: string, text: string): boolean {
  const saved = loadFile(diskFileSystem, file, diskFileSystem.status(file), MAX_FILE_BYTES);
  const plain = (source: string): string => source.replace(/^\uFEFF|\r/g, '');
  return isReadable(saved) && plain(saved.text) === plain(text);
}
