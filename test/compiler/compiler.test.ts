import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Compiler } from '../../server/src/compiler/compiler';
import { findArchitecture } from '../../server/src/gpu/table';
import { makeFolder, needPosix, writeFiles } from '../support/folders';
import { requireTool } from '../support/tools';
import { onDisk } from '../workspace/support';

const SM_86 = findArchitecture('8.6');
const K = { path: ['k'], templateArguments: [], parameterTypes: [], overloaded: false, staticShared: 8 };
const KERNEL = '__global__ void k(float *p) { *p = 1; }';

function setUp(files, settings = {}, timeoutMs = undefined) {
  const root = makeFolder(files);
  const workspace = onDisk(root, settings);
  const compiler = new Compiler(workspace, undefined, timeoutMs);
  function unit(name = 'a.cu') {
    workspace.refresh();
    const main = workspace.files.read(path.join(root, name));
    return { main, flags: workspace.flagsOf(main.path), files: new Map([[main.path, main]]), impliedFolders: [] };
  }
  return { root, workspace, compiler, unit };
}

/** It logs its process group and its folder, waits while the source says `slow`, and fails if that says `broken`. */
function withFakeNvcc(files, timeoutMs = undefined) {
  const tools = makeFolder({
    version: '13.0',
    log: '',
    nvcc: `#!/bin/sh
here=$(dirname "$0"); for source; do :; done
[ "$1" = --version ] && exec cat "$here/version"
if grep -q slow "$source"; then sleep 60 & fi
echo "$! $PWD" >> "$here/log"; wait
if grep -q broken "$source"; then echo 'a.cu(1): error: expected a ";"' >&2; exit 2; fi
echo "ptxas info    : Compiling entry function '_Z1kPf' for 'sm_86'" >&2
echo "ptxas info    : Used 40 registers" >&2`,
  });
  const runs = () =>
    readFileSync(path.join(tools, 'log'), 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split(' '));
  const started = async () => {
    while (runs().length === 0) await sleep(10);
  };
  return {
    tools,
    runs,
    started,
    ...setUp(files, { nvcc: { enable: true, path: path.join(tools, 'nvcc') } }, timeoutMs),
  };
}

describe('the compiler', () => {
  beforeEach(function () {
    needPosix(this);
  });

  it('compiles once for the same content, flags and version', async () => {
    const { root, tools, workspace, compiler, unit, runs } = withFakeNvcc({ 'a.cu': KERNEL });
    const measure = async () => [(await compiler.measure(unit(), SM_86)).changed, runs().length];
    await Promise.all([measure(), measure()]);
    assert.deepEqual(await measure(), [false, 1]);
    writeFiles(root, { 'a.cu': `${KERNEL} ` });
    assert.deepEqual(await measure(), [true, 2]);
    writeFiles(root, { 'a.cu': KERNEL });
    assert.deepEqual(await measure(), [true, 2]);
    workspace.configure({ ...workspace.configuration.settings, defines: ['A'] }, undefined);
    assert.deepEqual(await measure(), [true, 3]);
    writeFiles(tools, { version: '13.1' });
    assert.deepEqual(await measure(), [true, 4]);
  });

  it('marks figures as stale while the buffer differs from what was compiled', async () => {
    const { root, workspace, compiler, unit } = withFakeNvcc({ 'a.cu': KERNEL });
    workspace.setBuffer(path.join(root, 'a.cu'), KERNEL.replace('1', '2'));
    await compiler.measure(unit(), SM_86);
    assert.equal(compiler.measurementOf(unit(), K, SM_86).stale, true);
    workspace.setBuffer(path.join(root, 'a.cu'), `${KERNEL} // undone`);
    assert.equal(compiler.measurementOf(unit(), K, SM_86).stale, false);
    assert.equal(compiler.measurementOf(unit(), K, findArchitecture('9.0')), undefined);
  });

  it('reports a failure once, and keeps the old figures as stale', async () => {
    const { root, compiler, unit } = withFakeNvcc({ 'a.cu': KERNEL });
    await compiler.measure(unit(), SM_86);
    writeFiles(root, { 'a.cu': `${KERNEL} broken;` });
    const { failure } = await compiler.measure(unit(), SM_86);
    assert.equal(failure, 'Registers were not measured for a.cu: nvcc failed: a.cu(1): error: expected a ";".');
    assert.deepEqual(await compiler.measure(unit(), SM_86), { changed: false });
    assert.equal(compiler.measurementOf(unit(), K, SM_86).stale, true);
  });

  it('reports a missing nvcc once for all files', async () => {
    const { compiler, unit } = setUp(
      { 'a.cu': KERNEL, 'b.cu': KERNEL },
      { nvcc: { path: path.join(makeFolder(), 'nvcc') } },
    );
    assert.match((await compiler.measure(unit('a.cu'), SM_86)).failure, /nvcc was not found. Install the CUDA toolkit/);
    assert.equal((await compiler.measure(unit('b.cu'), SM_86)).failure, undefined);
  });

  for (const setting of ['path', 'hostCompiler']) {
    it(`takes no relative path for nvcc.${setting}`, async () => {
      const { compiler, unit } = setUp({ 'a.cu': KERNEL }, { nvcc: { [setting]: './tool' } });
      const { failure } = await compiler.measure(unit(), SM_86);
      assert.ok(failure.includes(`nvcc.${setting} must be absolute`), failure);
    });
  }

  // These end only when the pipe that `sleep` holds is closed, so each also shows that the whole tree was stopped.
  it('stops when cancelled, and leaves no folder', async () => {
    const { compiler, unit, runs, started } = withFakeNvcc({ 'a.cu': 'slow' });
    const controller = new AbortController();
    const outcome = compiler.measure(unit(), SM_86, controller.signal);
    await started();
    controller.abort();
    assert.deepEqual(await outcome, { changed: false });
    assert.equal(existsSync(runs()[0][1]), false);
  }).timeout(30_000);

  it('stops a run that a newer one supersedes', async () => {
    const { root, compiler, unit, started } = withFakeNvcc({ 'a.cu': 'slow' });
    const first = compiler.measure(unit(), SM_86);
    await started();
    writeFiles(root, { 'a.cu': KERNEL });
    assert.deepEqual(await Promise.all([first, compiler.measure(unit(), SM_86)]), [
      { changed: false },
      { changed: true },
    ]);
  }).timeout(30_000);

  it('stops at its time limit', async () => {
    const { compiler, unit } = withFakeNvcc({ 'a.cu': 'slow' }, 500);
    assert.match((await compiler.measure(unit(), SM_86)).failure, /stopped at the limit of 0.5 seconds/);
  }).timeout(30_000);
});

