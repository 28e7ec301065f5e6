import path from 'node:path';

/** Whether `entry` is `folder` or lies below it. Both are absolute and normalised. */
export function isInside(folder: string, entry: string): boolean {
  return entry === folder || entry.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}
