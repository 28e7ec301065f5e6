import * as vscode from 'vscode';
import { gpuLibrariesIn, mayCallKernel } from '../../server/src/library/python/text';
import { CUDA_EXTENSIONS, isPythonFile } from '../../server/src/workspace/paths';
import { CELL_SCHEME, notebookOf } from './places';
import { CPP_FILES, PYTHON_FILES } from './product';
import type { Server } from './server';

const matches = (selector: vscode.DocumentSelector, document: vscode.TextDocument): boolean =>
  vscode.languages.match(selector, document) > 0;

function codeOf(notebook: vscode.NotebookDocument): string {
  const code = notebook.getCells().filter(({ kind }) => kind === vscode.NotebookCellKind.Code);
  return code.map(({ document }) => document.getText()).join('\n');
}

/** It is CUDA, or Python that imports a GPU library, or a cell of a notebook that does. */
function usesGpu(document: vscode.TextDocument): boolean {
  const notebook = notebookOf(document);
  if (notebook) return gpuLibrariesIn(codeOf(notebook)).length > 0;
  if (document.languageId === 'cuda-cpp') return true;
  return matches(PYTHON_FILES, document) && gpuLibrariesIn(document.getText()).length > 0;
}

/** It may launch a kernel that it imports from the workspace. That is judged from the saved files. */
async function importsKernels(uri: vscode.Uri, text: string): Promise<boolean> {
  if (uri.scheme !== 'file' || !isPythonFile(uri.fsPath) || !mayCallKernel(text)) return false;
  const { canLaunch } = await import('./python-files');
  return canLaunch(uri.fsPath, vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath);
}

/** Whether the target GPU is of interest beside this document. */
export async function concernsGpu(document: vscode.TextDocument, server: Server): Promise<boolean> {
  if (matches(CPP_FILES, document) || usesGpu(document)) return true;
  const uri = (notebookOf(document) ?? document).uri.toString();
  return server.running && (await server.overview().catch(() => [])).some((file) => file.uri === uri);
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
      workspace.onDidSaveTextDocument((document) => this.lookAt(document)),
      workspace.onDidChangeTextDocument(({ document }) => usesGpu(document) && this.show()),
      workspace.onDidOpenNotebookDocument((notebook) => this.lookAtNotebook(notebook)),
      workspace.onDidSaveNotebookDocument((notebook) => this.lookAtNotebook(notebook)),
      server.onDidChangeLaunches(async () => {
        if (server.running && (await server.overview().catch(() => [])).length > 0) await this.show();
      }),
    );
  }

  /** Looks at what is open already, and then for CUDA files in the workspace. */
  async start(): Promise<void> {
    const { textDocuments, notebookDocuments } = vscode.workspace;
    await Promise.all([
      ...textDocuments.map((document) => this.lookAt(document)),
      ...notebookDocuments.map((notebook) => this.lookAtNotebook(notebook)),
    ]);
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
    if (this.isShown || document.uri.scheme === CELL_SCHEME) return;
    if (usesGpu(document)) await this.show();
    else if (matches(CPP_FILES, document) || (await importsKernels(document.uri, document.getText())))
      await this.server.start();
  }

  private async lookAtNotebook(notebook: vscode.NotebookDocument): Promise<void> {
    const code = codeOf(notebook);
    if (gpuLibrariesIn(code).length > 0) await this.show();
    else if (await importsKernels(notebook.uri, code)) await this.server.start();
  }
}
