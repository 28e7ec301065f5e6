import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type Invocation, SEPARATE_COMPILATION } from './arguments';
import type { Code } from './built-code';
import { asClause, ERROR } from './complaints';
import { type Exit, runProgram } from './process';

const DEPENDENCIES = 'dependencies.d';
const NEEDS_SEPARATE_COMPILATION = /requires separate compilation mode|Unresolved extern function/;
const NEEDS_SPECIFIC_TARGET = /not supported on \.target 'sm_(9\d|\d{3})'/;
const NEEDS_HOST_COMPILER =
  /unsupported (GNU|clang|Microsoft Visual Studio) version|Cannot find compiler|Failed to preprocess host compiler properties/;
/** Options that only let more code through, and the complaint that asks for each. */
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [NEEDS_SEPARATE_COMPILATION, SEPARATE_COMPILATION],
  [/--(expt-)?extended-lambda/, '--extended-lambda'],
  [/error.*--expt-relaxed-constexpr/, '--expt-relaxed-constexpr'],
];

export interface Failure {
  /** A clause. */
  readonly why: string;
  /** It holds for every file, not just this one. */
  readonly general: boolean;
}

export interface Limits {
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/** What `--version` prints; undefined when cancelled. */
export function versionOf(nvcc: string, limits: Limits): Promise<string | Failure | undefined> {
  return inScratch(async (scratch) => {
    const exit = await runProgram(nvcc, ['--version'], { scratch, ...limits });
    if (exit.kind !== 'exited') return failureOf(nvcc, exit, limits);
    return exit.succeeded
      ? exit.output
      : { why: `${nvcc} --version failed: ${firstError(exit.output)}`, general: true };
  });
}

/** All that one compile is given. */
export interface Job {
  readonly nvcc: string;
  readonly invocation: Invocation;
  readonly code: Code;
  readonly limits: Limits;
}

/** A compile that ran to its end, and either succeeded or found fault with the code. */
export interface Attempt {
  readonly succeeded: boolean;
  readonly output: string;
  readonly args: readonly string[];
  /** The files that it read, where nvcc lists them. A relative path starts at the scratch folder. */
  readonly read: readonly string[] | undefined;
}

/** Runs nvcc in the scratch folder, with the options that say what to make. Undefined when cancelled. */
export async function attempt(
  { nvcc, invocation, code, limits }: Job,
  scratch: string,
  product: readonly string[],
): Promise<Attempt | Failure | undefined> {
  const extra: string[] = [];
  if (invocation.macros !== '') {
    await writeFile(path.join(scratch, 'build-macros.h'), invocation.macros);
    extra.push('--pre-include=build-macros.h');
  }
  for (let { virtual, real } = code; ;) {
    const args = [
      ...product,
      ...(virtual === real
        ? [`--gpu-architecture=sm_${real}`]
        : [`--gpu-architecture=compute_${virtual}`, `--gpu-code=sm_${real}`]),
      '--generate-dependencies-with-compile',
      `--dependency-output=${DEPENDENCIES}`,
      ...extra,
      ...invocation.args,
    ];
    const exit = await runProgram(nvcc, args, { scratch, ...limits });
    if (exit.kind !== 'exited') return failureOf(nvcc, exit, limits);
    const { succeeded, output } = exit;

    // With no build to copy, the flags that the code needs show only in nvcc's complaints.
    const remedies = REMEDIES.filter(([complaint, option]) => complaint.test(output) && !args.includes(option));
    if (!succeeded && remedies.length > 0) extra.push(...remedies.map(([, option]) => option));
    else if (!succeeded && NEEDS_SPECIFIC_TARGET.test(output) && /\d$/.test(real)) virtual = real += 'a';
    else return { succeeded, output, args, read: await dependenciesIn(scratch) };
  }
}

/** nvcc writes them as a rule of make, one to a line. */
async function dependenciesIn(scratch: string): Promise<string[] | undefined> {
  const rule = await readFile(path.join(scratch, DEPENDENCIES), 'utf8').catch(() => undefined);
  return rule
    ?.slice(rule.indexOf(' : ') + 3)
    .split(/ \\\r?\n/)
    .map((file) => file.trim().replaceAll('\\ ', ' '));
}

/** The folder is removed afterwards. */
export async function inScratch<T>(work: (scratch: string) => Promise<T>): Promise<T | Failure> {
  let scratch: string | undefined;
  try {
    scratch = await mkdtemp(path.join(tmpdir(), 'cuda-launch-lint-'));
    return await work(scratch);
  } catch (error) {
    return { why: `nvcc could not be run (${(error as Error).message})`, general: true };
  } finally {
    if (scratch !== undefined) await rm(scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

function failureOf(nvcc: string, exit: Exclude<Exit, { kind: 'exited' }>, { timeoutMs }: Limits): Failure | undefined {
  if (exit.kind === 'cancelled') return undefined;
  if (exit.kind === 'timed-out')
    return { why: `nvcc was stopped at the limit of ${timeoutMs / 1000} seconds`, general: false };
  const why =
    exit.code === 'ENOENT'
      ? `${nvcc} was not found. Install the CUDA toolkit, or name the program in nvcc.path or --nvcc-path`
      : `${nvcc} could not be started (${exit.code})`;
  return { why, general: true };
}

export function causeOf(output: string, { virtual, real }: Code): Failure {
  if (/Unsupported gpu architecture|is not defined for option 'gpu-architecture'/.test(output)) {
    const from = virtual === real ? '' : ` from compute_${virtual}`;
    return { why: `this nvcc does not compile for sm_${real}${from}`, general: true };
  }
  if (NEEDS_HOST_COMPILER.test(output)) {
    const advice = 'Name one in nvcc.hostCompiler or --nvcc-host-compiler';
    return { why: `nvcc has no host compiler that it accepts (${firstError(output)}). ${advice}`, general: true };
  }
  const missing = missingHeaderIn(output);
  const why = missing
    ? `nvcc did not find \`${missing}\`. Name its folder in includePaths or with -I`
    : `nvcc failed: ${firstError(output)}`;
  return { why, general: false };
}

export function missingHeaderIn(output: string): string | undefined {
  const [, header, windowsHeader] =
    /fatal error: (.+?): No such file|Cannot open include file: '(.+?)'/.exec(output) ?? [];
  return header ?? windowsHeader;
}

function firstError(output: string): string {
  const lines = output.split(/\r?\n/).filter((line) => line.trim() !== '');
  return asClause(lines.find((line) => ERROR.test(line)) ?? lines[0] ?? 'it gave no message');
}
