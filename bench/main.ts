import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import path from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { compareWithClangd } from './editor';
import { measureLargeProjects } from './large-projects';
import { measureLongSession } from './long-session';
import { measurePython } from './python';
import { compareWithCppcheck, measureRepositories } from './repositories';
import { compareWithRelease } from './release';
import { measureScaling } from './scaling';
import { type Setup, SetupError } from './setup';

/** Each prints its table, and tells whether its targets were met. */
const PARTS = {
  editor: compareWithClangd,
  samples: compareWithCppcheck,
  release: compareWithRelease,
  repositories: measureRepositories,
  large: measureLargeProjects,
  python: measurePython,
  scaling: measureScaling,
  session: measureLongSession,
} satisfies Record<string, (setup: Setup) => Promise<boolean>>;

type Part = keyof typeof PARTS;

function folder(given: string): string {
  if (!existsSync(given)) throw new InvalidArgumentError('There is no such folder.');
  return path.resolve(given);
}

function count(given: string): number {
  if (!/^[1-9]\d*$/.test(given)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(given);
}

async function main(): Promise<void> {
  const program = new Command('npm run bench --')
    .description('Measure CUDA Launch Lint beside clangd and cppcheck. Linux only; see docs/performance.md.')
    .addArgument(new Argument('[repositories]', 'the folder of unpacked repositories, as OWNER+NAME').argParser(folder))
    .addArgument(new Argument('[peers]', 'the prefix where clangd and cppcheck are installed').argParser(folder))
    .option('--release <folder>', 'a built checkout of the first release', folder)
    .addOption(new Option('--only <part...>', 'run only these parts').choices(Object.keys(PARTS)))
    .option('--runs <count>', 'the runs that each median is taken from', count, 5)
    .parse();
  const [repositories, peers] = program.processedArgs as (string | undefined)[];
  const {
    only = Object.keys(PARTS) as Part[],
    release,
    runs,
  } = program.opts<{ only?: Part[]; release?: string; runs: number }>();

  const load = loadavg()[0]!.toFixed(1);
  console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, load ${load}, Node ${process.version}`);
  const scratch = mkdtempSync(path.join(tmpdir(), 'cuda-launch-lint-bench-'));
  try {
    for (const part of only) {
      if (!(await PARTS[part]({ repositories, peers, release, runs, scratch }))) process.exitCode = 1;
    }
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

main().catch((error: unknown) => {
  console.error(error instanceof SetupError ? error.message : error);
  process.exit(2);
});
