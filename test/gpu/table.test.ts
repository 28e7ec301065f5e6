import assert from 'node:assert/strict';
import { cardRows, cudaCores, maxResidentThreads } from '../../server/src/gpu/card';
import { formatBytes, formatCount, formatLimits } from '../../server/src/gpu/format';
import { resolveTarget } from '../../server/src/gpu/names';
import { ANY_TARGET, ARCHITECTURES, generations, PRODUCTS } from '../../server/src/gpu/table';

const gpu = (name) => resolveTarget(name).assumed;

describe('the GPU table', () => {
  it('puts each of its 31 architectures and 161 products in one generation, newest first', () => {
    const groups = generations();
    assert.deepEqual([ARCHITECTURES.length, PRODUCTS.length], [31, 161]);
    assert.equal(
      groups.map(({ family }) => family).join(' '),
      'Blackwell Hopper Ada Ampere Turing Volta Pascal Maxwell Kepler Fermi Tesla',
    );
    assert.equal(groups.flatMap(({ products }) => products).length, 161);
    assert.equal(groups.flatMap(({ architectures }) => architectures).length, 31);
  });

  it('describes the GeForce GTX 1080 Ti', () => {
    const card = gpu('GeForce GTX 1080 Ti');
    assert.deepEqual([card.sms, cudaCores(card), maxResidentThreads(card), card.memoryGB], [28, 3584, 57344, 11]);
  });

  it('gives the GTX 470 one and a half times the FP32 rate of the GTX 285', () => {
    const [fermi, tesla] = [gpu('GTX 470'), gpu('GTX 285')];
    assert.deepEqual([cudaCores(fermi), cudaCores(tesla)], [448, 240]);
    assert.equal((fermi.peakFp32Tflops / tesla.peakFp32Tflops).toFixed(1), '1.5');
    assert.equal(fermi.architecture.maxBlocksPerSM, 8);
  });

  it('gives a memory bandwidth only where all the products of a name share it', () => {
    const bandwidths = ['T4', 'A100-SXM4-40GB', 'A100-SXM4-80GB', 'A100', 'sm_80'].map(
      (name) => resolveTarget(name).assumed.memoryBandwidthGBs,
    );
    assert.deepEqual(bandwidths, [320, 1560, 2040, null, null]);
  });

  it('describes the 8800 GTX', () => {
    const card = gpu('8800 GTX');
    const { maxThreadsPerBlock, maxThreadsPerSM } = card.architecture;
    assert.deepEqual([maxThreadsPerBlock, maxThreadsPerSM, maxResidentThreads(card)], [512, 768, 12288]);
  });

  it('takes "any" to be 7.5 and up, assuming sm_86', () => {
    assert.deepEqual(
      ANY_TARGET.candidates.map(({ architecture }) => architecture),
      ARCHITECTURES.slice(18),
    );
    assert.deepEqual([ANY_TARGET.candidates[0].name, ANY_TARGET.assumed.name], ['sm_75', 'sm_86']);
  });

  it('knows the largest part of an architecture, listed or not', () => {
    assert.deepEqual(
      ['sm_86', 'sm_20', 'sm_52', 'sm_53', 'sm_80', 'sm_88'].map((name) => gpu(name).mostSms),
      [84, 16, 24, 2, 124, null],
    );
  });

  it('knows the smallest and the largest of the boards that share a name', () => {
    const ranges = {
      'GTX 1050': [5, 6],
      'GTX 1070': [15, 16],
      'Quadro RTX 4000': [36, 40],
      'RTX 3050': [16, 20],
      'RTX 3050 Laptop': [16, 20],
      'RTX 3080': [68, 70],
      'RTX 3090': [82, 82],
      'NVIDIA Tegra X1': [1, 2],
      Orin: [4, 16],
      H100: [114, 132],
      H800: [114, 132],
    };
    for (const [name, range] of Object.entries(ranges)) {
      assert.deepEqual([gpu(name).fewestSms, gpu(name).mostSms], range, name);
    }
  });

  it('compares GPUs with the first', () => {
    const rows = cardRows([gpu('GTX 285'), gpu('GTX 470'), gpu('sm_90')]);
    assert.deepEqual(rows.find(({ label }) => label === 'CUDA cores').cells, [
      { text: '240', ratio: undefined },
      { text: '448', ratio: '1.87×' },
      { text: 'unknown', ratio: undefined },
    ]);
  });

  it('formats figures', () => {
    assert.deepEqual(
      [999, 1000, -65535, 2n ** 64n, 1234.5678].map((count) => formatCount(count)),
      ['999', '1,000', '-65,535', '18,446,744,073,709,551,616', '1,234.5678'],
    );
    assert.deepEqual([0, 1, 49152, 49153].map(formatBytes), ['0 bytes', '1 byte', '48 KiB', '49,153 bytes']);
    assert.equal(formatLimits(['warps', 'registers', 'shared']), 'warps, registers and shared memory');
  });
});
