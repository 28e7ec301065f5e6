import { statSync } from 'node:fs';
import path from 'node:path';
import { median, printTable, ratio, time, verdict } from './figures';
import { LanguageServer, ourServer } from './language-server';
import { bareParse, checkFolder, medianRun } from './processes';
import { inRepositories, type Setup } from './setup';

const REPOSITORIES = ['DUNE+larnd-sim', 'fbpic+fbpic', 'NVIDIA+numba-cuda', 'inducer+pycuda', 'linkedin+Liger-Kernel'];
const ONLY_SCRIPTS = ['*.ipynb', '*.cu', '*.cuh', '*.c', '*.cpp', '*.h', '*.hpp'].map((name) => `--exclude=${name}`);
const MOST_MULTIPLE = 5;
const EDITS = 10;

/** From starting the server to the file's first diagnostics, and from an edit to the next. */
export async function serve(
  setup: Setup,
  root: string,
  file: string,
  count = EDITS,
): Promise<{ ms: number; editMs: number }> {
  const start = performance.now();
  const server = new LanguageServer(ourServer(setup), root, path.join(root, file));
  await server.open();
  const ms = performance.now() - start;
  const edits: number[] = [];
  while (edits.length < count) {
    const before = performance.now();
    await server.addDeclaration();
    edits.push(performance.now() - before);
  }
  await server.stop();
  return { ms, editMs: median(edits) };
}

export async function measurePython(setup: Setup): Promise<boolean> {
  const folders = [['Repository', 'Files that launch', 'Launches', 'Time', 'Bare parse', 'Multiple', 'Target']];
  const files = [['File', 'First diagnostics', 'Edit', 'Bare parse', 'Multiple', 'Target']];
  let allMet = true;
  const against = (ms: number, bare: number): string[] => {
    const met = ms / bare <= MOST_MULTIPLE;
    allMet &&= met;
    return [time(bare), ratio(ms / bare), verdict(`${MOST_MULTIPLE}×`, met)];
  };
  for (const name of REPOSITORIES) {
    const root = inRepositories(setup, name);
    const { ms, launching, launches } = await medianRun(setup, () => checkFolder(setup, root, { flags: ONLY_SCRIPTS }));
    const bare = await bareParse(setup, launching, root);
    folders.push([
      name.replace('+', '/'),
      String(launching.length),
      String(launches),
      time(ms),
      ...against(ms, bare.ms),
    ]);

    const sizeOf = (file: string): number => statSync(path.join(root, file)).size;
    const largest = launching.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));
    const served = await medianRun(setup, () => serve(setup, root, largest));
    const alone = await bareParse(setup, [largest], root);
    files.push([path.basename(largest), time(served.ms), time(served.editMs), ...against(served.ms, alone.ms)]);
  }
  printTable('Python through the command line', folders);
  printTable("Python through the server: each repository's largest file that launches", files);
  return allMet;
}
