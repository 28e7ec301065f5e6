import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { createAnalyzer } from '../../server/src/analysis/analyzer';
import { diagnosticsOf, launchesOf } from '../support/check';
import { checkWithNvcc } from '../support/check-with-nvcc';
import { makeFolder } from '../support/folders';
import { requireTool } from '../support/tools';
import { registerSpill } from '../../server/src/rules/checks/register-spill';

const T4 = { gpu: 'Tesla T4' };
const messagesOf = (report) =>
  launchesOf(report).map(({ diagnostics }) => diagnostics.map(({ message }) => message).join());

describe('the rules that need nvcc', function () {
  this.timeout(120_000);
  beforeEach(function () {
    requireTool(this, 'nvcc');
  });

  it('architecture blames the kernels that reach the error, with one cause', async () => {
    const report = await checkWithNvcc(
      `__device__ unsigned inner(unsigned x) { return __reduce_add_sync(~0u, x); }
      __noinline__ __device__ unsigned outer(unsigned x) { return inner(x) + 1; }
      __global__ void near(unsigned *p) { *p = inner(*p); }
      __global__ void far(unsigned *p) { *p = outer(*p); }
      __global__ void plain(unsigned *p) { *p = 1; }
      void run(unsigned *p) {
        near<<<1, 32>>>(p);
        far<<<1, 32>>>(p);
        plain<<<1, 32>>>(p);
      }`,
      T4,
    );
    const rest =
      'does not compile for Tesla T4, though it does for sm_80. nvcc says: identifier "__reduce_add_sync" is undefined.';
    assert.deepEqual(messagesOf(report), [`\`near\` ${rest}`, `\`far\` ${rest}`, '']);
    assert.deepEqual([...new Set(diagnosticsOf(report).map(({ cause }) => cause))], ['architecture main.cu:1:1']);
    assert.match(launchesOf(report)[2].compileFailure, /^nvcc failed: .*__reduce_add_sync/);
  });

  it('architecture blames the instantiation that holds an instruction which ptxas refuses', async () => {
    const report = await checkWithNvcc(
      `template <bool New> __global__ void k() { if (New) asm volatile("fence.proxy.async;"); }
      void run() {
        k<true><<<1, 32>>>();
        k<false><<<1, 32>>>();
      }`,
      { gpu: 'A100' },
    );
    assert.match(messagesOf(report).join('|'), /^`k` does not compile for .*, though it does for sm_90\. .*\|$/);
  });

  it('architecture blames every kernel for an #error, and none that the GPU never runs', async () => {
    const report = await checkWithNvcc(
      `#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
      #error needs Ampere
      #endif
      __global__ void k() {}
      void run() {
        k<<<1, 32>>>();
        cudaDeviceProp device;
        cudaGetDeviceProperties(&device, 0);
        if (device.major >= 8) k<<<2, 32>>>();
      }`,
      T4,
    );
    assert.match(messagesOf(report).join('|'), /nvcc says: #error needs Ampere\.\|$/);
  });

  it('architecture is silent where no GPU would help, and the launch says why it has no figures', async () => {
    const root = makeFolder({ 'main.cu': '__global__ void k() { absent(); }\nvoid run() { k<<<1, 32>>>(); }' });
    const files = [path.join(root, 'main.cu')];
    const analyzer = createAnalyzer({ root, settings: { gpu: 'H100', nvcc: { enable: true } } });
    assert.equal(launchesOf(analyzer.check(files))[0].compileFailure, undefined);
    assert.equal((await analyzer.measure(files)).failures.length, 1);
    const [launch] = launchesOf(analyzer.check(files));
    assert.deepEqual(launch.diagnostics, []);
    assert.match(launch.compileFailure, /identifier "absent" is undefined$/);
  });

  it('architecture finds the one generation that an #error lets through', async () => {
    const source = `#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 900
      #error only Hopper
      #endif
      __global__ void k() {}
      void run() { k<<<1, 32>>>(); }`;
    assert.match(messagesOf(await checkWithNvcc(source, T4)).join(), /though it does for sm_90/);
  });

  it('tries a broken file on one newer GPU only, and asks it for constants once', async function () {
    if (process.platform === 'win32') this.skip();
    const root = makeFolder({
      'main.cu': `#include <cuda/std/array>
        __global__ void k() { absent(); }
        void run() { k<<<1, 32, sizeof(cuda::std::array<int, 4>::value_type)>>>(); }`,
      counting: '#!/usr/bin/env bash\nset -o pipefail\nnvcc "$@" 2>&1 | tee -a "$0.log"\n',
    });
    const nvcc = path.join(root, 'counting');
    chmodSync(nvcc, 0o755);
    const analyzer = createAnalyzer({ root, settings: { ...T4, nvcc: { enable: true, path: nvcc } } });
    await analyzer.measure([path.join(root, 'main.cu')]);
    assert.equal(readFileSync(`${nvcc}.log`, 'utf8').match(/"absent" is undefined/g)?.length, 3);
  });

  it('register-spill gives the bytes, and one cause for each kernel', async () => {
    const source = `${registerSpill.docs.bad}\nvoid again(float *p) { mix<<<2, 1024>>>(p); }`;
    const diagnostics = diagnosticsOf(await checkWithNvcc(source, { gpu: 'sm_86' }));
    assert.match(
      diagnostics[0].message,
      /^`mix` spills on sm_86: it has 64 registers a thread, and [\d,]+ bytes of stores/,
    );
    assert.deepEqual(
      diagnostics.map(({ cause }) => cause),
      [diagnostics[0].cause, diagnostics[0].cause],
    );
  });
});