describe('the real nvcc', () => {
  before(function () {
    needPosix(this);
    requireTool(this, 'nvcc');
  });

  it('takes odd macros and folders as data, and writes nothing in the workspace', async () => {
    const name = 'my [1] #% é/a.cu';
    const source =
      '#include "n.h"\n__global__ void k(float *p) { __shared__ float s[N * SUM(1, 2)]; s[threadIdx.x] = *p; __syncthreads(); *p = s[1]; }';
    const marker = path.join(makeFolder(), 'ran');
    const settings = { includePaths: ['inc, 2'], defines: ['SUM(a,b)=(a + b)', `TEXT=$(touch ${marker})`] };
    const { root, compiler, unit } = setUp({ [name]: source, 'inc, 2/n.h': '#define N 100' }, settings);
    assert.deepEqual(await compiler.measure(unit(name), SM_86), { changed: true });
    assert.equal(compiler.measurementOf(unit(name), K, SM_86).staticShared, 1200);
    assert.equal(existsSync(marker), false);
    assert.equal(readdirSync(root, { recursive: true }).length, 4);
  });

  it('is not given a path that its own shell would expand', async () => {
    const { compiler, unit } = setUp({ '$(x).cu': KERNEL });
    assert.match((await compiler.measure(unit('$(x).cu'), SM_86)).failure, /would hand the path .* to a shell/);
  });

  it('names a missing header and a dropped architecture', async () => {
    const { compiler, unit } = setUp({ 'a.cu': '#include <torch/extension.h>' });
    assert.match((await compiler.measure(unit(), SM_86)).failure, /for a.cu: nvcc did not find `torch\/extension.h`/);
    assert.match((await compiler.measure(unit(), findArchitecture('2.0'))).failure, /does not compile for sm_20/);
  });

  it('compiles separately where the code needs it', async () => {
    const source =
      '__device__ float far(); static __global__ void k(float *p) { *p = far(); } void run() { k<<<1, 1>>>(0); }';
    const { compiler, unit } = setUp({ 'a.cu': source });
    assert.deepEqual(await compiler.measure(unit(), SM_86), { changed: true });
    assert.equal(compiler.measurementOf(unit(), K, SM_86).staticShared, K.staticShared);
  });
});
