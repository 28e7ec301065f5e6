import assert from 'node:assert/strict';
import { check, launchesOf } from '../support/check';
import { evaluates, KERNELS } from './support';

describe('the shared-memory opt-in', () => {
  evaluates(
    'is unknown for a kernel in the type of a base, a member, a global or an alias',
    `
    __global__ void a() {} __global__ void b() {} __global__ void c() {} __global__ void d() {} __global__ void e() {}
    struct Derived : lib::OptIn<a> { void run() { a<<<1, 32, 65536>>>(); } }; // => 1, 32, 65536
    struct Holder { const lib::OptIn<b> once; void run() { b<<<1, 32, 65536>>>(); } }; // => 1, 32, 65536
    namespace setup { static lib::OptIn<c> once; }
    using Once = lib::OptIn<d>;
    void run() {
      Once once;
      c<<<1, 32, 65536>>>(); // => 1, 32, 65536
      d<<<1, 32, 65536>>>(); // => 1, 32, 65536
      e<<<1, 32, 65536>>>(); // => 1, 32, 65536 ! shared-memory-opt-in
    }`,
  );

  evaluates('is unknown for a kernel that another file hands to a helper', {
    'main.cu': `
      __global__ void a() {} template <int N> __global__ void b() {} __global__ void c() {} template <int N> __global__ void d() {}
      void run() {
        a<<<1, 32, 65536>>>(); // => 1, 32, 65536
        b<4><<<1, 32, 65536>>>(); // => 1, 32, 65536
        c<<<1, 32, 65536>>>(); // => 1, 32, 65536 ! shared-memory-opt-in
        d<4><<<1, 32, 65536>>>(); // => 1, 32, 65536 ! shared-memory-opt-in
      }`,
    'allow.h':
      'template <class K> void allow(K f) { cudaFuncSetAttribute(f, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536); }',
    'setup.cu': `
      #include "allow.h"
      __global__ void a(); template <int N> __global__ void b(); __global__ void c(); template <int N> __global__ void d();
      void setUp() { allow(a); allow(&b<4>); }
      void warmUp() { c<<<1, 32>>>(); d<4><<<1, 32>>>(); } // => 1, 32`,
  });

  evaluates(
    'keeps opt-ins apart per instantiation',
    `
    template <class T> __global__ void tile() { extern __shared__ char raw[]; raw[0] = 1; }
    int main() {
      cudaFuncSetAttribute(tile<float>, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
      tile<float><<<1, 64, 65536>>>(); // => 1, 64, 65536
      tile<double><<<1, 64, 65536>>>(); // => 1, 64, 65536 ! shared-memory-opt-in
    }`,
  );

  evaluates(
    'matches a deduced instantiation, an alias and a default argument to the opt-in',
    `
    using real = float;
    template <class T, int N = 4> __global__ void tile(T *p) { extern __shared__ char raw[]; raw[0] = 1; }
    void run(float *p) {
      cudaFuncSetAttribute((const void *)tile<real, 4>, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
      tile<<<1, 64, 65536>>>(p); // => 1, 64, 65536
    }`,
  );

  evaluates(
    'does not count a carve-out or an opt-in on a pruned branch',
    `
    int main() {
      constexpr bool kLarge = false;
      cudaFuncSetAttribute(pooled, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
      cudaFuncSetCacheConfig(pooled, cudaFuncCachePreferShared);
      if (kLarge) cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
      pooled<<<1, 64, 65536>>>(); // => 1, 64, 65536 ! shared-memory-opt-in
    }`,
  );

  evaluates(
    'follows an opt-in that is raised before each launch',
    `
    int main() {
      for (int kib : {56, 64, 96}) {
        cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, kib << 10);
        pooled<<<1, 64, kib << 10>>>(); // => 1, 64, 57344 | 1, 64, 65536 | 1, 64, 98304
      }
    }`,
  );

  evaluates(
    'counts an opt-in made once behind a static flag, call_once or a static initialiser',
    `
    __global__ void a() { extern __shared__ int s[]; s[0] = 1; } __global__ void b() { extern __shared__ int s[]; s[0] = 1; }
    void run() {
      static bool done[16] = {false}; int device; cudaGetDevice(&device);
      if (!done[device]) { cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536); done[device] = true; }
      pooled<<<1, 64, 65536>>>(); // => 1, 64, 65536
      static std::once_flag once;
      std::call_once(once, [] { cudaFuncSetAttribute(a, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536); });
      a<<<1, 64, 65536>>>(); // => 1, 64, 65536
      static const auto status = cudaFuncSetAttribute(b, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
      b<<<1, 64, 65536>>>(); // => 1, 64, 65536
    }`,
  );

  evaluates(
    "counts an opt-in in a global's initialiser",
    `
    static const bool s_ready = [] { return cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536) == cudaSuccess; }();
    void run() { pooled<<<1, 64, 65536>>>(); } // => 1, 64, 65536`,
  );

  evaluates(
    'counts an opt-in in a constructor',
    `
    struct Engine {
      Engine() { cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536); }
      void run() { pooled<<<1, 64, 65536>>>(); } // => 1, 64, 65536
    };`,
  );

  evaluates(
    'counts opt-ins made over a table of kernels',
    `
    template <int N> __global__ void tile() { extern __shared__ int s[]; s[N] = 1; }
    void init() {
      const std::vector<const void *> all = {(const void *)tile<1>, (const void *)tile<2>};
      for (auto f : all) cudaFuncSetAttribute(f, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
    }
    void run() { tile<2><<<1, 64, 65536>>>(); } // => 1, 64, 65536`,
  );

  evaluates(
    'counts an opt-in inside an unseen check macro',
    `
    #include <helper_cuda.h>
    #include <c10/cuda/CUDAException.h>
    __global__ void other() { extern __shared__ int s[]; s[0] = 1; }
    void run() {
      MY_CHECK(cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
      pooled<<<1, 64, 65536>>>(); // => 1, 64, 65536
      C10_CUDA_CHECK(cudaFuncSetAttribute(other, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
      other<<<1, 64, 65536>>>(); // => 1, 64, 65536 ! shared-memory-opt-in
    }`,
  );

  evaluates('counts an opt-in in another file', {
    'main.cu': `
        void run() { pooled<<<1, 64, 65536>>>(); } // => 1, 64, 65536`,
    'setup.cu': `
        __global__ void pooled();
        void init() { cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536); }`,
  });

  evaluates(
    'counts an opt-in through the driver API',
    `
    void run() {
      cudaFunction_t f; cudaGetFuncBySymbol(&f, (const void *)pooled);
      cuFuncSetAttribute(f, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 65536);
      pooled<<<1, 64, 65536>>>(); // => 1, 64, 65536
    }`,
  );

  evaluates(
    'counts an opt-in in a template that nothing here instantiates',
    `
    template <int N> __global__ void tile() { extern __shared__ int s[]; s[N] = 1; }
    template <int N> void prepare() { cudaFuncSetAttribute(tile<N>, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536); }
    void run() { tile<2><<<1, 64, 65536>>>(); } // => 1, 64, 65536`,
  );

  evaluates(
    "still misses the opt-in after a query of the kernel's attributes or occupancy",
    `
    void run() {
      cudaFuncAttributes attributes; cudaFuncGetAttributes(&attributes, pooled);
      int blocks; cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, pooled, 64, 65536);
      pooled<<<1, 64, 65536>>>(); // => 1, 64, 65536 ! shared-memory-opt-in
    }`,
  );

  evaluates(
    'reports the launch behind a refusal that only exits or throws',
    `
    #define CHECK(x) do { cudaError_t e = (x); if (e != cudaSuccess) { fprintf(stderr, "%s", cudaGetErrorString(e)); exit(1); } } while (0)
    void a() {
      CHECK(cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 98304));
      pooled<<<1, 64, 98304>>>(); // => 1, 64, 98304 ! shared-memory
    }
    void b() {
      if (cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 98304)) throw std::runtime_error("x");
      pooled<<<1, 64, 98304>>>(); // => 1, 64, 98304 ! shared-memory
    }`,
    'Tesla T4',
  );

  evaluates(
    'raises no error behind a refusal that returns, is caught or is read from the last error',
    `
    cudaError_t a() {
      cudaError_t e = cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 98304);
      if (e != cudaSuccess) return e;
      pooled<<<1, 64, 98304>>>(); // => 1, 64, 98304 (in doubt)
      return e;
    }
    void b() {
      try {
        if (cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 98304)) throw 1;
        pooled<<<1, 64, 98304>>>(); // => dead
      } catch (int) { k<<<1, 64>>>(); } // => 1, 64
    }
    void c() {
      cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 98304);
      if (cudaGetLastError() == cudaSuccess) pooled<<<1, 64, 98304>>>(); // => 1, 64, 98304 (in doubt)
    }`,
    'Tesla T4',
  );

  it('does not pass a launch as fine where a refusal makes its function give up', () => {
    const text = `${KERNELS}
      cudaError_t run() {
        cudaError_t e = cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 98304);
        if (e != cudaSuccess) return e;
        pooled<<<1, 64, 98304>>>();
        return e;
      }`;
    const doubtOn = (gpu: string) =>
      launchesOf(check({ 'main.cu': text }, { gpu }))[0]!.configs.map(({ unproved }) => unproved);
    assert.deepEqual(doubtOn('Tesla T4'), ['the program does not get to it once this GPU has refused an opt-in']);
    assert.deepEqual(doubtOn('sm_80'), [undefined]);
  });

  evaluates(
    'is silent with no GPU chosen when some GPU takes the opt-in',
    `
    void run() {
      cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 200000);
      pooled<<<1, 64, 200000>>>(); // => 1, 64, 200000
      pooled<<<1, 64, 400000>>>(); // => 1, 64, 400000 ! shared-memory
    }`,
    'any',
  );

  evaluates(
    'counts the larger of two opt-ins in separate functions',
    `
    void small() { cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000); }
    void large() { cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000); }
    void run() { pooled<<<1, 64, 80000>>>(); } // => 1, 64, 80000`,
  );

  evaluates(
    "trusts an opt-in of a run-time size or of the device's most",
    `
    __global__ void other() { extern __shared__ int s[]; s[0] = 1; }
    void run(int bytes) {
      cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
      pooled<<<1, 64, 80000>>>(); // => 1, 64, 80000
      cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
      cudaFuncSetAttribute(other, cudaFuncAttributeMaxDynamicSharedMemorySize, p.sharedMemPerBlockOptin);
      other<<<1, 64, 80000>>>(); // => 1, 64, 80000
    }`,
  );

  evaluates(
    'follows a high-water mark of opt-ins',
    `
    static void go(int bytes) {
      static int most = 0;
      if (bytes > most) { cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes); most = bytes; }
      pooled<<<1, 64, bytes>>>(); // => 1, 64, 50000 | 1, 64, 90000 | 1, 64, 60000
    }
    int main() { go(50000); go(90000); go(60000); }`,
  );

  evaluates(
    'trusts an opt-in that unseen code may have raised',
    `
    void raise_limits(); 
    void run() {
      cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000);
      CONFIGURE_SMEM(pooled, 90000);
      pooled<<<1, 64, 80000>>>(); // => 1, 64, 80000
    }`,
  );

  evaluates(
    'counts an opt-in under a run-time condition or in a registry',
    `
    __global__ void other() { extern __shared__ int s[]; s[0] = 1; }
    static Registrar s_other("other", other);
    void run(bool first) {
      if (first) cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000);
      pooled<<<1, 64, 80000>>>(); // => 1, 64, 80000
      other<<<1, 64, 80000>>>(); // => 1, 64, 80000
    }`,
  );

  evaluates(
    'counts an opt-in in a member initialiser or a fold',
    `
    template <int N> __global__ void tile() { extern __shared__ int s[]; s[N] = 1; }
    template <class... K> void allow(K... kernels) { (cudaFuncSetAttribute(kernels, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000), ...); }
    struct Once { cudaError_t status = cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000); };
    static Once s_once;
    int main() {
      allow(tile<1>, tile<2>);
      tile<2><<<1, 64, 80000>>>(); // => 1, 64, 80000
      pooled<<<1, 64, 80000>>>(); // => 1, 64, 80000
    }`,
  );

  evaluates(
    'finds an opt-in for the wrong kernel, and one that static memory pushes past the most',
    `
    __global__ void mixed(float *p) { __shared__ float s[4096]; extern __shared__ float d[]; s[threadIdx.x] = d[0]; p[0] = s[1]; }
    void run(float *p) {
      cudaFuncSetAttribute(mixed, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 * 1024);
      mixed<<<1, 64, 96 * 1024>>>(p); // => 1, 64, 98304 ! shared-memory
      pooled<<<1, 64, 64 * 1024>>>(); // => 1, 64, 65536 ! shared-memory-opt-in
    }`,
  );

  evaluates(
    'leaves the opt-in unknown for a kernel that is only declared',
    `
    __global__ void elsewhere(float *);
    void run(float *p, void (*given)()) {
      elsewhere<<<1, 64, 65536>>>(p); // => 1, 64, 65536
      given<<<1, 64, 65536>>>(); // => 1, 64, 65536
      given<<<1, 64, 200000>>>(); // => 1, 64, 200000 ! shared-memory
    }`,
  );

  const OPTED = {
    'in a fold':
      'template <auto... K> void all() { (cudaFuncSetAttribute(K, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536), ...); } void prepare() { all<pooled>(); }',
    'by an unseen template': 'void prepare() { allowLarge<pooled>(); }',
    'by an unseen class template': 'void prepare() { Large<pooled> scope; }',
    'by an unseen method template': 'void prepare() { Registry().add<pooled>(); }',
    'for a static local': 'void prepare() { static bool done = allowLarge(pooled); }',
    'by a global in braces': 'static Large large{pooled}; void prepare() {}',
    'by a macro in a namespace': 'namespace setup { ALLOW_LARGE(pooled); } void prepare() {}',
    'through a stream': 'void prepare() { registry << pooled; }',
    'by the file that asks for the kernel': 'const void *kernel() { return (void *)pooled; } void prepare() {}',
  };
  for (const [way, code] of Object.entries(OPTED))
    evaluates(
      `allows that it is set ${way}`,
      `${code}
      void run() { prepare(); pooled<<<1, 64, 65536>>>(); } // => 1, 64, 65536`,
    );

  evaluates(
    'finds none behind a template that is in sight',
    `
    template <auto K> void go() { K<<<1, 64, 65536>>>(); } // => 1, 64, 65536 ! shared-memory-opt-in
    int main() { go<pooled>(); }`,
  );

  evaluates(
    'one that a loop of unknown length or a callback raises does not stay at its first value',
    `
    #define ALLOW(bytes) cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)
    void looped() { ALLOW(1024); for (int d = 0; d < gpus(); d++) ALLOW(65536); pooled<<<1, 32, 65536>>>(); } // => 1, 32, 65536
    void called() { ALLOW(1024); forEachGpu([] { ALLOW(65536); }); pooled<<<1, 32, 65536>>>(); } // => 1, 32, 65536
    void kept() { ALLOW(1024); while (more()) pooled<<<1, 32, 65536>>>(); } // => 1, 32, 65536 ! shared-memory-opt-in`,
  );

  evaluates(
    'may be raised after a smaller one by a callback',
    `
    void raise() { cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000); }
    void run() {
      cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000);
      tune(raise);
      pooled<<<1, 32, 90000>>>(); // => 1, 32, 90000
      pooled<<<1, 32, 90001>>>(); // => 1, 32, 90001 ! shared-memory-opt-in
    }`,
  );

  evaluates(
    'may be raised after a smaller one by an override',
    `
    struct Op { virtual void prepare() {} };
    struct Big : Op { void prepare() override { cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000); } };
    void run(Op *op) {
      cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000);
      op->prepare();
      pooled<<<1, 32, 90000>>>(); // => 1, 32, 90000
    }`,
  );

  evaluates(
    'is not raised in time by a call that comes after the launch',
    `
    void raise() { cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000); }
    void run() {
      cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000);
      prepare();
      pooled<<<1, 32, 90000>>>(); // => 1, 32, 90000 ! shared-memory-opt-in
      raise();
    }`,
  );
});
