import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CODE_EXTENSIONS } from '../../server/src/workspace/paths';
import { makeFolder, needPosix, writeFiles } from '../support/folders';
import { requireTool } from '../support/tools';
import { cli, REPOSITORY } from './run';

const launch = (size: string) => `__global__ void k() {}\nvoid run() { k<<<1, ${size}>>>(); }\n`;
const FAULTY = launch('2048');

function git(folder: string, ...args: string[]): void {
  execFileSync('git', args, { cwd: folder, stdio: 'pipe' });
}

function repository(files: Record<string, string>, ...tracked: string[]): string {
  const folder = makeFolder(files);
  git(folder, 'init');
  git(folder, 'add', '--force', ...tracked);
  return folder;
}

function check(folder: string, args = '.', env = {}) {
  const { status, stdout, stderr } = cli(folder, `check --format json ${args}`, { env });
  return { status, stderr, files: JSON.parse(stdout).files.map((file) => file.path) };
}

describe('a file that git tracks', () => {
  beforeEach(function () {
    requireTool(this, 'git');
  });
  const FILES = { '.gitignore': 'build/\n*.gen.cu', 'a.gen.cu': FAULTY, 'b.gen.cu': FAULTY };

  it('is checked though .gitignore matches it or its folder, and its untracked neighbours are not', () => {
    const files = { ...FILES, 'build/tools/ü c.cpp': FAULTY, 'build/tools/d.cu': FAULTY };
    const folder = repository(files, 'a.gen.cu', 'build/tools/ü c.cpp');
    assert.deepEqual(check(folder), { status: 1, stderr: '', files: ['a.gen.cu', 'build/tools/ü c.cpp'] });
  });

  it('is checked in an inner repository, unless that is itself ignored', () => {
    const folder = repository({ ...FILES, 'lib/c.gen.cu': FAULTY, 'build/dep/d.cu': FAULTY }, '.gitignore');
    for (const inner of ['lib', 'build/dep']) {
      git(path.join(folder, inner), 'init');
      git(path.join(folder, inner), 'add', '.');
    }
    assert.deepEqual(check(folder).files, ['lib/c.gen.cu']);
  });

  it('is still left out by exclude', () => {
    const folder = repository({ ...FILES, '.cuda-launch-lint.json': '{"exclude": ["a.*"]}' }, '.');
    assert.deepEqual(check(folder).files, ['b.gen.cu']);
  });

  it("is found without running the repository's file monitor", function () {
    needPosix(this);
    const folder = repository(FILES, 'a.gen.cu');
    const mark = path.join(folder, 'ran');
    writeFiles(folder, { 'monitor.sh': `#!/bin/sh\ntouch '${mark}'\nexit 1\n` });
    git(folder, 'config', 'core.fsmonitor', path.join(folder, 'monitor.sh'));
    assert.deepEqual(check(folder).files, ['a.gen.cu']);
    assert.ok(!existsSync(mark));
    git(folder, 'ls-files');
    assert.ok(existsSync(mark), 'plain git runs it');
  });

  it('is not missed in silence where there is no git', () => {
    const { stderr } = check(repository(FILES, 'a.gen.cu'), '.', { PATH: makeFolder() });
    assert.match(stderr, /What \.gitignore matches in .* was not checked.*git was not found/);
  });
});

describe('the commit hook', () => {
  const hook = readFileSync(path.join(REPOSITORY, '.pre-commit-hooks.yaml'), 'utf8');
  const flags = /entry: cuda-launch-lint check (.*)/.exec(hook)[1];
  const FILES = {
    'include/size.h': '#define SIZE 2048\n',
    'include/all.h': '#include "size.h"\n',
    'src/a.cu': `#include "all.h"\n${launch('SIZE')}`,
    'src/b.cpp': `#include "size.h"\n${launch('SIZE')}`,
    'src/host.cpp': '#include "size.h"\nint main() {}\n',
    'src/other.cu': launch('256'),
    'src/unity.cu': '#include "other.cu"\n',
    'vendor/c.cu': FAULTY,
    '.cuda-launch-lint.json': '{"exclude": ["vendor/"]}',
  };
  const changing = (files: string) => check(makeFolder(FILES), `${flags} ${files}`);

  it('runs for every kind of C, C++ and CUDA file, and for the settings', () => {
    const pattern = new RegExp(/files: \(\?i\)(.*)/.exec(hook)[1], 'i');
    const names = [...CODE_EXTENSIONS.map((extension) => `a.${extension}`), '.cuda-launch-lint.json'];
    assert.deepEqual(
      [...names, 'README.md', 'package.json'].filter((name) => pattern.test(name)),
      names,
    );
  });

  it('checks the launches that a changed header feeds', () => {
    assert.deepEqual(changing('include/size.h'), { status: 1, stderr: '', files: ['src/a.cu', 'src/b.cpp'] });
  });

  it('checks what includes a changed source file', () => {
    assert.deepEqual(changing('src/other.cu').files, ['src/other.cu', 'src/unity.cu']);
  });

  describe('across source files', () => {
    const KERNEL = '__global__ void k() {}\n';
    const PROGRAM = {
      'launcher.cu': `${KERNEL}void run(int threads) { k<<<1, threads>>>(); }\n`,
      'caller.cpp': 'void run(int threads);\nint main() { run(2048); }\n',
      'sizes.h': 'extern const int WIDE;\n',
      'sizes.cpp': '#include "sizes.h"\nextern const int WIDE = 4096;\n',
      'wide.cu': `#include "sizes.h"\n__global__ void w() {}\nvoid wide() { w<<<1, WIDE>>>(); }\n`,
      'tool/main.cu': `${KERNEL}static void run(int n) { k<<<1, 2048>>>(); }\nint main() { run(1); }\n`,
    };
    const changingOne = (file: string) => check(makeFolder(PROGRAM), `${flags} ${file}`);

    it('checks the launcher that a changed file calls, and not its namesake in another program', () => {
      assert.deepEqual(changingOne('caller.cpp'), { status: 1, stderr: '', files: ['launcher.cu'] });
    });

    it('checks the launches that use a constant which a changed file defines', () => {
      assert.deepEqual(changingOne('sizes.cpp'), { status: 1, stderr: '', files: ['wide.cu'] });
    });
  });

  it('checks everything when the settings change', () => {
    assert.deepEqual(changing('.cuda-launch-lint.json').files, check(makeFolder(FILES)).files);
  });

  it('passes quietly over host code and excluded files', () => {
    const run = cli(makeFolder(FILES), `check ${flags} src/host.cpp vendor/c.cu`);
    assert.deepEqual(run, { status: 0, stdout: '', stderr: '' });
  });
});
