import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { connectTo } from '../../../bench/connection';

export const DIST = path.resolve(__dirname, '../../../dist');
export const VS_CODE = { richMarkdown: true, extendedProtocol: true, trusted: true };
export const KERNEL = '__global__ void k(float *x) { x[threadIdx.x] = 0; }\n';
export const launching = (sizes) => `${KERNEL}void run(float *x, int n) { k<<<${sizes}>>>(x); }\n`;

const PATIENCE_MS = 30_000;
const LANGUAGES = { '.h': 'cpp', '.cpp': 'cpp', '.py': 'python' };
const CAPABILITIES = {
  textDocument: {
    hover: { contentFormat: ['markdown', 'plaintext'] },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } },
  },
  workspace: {
    configuration: true,
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true },
    inlayHint: { refreshSupport: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
  },
};

const cleanups = [];

/** For `afterEach`. */
export async function closeEditors() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

export function makeFolder(files = {}) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'cuda launch #lint+')));
  cleanups.push(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) writeInto(root, name, text);
  return root;
}

function writeInto(root, name, text) {
  mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  writeFileSync(path.join(root, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
}

/** Polls until the assertions pass. */
export async function eventually(assertions) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await delay(10)) {
    try {
      return await assertions();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** The built server in its own process, and the editor's side of the protocol. Files go by their relative names. */
export class Editor {
  /** Every notification and request from the server. */
  received = [];
  /** What `workspace/configuration` answers, or a function of the folder's URI that gives it. */
  settings;
  consents = true;
  /** The server's answer to `initialize`. */
  initialized;
  documents = new Map();

  static async start({ files = {}, settings = { gpu: 'RTX 3090' }, folders = ['.'], ...options } = {}) {
    const editor = new Editor(makeFolder(files), options);
    editor.settings = settings;
    editor.initialized = await editor.request('initialize', {
      processId: process.pid,
      rootUri: null,
      workspaceFolders: folders.map((name) => ({ name, uri: editor.uri(name) })),
      capabilities: options.capabilities ?? CAPABILITIES,
      initializationOptions: { ...options.initializationOptions, client: options.client },
    });
    await editor.notify('initialized', {});
    return editor;
  }

  constructor(root, { ipc = false, nodeOptions = [] }) {
    this.root = root;
    const entry = ipc ? [path.join(DIST, 'server.js'), '--node-ipc'] : [path.join(DIST, 'cli.js'), 'lsp'];
    // With no other folder on PATH, this machine's own GPU and compiler play no part.
    const env = { ...process.env, PATH: path.join(root, 'bin') };
    const stdio = ['pipe', 'pipe', 'inherit', ...(ipc ? ['ipc'] : [])];
    const child = (this.child = spawn(process.execPath, [...nodeOptions, ...entry], { env, stdio }));
    this.exited = once(child, 'exit');
    this.connection = ipc
      ? createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child))
      : connectTo(child);
    this.connection.onNotification((method, params) => void this.received.push({ method, params }));
    this.connection.onUnhandledProgress((params) => void this.received.push({ method: '$/progress', params }));
    this.connection.onRequest((method, params) => this.answer(method, params));
    this.connection.listen();
    cleanups.push(async () => {
      this.connection.dispose();
      child.kill();
      await this.exited;
    });
  }

  answer(method, params) {
    this.received.push({ method, params });
    if (method === 'cudaLaunchLint/nvccConsent') return this.consents;
    if (method !== 'workspace/configuration') return null;
    const { settings } = this;
    return params.items.map(({ scopeUri }) => (typeof settings === 'function' ? settings(scopeUri) : settings));
  }

  request = (method, ...params) => this.connection.sendRequest(method, ...params);
  notify = (method, ...params) => this.connection.sendNotification(method, ...params);
  all = (method) => this.received.filter((message) => message.method === method).map(({ params }) => params);
  path = (name) => path.resolve(this.root, name);
  uri = (name) => (name.startsWith('untitled:') ? name : URI.file(this.path(name)).toString());
  write = (name, text) => writeInto(this.root, name, text);
  text = (name) => this.documents.get(name).getText();

  configure(settings) {
    this.settings = settings;
    return this.notify('workspace/didChangeConfiguration', { settings: null });
  }

  /** Reports file events, as `{name: 'created'}`. */
  watched(events) {
    const types = { created: 1, changed: 2, deleted: 3 };
    const changes = Object.entries(events).map(([name, type]) => ({ uri: this.uri(name), type: types[type] }));
    return this.notify('workspace/didChangeWatchedFiles', { changes });
  }

  open(name, text = readFileSync(this.path(name), 'utf8'), languageId = LANGUAGES[path.extname(name)] ?? 'cuda-cpp') {
    const uri = this.uri(name);
    this.documents.set(name, TextDocument.create(uri, languageId, 1, text));
    return this.notify('textDocument/didOpen', { textDocument: { uri, languageId, version: 1, text } });
  }

  replace(name, old, text) {
    const start = this.positionOf(name, old);
    return this.edit(name, [{ range: { start, end: { ...start, character: start.character + old.length } }, text }]);
  }

  edit(name, contentChanges) {
    const document = this.documents.get(name);
    const { uri, version } = TextDocument.update(document, contentChanges, document.version + 1);
    return this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
  }

  save(name) {
    this.write(name, this.text(name));
    return this.notify('textDocument/didSave', { textDocument: { uri: this.uri(name) } });
  }

  close(name) {
    this.documents.delete(name);
    return this.notify('textDocument/didClose', { textDocument: { uri: this.uri(name) } });
  }

  positionOf(name, needle) {
    const offset = this.text(name).indexOf(needle);
    if (offset < 0) throw new Error(`${name} has no "${needle}".`);
    return this.documents.get(name).positionAt(offset);
  }

  published = (name) => this.all('textDocument/publishDiagnostics').filter(({ uri }) => uri === this.uri(name));

  /** The diagnostics of the document's present version, once their codes are these. */
  expectCodes(name, codes) {
    return eventually(() => {
      const last = this.published(name).at(-1);
      const actual = last && { version: last.version, codes: last.diagnostics.map(({ code }) => code) };
      assert.deepEqual(actual, { version: this.documents.get(name)?.version, codes });
      return last.diagnostics;
    });
  }

  async hover(name, needle) {
    const params = { textDocument: { uri: this.uri(name) }, position: this.positionOf(name, needle) };
    return (await this.request('textDocument/hover', params))?.contents.value;
  }

  codeActions(name, needle) {
    const start = this.positionOf(name, needle);
    const params = { textDocument: { uri: this.uri(name) }, range: { start, end: start } };
    return this.request('textDocument/codeAction', { ...params, context: { diagnostics: [] } });
  }

  async apply({ edit }) {
    for (const { textDocument, edits } of edit.documentChanges) {
      const [name, document] = [...this.documents].find(([, { uri }]) => uri === textDocument.uri);
      assert.equal(textDocument.version, document.version);
      await this.edit(name, [{ text: TextDocument.applyEdits(document, edits) }]);
    }
  }

  inlayHints(name) {
    const range = { start: { line: 0, character: 0 }, end: { line: 10_000, character: 0 } };
    return this.request('textDocument/inlayHint', { textDocument: { uri: this.uri(name) }, range });
  }
}
