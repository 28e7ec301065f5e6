import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import path from 'node:path';

export const ROOT = path.resolve(__dirname, '../..');

/** As from the user's own shell: `npm run` adds variables that would point the inner npm at this checkout. */
export const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(([key]) => !/^npm_(?!config_)|^npm_.*prefix$/.test(key)),
);

export const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, env: userEnv, encoding: 'utf8', stdio: 'pipe' });

/** What a checkout would hold, with the changes that are not yet committed. */
export function copyWorkingTree(folder: string): string {
  const files = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((name) => name && existsSync(path.join(ROOT, name)))) {
    cpSync(path.join(ROOT, file), path.join(folder, file));
  }
  return folder;
}
