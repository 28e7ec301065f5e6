import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { CLI, emptyCache, GPU, type Setup } from './setup';

interface CheckRun {
  readonly ms: number;
  readonly peakBytes: number;
  readonly files: readonly string[];
  /** Those of them that launch. */
  readonly launching: readonly string[];
  readonly launches: number;
}

/** `VmHWM` is the peak of resident memory, and `VmRSS` its present size. */
export function memoryIn(status: string, field: 'VmHWM' | 'VmRSS'): number {
  return Number(new RegExp(`^${field}:\\s*(\\d+) kB`, 'm').exec(status)![1]) * 1024;
}

/** From start to exit. Throws if the program ends with a status that is not expected. */
export async function timed(
  command: readonly string[],
  cwd: string,
  { env = {}, statuses = [0] }: { env?: NodeJS.ProcessEnv; statuses?: readonly number[] } = {},
): Promise<{ ms: number; stdout: string }> {
  const start = performance.now();
  const child = spawn(command[0]!, command.slice(1), { cwd, env: { ...process.env, ...env } });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const ms = performance.now() - start;
  if (!statuses.includes(child.exitCode ?? -1)) throw new Error(`${command[0]} failed in ${cwd}:\n${stderr}`);
  return { ms, stdout };
}

/** Our command line on a whole folder. */
export async function checkFolder(
  setup: Setup,
  folder: string,
  { cli = CLI, flags = [], env = emptyCache(setup) }: { cli?: string; flags?: string[]; env?: NodeJS.ProcessEnv } = {},
): Promise<CheckRun> {
  const statusFile = path.join(setup.scratch, 'status');
  const node = [process.execPath, '--require', path.join(__dirname, 'save-status.cjs')];
  const { ms, stdout } = await timed([...node, cli, 'check', '--gpu', GPU, '--format', 'json', ...flags], folder, {
    env: { ...env, BENCH_STATUS_FILE: statusFile },
    statuses: [0, 1],
  });
  const { files } = JSON.parse(stdout) as { files: { path: string; launches: unknown[] }[] };
  return {
    ms,
    peakBytes: memoryIn(readFileSync(statusFile, 'utf8'), 'VmHWM'),
    files: files.map((file) => file.path),
    launching: files.filter((file) => file.launches.length > 0).map((file) => file.path),
    launches: files.reduce((sum, file) => sum + file.launches.length, 0),
  };
}

/** A process that does nothing but parse the files. */
export const bareParse = (setup: Setup, files: readonly string[], folder: string): Promise<{ ms: number }> =>
  medianRun(setup, () => timed([process.execPath, path.join(__dirname, 'bare-parse.mjs'), ...files], folder));

/** The run that took the median time. */
export async function medianRun<Run extends { readonly ms: number }>(
  { runs }: Setup,
  run: () => Promise<Run>,
): Promise<Run> {
  const results: Run[] = [];
  while (results.length < runs) results.push(await run());
  return results.sort((a, b) => a.ms - b.ms)[Math.floor(runs / 2)]!;
}
