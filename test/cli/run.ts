import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const REPOSITORY = path.resolve(__dirname, '..', '..');
export const CLI = path.join(REPOSITORY, 'dist', 'cli.js');

const folders: string[] = [];
process.on('exit', () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A temporary folder with these files. */
export function project(files: Record<string, string | Buffer> = {}): string {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'cli-test-')));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** Runs the built command line. A string of arguments is split at spaces. */
export function cli(cwd: string, args: string | string[], { input = '' as string | Buffer, env = {} } = {}) {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [CLI, ...(Array.isArray(args) ? args : args.split(' '))],
    {
      cwd,
      input,
      encoding: 'utf8',
      env: { ...process.env, NO_COLOR: undefined, FORCE_COLOR: undefined, ...env },
    },
  );
  return { status, stdout, stderr };
}
