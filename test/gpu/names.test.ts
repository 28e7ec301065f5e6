import assert from 'node:assert/strict';
import { findTarget, GpuError, gpuFromCustom, resolveTarget } from '../../server/src/gpu/names';
import { ARCHITECTURES, PRODUCTS } from '../../server/src/gpu/table';

describe('GPU names', () => {
  const spellings = {
    'GeForce RTX 4090': ['rtx4090', 'NVIDIA GeForce RTX 4090', ' RTX-4090 ', '4090', 'rtx_4090', 'RTX 4090 24GB'],
    'GeForce RTX 4090 Laptop GPU': ['4090 laptop', 'NVIDIA GeForce RTX 4090 Laptop GPU'],
    'GeForce RTX 4070 Ti SUPER': ['4070tisuper'],
    'GeForce GTX 1080': ['gtx1080'],
    'GeForce GTX 1080 Ti': ['1080ti', 'GTX 1080Ti'],
    'GeForce 8800 GTX': ['8800 GTX', 'GTX 8800'],
    'Tesla T4': ['t4', 'NVIDIA T4'],
    'Tesla K20m': ['K20m'],
    'Tesla V100': ['V100'],
    A100: ['A100', 'a100', 'Tesla A100'],
    A10: ['A10'],
    'A100 80GB PCIe': ['A100-PCIE-80GB'],
    'H100 80GB HBM3': ['H100 SXM', 'h100-sxm5', 'NVIDIA H100 80GB HBM3'],
    H200: ['H200'],
    'RTX A6000': ['A6000'],
    'RTX 6000 Ada Generation': ['RTX 6000 Ada'],
    'TITAN X (Pascal)': ['Titan X'],
    'Jetson Nano': ['NVIDIA Tegra X1', 'jetson nano'],
    'Jetson Orin Nano Super': ['Orin Nano'],
    'GeForce RTX 4090 D': ['4090d', 'RTX 4090 D', 'NVIDIA GeForce RTX 4090 D'],
    'GeForce RTX 5090': ['5090', 'rtx5090'],
    'GeForce RTX 5090 D': ['5090 D', 'rtx5090d'],
    'GeForce RTX 5090 D v2': ['5090 D V2'],
    'GeForce RTX 3050': ['3050', 'RTX 3050 6GB'],
    'GeForce RTX 3050 Laptop GPU': ['3050 laptop'],
    'GeForce RTX 3050 Ti Laptop GPU': ['3050 ti', 'NVIDIA GeForce RTX 3050Ti Laptop GPU'],
    'GeForce RTX 3080 Ti': ['3080ti'],
    'GeForce RTX 3080 Ti Laptop GPU': ['3080 ti laptop'],
    'GeForce RTX 5090 Laptop GPU': ['5090 laptop'],
    H800: ['h800', 'H800 SXM', 'NVIDIA H800'],
    A800: ['A800'],
    'A800 80GB PCIe': ['A800 PCIe', 'NVIDIA A800 80GB PCIe LC'],
    A16: ['a16', 'NVIDIA A16'],
    T4G: ['t4g', 'NVIDIA T4G', 'Tesla T4G'],
    'Tesla V100S-PCIE-32GB': ['V100S'],
    T1000: ['t1000'],
    'RTX A1000': ['A1000'],
    'RTX PRO 2000 Blackwell': ['PRO 2000', 'RTX PRO 2000'],
    'RTX 4500 Ada Generation': ['4500 Ada'],
    'RTX 5880 Ada Generation': ['5880', 'RTX 5880 Ada'],
    GB10: ['DGX Spark', 'NVIDIA GB10'],
    sm_90: ['sm_90a', 'SM90', '9.0', '90-real'],
    sm_89: ['compute_89', '8.9', '89', '8.9+PTX'],
    sm_100: ['sm_100f', '10.0'],
    sm_10: ['1.0', 'sm_10'],
    any: ['any', 'ANY'],
  };
  for (const [name, written] of Object.entries(spellings)) {
    it(`finds ${name}`, () => {
      for (const spelling of written) assert.equal(resolveTarget(spelling).name, name, spelling);
    });
  }

  it('finds every product and architecture by its own name', () => {
    for (const product of PRODUCTS)
      assert.deepEqual(
        resolveTarget(`NVIDIA ${product.name}`).candidates.map(({ name, sms }) => [name, sms]),
        [[product.name, product.sms]],
      );
    for (const architecture of ARCHITECTURES)
      assert.equal(resolveTarget(architecture.cc).assumed.architecture, architecture);
  });

  it('gives a short name what its products share', () => {
    const facts = (name) => {
      const { architecture, sms, mostSms, memoryGB } = resolveTarget(name).assumed;
      return [architecture.cc, sms, mostSms, memoryGB];
    };
    assert.deepEqual(facts('A100'), ['8.0', 108, 108, null]);
    assert.deepEqual(facts('A100 80GB'), ['8.0', 108, 108, 80]);
    assert.deepEqual(facts('H100'), ['9.0', null, 132, null]);
    assert.deepEqual(facts('Orin'), ['8.7', null, 16, null]);
  });

  it('keeps a candidate for each architecture that a short name fits', () => {
    const { name, candidates } = resolveTarget('rtx 6000');
    assert.deepEqual(
      [name, ...candidates.map(({ architecture }) => architecture.cc)],
      ['RTX 6000', '7.5', '8.9', '12.0'],
    );
  });

  it('takes "or" for one of several GPUs, and assumes the largest', () => {
    const { name, candidates, assumed } = resolveTarget('a100 OR Lab or t4 or Tesla T4', [{ name: 'Lab', cc: '8.6' }]);
    assert.deepEqual([name, candidates.length, assumed.name], ['A100 or Lab or Tesla T4', 3, 'A100']);
    assert.equal(resolveTarget('t4 or any').name, 'any');
    assert.equal(findTarget('t4 or t5'), undefined);
  });

  it('never takes one product for another', () => {
    for (const name of [
      '',
      'NVIDIA',
      'RTX',
      'GTX 750',
      'GTX 4090',
      'A3000',
      'RTX 4070 Ti Laptop GPU',
      'RTX 4080 D',
      'RTX 3050 A Laptop GPU',
      'GeForce GTX TITAN X',
      'sm_99',
      '8',
      'TITAN',
    ]) {
      assert.equal(findTarget(name), undefined, name);
    }
  });

  it('offers the nearest names', () => {
    assert.throws(
      () => resolveTarget('rtx4095'),
      (error) => error instanceof GpuError && /are "GeForce RTX 4090"/.test(error.message),
    );
    for (const swapped of ['RTX 4900', '4900', 'rtx 0490'])
      assert.throws(() => resolveTarget(swapped), /are "GeForce RTX 4090"/);
    assert.throws(() => resolveTarget('A010'), /are "A100/);
    assert.throws(() => resolveTarget('sm_85'), /"sm_8\d"/);
    assert.throws(() => resolveTarget('lab crad', [{ name: 'Lab card', cc: '8.6' }]), /are "Lab card"/);
  });
});

describe('custom GPUs', () => {
  it('win over the table, and take the limits of their compute capability', () => {
    const { assumed } = resolveTarget('orin', [{ name: 'Orin', cc: '8.7', sms: 4, clockMHz: 765 }]);
    assert.deepEqual(
      [assumed.sms, assumed.mostSms, assumed.peakFp32Tflops, assumed.architecture.sharedPerSM],
      [4, 4, 0.78, 167936],
    );
  });

  it('may have a capability newer than the table, given its limits', () => {
    const { architecture } = gpuFromCustom({
      name: 'Next',
      cc: '13.0',
      limits: { maxThreadsPerSM: 2048, sharedPerSM: 262144 },
    });
    assert.deepEqual(
      [architecture.sm, architecture.maxWarpsPerSM, architecture.sharedPerBlockOptIn],
      ['sm_130', 64, 261120],
    );
    assert.throws(() => gpuFromCustom({ name: 'Next', cc: '13.0' }), /limits\.sharedPerSM/);
    assert.throws(() => gpuFromCustom({ name: 'Odd', cc: 'ampere' }), /not a compute capability/);
  });
});
