import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import type { Ignore } from 'ignore';
import { groupBy } from '../common/collections';
import { CannotRunError } from './errors';
import type { Files } from './files';
import { compilePatterns, GitIgnore } from './ignore-rules';
import { childPath, isCodeFile, isInside, isPythonFile, relativePath } from './paths';
import { walk } from './walk';

const MAX_INDEXED_ENTRIES = 200_000;
/** Installed packages are not the workspace's own code, and PyTorch's headers would be found in them. */
const PACKAGE_FOLDERS = new Set(['node_modules', 'site-packages', 'dist-packages']);
const PYTHON_PACKAGES = /[/\\](?:site|dist)-packages$/;
const ENVIRONMENT_MARKS = ['pyvenv.cfg', 'conda-meta'];

/** Which files the workspace has. It reads the disk on first need; make a new one when a file comes or goes. */
export class Layout {
  private readonly gitIgnore: GitIgnore;
  private readonly exclude: Ignore | undefined;
  private indexed: Set<string> | undefined;
  private byName: Map<string, string[]> | undefined;
  private code: readonly string[] | undefined;
  private readonly environments = new Map<string, boolean>();
  private readonly leftOut = new Map<string, boolean>();

  constructor(
    readonly root: string,
    private readonly files: Files,
    exclude: readonly string[],
    private readonly isBuilt: (file: string) => boolean,
  ) {
    this.gitIgnore = new GitIgnore(root, files);
    const patterns = exclude.map((pattern) => pattern.replaceAll('\\', '/').replace(/^(!?)\.\//, '$1/'));
    this.exclude = patterns.length > 0 ? compilePatterns(patterns) : undefined;
  }

  /**
   * The named files, and the files in the named folders that `wants` takes. A folder that cannot be listed is returned
   * itself, so that its report can say so.
   */
  discover(entries: readonly string[], wants: (file: string) => boolean): string[] {
    const found = entries.flatMap((entry) => {
      const kind = this.files.isOpen(entry) ? 'file' : this.files.system.status(entry)?.kind;
      if (kind === 'folder' || (!kind && this.files.openPathsIn(entry).length > 0))
        return this.filesIn(entry, wants, !kind);
      if (!kind) throw new CannotRunError(`No such file or folder: ${entry}`);
      return entry;
    });
    return [...new Set(found)].sort();
  }

  /** One for each repository in which a .gitignore has left something out although git could not be asked. */
  warnings(): string[] {
    return [...this.gitIgnore.tracked.failures].map(
      ([repository, why]) =>
        `What .gitignore matches in ${repository} was not checked, though git may track some of it: ${why}.`,
    );
  }

  /** In the workspace, and not in an installed package. */
  isOwn(file: string): boolean {
    const isInPackage = (): boolean =>
      relativePath(this.root, file)
        .split('/')
        .some((name) => PACKAGE_FOLDERS.has(name));
    return isInside(this.root, file) && !isInPackage();
  }

  isExcluded(entry: string, isFolder = false): boolean {
    if (!this.exclude || entry === this.root || !isInside(this.root, entry)) return false;
    return this.exclude.ignores(relativePath(this.root, entry) + (isFolder ? '/' : ''));
  }

  /** By `exclude` or by a .gitignore. */
  isLeftOut(file: string): boolean {
    let leftOut = this.leftOut.get(file);
    if (leftOut === undefined)
      this.leftOut.set(file, (leftOut = this.isExcluded(file) || this.gitIgnore.ignores(file, false)));
    return leftOut;
  }

  /** Whether the file is listed; undefined before the disk has been read. */
  lists(file: string): boolean | undefined {
    return this.indexed?.has(file);
  }

  /** In any letter case. */
  filesNamed(name: string): readonly string[] {
    this.byName ??= groupBy([...this.allFiles()], (file) => path.basename(file).toLowerCase());
    return this.byName.get(name.toLowerCase()) ?? [];
  }

  /** C, C++ and CUDA files, excluded ones too: they are still part of the program. */
  codeFiles(): readonly string[] {
    return (this.code ??= [...this.allFiles()].filter(isCodeFile));
  }

  allFiles(): ReadonlySet<string> {
    if (!this.indexed) {
      // These hold many unrelated projects, so only what lies close to a loose file there can belong to it.
      const isShallow = [homedir(), tmpdir(), path.parse(this.root).root].includes(this.root);
      const entersFolder = (folder: string): boolean =>
        !PACKAGE_FOLDERS.has(path.basename(folder)) &&
        (!isShallow || path.dirname(folder) === this.root) &&
        !this.gitIgnore.ignores(folder, true);
      const { files } = walk(this.files.system, this.root, { entersFolder, maxEntries: MAX_INDEXED_ENTRIES });
      this.indexed = new Set([...files, ...this.files.openPathsIn(this.root)]);
    }
    return this.indexed;
  }

  /** Whether a folder between the two is a virtual environment, holds installed packages or holds a notebook's copies. */
  isInstalled(file: string, top = this.root): boolean {
    const folder = path.dirname(file);
    if (folder === top || !isInside(top, folder)) return false;
    if (!this.environments.has(folder)) {
      const name = path.basename(folder);
      const isMarked = ENVIRONMENT_MARKS.some((mark) => this.files.system.status(childPath(folder, mark)));
      this.environments.set(folder, PACKAGE_FOLDERS.has(name) || name === '.ipynb_checkpoints' || isMarked);
    }
    return this.environments.get(folder)! || this.isInstalled(folder, top);
  }

  private filesIn(start: string, wants: (file: string) => boolean, onlyInBuffers: boolean): string[] {
    // The user named this folder, so a pattern that covers all of it does not apply.
    const excludeApplies = !this.isExcluded(start, true);
    const keeps = (entry: string, isFolder: boolean): boolean =>
      !(excludeApplies && this.isExcluded(entry, isFolder)) && !this.gitIgnore.ignores(entry, isFolder, start);
    const { files, unlistedFolders } = walk(this.files.system, start, {
      entersFolder: (folder) => keeps(folder, true) && !PYTHON_PACKAGES.test(folder),
    });
    const unsaved = this.files.openPathsIn(start).filter((file) => !this.isLeftOut(file));
    return [
      ...[...files, ...unsaved].filter(
        (file) =>
          (isCodeFile(file) || (isPythonFile(file) && !this.isInstalled(file, start)) || this.isBuilt(file)) &&
          keeps(file, false) &&
          wants(file),
      ),
      ...(onlyInBuffers ? [] : unlistedFolders),
    ];
  }
}
