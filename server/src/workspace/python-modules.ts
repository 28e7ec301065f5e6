// Which file a Python import means, and which Python files can launch.
import path from 'node:path';
import { isKnownPackage } from '../library/python/modules';
import {
  gpuLibrariesIn,
  type GpuLibrary,
  importedModules,
  launchesAsCpp,
  makesCalledKernels,
  makesKernels,
  mayCallKernel,
  maySubscriptKernel,
} from '../library/python/text';
import { Files, isReadable } from './files';
import { childPath, isInside, isNotebook } from './paths';

export type FoundModule = { readonly file: string } | 'package' | undefined;

/** Through a package's `__init__.py`, or two. */
const MAX_IMPORT_DEPTH = 3;

/** A file's own folder, and those above it in the workspace. */
export function foldersAbove(root: string, file: string): string[] {
  const folders = [path.dirname(file)];
  while (folders.at(-1) !== root && isInside(root, folders.at(-1)!)) folders.push(path.dirname(folders.at(-1)!));
  return folders;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export class PythonModules {
  private readonly kinds = new Map<string, string | undefined>();
  private readonly holders = new Map<string, boolean>();
  private readonly reached = new Map<string, ReadonlySet<string>>();

  constructor(
    private readonly root: string,
    private readonly files: Files,
  ) {}

  /** Any file may have changed. */
  startRound(): void {
    this.kinds.clear();
    this.reached.clear();
    this.holders.clear();
  }

  private kindOf(entry: string): string | undefined {
    if (!this.kinds.has(entry))
      this.kinds.set(entry, this.files.isOpen(entry) ? 'file' : this.files.system.status(entry)?.kind);
    return this.kinds.get(entry);
  }

  /** `name` has its leading dots. `tried` hears of each file that would have been taken, had it been there. */
  find(name: string, from: string, tried?: (file: string) => void): FoundModule {
    const [, dots = '', rest = ''] = /^(\.*)(.*)$/.exec(name)!;
    const bases = dots
      ? [path.resolve(from, ...[...dots].map(() => '..'))]
      : foldersAbove(this.root, from).flatMap((folder) => [folder, childPath(folder, 'src')]);
    let isPackage = false;
    for (const base of bases.filter((folder) => this.kindOf(folder) === 'folder')) {
      // Inside a package, a plain name means no sibling.
      if (!dots && base !== path.dirname(from) && this.kindOf(childPath(base, '__init__.py')) && base !== this.root)
        continue;
      const stem = path.join(base, ...rest.split('.'));
      for (const file of [childPath(stem, '__init__.py'), ...(rest ? [`${stem}.py`] : [])]) {
        if (file !== from && this.kindOf(file) === 'file') return { file };
        if (file !== from) tried?.(file);
      }
      isPackage ||= this.kindOf(stem) === 'folder';
    }
    return isPackage ? 'package' : undefined;
  }

  /** The workspace's modules that the file imports, directly or through a few others. */
  importedBy(file: string): ReadonlySet<string> {
    const found = new Set([file]);
    for (let depth = 0, level = [file]; depth < MAX_IMPORT_DEPTH; depth++)
      level = level.flatMap((one) => [...this.direct(one)]).filter((one) => found.size < found.add(one).size);
    return found;
  }

  private direct(file: string): ReadonlySet<string> {
    if (!this.reached.has(file)) {
      const content = this.files.readOnce(file);
      const names = isReadable(content) ? importedModules(content.text).filter((name) => !isKnownPackage(name)) : [];
      const found = [...new Set(names)].map((name) => this.find(name, file));
      this.reached.set(file, new Set(found.flatMap((one) => (typeof one === 'object' ? one.file : []))));
    }
    return this.reached.get(file)!;
  }

  /** Judged from text alone, so that other Python is never parsed. */
  canLaunch(file: string): boolean {
    const content = this.files.readOnce(file);
    if (!isReadable(content)) return !content.missing;
    const { text } = content;
    // What a broken one has lost cannot be told.
    if (isNotebook(file) && text.trim() !== '' && !isJson(text)) return true;
    const libraries = this.librariesOf(file, text);
    const imports = (makes: typeof makesKernels): boolean =>
      [...this.importedBy(file)].some((other) => this.holds(other, makes));
    if (
      libraries.length > 0 &&
      (makesCalledKernels(text) || launchesAsCpp(text) || (isNotebook(file) && text.includes('%%')))
    )
      return true;
    if (maySubscriptKernel(text) && (libraries.length > 0 || imports(makesKernels))) return true;
    return (
      mayCallKernel(text) &&
      (libraries.some((name) => name !== 'numba' && name !== 'triton') || imports(makesCalledKernels))
    );
  }

  /** A file that makes kernels may get its libraries through a module of the workspace. */
  private librariesOf(file: string, text: string): GpuLibrary[] {
    const own = gpuLibrariesIn(text);
    if (own.length > 0 || !/\b(?:cuda|triton)\.jit\b|\bRaw(?:Kernel|Module)\(|\bSourceModule\(/.test(text)) return own;
    return [...this.importedBy(file)]
      .map((other) => this.files.readOnce(other))
      .flatMap((other) => (isReadable(other) ? gpuLibrariesIn(other.text) : []));
  }

  private holds(file: string, makes: typeof makesKernels): boolean {
    const key = `${makes === makesKernels} ${file}`;
    if (!this.holders.has(key)) {
      const content = this.files.readOnce(file);
      this.holders.set(
        key,
        isReadable(content) && makes(content.text) && this.librariesOf(file, content.text).length > 0,
      );
    }
    return this.holders.get(key)!;
  }
}
