import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const INPUTS = [
  [0, 0],
  [1, 3],
  [2, 1],
  [3, 7],
  [5, 2],
  [8, 1000],
  [-1, 4],
  [4, -3],
];

const FLAGS = [
  ...['-x', 'c++', '-std=c++17', '-w', '-fsigned-char', '-ffp-contract=off'],
  ...['-fsanitize=undefined,float-cast-overflow', '-fno-sanitize=vptr', '-fsanitize-undefined-trap-on-error'],
  ...['-include', path.join(__dirname, 'stand-in.h')],
];

/** One launch that ran. */
export interface Recorded {
  readonly line: number;
  /** Grid x, y and z, block x, y and z, and the shared bytes. */
  readonly sizes: readonly number[];
  readonly input: string;
}

export type Execution = { readonly launches: Recorded[]; readonly runs: number } | { readonly compileError: string };

const asHostCode = (source: string) =>
  source.replace(/^#include.*/gm, '').replace(/probe<<<(.*)>>>\(\)/g, 'record(__LINE__, $1)');

/** Builds the program with g++ and runs it on several inputs. A run with undefined behaviour traps, and is dropped. */
export function execute(source: string): Execution {
  const folder = mkdtempSync(path.join(tmpdir(), 'soundness-'));
  try {
    const program = path.join(folder, 'program');
    const build = spawnSync('g++', [...FLAGS, '-o', program, '-'], { input: asHostCode(source), encoding: 'utf8' });
    if (build.status !== 0) return { compileError: build.stderr };

    const runs = INPUTS.map((input) => {
      const options = { cwd: folder, encoding: 'utf8', timeout: 5000, maxBuffer: 1 << 22 } as const;
      return { input: input.join(' '), ...spawnSync(program, input.map(String), options) };
    }).filter((run) => run.status === 0);
    const inputByRow = new Map(runs.flatMap(({ input, stdout }) => stdout.split('\n').map((row) => [row, input])));
    inputByRow.delete('');
    const launches = [...inputByRow].map(([row, input]) => {
      const [line, ...sizes] = row.split(' ').map(Number);
      return { line: line!, sizes, input };
    });
    return { launches, runs: runs.length };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
