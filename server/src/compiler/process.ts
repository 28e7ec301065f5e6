import { type ChildProcess, spawn } from 'node:child_process';
import path from 'node:path';

const MAX_OUTPUT_LENGTH = 16 * 1024 * 1024;

export interface RunOptions {
  /** The working folder, and the place for temporary files. */
  readonly scratch: string;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

export type Exit =
  | { readonly kind: 'exited'; readonly succeeded: boolean; readonly output: string }
  | { readonly kind: 'not-started'; readonly code: string }
  | { readonly kind: 'timed-out' }
  | { readonly kind: 'cancelled' };

/** Runs a program with no shell. Stopping it stops the programs that it started, too. */
export function runProgram(
  program: string,
  args: readonly string[],
  { scratch, timeoutMs, signal }: RunOptions,
): Promise<Exit> {
  if (signal.aborted) return Promise.resolve({ kind: 'cancelled' });
  return new Promise((resolve) => {
    const child = spawn(program, args, {
      cwd: scratch,
      env: { ...process.env, TMPDIR: scratch, TEMP: scratch, TMP: scratch, LC_ALL: 'C' },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    let output = '';
    let cutShort: Exit | undefined;
    const stop = (exit: Exit): void => {
      cutShort ??= exit;
      killTree(child);
    };
    const cancel = (): void => stop({ kind: 'cancelled' });
    const timer = setTimeout(() => stop({ kind: 'timed-out' }), timeoutMs);
    const finish = (exit: Exit): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', cancel);
      process.off('exit', cancel);
      resolve(exit);
    };

    signal.addEventListener('abort', cancel);
    process.once('exit', cancel);
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (chunk: string) => {
        if (output.length < MAX_OUTPUT_LENGTH) output += chunk;
      });
    }
    child.on('error', (error: NodeJS.ErrnoException) =>
      finish({ kind: 'not-started', code: error.code ?? error.message }),
    );
    child.on('close', (status) => finish(cutShort ?? { kind: 'exited', succeeded: status === 0, output }));
  });
}

function killTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    const taskkill = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    spawn(taskkill, ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true }).on('error', () => {});
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has just ended by itself.
  }
}
