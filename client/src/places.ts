// Finds the text that a location of the server names, be it a file or a notebook's cell.

import path from 'node:path';
import * as vscode from 'vscode';
import type { CellLocation } from '../../server/src/lsp/protocol';

export const CELL_SCHEME = 'vscode-notebook-cell';

export function notebookOf(document: vscode.TextDocument): vscode.NotebookDocument | undefined {
  if (document.uri.scheme !== CELL_SCHEME) return undefined;
  return vscode.workspace.notebookDocuments.find((open) => open.getCells().some((cell) => cell.document === document));
}

export async function openDocument({ uri, cell }: Pick<CellLocation, 'uri' | 'cell'>): Promise<vscode.TextDocument> {
  const address = vscode.Uri.parse(uri);
  if (cell === undefined || address.scheme === CELL_SCHEME) return vscode.workspace.openTextDocument(address);
  return (await vscode.workspace.openNotebookDocument(address)).cellAt(cell - 1).document;
}

export async function goTo(location: CellLocation, preserveFocus = false): Promise<void> {
  const document = await openDocument(location);
  const { line, character } = location.range.start;
  const notebook = notebookOf(document);
  const shown = notebook
    ? vscode.window.visibleNotebookEditors.find((editor) => editor.notebook === notebook)
    : vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  await vscode.commands.executeCommand('vscode.open', document.uri, {
    viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
    selection: new vscode.Range(line, character, line, character),
    preserveFocus,
  } satisfies vscode.TextDocumentShowOptions);
}

/** `blur.cu:12`, `intro.ipynb, cell 3:2`. */
export function placeText({ uri, cell, range }: CellLocation): string {
  const name = path.posix.basename(vscode.Uri.parse(uri).path);
  return `${name}${cell === undefined ? '' : `, cell ${cell}`}:${range.start.line + 1}`;
}
