import * as vscode from 'vscode';
import { gpuLibrariesIn } from '../../server/src/library/python/text';
import { CUDA_EXTENSIONS } from '../../server/src/workspace/paths';
import { notebookOf } from './places';
import { CPP_FILES, PYTHON_FILES } from './product';
import type { Server } from './server';

const matches = (selector: vscode.DocumentSelector, document: vscode.TextDocument): boolean =>
  vscode.languages.match(selector, document) > 0;

function notebookUsesGpu(notebook: vscode.NotebookDocument): boolean {
  const code = notebook.getCells().filter(({ kind }) => kind === vscode.NotebookCellKind.Code);
  return gpuLibrariesIn(code.map(({ document }) => document.getText()).join('\n')).length > 0;
}

/** It is CUDA, or Python that imports a GPU library, or a cell of a notebook that does. */
function usesGpu(document: vscode.TextDocument): boolean {
  const notebook = notebookOf(document);
  if (notebook) return notebookUsesGpu(notebook);
  if (document.languageId === 'cuda-cpp') return true;
  return matches(PYTHON_FILES, document) && gpuLibrariesIn(document.getText()).length > 0;
}

/** Whether the target GPU is of interest beside this document. */
export function concernsGpu(document: vscode.TextDocument): boolean {
  return matches(CPP_FILES, document) || usesGpu(document);
}

/**
 * Any C, C++ or Python file starts the extension, since it may launch. Python alone starts no server, and nothing shows
 * until there is a sign of CUDA.
 */
export class Presence implements vscode.Disposable {
  private readonly shown = new vscode.EventEmitter<void>();
  readonly onDidShow = this.shown.event;
  isShown = false;

  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    const { workspace } = vscode;
    this.listeners = vscode.Disposable.from(
      workspace.onDidOpenTextDocument((document) => this.lookAt(document)),
      workspace.onDidChangeTextDocument(({ document }) => this.lookAt(document)),
      workspace.onDidOpenNotebookDocument((notebook) => notebookUsesGpu(notebook) && this.show()),
      server.onDidChangeLaunches(async () => {
        if (server.running && (await server.overview().catch(() => [])).length > 0) await this.show();
      }),
    );
  }

  /** Looks at what is open already, and then for CUDA files in the workspace. */
  async start(): Promise<void> {
    await Promise.all(vscode.workspace.textDocuments.map((document) => this.lookAt(document)));
    if (this.isShown) return;
    void vscode.workspace
      .findFiles(`**/*.{${CUDA_EXTENSIONS.join(',')}}`, undefined, 1)
      .then(async (found) => found.length > 0 && (await this.show()));
  }

  async show(): Promise<void> {
    if (this.isShown) return;
    this.isShown = true;
    this.listeners.dispose();
    this.shown.fire();
    await Promise.all([
      this.server.start(),
      vscode.commands.executeCommand('setContext', 'cudaLaunchLint.active', true),
    ]);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async lookAt(document: vscode.TextDocument): Promise<void> {
    if (this.isShown) return;
    if (usesGpu(document)) await this.show();
    else if (matches(CPP_FILES, document)) await this.server.start();
  }
}
