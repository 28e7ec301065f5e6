import { existsSync, type FSWatcher, type Stats, statSync, watch } from 'node:fs';
import path from 'node:path';
import { DidChangeWatchedFilesNotification, Emitter } from 'vscode-languageserver';
import { isCodeFile, isInside, isPythonFile } from '../workspace/paths';
import { type Context, ignoreFailure } from './context';
import { folderOf } from './folders';

const PROJECT_FILE = /(?:^\.cuda-launch-lint\.json|^\.gitignore|compile_commands\.json|\.rsp)$/;
const IN_REPOSITORY_DATA = /[\\/]\.git(?:[\\/]|$)/;
/** Saving one file raises several events, and switching branches raises thousands. */
const GATHER_MS = 30;
const MAX_WATCHED_FOLDERS = 500;

/**
 * Passes changes on disk to the checker. The client reports them if it can. The folders that it does not cover are
 * watched from here, as far as a checked file reads from them.
 */
export class FileWatcher {
  private readonly changed = new Emitter<readonly string[]>();
  readonly onDidChange = this.changed.event;

  private readonly clientWatches: boolean;
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly gathered = new Set<string>();
  private readonly startedAt = Date.now();
  private projectFiles: readonly string[] = [];
  private update: NodeJS.Timeout | undefined;

  constructor(private readonly context: Context) {
    const { connection, client, documents, checker } = context;
    this.clientWatches = client.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration ?? false;
    connection.onDidChangeWatchedFiles(({ changes }) => this.report(changes.map(({ uri }) => documents.pathOf(uri))));
    documents.onDidSave((file) => this.report([file]));
    checker.onDidChangeResult(() => this.updateSoon());
  }

  start(): void {
    if (!this.clientWatches) return;
    // A narrower pattern would miss a renamed folder, for which editors report only the folder.
    const watchers = [{ globPattern: '**/*' }];
    ignoreFailure(this.context.connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }));
  }

  /** What the settings are read from, and what they name, whether or not the files exist. */
  setProjectFiles(files: readonly string[]): void {
    this.projectFiles = files;
    this.updateSoon();
  }

  private report(entries: readonly string[]): void {
    const relevant = entries.filter((entry) => this.matters(entry));
    if (relevant.length === 0) return;
    this.context.checker.filesChanged(relevant);
    this.changed.fire(relevant);
  }

  private matters(entry: string): boolean {
    if (IN_REPOSITORY_DATA.test(entry)) return false;
    if (isCodeFile(entry) || isPythonFile(entry) || PROJECT_FILE.test(path.basename(entry))) return true;
    if (this.projectFiles.some((file) => file === entry || path.dirname(file) === entry)) return true;
    const { checker } = this.context;
    if (statusOf(entry)?.isDirectory() || checker.dependentsOf(entry).length > 0) return true;
    // A file whose analysis failed has no dependencies, not even itself.
    return [...checker.results.keys()].some((file) => isInside(entry, file));
  }

  private updateSoon(): void {
    this.update ??= setTimeout(() => {
      this.update = undefined;
      this.updateWatchers();
    }, GATHER_MS);
  }

  private updateWatchers(): void {
    const files = this.uncoveredFiles();
    const folders = new Set([...new Set(files.map((file) => path.dirname(file)))].slice(0, MAX_WATCHED_FOLDERS));
    // A folder stays watched while there is room: a deleted header is no dependency, but it may come back.
    const surplus = [...this.watchers.keys()].filter((folder) => !folders.has(folder));
    for (const folder of surplus.slice(MAX_WATCHED_FOLDERS - folders.size)) this.unwatch(folder);

    const added = new Set([...folders].filter((folder) => !this.watchers.has(folder) && this.watch(folder)));
    // What changed after a check read it, but before its folder was watched, raised no event.
    for (const entry of [...added, ...files.filter((file) => added.has(path.dirname(file)))]) {
      if ((statusOf(entry)?.ctimeMs ?? 0) >= this.startedAt) this.gather(entry);
    }
  }

  private uncoveredFiles(): string[] {
    const { checker, settings } = this.context;
    const read = [...checker.results].flatMap(([file, { checked }]) => [file, ...(checked?.report.dependencies ?? [])]);
    const files = [...new Set([...this.projectFiles, ...read])];
    return this.clientWatches ? files.filter((file) => !folderOf(settings.folders, file)) : files;
  }

  private watch(folder: string): boolean {
    try {
      const watcher = watch(folder, { persistent: false }, (_event, name) => {
        const entry = name !== null && existsSync(folder) ? path.join(folder, name) : folder;
        // If that is a watched folder it was removed or replaced, and its watcher sees no more.
        this.unwatch(entry);
        this.gather(entry);
      });
      watcher.on('error', () => this.unwatch(folder));
      this.watchers.set(folder, watcher);
      return true;
    } catch {
      // The folder is missing, or the system is out of watches. The next result tries again.
      return false;
    }
  }

  private unwatch(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }

  private gather(entry: string): void {
    if (this.gathered.size === 0) {
      setTimeout(() => {
        const entries = [...this.gathered];
        this.gathered.clear();
        this.report(entries);
      }, GATHER_MS);
    }
    this.gathered.add(entry);
  }
}

function statusOf(entry: string): Stats | undefined {
  try {
    return statSync(entry);
  } catch {
    return undefined;
  }
}
