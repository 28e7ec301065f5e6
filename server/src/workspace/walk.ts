import type { FileSystem } from './file-system';
import { childPath, isInside } from './paths';

export interface WalkOptions {
  entersFolder(folder: string): boolean;
  /** The walk is breadth first, so what a limit cuts off lies deepest. */
  readonly maxEntries?: number;
}

export interface Walk {
  /** Everything that is not a folder, pipes and broken links included. */
  readonly files: string[];
  readonly unlistedFolders: string[];
}

/** Follows links to folders, but enters no folder twice and prefers a folder's own name to a link's. */
export function walk(system: FileSystem, start: string, { entersFolder, maxEntries = Infinity }: WalkOptions): Walk {
  const result: Walk = { files: [], unlistedFolders: [] };
  const entered = new Set<string>();
  const links = [start];
  const realStart = system.realPath(start);

  for (const link of links) {
    const target = system.realPath(link);
    // A link to a folder above the start is a loop too, by way of everything beside the start.
    if (isInside(target, realStart) && target !== realStart) continue;
    const queue = [{ folder: link, real: target }];
    for (const { folder, real } of queue) {
      if (entered.has(real) || entered.size + result.files.length > maxEntries) continue;
      entered.add(real);
      const entries = system.list(folder);
      if (!entries) result.unlistedFolders.push(folder);
      for (const { name, kind } of entries?.sort((a, b) => (a.name < b.name ? -1 : 1)) ?? []) {
        const entry = childPath(folder, name);
        const isFolder = (kind === 'link' ? system.status(entry)?.kind : kind) === 'folder';
        if (!isFolder) result.files.push(entry);
        else if (name === '.git' || !entersFolder(entry)) continue;
        else if (kind === 'link') links.push(entry);
        else queue.push({ folder: entry, real: childPath(real, name) });
      }
    }
  }
  return result;
}
