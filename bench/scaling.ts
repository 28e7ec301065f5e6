import { mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { printTable, ratio, time, verdict } from './figures';
import { checkFolder, medianRun } from './processes';
import { serve } from './python';
import type { Setup } from './setup';

const FACTOR = 10;
/** "About ten times", with room for noise. */
const MOST_GROWTH = 12;
const HEADER_ENTRIES = 1500;

type Files = Record<string, string>;

const repeat = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index)).join('\n');

const units = (count: number, make: (index: number) => string, extension = 'cu'): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`unit${index}.${extension}`, make(index)]));

const launcher = (index: number, threads = `${32 * (1 + (index % 32))}`): string => `
__global__ void scale${index}(float *values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= ${index};
}
void run${index}(float *values, int count) {
  const int threads = ${threads};
  scale${index}<<<(count + threads - 1) / threads, threads>>>(values, count);
}`;

const NUMBA = 'from numba import cuda\n';
const pythonLauncher = (index: number): string => `
@cuda.jit
def scale${index}(values):
    i = cuda.grid(1)
    if i < values.size:
        values[i] *= ${index}
def run${index}(values):
    threads = ${32 * (1 + (index % 32))}
    scale${index}[(values.size + threads - 1) // threads, threads](values)`;
const pythonFile = (count: number): Files => ({ 'main.py': NUMBA + repeat(count, pythonLauncher) });

const heavyHeader = (): string =>
  '#pragma once\n' +
  repeat(
    HEADER_ENTRIES,
    (index) => `
#define WIDTH_${index} ${32 * (1 + (index % 8))}
struct Tile${index} { float values[WIDTH_${index}]; };
template <class T> constexpr T threads${index}(T rows) { return rows * WIDTH_${index}; }`,
  );

/** Each makes a project with `count` launches. */
const SHAPES: readonly { title: string; count: number; make(count: number): Files; isServed?: boolean }[] = [
  { title: 'launches in one file', count: 500, make: (count) => ({ 'main.cu': repeat(count, launcher) }) },
  { title: 'files', count: 200, make: (count) => units(count, launcher) },
  {
    title: 'includers of one heavy header',
    count: 50,
    make: (count) => ({
      'heavy.cuh': heavyHeader(),
      ...units(count, (index) => `#include "heavy.cuh"\n${launcher(index, `threads${index}(2)`)}`),
    }),
  },
  { title: 'launches in one Python file', count: 500, make: pythonFile },
  { title: 'the same, through the server', count: 500, make: pythonFile, isServed: true },
  { title: 'Python files', count: 200, make: (count) => units(count, (index) => NUMBA + pythonLauncher(index), 'py') },
];

export async function measureScaling(setup: Setup): Promise<boolean> {
  const rows = [['What grows', 'Count', 'Time', `Time for ${FACTOR}×`, 'Growth', 'Target']];
  let allMet = true;
  for (const { title, count, make, isServed } of SHAPES) {
    const small = await timeOf(setup, make(count), count, isServed);
    const large = await timeOf(setup, make(count * FACTOR), count * FACTOR, isServed);
    const met = large / small <= MOST_GROWTH;
    allMet &&= met;
    rows.push([title, String(count), time(small), time(large), ratio(large / small), verdict(`${MOST_GROWTH}×`, met)]);
  }
  printTable('Ten times the input', rows);
  return allMet;
}

async function timeOf(setup: Setup, files: Files, expectedLaunches: number, isServed = false): Promise<number> {
  const folder = mkdtempSync(path.join(setup.scratch, 'scaling-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
  if (isServed) return (await medianRun(setup, () => serve(setup, folder, Object.keys(files), 0))).ms;
  const { ms, launches } = await medianRun(setup, () => checkFolder(setup, folder, { flags: ['--jobs=1'] }));
  if (launches !== expectedLaunches) throw new Error(`Found ${launches} of ${expectedLaunches} launches.`);
  return ms;
}
