import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { copyWorkingTree, ROOT, run } from './support';

describe('installed outside the checkout', () => {
  let folder: string;
  beforeEach(() => {
    folder = mkdtempSync(path.join(tmpdir(), 'cuda-launch-lint install '));
    writeFileSync(path.join(folder, 'blur.cu'), '__global__ void k() {}\nvoid run() { k<<<1, dim3(33, 32)>>>(); }\n');
  });
  afterEach(() => rmSync(folder, { recursive: true, force: true }));

  function assertFindsTheFault(program: string) {
    const { status, stdout, stderr } = spawnSync(program, ['check', 'blur.cu'], { cwd: folder, encoding: 'utf8' });
    assert.match(stdout, /1,056 threads/, stderr);
    assert.equal(status, 1);
  }

  it('finds a fault from the npm pack tarball', () => {
    run(ROOT, 'npm', 'pack', '--pack-destination', folder);
    const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'));
    run(folder, 'npm', 'install', '--global', '--prefix', path.join(folder, 'global'), `./${tarball}`);
    assertFindsTheFault(path.join(folder, 'global/bin/cuda-launch-lint'));
    for (const file of [
      'dist/helper.js',
      'dist/worker.js',
      'grammars/tree-sitter-cpp.wasm',
      'dist/THIRD-PARTY-NOTICES.txt',
      'docs/rules/block-threads.md',
      'LICENSE',
      'CHANGELOG.md',
    ]) {
      assert.ok(existsSync(path.join(folder, 'global/lib/node_modules/cuda-launch-lint', file)), file);
    }
  });

  it('finds a fault from a git URL, in a project and globally', () => {
    const repository = copyWorkingTree(path.join(folder, 'repository'));
    run(repository, 'git', 'init');
    run(repository, 'git', 'add', '.');
    run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Test');

    writeFileSync(path.join(folder, 'package.json'), '{}');
    run(folder, 'npm', 'install', `git+${pathToFileURL(repository)}`);
    assertFindsTheFault(path.join(folder, 'node_modules/.bin/cuda-launch-lint'));
    run(
      folder,
      'npm',
      'install',
      '--global',
      '--prefix',
      path.join(folder, 'global'),
      `git+${pathToFileURL(repository)}`,
    );
    assertFindsTheFault(path.join(folder, 'global/bin/cuda-launch-lint'));
  });

  it('has a lockfile that names no registry', () => {
    const { packages } = JSON.parse(readFileSync(path.join(ROOT, 'package-lock.json'), 'utf8'));
    assert.deepEqual(
      Object.keys(packages).filter((name) => packages[name].resolved),
      [],
    );
  });
});
