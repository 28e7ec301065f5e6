import { mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { isInside } from '../workspace/paths';

const COPY = 'copy';

/**
 * A view of a project in a scratch folder, in which some files have another text. The folders of the unit's files are
 * made anew, and all else in them is a link to the original, so that each `#include` finds what it would have found.
 */
export class Overlay {
  private readonly base: string;
  private readonly folders = new Set<string>();

  constructor(root: string, files: readonly string[]) {
    let base = root;
    for (const file of files) while (!isInside(base, file) && base !== path.dirname(base)) base = path.dirname(base);
    this.base = base;
    for (let file of files)
      while (file !== base && file !== path.dirname(file)) this.folders.add((file = path.dirname(file)));
  }

  /** Relative to the scratch folder; unchanged for what lies outside the view. */
  pathOf(original: string): string {
    const isShown = this.folders.has(original) || this.folders.has(path.dirname(original));
    return isShown ? path.join(COPY, path.relative(this.base, original)) : original;
  }

  originalOf(shown: string): string {
    return shown.startsWith(COPY + path.sep) ? path.join(this.base, shown.slice(COPY.length)) : shown;
  }

  /** For messages whose lines begin with a path. */
  withOriginals(output: string): string {
    return output.replace(/^[^\n:(]+/gm, (start) => this.originalOf(start));
  }

  /** The links come last, so that nothing is written through one. */
  async write(scratch: string, texts: ReadonlyMap<string, string>): Promise<void> {
    const placeOf = (original: string): string => path.join(scratch, this.pathOf(original));
    for (const folder of this.folders) await mkdir(placeOf(folder), { recursive: true });
    for (const [file, text] of texts) await writeFile(placeOf(file), text, { flag: 'wx' });
    for (const folder of this.folders) {
      const entries = (await readdir(folder).catch(() => [])).map((name) => path.join(folder, name));
      const others = entries.filter((entry) => !this.folders.has(entry) && !texts.has(entry));
      await Promise.all(others.map((entry) => symlink(entry, placeOf(entry))));
    }
  }
}
