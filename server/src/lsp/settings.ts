import { resolve } from 'node:path';
import {
  type Connection,
  DidChangeConfigurationNotification,
  Emitter,
  type InitializeParams,
  type WorkspaceFolder,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { type Client, ignoreFailure, logFailure } from './context';
import { folderOf } from './folders';
import { Method, SETTINGS_SECTION, type TrustParams } from './protocol';
import type { Environment, Section } from './worker-messages';

/** The first check waits this long for the client's settings, so as not to report for the wrong GPU. */
const FIRST_ANSWER_MS = 1000;
/** With a GPU set, the installed ones only fill the picker, and starting a program would hold up the first check. */
const LATE_DETECTION_MS = 2000;

interface Folder {
  readonly uri: string;
  readonly path: string;
}

/** What the editor and the machine say: folders, their settings, trust and the installed GPUs. */
export class EditorSettings {
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.event;
  folders: readonly Folder[];

  private trusted: boolean;
  private detectedGpus: readonly string[] = [];
  private readonly initial: Section;
  private pushed: Section = {};
  /** By folder; the key is undefined for files outside them all. */
  private pulled = new Map<string | undefined, Section>();
  private lastPull = 0;
  private detectionStarted = false;
  private answered: boolean;

  constructor(
    private readonly connection: Connection,
    private readonly client: Client,
    { initializationOptions, workspaceFolders, rootUri }: InitializeParams,
  ) {
    this.initial = sectionOf(initializationOptions);
    this.folders = localFolders(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    this.trusted = client.trusted ?? true;
    this.answered = !client.capabilities.workspace?.configuration;

    connection.onDidChangeConfiguration(({ settings }) => {
      this.pushed = sectionOf(settings);
      void this.pull();
    });
    connection.onNotification(Method.didChangeTrust, ({ trusted }: TrustParams) => {
      this.trusted = trusted;
      void this.pull();
      void this.detectGpus();
    });
  }

  /** False until the client has first been asked for its settings. */
  get ready(): boolean {
    return this.answered;
  }

  get isTrusted(): boolean {
    return this.trusted;
  }

  get environment(): Environment {
    return {
      folders: this.folders.map(({ path }) => ({ path, section: this.sectionAt(path) })),
      section: this.sectionAt(undefined),
      detectedGpus: this.detectedGpus,
      trusted: this.trusted,
    };
  }

  start(): void {
    const { workspace } = this.client.capabilities;
    if (workspace?.didChangeConfiguration?.dynamicRegistration) {
      ignoreFailure(
        this.connection.client.register(DidChangeConfigurationNotification.type, { section: SETTINGS_SECTION }),
      );
    }
    if (workspace?.workspaceFolders) {
      this.connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const kept = this.folders.filter((folder) => !localFolders(removed).some(({ path }) => path === folder.path));
        this.folders = [...kept, ...localFolders(added)];
        void this.pull();
      });
    }
    if (!this.answered) {
      setTimeout(() => {
        if (!this.answered) this.announce();
      }, FIRST_ANSWER_MS);
      void this.pull();
    }
    if (this.initial.gpu) setTimeout(() => void this.detectGpus(), LATE_DETECTION_MS).unref();
    else void this.detectGpus();
  }

  showsInlayHints(file: string): boolean {
    return objectOf(this.sectionFor(file).inlayHints).enable !== false;
  }

  /** The nvcc that the user has turned on, as they named it. Undefined in an untrusted workspace. */
  nvccFor(file: string): string | undefined {
    const { enable, path } = objectOf(this.sectionFor(file).nvcc);
    if (!this.trusted || enable !== true) return undefined;
    return typeof path === 'string' && path !== '' ? path : 'nvcc';
  }

  private sectionFor(file: string): Section {
    return this.sectionAt(folderOf(this.folders, file)?.path);
  }

  private sectionAt(folder: string | undefined): Section {
    return { ...this.initial, ...this.pushed, ...this.pulled.get(folder) };
  }

  private async pull(): Promise<void> {
    const pull = ++this.lastPull;
    if (this.client.capabilities.workspace?.configuration) {
      const scopes = [undefined, ...this.folders];
      const items = scopes.map((folder) => ({ section: SETTINGS_SECTION, scopeUri: folder?.uri }));
      const answers: unknown[] | null = await this.connection.workspace.getConfiguration(items).catch((error) => {
        logFailure(this.connection, 'Reading the settings', error);
        return null;
      });
      if (pull !== this.lastPull) return;
      this.pulled = new Map(scopes.map((folder, index) => [folder?.path, objectOf(answers?.[index])]));
    }
    this.announce();
  }

  private announce(): void {
    this.answered = true;
    this.changed.fire();
  }

  private async detectGpus(): Promise<void> {
    if (!this.trusted || this.detectionStarted) return;
    this.detectionStarted = true;
    const { detectGpus } = await import('../workspace/detect');
    this.detectedGpus = await detectGpus();
    if (this.detectedGpus.length > 0) this.changed.fire();
  }
}

function objectOf(value: unknown): Section {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Section) : {};
}

/** Clients send the settings either bare or under the section's name. */
function sectionOf(value: unknown): Section {
  const section = objectOf(value);
  return SETTINGS_SECTION in section ? objectOf(section[SETTINGS_SECTION]) : section;
}

function localFolders(folders: readonly Pick<WorkspaceFolder, 'uri'>[]): Folder[] {
  return folders
    .filter(({ uri }) => URI.parse(uri).scheme === 'file')
    .map(({ uri }) => ({ uri, path: resolve(URI.parse(uri).fsPath) }));
}
