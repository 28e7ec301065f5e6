import { CommanderError } from 'commander';
import { GpuError } from '../gpu/custom';
import { CannotRunError } from '../workspace/errors';
import { ExitStatus } from './exit-status';
import { createProgram } from './program';
import { printDiagnosis } from './terminal';

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    // Commander has printed the help, the version or its complaint.
    process.exitCode = error.exitCode === 0 ? ExitStatus.clean : ExitStatus.cannotRun;
    return;
  }
  const expected = error instanceof CannotRunError || error instanceof GpuError;
  const detail = error instanceof Error ? (expected ? error.message : error.stack) : String(error);
  printDiagnosis(`${expected ? 'error' : 'internal error'}: ${detail}`);
  process.exitCode = ExitStatus.cannotRun;
}

// A reader such as `head` may leave early; the exit status then still tells what was found.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(new CannotRunError(`Cannot write the output: ${error.message}`));
  process.exit();
});
process.stderr.on('error', () => {});

createProgram().parseAsync().catch(fail);
