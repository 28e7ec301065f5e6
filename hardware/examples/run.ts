import { copyFileSync, mkdtempSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import type { CustomGpu } from '../../server/src/gpu/names';
import type { Comparison } from '../compare';
import { lint, run, writeSettings } from '../steps';
import { type Example, ORDINARY } from './example';
import { judge, type Outcome } from './judge';

/** The driver's own complaints are in the outcome already. */
const SANITIZER = ['--report-api-errors', 'no', '--print-limit', '1', '--check-exit-code', 'no'];

/** Writes the example beside its caller, and returns the command that runs them. */
async function buildExample(
  folder: string,
  { file, source, input = ORDINARY }: Example,
  sm: string,
): Promise<string[]> {
  const sizes = [input.count, input.elements].map(String);
  const caller = file === 'example.py' ? 'caller.py' : 'caller.cuh';
  writeFileSync(path.join(folder, file), `${source}\n`);
  copyFileSync(path.join(__dirname, caller), path.join(folder, caller));
  if (file === 'example.py') return ['python3', caller, ...sizes];
  writeFileSync(path.join(folder, 'program.cu'), `#include "${file}"\n#include "${caller}"\n`);
  const libraries = source.includes('CUresult') ? ['-lcuda'] : [];
  await run(folder, 'nvcc', `-arch=${sm}`, 'program.cu', ...libraries, '-o', 'program');
  return [path.join(folder, 'program'), ...sizes];
}

/** The sanitizer changes which error a fault gives, so it has a run of its own. */
async function observe(
  folder: string,
  [program = '', ...args]: readonly string[],
  sanitize: boolean,
): Promise<Outcome> {
  const errors = JSON.parse(await run(folder, program, ...args)) as Omit<Outcome, 'invalidAccess'>;
  const report =
    errors.refusal || !sanitize ? '' : await run(folder, 'compute-sanitizer', ...SANITIZER, program, ...args);
  return { ...errors, invalidAccess: /^=+ Invalid /m.test(report) };
}

export function runExamples(
  parent: string,
  examples: readonly Example[],
  gpu: CustomGpu,
  sm: string,
): Promise<Comparison[]> {
  return pLimit(availableParallelism()).map(examples, async (example) => {
    const folder = mkdtempSync(path.join(parent, 'example-'));
    writeSettings(folder, gpu);
    try {
      const outcome = await observe(folder, await buildExample(folder, example, sm), example.page !== undefined);
      return judge(example, await lint(folder, example.file), outcome);
    } catch (error) {
      return { title: example.title, agrees: false, detail: (error as Error).message };
    }
  });
}
