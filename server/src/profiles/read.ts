import { formatCount, formatPlural } from '../gpu/format';
import { CannotRunError } from '../workspace/errors';
import { diskFileSystem } from '../workspace/file-system';
import { decodedChunks } from './decode';
import { DamagedTrace, isChromeTrace, readChromeTrace } from './formats/pytorch';
import { type Reading, readText } from './formats/text';
import type { AddRuns, Profile } from './profile';
import { Tally } from './tally';

const KNOWN_FORMATS = `These write the formats that can be read:
  nvprof --print-gpu-trace [--csv] --log-file FILE ./app
  nsys stats --report cuda_gpu_trace [--format csv] report.nsys-rep > FILE
  ncu [--csv [--page raw]] ./app > FILE   (or: ncu --import report.ncu-rep > FILE)
  prof.export_chrome_trace("FILE")   (PyTorch)`;

/** A trace names its events within this many characters. */
const HEAD_CHARACTERS = 1024 * 1024;

export interface ReadOptions {
  /** What messages call the file. */
  readonly shownAs?: string;
  readonly signal?: AbortSignal;
}

/** Streams the file, in bounded memory. Rejects with a `CannotRunError` that names it and says what is wrong. */
export async function readProfile(path: string, { shownAs = path, signal }: ReadOptions = {}): Promise<Profile> {
  const refusal = (why: string) => new CannotRunError(`The profile ${shownAs} was not read: ${why}`);
  const { kind, size } = diskFileSystem.status(path) ?? {};
  if (kind !== 'file') throw refusal(kind ? 'it is not a regular file.' : 'it does not exist.');
  if (size === 0) throw refusal(`it is empty. ${KNOWN_FORMATS}`);

  const tally = new Tally();
  const { profiler, complaint, mayBeCut } = await readRuns(decodedChunks(path, signal), tally.add).catch(
    (error: NodeJS.ErrnoException) => {
      if (error.code?.startsWith?.('Z_')) throw refusal(`its gzip data is damaged (${error.message}).`);
      throw error instanceof DamagedTrace || error.syscall ? refusal(`${error.message}.`) : error;
    },
  );
  if (!profiler && complaint)
    throw refusal(`its format is unknown, and the profiler said: ${complaint}\n${KNOWN_FORMATS}`);
  if (!profiler) throw refusal(`its format is unknown. ${KNOWN_FORMATS}`);

  const kernels = tally.kernels();
  const warnings: string[] = [];
  if (kernels.length === 0) warnings.push(`The profile ${shownAs} holds no run of a kernel.`);
  if (mayBeCut)
    warnings.push(`The profile ${shownAs} ends within a line. If it was cut short, its last run may be wrong.`);
  if (tally.dropped > 0) {
    const limit = `more kernels and sizes than the ${formatCount(kernels.length)} that are kept`;
    warnings.push(`The profile ${shownAs} has ${limit}, which leaves out ${formatPlural(tally.dropped, 'run')}.`);
  }
  return { path, profiler, kernels, warnings };
}

async function readRuns(chunks: AsyncGenerator<string>, add: AddRuns): Promise<Reading> {
  const head: string[] = [];
  async function* whole(): AsyncGenerator<string> {
    yield* head;
    yield* chunks;
  }
  try {
    for (let length = 0; length < HEAD_CHARACTERS;) {
      const next = await chunks.next();
      if (next.done) break;
      head.push(next.value);
      length += next.value.length;
    }
    if (!isChromeTrace(head.join(''))) return await readText(whole(), add);
    await readChromeTrace(whole(), add);
    return { profiler: 'PyTorch' };
  } finally {
    await chunks.return(undefined);
  }
}
