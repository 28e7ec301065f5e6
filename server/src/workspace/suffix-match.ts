import path from 'node:path';

/** The files whose paths end one way, arranged so that finding the nearest does not grow with their number. */
export class SuffixMatch {
  /** For each folder, the files below it, shallowest first. */
  private readonly below = new Map<string, { file: string; depth: number }[]>();

  /** Another letter case counts only if no file has the exact one. */
  constructor(candidates: readonly string[], suffix: string) {
    const fitting = candidates.filter((file) => file.toLowerCase().endsWith(suffix.toLowerCase()));
    const exact = fitting.filter((file) => file.endsWith(suffix));
    const entries = (exact.length > 0 ? exact : fitting).map((file) => ({ file, depth: file.split(path.sep).length }));
    for (const entry of entries.sort((a, b) => a.depth - b.depth)) {
      for (const folder of foldersAbove(entry.file)) {
        if (!this.below.has(folder)) this.below.set(folder, []);
        this.below.get(folder)!.push(entry);
      }
    }
  }

  /** Those under the innermost folder that they share with the includer, and of these the fewest steps down. */
  *nearestTo(includer: string): Generator<string> {
    let nearestDepth: number | undefined;
    for (const folder of foldersAbove(includer)) {
      for (const { file, depth } of this.below.get(folder) ?? []) {
        if (file === includer) continue;
        if (depth > (nearestDepth ??= depth)) return;
        yield file;
      }
      if (nearestDepth !== undefined) return;
    }
  }
}

function* foldersAbove(file: string): Generator<string> {
  for (let entry = file; entry !== path.dirname(entry); entry = path.dirname(entry)) yield path.dirname(entry);
}
