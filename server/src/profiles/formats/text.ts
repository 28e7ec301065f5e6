import type { AddRuns, Profiler } from '../profile';
import type { LineReader } from './lines';
import { NSIGHT_COMPUTE_CSV, NSIGHT_COMPUTE_TEXT } from './nsight-compute';
import { NSIGHT_SYSTEMS } from './nsight-systems';
import { NVPROF_CSV, NVPROF_TABLE } from './nvprof';

const FORMATS = [NVPROF_TABLE, NVPROF_CSV, NSIGHT_SYSTEMS, NSIGHT_COMPUTE_CSV, NSIGHT_COMPUTE_TEXT];

/** The longest of a profiler's lines, which names every metric, has a tenth of this. */
const MAX_LINE = 2 * 1024 * 1024;

/** Undefined if no line is the heading of a known format. */
export async function readText(chunks: AsyncIterable<string>, add: AddRuns): Promise<Profiler | undefined> {
  let profiler: Profiler | undefined;
  let reader: LineReader | undefined;

  function take(line: string): void {
    if (line === '' || line.length > MAX_LINE) return;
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
  return profiler;
}
