import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { createAnalyzer } from '../../server/src/analysis/analyzer';
import { diskStore } from '../../server/src/cache/store';
import { launchesOf } from '../support/check';
import { makeFolder, needPosix, writeFiles } from '../support/folders';
import { requireTool } from '../support/tools';

const header = (cells) => `constexpr int kCells = ${cells};\n`;

describe("nvcc's results on disk", function () {
  this.timeout(180_000);
  beforeEach(function () {
    needPosix(this);
    requireTool(this, 'nvcc');
  });

  it('stand until a header that only nvcc reads, a flag or its version changes', async () => {
    const tools = makeFolder({
      log: '',
      version: '',
      nvcc: '#!/bin/sh\nhere=$(dirname "$0")\nif [ "$1" = --version ]; then cat "$here/version"; else echo >> "$here/log"; fi\nexec nvcc "$@"\n',
    });
    chmodSync(path.join(tools, 'nvcc'), 0o755);
    const root = makeFolder({
      'first/README': '',
      'second dir/cub/version.cuh': '',
      'second dir/cub/cells.cuh': header(64),
      'main.cu': `#include <cub/cells.cuh>
        __global__ void k(int *p) { __shared__ int cells[kCells]; cells[*p] = 1; *p = cells[0]; }
        void run(int *p) { k<<<1, kCells>>>(p); }`,
    });
    const cache = makeFolder();
    const files = [path.join(root, 'main.cu')];
    let compiles = 0;

    /** The block, the static shared bytes, and how many compiles a new process needed for them. */
    async function run(settings = {}, store = diskStore(cache)) {
      const nvcc = { enable: true, path: path.join(tools, 'nvcc') };
      const all = { gpu: 'sm_86', includePaths: ['first', 'second dir'], nvcc, ...settings };
      const analyzer = createAnalyzer({ root, settings: all, store: store ?? undefined });
      await analyzer.measure(files);
      const [{ block, occupancy }] = launchesOf(analyzer.check(files))[0].configs;
      const before = compiles;
      compiles = readFileSync(path.join(tools, 'log'), 'utf8').length;
      return [block[0].value, occupancy[0].measurement.staticShared, compiles - before];
    }

    assert.deepEqual(await run(), [64, 256, 2]);
    assert.deepEqual(await run(), [64, 256, 0]);
    assert.deepEqual(await run({}, null), [64, 256, 2]);
    writeFiles(root, { 'second dir/cub/cells.cuh': header(96) });
    assert.deepEqual(await run(), [96, 384, 2]);
    writeFiles(root, { 'first/cub/version.cuh': '', 'first/cub/cells.cuh': header(32) });
    assert.deepEqual(await run(), [32, 128, 2]);
    assert.deepEqual(await run({ defines: ['A'] }), [32, 128, 2]);
    assert.deepEqual(await run(), [32, 128, 0]);
    writeFiles(tools, { version: 'patched' });
    assert.deepEqual(await run(), [32, 128, 2]);
  });
});
