import { tmpdir } from 'node:os';
import path from 'node:path';
import { isInside } from '../workspace/paths';

/** Where buffers with no file are said to lie when no folder is open. Nothing is ever written there. */
export const NO_FOLDER = path.join(tmpdir(), `cuda-launch-lint-untitled-${process.pid}`);

/** The innermost of the folders that hold the file. */
export function folderOf<Folder extends { readonly path: string }>(
  folders: readonly Folder[],
  file: string,
): Folder | undefined {
  return folders.filter((folder) => isInside(folder.path, file)).sort((a, b) => b.path.length - a.path.length)[0];
}
