import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import type { ConfigReport } from '../../server/src/analysis/report';
import { check, launchesOf } from '../support/check';
import { requireTool } from '../support/tools';
import { generatePython } from './python-programs';

const FIRST = Number(process.env.FIRST ?? 1);
const PROGRAMS = Number(process.env.PROGRAMS ?? 60);
const LEAST_SHARE_KNOWN = 0.4;

/** For each program, its launches as line, grid x, grid y and block. */
function execute(sources: string[]): number[][][] {
  const options = { input: JSON.stringify(sources), encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
  return JSON.parse(execFileSync('python3', ['-W', 'ignore', path.join(__dirname, 'stand-in.py')], options));
}

const sizesOf = ({ grid, block }: ConfigReport) => [grid[0], grid[1], block[0]].map(({ value }) => value);

describe('soundness in Python', () => {
  for (const hasInputs of [false, true])
    it(`agrees with CPython on every size that it calls known, ${hasInputs ? 'with' : 'without'} inputs`, function () {
      requireTool(this, 'python3');
      const sources = Array.from({ length: PROGRAMS }, (_, i) => generatePython(FIRST + i, hasInputs));
      const complaints: string[] = [];
      let [all, known] = [0, 0];
      execute(sources).forEach((ran, i) => {
        const report = check({ 'main.py': sources[i]! }, { gpu: 'sm_86' });
        const listed = new Map(launchesOf(report).map(({ at, configs }) => [at.line, configs.map(sizesOf)]));
        for (const [line, ...sizes] of new Map(ran.map((one) => [one[0], one])).values()) {
          all += sizes.length;
          known += sizes.filter((size, axis) => listed.get(line!)?.some((config) => config[axis] === size)).length;
        }
        const [line, ...sizes] =
          ran.find(
            ([line, ...sizes]) =>
              !listed.get(line!)?.some((config) => config.every((size, axis) => size === null || size === sizes[axis])),
          ) ?? [];
        if (line)
          complaints.push(
            `Seed ${FIRST + i}: line ${line} ran with ${sizes}, and we list ${JSON.stringify(listed.get(line))}.`,
          );
      });
      assert.deepEqual(complaints, []);
      assert.ok(known / all >= LEAST_SHARE_KNOWN, `Only ${known} of ${all} sizes are known.`);
    });
});
