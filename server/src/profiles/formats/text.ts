import { stripVTControlCharacters } from 'node:util';
import type { AddRuns, Profiler } from '../profile';
import type { LineReader } from './lines';
import { NSIGHT_COMPUTE_CSV, NSIGHT_COMPUTE_TEXT } from './nsight-compute';
import { NSIGHT_SYSTEMS } from './nsight-systems';
import { NVPROF_CSV, NVPROF_TABLE } from './nvprof';

const FORMATS = [NVPROF_TABLE, NVPROF_CSV, NSIGHT_SYSTEMS, NSIGHT_COMPUTE_CSV, NSIGHT_COMPUTE_TEXT];

/** The longest of a profiler's lines, which names every metric, has a tenth of this. */
const MAX_LINE = 2 * 1024 * 1024;

/** What a profiler prints in place of a report. */
const COMPLAINT = /^(?:==(?:ERROR|WARNING)==|==\d+== (?:Error|Warning):|SKIPPED:|No kernels were profiled).{0,300}/;

export interface Reading {
  /** Undefined if no line is the heading of a known format. */
  readonly profiler: Profiler | undefined;
  readonly complaint?: string | undefined;
  /** It stops within a name or a number of a line with figures. Profilers end every line, though editors may not. */
  readonly mayBeCut?: boolean;
}

export async function readText(chunks: AsyncIterable<string>, add: AddRuns): Promise<Reading> {
  let profiler: Profiler | undefined;
  let reader: LineReader | undefined;
  let complaint: string | undefined;

  function take(written: string): void {
    if (written === '' || written.length > MAX_LINE) return;
    const line = written.includes('\x1b') ? stripVTControlCharacters(written) : written;
    if (!profiler) complaint ??= COMPLAINT.exec(line)?.[0];
    for (const format of FORMATS) {
      const next = format.open(line, add);
      if (!next) continue;
      reader?.end?.();
      reader = next;
      profiler ??= format.profiler;
      return;
    }
    reader?.line(line);
  }

  // Not `readline`, which would gather a line of any length.
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = chunk.split(/[\r\n]/);
    if (unfinished.length > MAX_LINE) lines[0] = unfinished;
    else lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    lines.forEach(take);
  }
  take(unfinished);
  reader?.end?.();
  return { profiler, complaint, mayBeCut: /\d/.test(unfinished) && /[\w.,]$/.test(unfinished.slice(-1)) };
}
