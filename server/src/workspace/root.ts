import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { DATABASE_PLACES } from './compile-commands';
import { isInside } from './paths';
import { SETTINGS_FILE } from './settings';

/**
 * The project that `paths` belong to: the nearest folder above them with a settings file, within their repository; else
 * the nearest with a build or a repository; else the working folder if it holds them; else the folder that they share.
 */
export function findRoot(workingFolder: string, paths: readonly string[]): string {
  const shared = sharedFolder(paths.map((given) => folderOf(path.resolve(workingFolder, given)))) ?? workingFolder;
  const outermost = nearestWith(shared, [SETTINGS_FILE, '.git']);
  if (outermost !== undefined && existsSync(path.join(outermost, SETTINGS_FILE))) return outermost;
  return (
    nearestWith(shared, [...DATABASE_PLACES, '.git']) ?? (isInside(workingFolder, shared) ? workingFolder : shared)
  );
}

function folderOf(entry: string): string {
  return existsSync(entry) && statSync(entry).isDirectory() ? entry : path.dirname(entry);
}

function sharedFolder(folders: readonly string[]): string | undefined {
  let shared = folders[0];
  if (shared === undefined) return undefined;
  for (const folder of folders) {
    while (!isInside(shared, folder) && shared !== path.dirname(shared)) shared = path.dirname(shared);
  }
  return shared;
}

function nearestWith(start: string, markers: readonly string[]): string | undefined {
  for (let folder = start; ; folder = path.dirname(folder)) {
    // A home folder kept in git is no project.
    const counts = (marker: string) => marker !== '.git' || folder !== homedir();
    if (markers.some((marker) => counts(marker) && existsSync(path.join(folder, marker)))) return folder;
    if (folder === path.dirname(folder)) return undefined;
  }
}
