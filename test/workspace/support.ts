import { diskFileSystem } from '../../server/src/workspace/file-system';
import type { Settings } from '../../server/src/workspace/settings';
import { Workspace } from '../../server/src/workspace/workspace';
import { memoryDisk, ROOT } from '../support/memory-disk';

export function inMemory(files: Record<string, string | Uint8Array>, settings: Settings = {}) {
  const disk = memoryDisk(files);
  return { disk, workspace: new Workspace(ROOT, disk, settings) };
}

export const onDisk = (root: string, settings: Settings = {}) => new Workspace(root, diskFileSystem, settings);

export const empty = (...names: string[]) => Object.fromEntries(names.map((name) => [name, '']));
