import path from 'node:path';

const CUDA_FILE = /\.cuh?$/i;
const SOURCE_FILE = /\.(cu|c|cc|cpp|cxx|c\+\+)$/i;
const OBJECTIVE_CPP_FILE = /\.mm$/i;
const HEADER_FILE = /\.(cuh|h|hh|hpp|hxx|h\+\+|inl|inc|ipp|tpp|tcc)$/i;

/** What a folder means on the command line. */
export function isCudaFile(file: string): boolean {
  return CUDA_FILE.test(file);
}

/** A file that is compiled on its own. Any other is taken for a header. */
export function isSourceFile(file: string): boolean {
  return SOURCE_FILE.test(file);
}

export function isCodeFile(file: string): boolean {
  return SOURCE_FILE.test(file) || HEADER_FILE.test(file) || OBJECTIVE_CPP_FILE.test(file);
}

/** As `path.join` for a normalised folder and one name. It skips the normalising, on which a walk would spend most. */
export function childPath(folder: string, name: string): string {
  return folder.endsWith(path.sep) ? folder + name : folder + path.sep + name;
}

/** Whether `entry` is `folder` or lies below it. Both are absolute and normalised. */
export function isInside(folder: string, entry: string): boolean {
  return entry === folder || entry.startsWith(childPath(folder, ''));
}

/** With `/` on every system. */
export function relativePath(folder: string, entry: string): string {
  const prefix = childPath(folder, '');
  const relative = entry.startsWith(prefix) ? entry.slice(prefix.length) : path.relative(folder, entry);
  return relative.replaceAll(path.sep, '/');
}

/** For messages: short inside the workspace, whole outside it. */
export function displayPath(root: string, entry: string): string {
  return isInside(root, entry) && entry !== root ? relativePath(root, entry) : entry;
}

/** How many leading folders two paths share. */
export function sharedDepth(a: string, b: string): number {
  let depth = 0;
  for (let index = 0; index < a.length && a[index] === b[index]; index++) if (a[index] === path.sep) depth++;
  return depth;
}
