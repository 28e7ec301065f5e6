import { execFile } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import type { CustomGpu } from '../server/src/gpu/names';
import { SETTINGS_FILE } from '../server/src/workspace/settings';
import type { LintedLaunch } from './compare';
import { programFor } from './program';
import type { Trial } from './trial';

const CLI = path.join(__dirname, '..', 'dist', 'cli.js');
const TRIALS = 'trials.cu';

export interface Device {
  readonly name: string;
  readonly cc: string;
  readonly sms: number;
}

/** Returns stdout, and throws with stderr if the program fails. */
export async function run(folder: string, program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd: folder, maxBuffer: Infinity })).stdout;
}

export const succeeds = (program: string, ...args: string[]): Promise<boolean> =>
  run('.', program, ...args).then(
    () => true,
    () => false,
  );

/** The first GPU, or why there is none. */
export async function findDevice(folder: string): Promise<Device | { missing: string }> {
  await run(folder, 'nvcc', path.join(__dirname, 'device.cu'), '-o', 'device');
  return JSON.parse(await run(folder, path.join(folder, 'device'))) as Device | { missing: string };
}

export function writeSettings(folder: string, gpu: CustomGpu): void {
  writeFileSync(path.join(folder, SETTINGS_FILE), JSON.stringify({ gpu: gpu.name, customGpus: [gpu] }));
}

export function writeTrials(folder: string, gpu: CustomGpu, trials: readonly Trial[]): void {
  copyFileSync(path.join(__dirname, 'harness.cuh'), path.join(folder, 'harness.cuh'));
  writeFileSync(path.join(folder, TRIALS), programFor(trials));
  writeSettings(folder, gpu);
}

/** Returns the path of the program. */
export async function compileTrials(folder: string, sm: string): Promise<string> {
  await run(folder, 'nvcc', `-arch=${sm}`, TRIALS, '-o', 'trials');
  return path.join(folder, 'trials');
}

export async function lint(folder: string, file = TRIALS): Promise<LintedLaunch[]> {
  const json = await run(folder, process.execPath, CLI, 'check', file, '--nvcc', '--format', 'json', '--exit-zero');
  return (JSON.parse(json) as { files: { launches: LintedLaunch[] }[] }).files.flatMap(({ launches }) => launches);
}
