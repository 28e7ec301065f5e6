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

/** From starting the server to the diagnostics of each file in turn, and from an edit of the last to its next. */
export async function serve(
  setup: Setup,
  root: string,
  files: readonly string[],
  editCount = EDITS,
): Promise<{ ms: number; editMs: number }> {
  const [first, ...others] = files.map((file) => path.join(root, file));
  const start = performance.now();
  const server = new LanguageServer(ourServer(setup), root, first!);
  await server.open();
  for (const file of others) await server.turnTo(file);
  const ms = performance.now() - start;
  const edits: number[] = [];
  while (edits.length < editCount) {
    const before = performance.now();
    await server.addDeclaration();
    edits.push(performance.now() - before);
  }
  await server.stop();
  return { ms, editMs: median(edits) };
}

export async function measurePython(setup: Setup): Promise<boolean> {
  const rows = [
    ['Repository', 'Files', 'Launches', 'Bare parse', 'Command line', 'Server', 'Target', 'Edit of the largest'],
  ];
  let allMet = true;
  for (const name of REPOSITORIES) {
    const root = inRepositories(setup, name);
    const checked = await medianRun(setup, () => checkFolder(setup, root, { flags: ONLY_SCRIPTS }));
    const sizeOf = (file: string): number => statSync(path.join(root, file)).size;
    const files = checked.launching.toSorted((a, b) => sizeOf(a) - sizeOf(b));
    const bare = await bareParse(setup, files, root);
    const served = await medianRun(setup, () => serve(setup, root, files));
    const met = Math.max(checked.ms, served.ms) <= MOST_MULTIPLE * bare.ms;
    allMet &&= met;
    const times = [checked, served].map(({ ms }) => `${time(ms)}, ${ratio(ms / bare.ms)}`);
    rows.push([
      name.replace('+', '/'),
      `${files.length}`,
      `${checked.launches}`,
      time(bare.ms),
      ...times,
      verdict(`${MOST_MULTIPLE}×`, met),
      time(served.editMs),
    ]);
  }
  printTable('Python, beside the bare parse of the files that launch', rows);
  return allMet;
}
