import { JSONParser } from '@streamparser/json';
import { isObject } from '../../workspace/validation';
import type { AddRuns } from '../profile';
import { tripleOf } from './figures';

type Fields = Readonly<Record<string, unknown>>;

/** No event is nearly as long, and the parser would gather one of any length. */
const MAX_EVENT_CHARACTERS = 32 * 1024 * 1024;

/** Some versions write these for a figure that they could not work out, although JSON has no such words. */
const NO_NUMBER = /": -?(?:N\/A|inf|nan)(?=[\s,}])/g;
/** The end of a chunk that may be the start of one. */
const UNFINISHED_CHARACTERS = 8;

export class DamagedTrace extends Error {}

export const isChromeTrace = (head: string): boolean => /^\s*\{/.test(head) && head.includes('"traceEvents"');

const fieldsOf = (value: unknown): Fields => (isObject(value) ? (value as Fields) : {});
const figureOf = (value: unknown): number | null =>
  typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : null;
const sizesOf = (value: unknown) => (Array.isArray(value) ? tripleOf(value.map(String)) : null);

/** Holds one event at a time. */
export async function readChromeTrace(chunks: AsyncIterable<string>, add: AddRuns): Promise<void> {
  const devices = new Map<unknown, string>();
  const parser = new JSONParser({
    paths: ['$.traceEvents.*', '$.deviceProperties.*', '$.computeProperties.*'],
    keepStack: false,
  });
  let sinceEvent = 0;
  parser.onValue = ({ value, stack }) => {
    sinceEvent = 0;
    const { id, cat, name, dur, args } = fieldsOf(value);
    if (typeof name !== 'string') return;
    if (stack[1]?.key !== 'traceEvents') return void devices.set(id, name);
    if (cat !== 'kernel' && cat !== 'Kernel') return;
    const figures = fieldsOf(args);
    const percent = figureOf(figures['est. achieved occupancy %']);
    add({
      name,
      grid: sizesOf(figures.grid),
      block: sizesOf(figures.block),
      registers: figureOf(figures['registers per thread']),
      totalShared: figureOf(figures['shared memory']),
      microseconds: figureOf(dur),
      achievedOccupancy: percent === null ? null : percent / 100,
      device: devices.get(figures.device) ?? null,
    });
  };
  parser.onError = ({ message }) => {
    // What follows the trace is the program's own output.
    if (!hasEnded) throw new DamagedTrace(`its JSON is damaged (${message})`);
  };
  let hasEnded = false;
  parser.onEnd = () => (hasEnded = true);

  let unfinished = '';
  for await (const chunk of chunks) {
    if ((sinceEvent += chunk.length) > MAX_EVENT_CHARACTERS) throw new DamagedTrace('one of its values is too long');
    const text = (unfinished + chunk).replace(NO_NUMBER, '": null');
    unfinished = /"(?::[ -~]*)?$/.exec(text.slice(-UNFINISHED_CHARACTERS))?.[0] ?? '';
    parser.write(text.slice(0, text.length - unfinished.length));
    if (hasEnded) return;
  }
  parser.write(unfinished);
  if (!hasEnded) throw new DamagedTrace('it ends in the middle of its JSON, so the profiler may not have finished');
}
