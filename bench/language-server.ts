import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { PublishDiagnosticsParams } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { connectTo } from './connection';
import { memoryIn } from './processes';
import { CLI, emptyCache, GPU, type Setup } from './setup';

export interface ServerCommand {
  readonly command: readonly string[];
  readonly initializationOptions: unknown;
  readonly env?: NodeJS.ProcessEnv;
}

export function ourServer(setup: Setup, cli = CLI): ServerCommand {
  return { command: [process.execPath, cli, 'lsp'], initializationOptions: { gpu: GPU }, env: emptyCache(setup) };
}

const FIRST_GRID = /(?<=<<<)[^,]+/;
/** Any higher, and an edit would cost clangd its precompiled headers. */
const BELOW_INCLUDES = /(?<=#include.*\n)(?![^]*#include)/;
const CONSTANT = 'benchmarkGrid';

const documentOf = (file: string): TextDocument =>
  TextDocument.create(
    pathToFileURL(file).href,
    file.endsWith('.py') ? 'python' : 'cuda-cpp',
    1,
    readFileSync(file, 'utf8'),
  );

/** A language server with one file open, driven as an editor drives it. */
export class LanguageServer {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly connection;
  private document: TextDocument;
  private onDiagnostics: ((params: PublishDiagnosticsParams) => void) | undefined;

  constructor(
    private readonly server: ServerCommand,
    private readonly root: string,
    file: string,
  ) {
    this.document = documentOf(file);
    this.child = spawn(server.command[0]!, server.command.slice(1), {
      cwd: root,
      env: { ...process.env, ...server.env },
    });
    this.child.stderr.resume();
    this.connection = connectTo(this.child);
    this.connection.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
      // Servers differ in what they percent-encode.
      if (URI.parse(params.uri).fsPath === URI.parse(this.document.uri).fsPath) this.onDiagnostics?.(params);
    });
    this.connection.listen();
  }

  async open(): Promise<PublishDiagnosticsParams> {
    await this.connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: pathToFileURL(this.root).href,
      capabilities: { textDocument: { publishDiagnostics: { versionSupport: true } } },
      initializationOptions: this.server.initializationOptions,
    });
    await this.connection.sendNotification('initialized', {});
    return this.show();
  }

  /** Closes the file, and opens another. */
  async turnTo(file: string): Promise<PublishDiagnosticsParams> {
    await this.connection.sendNotification('textDocument/didClose', { textDocument: { uri: this.document.uri } });
    this.document = documentOf(file);
    return this.show();
  }

  private show(): Promise<PublishDiagnosticsParams> {
    const { uri, languageId, version } = this.document;
    return this.diagnosticsAfter('textDocument/didOpen', {
      textDocument: { uri, languageId, version, text: this.document.getText() },
    });
  }

  /** Gives the first launch a grid that it never had, so that no server can replay a result. */
  editLaunch(): Promise<PublishDiagnosticsParams> {
    return this.replaceMatch(FIRST_GRID, String(this.document.version + 1));
  }

  /** Declares a constant below the includes, and makes it the first launch's grid. */
  async useConstant(): Promise<void> {
    await this.replaceMatch(BELOW_INCLUDES, `const int ${CONSTANT} = 1;\n`);
    await this.replaceMatch(FIRST_GRID, CONSTANT);
  }

  editConstant(): Promise<PublishDiagnosticsParams> {
    return this.replaceMatch(new RegExp(`(?<=${CONSTANT} = )\\d+`), String(this.document.version + 1));
  }

  /** Adds a constant that nothing reads at the end of the file. */
  addDeclaration(): Promise<PublishDiagnosticsParams> {
    const { length } = this.document.getText();
    const { languageId, version } = this.document;
    return this.replace(
      length,
      length,
      languageId === 'python' ? `\nadded${version} = 1` : `\nconst int added${version} = 1;`,
    );
  }

  memory(field: 'VmHWM' | 'VmRSS'): number {
    return memoryIn(readFileSync(`/proc/${this.child.pid}/status`, 'utf8'), field);
  }

  async stop(): Promise<void> {
    this.connection.dispose();
    this.child.kill('SIGKILL');
    await once(this.child, 'exit');
  }

  private replaceMatch(pattern: RegExp, text: string): Promise<PublishDiagnosticsParams> {
    const { index, 0: old } = pattern.exec(this.document.getText())!;
    return this.replace(index, index + old.length, text);
  }

  private replace(start: number, end: number, text: string): Promise<PublishDiagnosticsParams> {
    const { document } = this;
    const { uri, version } = document;
    const contentChanges = [{ range: { start: document.positionAt(start), end: document.positionAt(end) }, text }];
    this.document = TextDocument.update(document, contentChanges, version + 1);
    // `wantDiagnostics` turns clangd's debounce off.
    const params = { textDocument: { uri, version: version + 1 }, contentChanges, wantDiagnostics: true };
    return this.diagnosticsAfter('textDocument/didChange', params);
  }

  private diagnosticsAfter(method: string, params: object): Promise<PublishDiagnosticsParams> {
    return new Promise((resolve, reject) => {
      const closing = this.connection.onClose(() => reject(new Error(`${this.server.command[0]} ended.`)));
      this.onDiagnostics = (published) => {
        if (published.version !== this.document.version) return;
        closing.dispose();
        resolve(published);
      };
      this.connection.sendNotification(method, params).catch(reject);
    });
  }
}
