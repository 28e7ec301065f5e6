import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../support/folders';
import { cli, project } from './run';

const launch = (block: string) =>
  `static __global__ void k(int n) {}\nstatic void run(int n) {\n  k<<<1, ${block}>>>(n);\n}\n`;
const BAD = launch('dim3(64, 32)');
const textOf = (folder: string, file: string) => readFileSync(path.join(folder, file), 'utf8');
const entriesIn = (folder: string) => JSON.parse(textOf(folder, 'b.json')).findings.map(({ path }) => path);

describe('check with a baseline', () => {
  function accepted(files: Record<string, string> = { 'a/a.cu': BAD, 'b/b.cu': BAD }) {
    const folder = project({ '.cuda-launch-lint.json': '{"baseline": "b.json"}', ...files });
    assert.equal(cli(folder, 'check --write-baseline b.json').status, 0);
    return folder;
  }

  it('passes on old findings, says that it hides them, and fails on a new one', () => {
    const folder = accepted();
    const old = cli(folder, 'check');
    assert.deepEqual([old.status, old.stderr], [0, '']);
    assert.match(old.stdout, /hides 2 findings\.\n.* 0 faulty, 2 more in the baseline\.\n$/);
    assert.equal(cli(folder, 'check --no-baseline').status, 1);
    writeFiles(folder, { 'c.cu': BAD });
    const { status, stdout } = cli(folder, 'check --format github');
    assert.deepEqual([status, stdout.match(/file=[^,]+/g)], [1, ['file=c.cu']]);
  });

  it('serves a copy of the project, from any folder', () => {
    const folder = project({ 'b.json': textOf(accepted(), 'b.json'), 'a/a.cu': `\n\n${BAD}` });
    const { status, stderr } = cli(path.join(folder, 'a'), 'check --baseline ../b.json');
    assert.deepEqual([status, stderr], [0, '']);
  });

  it('reports the entries of mended and deleted files as stale, where it looked', () => {
    const folder = accepted();
    writeFiles(folder, { 'a/a.cu': launch('64') });
    rmSync(path.join(folder, 'b/b.cu'));
    const staleIn = (flags: string) =>
      JSON.parse(cli(folder, `check --format json ${flags}`).stdout).baseline.stale.map(({ path }) => path);
    assert.deepEqual(staleIn('.'), ['a/a.cu', 'b/b.cu']);
    assert.deepEqual(staleIn('a'), ['a/a.cu']);
    assert.deepEqual(staleIn('--exclude a/'), ['b/b.cu']);
    assert.deepEqual(staleIn('a --rule block-threads=off'), []);
    const { status, stderr } = cli(folder, 'check');
    assert.equal(status, 0);
    assert.match(stderr, /has 2 stale entries.*\n {2}a\/a\.cu: k: .*\[block-threads\]/);
  });

  it('keeps the entries of what it did not check when it writes again', () => {
    const folder = accepted();
    writeFiles(folder, { 'a/a.cu': launch('64'), 'b/b.cu': '\0'.repeat(50) });
    cli(folder, 'check a --write-baseline b.json');
    assert.deepEqual(entriesIn(folder), ['b/b.cu']);
    cli(folder, 'check --write-baseline b.json');
    assert.deepEqual(entriesIn(folder), ['b/b.cu']);
  });

  it('drops the entry of a mended call into a header that is left out', () => {
    const caller = (size: number) => ({ 'a.cu': `#include "lib/run.cuh"\nvoid f() { run(${size}); }` });
    const folder = project({ 'lib/run.cuh': launch('n'), ...caller(2048) });
    cli(folder, 'check --exclude lib/ --write-baseline b.json');
    assert.ok(entriesIn(folder).includes('lib/run.cuh'));
    writeFiles(folder, caller(32));
    cli(folder, 'check --exclude lib/ --write-baseline b.json');
    assert.deepEqual(entriesIn(folder), []);
  });

  it('keeps a finding accepted for the GPUs that it did not check', () => {
    const folder = project({ 'a.cu': launch('32, 120000') });
    for (const gpus of ['--gpu t4 --gpu l4', '--gpu t4']) cli(folder, `check ${gpus} --write-baseline b.json`);
    assert.equal(cli(folder, 'check --gpu l4 --baseline b.json').status, 0);
  });

  it('keeps what nvcc found while nvcc cannot be run', () => {
    const folder = accepted({ 'a.cu': BAD });
    const found = textOf(folder, 'b.json').replace('"block-threads"', '"registers","nvcc":true');
    writeFiles(folder, { 'a.cu': launch('64'), 'b.json': found });
    cli(folder, 'check --nvcc --nvcc-path absent-nvcc --write-baseline b.json');
    assert.deepEqual(entriesIn(folder), ['a.cu']);
  });

  it('overwrites no other file, and stops if the baseline is missing', () => {
    const folder = project({ 'a.cu': BAD });
    const { status, stderr } = cli(folder, 'check --write-baseline a.cu');
    assert.deepEqual([status, textOf(folder, 'a.cu')], [2, BAD]);
    assert.match(stderr, /left as it is/);
    assert.equal(cli(folder, 'check --baseline b.json').status, 2);
    assert.match(cli(folder, 'check --write-baseline no/b.json').stderr, /its folder does not exist/);
  });

  it('fixes only new findings', () => {
    const source = launch('32, 60000');
    const folder = accepted({ 'old.cu': source });
    writeFiles(folder, { 'new.cu': source });
    cli(folder, 'check --fix --gpu a100');
    assert.deepEqual(
      ['old.cu', 'new.cu'].map((file) => textOf(folder, file) === source),
      [true, false],
    );
  });
});

