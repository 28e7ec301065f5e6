// Compiles a unit's kernels. Where that fails, it finds out whether the GPU is too old for them.
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { distinctBy } from '../common/collections';
import { SEPARATE_COMPILATION } from './arguments';
import { type Complaint, complaintsIn, type Line } from './complaints';
import type { Traced } from './kept-results';
import { type Attempt, attempt, causeOf, type Failure, inScratch, type Job, missingHeaderIn } from './nvcc';
import { Ptx } from './ptx';
import { type KernelUsage, readPtxas } from './ptxas';

/** The first of each generation, which is where most features came in. */
const GENERATIONS = ['70', '80', '90', '100', '120'];
/** The program's own tests, which may let only one generation through. */
const MAY_ASK_FOR_ONE_GPU = /^#error|^static assertion/;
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
type Trial = (generation: string) => Promise<WithPtx | Failure | undefined>;

/** Undefined when cancelled. */
export async function compileKernels(job: Job): Promise<Traced<Compiled | Refused> | Failure | undefined> {
  const own = await run(job, false);
  if (!own || 'why' in own) return own;
  const { succeeded, output, args, read } = own;
  if (succeeded)
    return { result: { kernels: readPtxas(output), knowsShared: !args.includes(SEPARATE_COMPILATION) }, read };

  const failure = causeOf(output, job.code);
  if (failure.general || missingHeaderIn(output) || complaintsIn(output).length === 0) return failure;
  const generations = GENERATIONS.filter((generation) => Number(generation) > parseInt(job.code.virtual));
  const trials = new Map<string, ReturnType<typeof run>>();
  const trial: Trial = (real) =>
    trials.get(real) ?? trials.set(real, run({ ...job, code: { virtual: real, real } }, true)).get(real)!;
  if (await failsAlikeOnNewest(output, generations, trial)) return failure;
  for (const real of generations) {
    const newer = await trial(real);
    if (!newer) return undefined;
    if ('why' in newer) break;
    if (!newer.succeeded) continue;
    const refused = blame(own, new Ptx(newer.ptx)).map((kernel) => ({ ...kernel, newer: `sm_${real}` }));
    return { result: { failure, refused }, read: read && newer.read && [...new Set([...read, ...newer.read])] };
  }
  return failure;
}

/** Then the code is broken, and the generations between need no trial. */
async function failsAlikeOnNewest(output: string, generations: readonly string[], trial: Trial): Promise<boolean> {
  // A message may name the architecture, as CUB's namespace does. A line of PTX is another on each.
  const keyOf = ({ message, places: [place] }: Complaint): string =>
    !place || place.path.endsWith('.ptx') ? message : JSON.stringify(place);
  const errors = complaintsIn(output)
    .filter(({ message }) => !MAY_ASK_FOR_ONE_GPU.test(message))
    .map(keyOf);
  for (const real of errors.length > 0 ? generations.toReversed() : []) {
    const newest = await trial(real);
    if (!newest || 'why' in newest || newest.succeeded) return false;
    const isTooNewForNvcc = causeOf(newest.output, { virtual: real, real }).general;
    if (!isTooNewForNvcc) return complaintsIn(newest.output).some((error) => errors.includes(keyOf(error)));
  }
  return false;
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
