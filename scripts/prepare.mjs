// The release build, and what `npm install --global GIT_URL` needs beside it. npm prepares such a package by running
// `npm install` in a temporary clone, but passes --global on: that installs no build tools, and links the clone.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
const { npm_execpath: npm, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
const node = (...args) => execFileSync(process.execPath, args, { cwd: root, stdio: 'inherit' });

/** The link would dangle once the clone is deleted. npm goes on to unpack the package into a folder in its place. */
function unlinkTemporaryClone() {
  const installed = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (installed === root || !existsSync(installed) || realpathSync(installed) !== root) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

if (!existsSync(path.join(root, 'node_modules/esbuild'))) {
  node(npm, 'ci', '--global=false', '--prefix', root, '--include=dev', '--ignore-scripts');
}
node('scripts/build.mjs', '--release');
if (path.basename(root).startsWith('git-clone')) unlinkTemporaryClone();
