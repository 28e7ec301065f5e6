import { availableParallelism } from 'node:os';
import { memory, printTable, ratio, time, verdict } from './figures';
import { bareParse, checkFolder, medianRun, timed } from './processes';
import { inPeers, inRepositories, type Setup } from './setup';

const LEAST_SPEEDUP = 2;
const REPOSITORIES = [
  'NVIDIA+cuda-samples',
  'ggml-org+ggml',
  'karpathy+llm.c',
  'pjreddie+darknet',
  'siboehm+SGEMM_CUDA',
  'xlite-dev+LeetCUDA',
];
const WITHOUT_PYTHON = ['--exclude=*.py', '--exclude=*.ipynb'];

export async function compareWithCppcheck(setup: Setup): Promise<boolean> {
  const root = inRepositories(setup, 'NVIDIA+cuda-samples');
  const cppcheck = [inPeers(setup, 'bin/cppcheck'), '--enable=all', '--language=c++', '-q'];
  const ours = await medianRun(setup, () => checkFolder(setup, root));
  const units = ours.files.filter((file) => file.endsWith('.cu'));
  const jobs = `-j${availableParallelism()}`;
  const theirs = await medianRun(setup, () => timed([...cppcheck, jobs, ...units], root));

  const speedup = theirs.ms / ours.ms;
  const met = speedup >= LEAST_SPEEDUP;
  printTable('All of cuda-samples, beside cppcheck', [
    [`Ours, ${ours.files.length} files`, `cppcheck ${jobs}, ${units.length} files`, 'Ratio', 'Target'],
    [time(ours.ms), time(theirs.ms), ratio(speedup), verdict(`${LEAST_SPEEDUP}×`, met)],
  ]);
  return met;
}

export async function measureRepositories(setup: Setup): Promise<boolean> {
  const rows = [['Repository', 'Files', 'Launches', 'Time', 'Peak memory', 'Bare parse', 'Multiple']];
  for (const name of REPOSITORIES) {
    const root = inRepositories(setup, name);
    const { ms, peakBytes, files, launches } = await medianRun(setup, () =>
      checkFolder(setup, root, { flags: WITHOUT_PYTHON }),
    );
    const bare = await bareParse(setup, files, root);
    const figures = [time(ms), memory(peakBytes), time(bare.ms), ratio(ms / bare.ms)];
    rows.push([name.replace('+', '/'), String(files.length), String(launches), ...figures]);
  }
  printTable('Whole repositories', rows);
  return true;
}
