import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { type Files, isReadable } from './files';
import { childPath, isInside, relativePath } from './paths';

/** The patterns of one .gitignore, and the folder that they start from. */
interface Level {
  readonly folder: string;
  readonly patterns: Ignore;
}

export function compilePatterns(patterns: string | readonly string[]): Ignore {
  return ignore({ ignoreCase: process.platform !== 'linux', allowRelativePaths: true }).add(patterns);
}

/** What the .gitignore files from the root down leave out. Make a new one when any of them changes. */
export class GitIgnore {
  private readonly levels = new Map<string, readonly Level[]>();

  constructor(
    private readonly root: string,
    private readonly files: Files,
  ) {}

  /** Says nothing of the folders above the entry: a walk has already passed those. */
  ignoresEntry(entry: string, isFolder: boolean): boolean {
    for (const { folder, patterns } of this.levelsOf(path.dirname(entry))) {
      const { ignored, unignored } = patterns.test(relativePath(folder, entry) + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  ignoresFile(file: string): boolean {
    for (let entry = file; entry !== this.root && isInside(this.root, entry); entry = path.dirname(entry)) {
      if (this.ignoresEntry(entry, entry !== file)) return true;
    }
    return false;
  }

  /** Innermost first, which is the order in which they win. */
  private levelsOf(folder: string): readonly Level[] {
    let levels = this.levels.get(folder);
    if (!levels) {
      const outer = folder !== this.root && isInside(this.root, folder) ? this.levelsOf(path.dirname(folder)) : [];
      const own = this.files.readSaved(childPath(folder, '.gitignore'));
      // A walk is inside an ignored folder only if the user named it or an inner file took it back.
      const inherited = outer.filter((level) => !ignoresFolder(level, folder));
      levels = isReadable(own) ? [{ folder, patterns: compilePatterns(own.text) }, ...inherited] : inherited;
      this.levels.set(folder, levels);
    }
    return levels;
  }
}

function ignoresFolder(level: Level, folder: string): boolean {
  return level.patterns.ignores(`${relativePath(level.folder, folder)}/`);
}
