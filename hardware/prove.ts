// Runs launches on both sides of each limit, and small examples in C++ and Python, on the local GPU, and compares the
// runtime's verdicts with the linter's.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Architecture } from '../server/src/gpu/gpu';
import { gpuFromCustom } from '../server/src/gpu/names';
import { compare, type Comparison, type Observation } from './compare';
import { edgeTrials } from './edge-trials';
import { apiExamples } from './examples/apis';
import type { Example } from './examples/example';
import { libraryExamples } from './examples/libraries';
import { pageExamples } from './examples/pages';
import { runExamples } from './examples/run';
import { mixedTrials } from './mixed-trials';
import { compileTrials, findDevice, lint, run, succeeds, writeTrials } from './steps';

/** Compiled for when there is no GPU, since it has every kind of trial. */
const STAND_IN = { name: 'H100 PCIe', cc: '9.0', sms: 114 };

const MIXED_TRIALS = 500;

function lineOf({ title, agrees, detail, knownDifference }: Comparison): string {
  if (agrees) return `same      ${title}: ${detail}`;
  return knownDifference ? `known     ${title}: ${detail}. ${knownDifference}` : `DIFFERENT ${title}: ${detail}`;
}

/** Returns whether every difference is a known one. */
function report(gpu: string, what: string, comparisons: readonly Comparison[]): boolean {
  for (const comparison of comparisons) console.log(lineOf(comparison));
  const differing = comparisons.filter(({ agrees }) => !agrees);
  console.log(`${gpu}: ${comparisons.length - differing.length} of ${comparisons.length} ${what} agree.`);
  return differing.every(({ knownDifference }) => knownDifference);
}

async function runnableExamples({ maxPortableClusterSize }: Architecture): Promise<Example[]> {
  const examples = [...pageExamples(), ...apiExamples(), ...libraryExamples()].filter(
    ({ source }) => maxPortableClusterSize !== null || !/cluster|__block_size__/i.test(source),
  );
  if (await succeeds('python3', '-c', 'import numba.cuda, cupy, cuda.core, torch, triton')) return examples;
  console.log('Skipped: the examples in Python, as python3 lacks one of Numba, CuPy, cuda.core, PyTorch and Triton.');
  return examples.filter(({ file }) => file !== 'example.py');
}

/** Returns whether every difference is a known one. */
async function prove(folder: string): Promise<boolean> {
  if (!(await succeeds('nvcc', '--version'))) {
    console.log('Skipped: nvcc is not on PATH.');
    return true;
  }
  const found = await findDevice(folder);
  const device = 'missing' in found ? STAND_IN : found;
  const { architecture } = gpuFromCustom(device);
  const mixed = mixedTrials(architecture, device.sms, 'missing' in found ? 10 : MIXED_TRIALS);
  const trials = [...mixed, ...edgeTrials(architecture, device.sms)];
  writeTrials(folder, device, trials);
  const program = await compileTrials(folder, architecture.sm);
  console.log(`Compiled ${trials.length} trials for ${architecture.sm}.`);
  if ('missing' in found) {
    console.log(`Skipped: there is no GPU to run them on (${found.missing}).`);
    return true;
  }

  const gpu = `${device.name} (${architecture.sm})`;
  const [printed, launches] = await Promise.all([run(folder, program), lint(folder)]);
  const observations = printed
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Observation);
  const trialsAgree = report(gpu, 'trials', compare(trials, launches, observations));
  const examples = await runExamples(folder, await runnableExamples(architecture), device, architecture.sm);
  return report(gpu, 'examples', examples) && trialsAgree;
}

const workFolder = mkdtempSync(path.join(tmpdir(), 'cuda-launch-lint-hardware-'));
prove(workFolder)
  .then(
    (agrees) => (process.exitCode = agrees ? 0 : 1),
    (error: Error) => {
      console.error(error.message);
      process.exitCode = 2;
    },
  )
  .finally(() => rmSync(workFolder, { recursive: true, force: true }));
