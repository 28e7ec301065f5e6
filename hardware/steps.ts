import { spawnSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { CustomGpu } from '../server/src/gpu/names';
import { SETTINGS_FILE } from '../server/src/workspace/settings';
import type { LintedLaunch } from './compare';
import { programFor } from './program';
import type { Trial } from './trial';

const CLI = path.join(__dirname, '..', 'dist', 'cli.js');
const TRIALS = 'trials.cu';

/** Returns stdout, and throws with stderr if the program fails. */
export function run(folder: string, program: string, ...args: string[]): string {
  const { error, status, stdout, stderr } = spawnSync(program, args, { cwd: folder, encoding: 'utf8' });
  if (error || status !== 0) throw new Error(`${path.basename(program)} failed: ${error?.message ?? stderr + stdout}`);
  return stdout;
}

/** The first GPU, or why there is none. */
export function findDevice(folder: string): { name: string; cc: string; sms: number } | { missing: string } {
  run(folder, 'nvcc', path.join(__dirname, 'device.cu'), '-o', 'device');
  return JSON.parse(run(folder, path.join(folder, 'device'))) as ReturnType<typeof findDevice>;
}

export function writeTrials(folder: string, gpu: CustomGpu, trials: readonly Trial[]): void {
  copyFileSync(path.join(__dirname, 'harness.cuh'), path.join(folder, 'harness.cuh'));
  writeFileSync(path.join(folder, TRIALS), programFor(trials));
  writeFileSync(path.join(folder, SETTINGS_FILE), JSON.stringify({ gpu: gpu.name, customGpus: [gpu] }));
}

/** Returns the path of the program. */
export function compileTrials(folder: string, sm: string): string {
  run(folder, 'nvcc', `-arch=${sm}`, TRIALS, '-o', 'trials');
  return path.join(folder, 'trials');
}

export function lintTrials(folder: string): LintedLaunch[] {
  const json = run(folder, process.execPath, CLI, 'check', TRIALS, '--nvcc', '--format', 'json', '--exit-zero');
  return (JSON.parse(json) as { files: { launches: LintedLaunch[] }[] }).files.flatMap(({ launches }) => launches);
}
