import { evaluates } from './support';

const FOR_HOPPER = `cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 200000);
  pooled<<<1, 32, 200000>>>(); }`;

const behind = (guard) =>
  `enum class Gpu { Older, Hopper }; enum class Order { ByRows, ByColumns };
  void run(Info &info, Gpu gpu, Order order) { ${guard} ${FOR_HOPPER}`;

describe('a launch that only larger GPUs can start', () => {
  const TESTS_OF_THE_GPU = [
    'if (info.ccMajor < 9) return;',
    'if (getCudaArchVersion() < 900) return;',
    'if (!info.hopper) return;',
    'if (gpu != Gpu::Hopper) return;',
    'if (info.model != Model::H100) return;',
    'if (!isDeviceSupported()) return;',
    'if (info.availableSmem < 150000) return;',
    'int first, second; cuDeviceComputeCapability(&first, &second, 0); if (first < 9) return;',
    'requireHopper();',
    'SKIP_UNLESS_SM(90);',
  ];
  for (const guard of TESTS_OF_THE_GPU)
    evaluates(`is only a risk after ${guard}`, `${behind(guard)} // => 1, 32, 200000 ! may-exceed`);

  const OTHER_TESTS = [
    'if (!info.rowMajor) return;',
    'if (order != Order::ByRows) return;',
    'if (info.small || !info.search) return;',
    'checkInputs();',
  ];
  for (const guard of OTHER_TESTS)
    evaluates(`is an error after ${guard}`, `${behind(guard)} // => 1, 32, 200000 ! shared-memory`);
});
