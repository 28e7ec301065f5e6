import { spawnSync } from 'node:child_process';

const found = new Map<string, boolean>();

/** Skips the test when the program is not on PATH; in CI that is a failure. */
export function requireTool(test: Mocha.Context, program: string): void {
  if (!found.has(program)) found.set(program, spawnSync(program, ['--version']).status === 0);
  if (found.get(program)) return;
  if (process.env.CI) throw new Error(`${program} is not on PATH.`);
  console.warn(`Skipped "${test.runnable().fullTitle()}": ${program} is not on PATH.`);
  test.skip();
}
