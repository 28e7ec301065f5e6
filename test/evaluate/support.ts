import assert from 'node:assert/strict';
import path from 'node:path';
import type { ConfigReport, LaunchReport } from '../../server/src/analysis/report';
import { check, launchesOf } from '../support/check';

// Each launch line of a snippet ends in its answer:
//   // => 4, 32x8, 512 | ?, 64 ! block-threads    grid, block and shared of each configuration, then the findings
//   // => dead                                    listed with no configuration
//   // => live                                    any configurations, but at least one
//   // => silent                                  any configurations, or none
// `?` must be unknown, and `~8` may be. Every error and warning must be named; `may-exceed` is compared where named.
// A remark in parentheses may follow.

/** Every snippet can launch these. They share its first line. */
export const KERNELS =
  '__global__ void k() {} __global__ void pooled() { extern __shared__ int pool[]; pool[0] = 1; } ';

export type Program = string | Record<string, string>;

function expectedSizes(config: string): string[] {
  const [grid = '', block = '', shared = '0'] = config.split(',').map((part) => part.trim());
  const axes = (shape: string) => [...shape.split('x'), '1', '1'].slice(0, 3);
  return [...axes(grid), ...axes(block), shared];
}

const sizesOf = ({ grid, block, shared }: ConfigReport) =>
  [...grid, ...block, shared].map(({ value }) => `${value ?? '?'}`);

function show(sizes: string[]): string {
  const shape = (from: number) => `${sizes.slice(from, from + 3).join('x')}`.replace(/(x1)+$/, '');
  return `${shape(0)}, ${shape(3)}${sizes[6] === '0' ? '' : `, ${sizes[6]}`}`;
}

function sizesAreRight(answer: string, found: string[][]): boolean {
  if (answer === 'silent') return true;
  if (answer === 'dead') return found.length === 0;
  if (answer === 'live') return found.length > 0;
  const expected = answer.split('|').map(expectedSizes);
  const fits = (wanted: string[], sizes: string[]) =>
    wanted.every((size, i) => size.replace('~', '') === sizes[i] || (size.startsWith('~') && sizes[i] === '?'));
  return (
    found.every((sizes) => expected.some((wanted) => fits(wanted, sizes))) &&
    expected.every((wanted) => found.some((sizes) => fits(wanted, sizes)))
  );
}

function complaint(line: string, launches: LaunchReport[]): string | undefined {
  const [, answer, codes = ''] = /\/\/ => ([^!(]*)(?:!([^(]*))?/.exec(line) ?? [];
  if (answer === undefined) return launches.length > 0 ? 'a launch with no answer' : undefined;
  if (launches.length === 0) return 'no launch';

  const wanted = codes.match(/[\w-]+/g) ?? [];
  const found = launches.flatMap(({ configs }) => configs.map(sizesOf));
  const findings = launches
    .flatMap(({ diagnostics }) => diagnostics)
    .filter(({ code, severity }) => severity === 'error' || severity === 'warning' || wanted.includes(code));
  const raised = [...new Set(findings.map(({ code }) => code))];
  if (sizesAreRight(answer.trim(), found) && `${raised.sort()}` === `${wanted.sort()}`) return undefined;

  const sizes = [...new Set(found.map(show))].join(' | ') || 'dead';
  return [sizes, ...findings.map(({ code, message }) => `! ${code}: ${message}`)].join(' ');
}

/** The lines whose answer differs from ours, each with what we got. */
export function wrongLines(program: Program, gpu = 'sm_86'): string[] {
  const files = typeof program === 'string' ? { 'main.cu': program } : program;
  const launches = launchesOf(check({ ...files, 'main.cu': KERNELS + files['main.cu'] }, { gpu }));
  return Object.entries(files).flatMap(([name, text]) =>
    text.split('\n').flatMap((line, index) => {
      const here = launches.filter(({ at }) => path.basename(at.path) === name && at.line === index + 1);
      const got = complaint(line, here);
      return got === undefined ? [] : [`${line.trim()}    GOT ${got}`];
    }),
  );
}

/** A test that each launch of `program` gives the answer on its line. */
export function evaluates(title: string, program: Program, gpu?: string): void {
  it(title, () => assert.deepEqual(wrongLines(program, gpu), []));
}