describe('check --exclude', () => {
  const folder = project({
    '.cuda-launch-lint.json': '{"exclude": ["set/"]}',
    ...Object.fromEntries(['set/a.cu', 'src/a.cu', 'src/gen/a.cu', 'src/lib/gen/a.cu'].map((file) => [file, BAD])),
  });
  const checked = (from: string, flags: string) =>
    JSON.parse(cli(path.join(folder, from), `check --format json ${flags}`).stdout).files.map(({ path }) => path);

  it('adds to the setting', () => assert.deepEqual(checked('.', '--exclude gen/'), ['src/a.cu']));

  it('takes a path from the working folder', () => {
    assert.deepEqual(checked('src', '--exclude ./gen'), ['a.cu', 'lib/gen/a.cu']);
    assert.deepEqual(checked('src', '--exclude lib/*/ --exclude gen/*.cu'), ['a.cu']);
  });
});

describe('check --quiet and --verbose', () => {
  const folder = project({ 'a.cu': BAD, 'b.cu': launch('n').replace('static void', 'void'), 'c.cu': '\0'.repeat(50) });

  it('leaves only findings, and the files that were not checked', () => {
    assert.deepEqual(cli(project({ 'a.cu': launch('64') }), 'check --quiet'), { status: 0, stdout: '', stderr: '' });
    const { status, stdout } = cli(folder, 'check --quiet');
    assert.equal(status, 1);
    assert.match(stdout, /^a\.cu:3:.*\nnote: c\.cu: Not checked[^\n]*\n$/s);
  });

  it('names a header that no launch misses only on request', () => {
    const lacking = project({ 'a.cu': `#include "absent.h"\n${launch('64')}` });
    for (const format of ['text', 'json', 'sarif']) {
      assert.doesNotMatch(cli(lacking, `check --format ${format}`).stdout, /absent\.h/);
      assert.match(cli(lacking, `check --format ${format} --verbose`).stdout, /absent\.h/);
    }
  });

  it('says why a launch is unknown, also from the cache', () => {
    assert.doesNotMatch(cli(folder, 'check').stdout, /is left unknown/);
    assert.match(cli(folder, 'check --verbose').stdout, /note: b\.cu:3:4: k is left unknown: `n` is a parameter\./);
  });
});
