import path from 'node:path';
import type { Progress } from '../../analysis/analyzer';
import { printable } from '../terminal';

const QUIET_MS = 500;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

export type WithProgress = typeof withProgress;

export const withoutProgress: WithProgress = async (_, work) => work(undefined);

/** Shows one line of progress on a terminal once the work has taken a while, and erases it afterwards. */
export async function withProgress<T>(
  activity: string,
  work: (onProgress: ((progress: Progress) => void) | undefined) => T | Promise<T>,
): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === 'dumb') return work(undefined);

  let nextDraw = Date.now() + QUIET_MS;
  let drawn = false;
  try {
    return await work(({ done, total, path: file }) => {
      if (Date.now() < nextDraw) return;
      nextDraw = Date.now() + REDRAW_MS;
      drawn = true;
      // A line that wrapped could not be erased.
      const line = `${activity} ${done}/${total} ${printable(path.basename(file))}`;
      stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
    });
  } finally {
    if (drawn) stderr.write(CLEAR_LINE);
  }
}
