import assert from 'node:assert/strict';
import { check, launchesOf } from '../support/check';

describe('PyTorch on the include path', () => {
  const TORCH = {
    'torch/include/ATen/ATen.h': '#include <ATen/ops/add.h>\nnamespace at { constexpr int threads = 256; }',
    'torch/include/ATen/ops/add.h': 'constexpr int operators = 7;',
    'torch/include/torch/all.h': '#include <ATen/ATen.h>\n#include <torch/nn.h>',
    'torch/include/torch/nn.h': 'constexpr int layers = 9;',
  };
  const main = (header) =>
    `#include <${header}>\n__global__ void k() {}\nvoid f() { k<<<dim3(operators, layers), at::threads>>>(); }`;
  const sizesIn = (report) => {
    const [{ grid, block }] = launchesOf(report)[0].configs;
    return [grid[0], grid[1], block[0]].map(({ value }) => value ?? null);
  };

  it('is read without its operators and its front end, and with no word of a missing header', () => {
    const report = check({ ...TORCH, 'main.cu': main('torch/all.h') }, { includePaths: ['torch/include'] });
    assert.deepEqual(sizesIn(report), [null, null, 256]);
    assert.doesNotMatch(JSON.stringify(report), /not found/);
  });

  it("is not taken for a project's own folder of that name", () => {
    const files = { 'own/torch/nn.h': 'constexpr int layers = 9;', 'main.cu': main('torch/nn.h') };
    assert.deepEqual(sizesIn(check(files, { includePaths: ['own'] })), [null, 9, null]);
  });
});
