import type { BestBlockQuery, OccupancyQuery } from '../gpu/occupancy';
import { CannotRunError } from '../workspace/errors';

/** Without `threads`, it asks for the best block size. */
export type Question = BestBlockQuery & Partial<OccupancyQuery>;

interface Input {
  readonly description: string;
  readonly least: number;
  readonly most?: number;
  readonly bestBlockOnly?: boolean;
}

/** The numbers that `occupancy` takes: as flags, and under these keys in a batch line. */
export const OCCUPANCY_INPUTS: Readonly<Record<keyof Question, Input>> = {
  threads: { description: 'threads a block (default: find the best block size)', least: 1 },
  registers: { description: 'registers a thread (default: unknown, so the answer is an upper bound)', least: 0 },
  staticShared: { description: 'static shared bytes a block', least: 0 },
  dynamicShared: { description: 'dynamic shared bytes a block', least: 0 },
  maxDynamicShared: { description: 'the dynamic bytes opted in to with cudaFuncSetAttribute', least: 0 },
  carveout: { description: 'the preferred shared-memory carve-out, in per cent', least: 0, most: 100 },
  barriers: { description: 'barriers a block', least: 0 },
  maxThreads: { description: 'for the best block size: the largest block to try', least: 1, bestBlockOnly: true },
  sharedPerThread: {
    description: 'for the best block size: dynamic shared bytes that each thread adds',
    least: 0,
    bestBlockOnly: true,
  },
};

export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** Picks and checks the numbers; null counts as left out. `spell` names a key as the user wrote it. */
export function readQuestion(values: Readonly<Record<string, unknown>>, spell: (key: string) => string): Question {
  const question: Record<string, number> = {};
  for (const [key, { least, most, bestBlockOnly }] of Object.entries(OCCUPANCY_INPUTS)) {
    const value = values[key];
    if (value === undefined || value === null) continue;
    if (typeof value !== 'number' || !Number.isSafeInteger(value) || value < least || value > (most ?? Infinity)) {
      const range = most === undefined ? `of ${least} or more` : `from ${least} to ${most}`;
      throw new CannotRunError(`${spell(key)} must be a whole number ${range}, not ${JSON.stringify(value)}.`);
    }
    if (bestBlockOnly && 'threads' in question) {
      throw new CannotRunError(
        `${spell(key)} is for finding the best block size; leave out it or ${spell('threads')}.`,
      );
    }
    question[key] = value;
  }
  return question;
}
