import { Command, InvalidArgumentError, Option } from 'commander';
import { description, name, version } from '../../../package.json';
import { SEVERITIES } from '../rules/severity';
import type { CheckFlags } from './check/command';
import type { GpusFlags } from './gpus';
import type { LaunchesFlags } from './launches/command';
import type { OccupancyFlags } from './occupancy';
import { flagOf, OCCUPANCY_INPUTS } from './occupancy-inputs';
import type { ProfileFlags } from './profile';
import { collect, warnOfOverriddenFlags } from './repeated-flags';

// Each command's module is imported by its action, so that none pays for the start-up of another.

function parseJobs(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(value);
}

const formatOption = (...others: string[]): Option =>
  new Option('--format <format>', 'the form of the output').choices(['text', ...others]).default('text');

export function createProgram(): Command {
  const program = new Command(name)
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError('Add --help for the usage.')
    .addHelpText('after', '\nExit status: 0 no error found, 1 errors found, 2 could not run.');
  addCheck(program);
  addLaunches(program);
  program
    .command('profile')
    .description('list the kernels of a profile, with their sizes and times')
    .argument('<file>', "what nvprof, Nsight Systems, Nsight Compute or PyTorch's profiler wrote")
    .addOption(formatOption('json'))
    .action(async (file: string, flags: ProfileFlags) => (await import('./profile')).runProfile(file, flags));
  addOccupancy(program);

  program
    .command('gpus')
    .description('list the known GPUs, show the card of one, or compare several')
    .argument('[names...]', 'GPUs such as rtx4090, A100 or sm_86')
    .option(
      '--from <listing>',
      'read saved output of deviceQuery, nvidia-smi or numba.cuda.detect(); - is stdin; repeat for several',
      collect,
    )
    .addOption(formatOption('json'))
    .action(async (names: string[], flags: GpusFlags) => (await import('./gpus')).runGpus(names, flags));

  program
    .command('explain')
    .description("print a rule's page, or list the rules")
    .argument('[code]', 'a rule such as block-threads')
    .action(async (code: string | undefined) => (await import('./explain')).runExplain(code));

  program
    .command('lsp')
    .description('run the language server on stdin and stdout')
    .option('--stdio', 'accepted for clients that always pass it')
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async () => void (await import('../lsp/main')));

  program.commands.forEach(warnOfOverriddenFlags);
  return program;
}

/** The paths and flags that shape the analysis, which `check` and `launches` share. */
function analysing(command: Command): Command {
  return command
    .argument(
      '[paths...]',
      'a folder means its CUDA and HIP files, and C, C++ and Python files and notebooks that launch (default: the working folder)',
    )
    .option('--changed', 'take the paths as changed files, and check what they affect; for commit hooks')
    .option('--exclude <pattern>', 'leave out what this .gitignore pattern matches; repeat for several', collect)
    .option('--gpu <name>', 'the target, such as rtx4090, A100, sm_86 or any; repeat for several', collect)
    .option('--rule <code=level>', 'set a rule to off, hint, info, warning or error', collect)
    .option('-I, --include <folder>', 'search this folder for headers', collect)
    .option('-D, --define <name[=value]>', 'define a macro', collect)
    .option('-p, --compile-commands <path>', 'take flags from this compile_commands.json, or the one in this folder')
    .option('--nvcc', 'compile with nvcc to learn register counts')
    .option('--nvcc-path <file>', 'the nvcc that --nvcc runs (default: the one on PATH)')
    .option('--nvcc-host-compiler <file>', 'the host compiler that nvcc uses, as its -ccbin')
    .option('--profile <file>', 'show what this profile measured of each launch; repeat for several', collect)
    .addOption(new Option('-q, --quiet', 'leave out notes, totals and progress').conflicts('verbose'))
    .option('--verbose', 'add the notes that matter to no launch, and why each unknown launch is unknown')
    .option(
      '-j, --jobs <n>',
      'use at most this many threads on a large project (default: the cores, up to 4)',
      parseJobs,
    )
    .option('--no-cache', 'neither use the results of earlier runs nor keep these');
}

function addCheck(program: Command): void {
  analysing(program.command('check').description('check the kernel launches in files and folders'))
    .addOption(formatOption('json', 'sarif', 'github'))
    .option('--baseline <file>', 'report only the findings that are not in this baseline')
    .option('--no-baseline', 'ignore the baseline that the settings name')
    .addOption(
      new Option('--write-baseline <file>', 'accept all present findings into this baseline').conflicts('baseline'),
    )
    .option('--fix', 'apply the fixes that cannot change a working program')
    .option('--unsafe-fixes', 'with --fix, apply the other fixes too')
    .option('--report-unused-suppressions', 'warn of suppression comments that silence nothing')
    .addOption(
      new Option('--fail-on <severity>', 'the least severity that gives exit status 1')
        .choices(SEVERITIES)
        .default('error'),
    )
    .option('--exit-zero', 'exit with status 0 whatever is found')
    .action(async (paths: string[], flags: CheckFlags) => (await import('./check/command')).runCheck(paths, flags));
}

function addLaunches(program: Command): void {
  analysing(program.command('launches').description("list each launch's block, resources and occupancy, worst first"))
    .addOption(formatOption('json', 'csv', 'markdown'))
    .action(async (paths: string[], flags: LaunchesFlags) =>
      (await import('./launches/command')).runLaunches(paths, flags),
    );
}

function addOccupancy(program: Command): void {
  const command = program
    .command('occupancy')
    .description('calculate occupancy, or the best block size')
    .option('--gpu <name>', 'a GPU such as rtx4090, A100 or sm_86; repeat for several', collect);
  for (const [key, input] of Object.entries(OCCUPANCY_INPUTS)) command.option(`${flagOf(key)} <n>`, input.description);
  command
    .addOption(formatOption('json'))
    .addOption(
      new Option('--batch', 'answer each JSON line of stdin with one JSON line').conflicts([
        'gpu',
        ...Object.keys(OCCUPANCY_INPUTS),
      ]),
    )
    .action(async (flags: OccupancyFlags) => (await import('./occupancy')).runOccupancy(flags));
}
