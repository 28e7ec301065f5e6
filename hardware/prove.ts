// Runs launches on both sides of each limit on the local GPU, and compares the runtime's verdicts with the linter's.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gpuFromCustom } from '../server/src/gpu/names';
import { compare, type Observation } from './compare';
import { edgeTrials } from './edge-trials';
import { mixedTrials } from './mixed-trials';
import { compileTrials, findDevice, lintTrials, run, writeTrials } from './steps';

/** Compiled for when there is no GPU, since it has every kind of trial. */
const STAND_IN = { name: 'H100 PCIe', cc: '9.0', sms: 114 };

const MIXED_TRIALS = 500;

/** Returns whether nothing disagreed. */
function prove(folder: string): boolean {
  if (spawnSync('nvcc', ['--version']).error) {
    console.log('Skipped: nvcc is not on PATH.');
    return true;
  }
  const found = findDevice(folder);
  const device = 'missing' in found ? STAND_IN : found;
  const { architecture } = gpuFromCustom(device);
  const mixed = mixedTrials(architecture, device.sms, 'missing' in found ? 10 : MIXED_TRIALS);
  const trials = [...mixed, ...edgeTrials(architecture, device.sms)];
  writeTrials(folder, device, trials);
  const program = compileTrials(folder, architecture.sm);
  console.log(`Compiled ${trials.length} trials for ${architecture.sm}.`);
  if ('missing' in found) {
    console.log(`Skipped: there is no GPU to run them on (${found.missing}).`);
    return true;
  }

  const observations = run(folder, program)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Observation);
  const comparisons = compare(trials, lintTrials(folder), observations);
  for (const { title, agrees, detail } of comparisons)
    console.log(`${agrees ? 'same     ' : 'DIFFERENT'} ${title}: ${detail}`);
  const agreeing = comparisons.filter(({ agrees }) => agrees).length;
  console.log(`${device.name} (${architecture.sm}): ${agreeing} of ${trials.length} trials agree.`);
  return agreeing === trials.length;
}

const folder = mkdtempSync(path.join(tmpdir(), 'cuda-launch-lint-hardware-'));
try {
  process.exitCode = prove(folder) ? 0 : 1;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 2;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
