import { notebookOf } from '../frontend/python/notebook';
import type { SourceFile } from '../source/source';
import { diskFileSystem } from './file-system';
import { Files, isReadable } from './files';
import type { Location } from './location';

/** Undefined for a file that cannot be read. */
export type ReadFile = (path: string) => SourceFile | undefined;

/** Reads each file once. */
export function diskReader(): ReadFile {
  return readerOf(new Files(diskFileSystem, () => {}));
}

export function readerOf(files: Files): ReadFile {
  return (path) => {
    const file = files.read(path);
    return isReadable(file) ? file : undefined;
  };
}

/** The text in which a location's lines count: its file's, or its cell's. */
export function shownSource(read: ReadFile, { path, cell }: Pick<Location, 'path' | 'cell'>): SourceFile | undefined {
  const file = read(path);
  if (!file || cell === undefined) return file;
  const notebook = notebookOf(file);
  return 'cells' in notebook ? notebook.cells.find((source) => source.cell?.number === cell) : undefined;
}
