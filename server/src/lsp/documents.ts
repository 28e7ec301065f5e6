import path from 'node:path';
import { type Connection, Emitter, TextDocuments } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import type { Location } from '../analysis/report';
import { isCudaFile, isNotebook, isPythonFile } from '../workspace/paths';
import { NO_FOLDER } from './folders';
import { type OpenNotebook, syncNotebooks } from './notebooks';
import type { CellLocation } from './protocol';
import { type Part, rangeOf } from './ranges';
import type { EditorSettings } from './settings';

const NOTEBOOK = 'notebook';
const ENDINGS = new Map([
  ['cuda', '.cu'],
  ['cuda-cpp', '.cu'],
  ['python', '.py'],
  [NOTEBOOK, '.ipynb'],
]);

/**
 * The open documents by path, which is how the analysis names them. A buffer with no file gets a made-up path. A
 * notebook is one document, whose text is its JSON.
 */
export class Documents {
  private readonly opened = new Emitter<string>();
  private readonly changed = new Emitter<string>();
  private readonly saved = new Emitter<string>();
  private readonly closed = new Emitter<string>();
  /** Comes after the first `onDidChange`. */
  readonly onDidOpen = this.opened.event;
  readonly onDidChange = this.changed.event;
  readonly onDidSave = this.saved.event;
  readonly onDidClose = this.closed.event;

  private readonly byPath = new Map<string, TextDocument>();
  private readonly madeUpPaths = new Map<string, string>();
  private readonly notebooks: ReadonlyMap<string, OpenNotebook>;

  constructor(
    connection: Connection,
    private readonly settings: EditorSettings,
  ) {
    const saved = (uri: string): void => void this.saved.fire(this.pathOf(uri));
    const synced = new TextDocuments(TextDocument);
    synced.onDidChangeContent(({ document }) => this.set(document));
    synced.onDidSave(({ document }) => saved(document.uri));
    synced.onDidClose(({ document }) => this.close(document.uri));
    synced.listen(connection);
    this.notebooks = syncNotebooks(connection, {
      changed: (notebook, version) => this.set(TextDocument.create(notebook.uri, NOTEBOOK, version, notebook.toJson())),
      saved,
      closed: (uri) => this.close(uri),
    });
  }

  get paths(): string[] {
    return [...this.byPath.keys()];
  }

  get(file: string): TextDocument | undefined {
    return this.byPath.get(file);
  }

  isCuda(file: string): boolean {
    return isCudaFile(file) || ENDINGS.get(this.get(file)?.languageId ?? '') === '.cu';
  }

  hasFile(file: string): boolean {
    return !this.madeUpPaths.has(this.uriOf(file));
  }

  /** A cell's is that of its notebook. */
  pathOf(uri: string): string {
    return this.partOf(uri).path;
  }

  partOf(uri: string): Part {
    for (const notebook of this.notebooks.values()) {
      const cell = notebook.numberOf(uri);
      if (cell !== undefined) return { path: this.pathOf(notebook.uri), cell };
    }
    return { path: this.madeUpPaths.get(uri) ?? path.resolve(URI.parse(uri).fsPath) };
  }

  /** The open document in which the positions of this part count. */
  textOf({ path: file, cell }: Part): TextDocument | undefined {
    return cell === undefined ? this.get(file) : this.notebooks.get(this.uriOf(file))?.cellAt(cell);
  }

  /** An open document keeps the client's own spelling, since clients differ in what they percent-encode. */
  uriOf(file: string): string {
    return this.get(file)?.uri ?? URI.file(file).toString();
  }

  locationOf(location: Location): CellLocation {
    const { path: file, cell } = location;
    return { uri: this.textOf(location)?.uri ?? this.uriOf(file), range: rangeOf(location), ...(cell && { cell }) };
  }

  private set(document: TextDocument): void {
    const madeUp = this.madeUpPaths.get(document.uri) ?? this.makeUpPath(document);
    if (madeUp !== undefined) this.madeUpPaths.set(document.uri, madeUp);
    const file = this.pathOf(document.uri);
    const isNew = !this.byPath.has(file);
    this.byPath.set(file, document);
    this.changed.fire(file);
    if (isNew) this.opened.fire(file);
  }

  private close(uri: string): void {
    const file = this.pathOf(uri);
    this.byPath.delete(file);
    this.madeUpPaths.delete(uri);
    this.closed.fire(file);
  }

  /** The analysis tells a language by the path's ending. */
  private makeUpPath({ uri, languageId }: TextDocument): string | undefined {
    const { scheme, fsPath } = URI.parse(uri);
    const ending = ENDINGS.get(languageId) ?? '';
    if (scheme !== 'file')
      return path.join(this.settings.folders[0]?.path ?? NO_FOLDER, encodeURIComponent(uri) + ending);
    // A script with no ending, or a notebook that the editor shows as one.
    const isMisnamed = languageId === 'python' && (!isPythonFile(fsPath) || isNotebook(fsPath));
    return isMisnamed ? path.resolve(fsPath) + ending : undefined;
  }
}
