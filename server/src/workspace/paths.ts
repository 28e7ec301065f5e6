import path from 'node:path';

export const CUDA_EXTENSIONS = ['cu', 'cuh', 'hip'];
const SOURCE_EXTENSIONS = ['cu', 'hip', 'c', 'cc', 'cpp', 'cxx', 'c++', 'cppm', 'ixx'];
const OTHER_EXTENSIONS = ['cuh', 'h', 'hh', 'hpp', 'hxx', 'h++', 'inl', 'inc', 'ipp', 'tpp', 'txx', 'tcc', 'icc', 'mm'];
export const CODE_EXTENSIONS = [...SOURCE_EXTENSIONS, ...OTHER_EXTENSIONS];

const CUDA_FILE = endingIn(CUDA_EXTENSIONS);
const SOURCE_FILE = endingIn(SOURCE_EXTENSIONS);
const CODE_FILE = endingIn(CODE_EXTENSIONS);

function endingIn(extensions: readonly string[]): RegExp {
  return new RegExp(`\\.(?:${extensions.join('|').replaceAll('+', '\\+')})$`, 'i');
}

/** CUDA or HIP by its name alone. */
export function isCudaFile(file: string): boolean {
  return CUDA_FILE.test(file);
}

/** A file that is compiled on its own. Any other is taken for a header. */
export function isSourceFile(file: string): boolean {
  return SOURCE_FILE.test(file);
}

export function isCodeFile(file: string): boolean {
  return CODE_FILE.test(file);
}

const PYTHON_EXTENSIONS = ['py', 'ipynb'];
const PYTHON_FILE = endingIn(PYTHON_EXTENSIONS);

/** A module or a notebook. */
export const isPythonFile = (file: string): boolean => PYTHON_FILE.test(file);

export const isNotebook = (file: string): boolean => /\.ipynb$/i.test(file);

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
