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

describe('a kernel whose code depends on the GPU', () => {
  evaluates(
    'is not held against a size that a test of the GPU may choose for another',
    `
    #if __CUDA_ARCH__ >= 900
    #define WARPS 8
    #else
    #define WARPS 4
    #endif
    __global__ void sum(float *p) { __shared__ float s[WARPS]; s[threadIdx.y] = p[0]; __syncthreads(); p[0] = s[0]; }
    __global__ void __launch_bounds__(32 * WARPS) bounded() {}
    __global__ void fixed(float *p) { __shared__ float s[4]; s[threadIdx.y] = p[0]; __syncthreads(); p[0] = s[0]; }
    int computeCapability();
    void chosen(float *p) {
      int warps = computeCapability() >= 900 ? 8 : 4;
      sum<<<1, dim3(32, warps)>>>(p); // => 1, 32x4 | 1, 32x8 ! may-exceed
      bounded<<<1, 32 * warps>>>(); // => 1, 128 | 1, 256 ! may-exceed
      fixed<<<1, dim3(32, warps)>>>(p); // => 1, 32x4 | 1, 32x8 ! shared-index
    }
    void always(float *p) {
      sum<<<1, dim3(32, 8)>>>(p); // => 1, 32x8 ! shared-index
      bounded<<<1, 256>>>(); // => 1, 256 ! launch-bounds
    }`,
  );
});
