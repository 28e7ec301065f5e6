// Keeps the client's notebooks. The protocol library's `NotebookDocuments` does not tell when a cell is moved.

import {
  type Connection,
  type NotebookCell,
  NotebookCellKind,
  type NotebookDocumentChangeEvent,
  type NotebookDocumentSyncOptions,
  type TextDocumentItem,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { NOTEBOOK_TYPE } from './protocol';

/** Every cell, since the analysis numbers the Markdown ones too. */
export const NOTEBOOK_SYNC: NotebookDocumentSyncOptions = {
  notebookSelector: [{ notebook: NOTEBOOK_TYPE }],
  save: true,
};

export class OpenNotebook {
  private readonly texts = new Map<string, TextDocument>();

  constructor(
    readonly uri: string,
    private readonly cells: NotebookCell[],
    texts: readonly TextDocumentItem[],
  ) {
    this.open(texts);
  }

  /** Counted from 1. */
  cellAt(number: number): TextDocument | undefined {
    return this.texts.get(this.cells[number - 1]?.document ?? '');
  }

  numberOf(cellUri: string): number | undefined {
    return this.cells.findIndex(({ document }) => document === cellUri) + 1 || undefined;
  }

  /** As it would be saved, with only what the analysis reads. */
  toJson(): string {
    const cells = this.cells.map(({ kind, document }) => {
      const text = this.texts.get(document);
      const isCode = kind === NotebookCellKind.Code && text && text.languageId !== 'raw';
      return isCode ? { cell_type: 'code', source: text.getText() } : { cell_type: 'markdown', source: '' };
    });
    return JSON.stringify({ cells });
  }

  /** False if only outputs or metadata changed, as they do whenever a cell is run. */
  update({ cells: { structure, textContent = [] } = {} }: NotebookDocumentChangeEvent): boolean {
    if (structure) {
      const { array, didClose = [], didOpen = [] } = structure;
      this.cells.splice(array.start, array.deleteCount, ...(array.cells ?? []));
      for (const { uri } of didClose) this.texts.delete(uri);
      this.open(didOpen);
    }
    for (const { document, changes } of textContent) {
      const text = this.texts.get(document.uri);
      if (text) TextDocument.update(text, changes, document.version);
    }
    return structure !== undefined || textContent.length > 0;
  }

  private open(texts: readonly TextDocumentItem[]): void {
    for (const { uri, languageId, version, text } of texts) {
      this.texts.set(uri, TextDocument.create(uri, languageId, version, text));
    }
  }
}

interface NotebookListener {
  /** It was opened or edited. */
  changed(notebook: OpenNotebook, version: number): void;
  saved(uri: string): void;
  closed(uri: string): void;
}

/** Gives the open notebooks by URI. */
export function syncNotebooks(connection: Connection, listener: NotebookListener): ReadonlyMap<string, OpenNotebook> {
  const notebooks = new Map<string, OpenNotebook>();
  const { synchronization } = connection.notebooks;
  // Not the client's version, which VS Code keeps while a cell's text changes.
  let version = 0;
  synchronization.onDidOpenNotebookDocument(({ notebookDocument: { uri, cells }, cellTextDocuments }) => {
    const notebook = new OpenNotebook(uri, cells, cellTextDocuments);
    notebooks.set(uri, notebook);
    listener.changed(notebook, ++version);
  });
  synchronization.onDidChangeNotebookDocument(({ notebookDocument: { uri }, change }) => {
    const notebook = notebooks.get(uri);
    if (notebook?.update(change)) listener.changed(notebook, ++version);
  });
  synchronization.onDidSaveNotebookDocument(({ notebookDocument: { uri } }) => listener.saved(uri));
  synchronization.onDidCloseNotebookDocument(({ notebookDocument: { uri } }) => {
    if (notebooks.delete(uri)) listener.closed(uri);
  });
  return notebooks;
}
