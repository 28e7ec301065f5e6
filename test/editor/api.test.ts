import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { unavailable } from './support/code-server';

const ROOT = path.resolve(__dirname, '../..');

describe('through the extension API', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'cuda-launch-lint-'));
  after(() => rmSync(folder, { recursive: true, force: true }));

  it(`passes api/ in ${unavailable ? 'desktop VS Code' : 'code-server'}`, async () => {
    const outdir = path.join(ROOT, '.vscode-test/api');
    const entryPoints = ['index.ts', 'suite.ts'].map((name) => path.join(__dirname, 'api', name));
    await build({ entryPoints, outdir, bundle: true, platform: 'node', packages: 'external' });
    await runTests({
      // Left out, desktop VS Code is downloaded.
      vscodeExecutablePath: unavailable ? undefined : path.join(__dirname, 'support/code-server-as-electron.mjs'),
      extensionDevelopmentPath: ROOT,
      extensionTestsPath: path.join(outdir, 'index.js'),
      launchArgs: [folder, '--disable-extensions'],
    });
  }).timeout(15 * 60_000);
});
