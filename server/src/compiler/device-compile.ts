// Compiles a unit's kernels. Where that fails, it finds out whether the GPU is too old for them.
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { distinctBy } from '../common/collections';
import { SEPARATE_COMPILATION } from './arguments';
import { complaintsIn, type Line } from './complaints';
import type { Traced } from './kept-results';
import { type Attempt, attempt, causeOf, type Failure, inScratch, type Job, missingHeaderIn } from './nvcc';
import { Ptx } from './ptx';
import { type KernelUsage, readPtxas } from './ptxas';

/** The first of each generation, which is where most features came in. */
const GENERATIONS = ['70', '80', '90', '100', '120'];
const CUBIN = ['--cubin', '--ptxas-options=-v', '--keep', '--output-file=kernels.cubin'];

export interface Compiled {
  readonly kernels: readonly KernelUsage[];
  /** Separate compilation places shared memory at link time, so ptxas does not know its size. */
  readonly knowsShared: boolean;
}

export interface RefusedKernel {
  readonly symbol: string;
  /** nvcc's own words. */
  readonly error: string;
  readonly place: Line | undefined;
  /** An architecture for which the unit compiles. */
  readonly newer: string;
}

/** The unit compiles only for a newer GPU. */
export interface Refused {
  readonly failure: Failure;
  readonly refused: readonly RefusedKernel[];
}

type WithPtx = Attempt & { readonly ptx: string };

/** Undefined when cancelled. */
export async function compileKernels(job: Job): Promise<Traced<Compiled | Refused> | Failure | undefined> {
  const own = await run(job, false);
  if (!own || 'why' in own) return own;
  const { succeeded, output, args, read } = own;
  if (succeeded)
    return { result: { kernels: readPtxas(output), knowsShared: !args.includes(SEPARATE_COMPILATION) }, read };

  const failure = causeOf(output, job.code);
  if (failure.general || missingHeaderIn(output) || complaintsIn(output).length === 0) return failure;
  for (const real of GENERATIONS.filter((generation) => Number(generation) > parseInt(job.code.virtual))) {
    const newer = await run({ ...job, code: { virtual: real, real } }, true);
    if (!newer) return undefined;
    if ('why' in newer) break;
    if (!newer.succeeded) continue;
    const refused = blame(own, new Ptx(newer.ptx)).map((kernel) => ({ ...kernel, newer: `sm_${real}` }));
    return { result: { failure, refused }, read: read && newer.read && [...new Set([...read, ...newer.read])] };
  }
  return failure;
}

function run(job: Job, isTrial: boolean): Promise<WithPtx | Failure | undefined> {
  return inScratch(async (scratch) => {
    const outcome = await attempt(job, scratch, isTrial ? [...CUBIN, '--generate-line-info'] : CUBIN);
    if (!outcome || 'why' in outcome) return outcome;
    // Only the failure and the trial that succeeds are compared.
    const file = outcome.succeeded === isTrial && (await readdir(scratch)).find((name) => name.endsWith('.ptx'));
    return { ...outcome, ptx: file ? await readFile(path.join(scratch, file), 'utf8') : '' };
  });
}

/** An error that lies in no kernel, such as an `#error`, stops them all. */
function blame(failed: WithPtx, working: Ptx): Omit<RefusedKernel, 'newer'>[] {
  const own = new Ptx(failed.ptx);
  const errors = complaintsIn(failed.output).map(({ message: error, places }) => {
    const [first] = places;
    if (first?.path.endsWith('.ptx')) return { error, place: undefined, symbols: own.kernelsAt(first.line) };
    const found = places.map((place) => ({ place, symbols: working.kernelsFrom(place) }));
    const named = own.kernels.filter((symbol) => error.includes(`'${symbol}'`));
    return { error, ...(found.find(({ symbols }) => symbols.length > 0) ?? { place: first, symbols: named }) };
  });
  const isPlaced = errors.some(({ symbols }) => symbols.length > 0);
  const blamed = isPlaced ? errors : [{ ...errors[0]!, symbols: working.kernels }];
  return distinctBy(
    blamed.flatMap(({ error, place, symbols }) => symbols.map((symbol) => ({ symbol, error, place }))),
    ({ symbol }) => symbol,
  );
}
