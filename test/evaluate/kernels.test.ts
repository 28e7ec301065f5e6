import { evaluates } from './support';

describe("the kernel's side", () => {
  evaluates(
    'takes launch bounds from the device pass',
    `
    #if __CUDA_ARCH__ >= 800
    #define MOST 1024
    #else
    #define MOST 256
    #endif
    __global__ void __launch_bounds__(MOST) wide() {}
    void run() { wide<<<1, 1024>>>(); } // => 1, 1024`,
  );

  evaluates(
    "takes a launch's size from the host pass",
    `
    #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
    constexpr int kThreads = 256;
    #else
    constexpr int kThreads = 512;
    #endif
    __global__ void __launch_bounds__(kThreads) wide() {}
    void run() { wide<<<1, kThreads>>>(); } // => 1, 512 ! launch-bounds`,
    'Tesla T4',
  );

  evaluates(
    'takes static shared memory from the device pass',
    `
    __global__ void tile() {
    #if __CUDA_ARCH__ >= 800
      __shared__ float s[1024];
    #else
      __shared__ float s[12000];
    #endif
      extern __shared__ float d[]; s[threadIdx.x] = d[0]; d[1] = s[0];
    }
    void run() { tile<<<1, 64, 32768>>>(); } // => 1, 64, 32768`,
  );

  evaluates(
    'is silent with no GPU chosen when only some architectures have low bounds',
    `
    #if __CUDA_ARCH__ == 860
    #define MOST 256
    #else
    #define MOST 1024
    #endif
    __global__ void __launch_bounds__(MOST) wide() {}
    void run() { wide<<<1, 512>>>(); } // => 1, 512`,
    'any',
  );

  evaluates(
    'reads launch bounds from traits, a declaration and a macro',
    `
    #define KERNEL(n) __global__ __launch_bounds__(n, 2) void
    struct Small { static constexpr int kWarps = 4; };
    template <class T> KERNEL(T::kWarps * 32) a() {}
    __global__ void __launch_bounds__(128) b();
    __global__ void b() {}
    void run() {
      a<Small><<<1, dim3(32, 4)>>>(); // => 1, 32x4
      a<Small><<<1, dim3(32, 5)>>>(); // => 1, 32x5 ! launch-bounds
      b<<<1, 256>>>(); // => 1, 256 ! launch-bounds
    }`,
  );

  evaluates(
    'takes the bounds of the overload or specialisation that is launched',
    `
    __global__ void __launch_bounds__(128) scale(double *) {}
    __global__ void __launch_bounds__(1024) scale(float *) {}
    template <int N> __global__ void __launch_bounds__(64) fill() {}
    template <> __global__ void __launch_bounds__(512) fill<2>() {}
    void run(float *f, double *d) {
      scale<<<1, 512>>>(f); // => 1, 512
      scale<<<1, 512>>>(d); // => 1, 512 ! launch-bounds
      fill<2><<<1, 512>>>(); // => 1, 512
    }`,
  );

  evaluates(
    'keeps a kernel chosen at run time together with its block',
    `
    template <int N> __global__ void __launch_bounds__(N) sum() {}
    void run(int n) {
      auto kernel = n > 4096 ? sum<512> : sum<128>;
      kernel<<<1, n > 4096 ? 512 : 128>>>(); // => 1, 128 | 1, 512
    }`,
  );

  evaluates(
    'keeps a kernel from a table together with its block',
    `
    template <int N> __global__ void __launch_bounds__(N) sum() {}
    struct Variant { void (*kernel)(); int threads; };
    static const Variant kVariants[] = {{sum<128>, 128}, {sum<512>, 512}};
    void run(int i) { kVariants[i].kernel<<<1, kVariants[i].threads>>>(); } // => live`,
  );

  evaluates(
    'does not count shared arrays that the compiler drops',
    `
    template <bool Staged> __global__ void tile(float *p) {
      extern __shared__ float d[];
      __shared__ float unused[8192];
      if (Staged) { __shared__ float s[8192]; s[threadIdx.x] = p[0]; p[1] = s[1]; }
      p[0] = d[0];
    }
    void run(float *p) { tile<false><<<1, 64, 32768>>>(p); } // => 1, 64, 32768`,
  );

  evaluates(
    'does not count a shared array that only a discarded branch uses',
    `
    template <bool Staged> __global__ void tile(float *p) {
      extern __shared__ float d[];
      __shared__ float s[8192];
      if constexpr (Staged) { s[threadIdx.x] = p[0]; p[1] = s[1]; }
      p[0] = d[0];
    }
    void run(float *p) { tile<false><<<1, 64, 32768>>>(p); } // => 1, 64, 32768`,
  );

  evaluates(
    'counts a shared array at file scope only for kernels that use it',
    `
    __shared__ float table[8192];
    __global__ void user(float *p) { extern __shared__ float d[]; table[threadIdx.x] = d[0]; p[0] = table[1]; }
    void run(float *p) {
      pooled<<<1, 64, 32768>>>(); // => 1, 64, 32768
      user<<<1, 64, 32768>>>(p); // => 1, 64, 32768 ! shared-memory-opt-in
    }`,
  );

  evaluates(
    'checks __cluster_dims__ per instantiation',
    `
    template <int X> __global__ void __cluster_dims__(X, 2, 1) pair() {}
    void run() {
      pair<2><<<dim3(8, 4), 64>>>(); // => 8x4, 64
      pair<2><<<dim3(8, 3), 64>>>(); // => 8x3, 64 ! cluster
      pair<8><<<dim3(8, 4), 64>>>(); // => 8x4, 64 ! cluster
    }`,
    'H100',
  );

  evaluates(
    'allows a cluster of 16 after the non-portable opt-in',
    `
    void run() {
      cudaFuncSetAttribute(k, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
      cudaLaunchAttribute attributes[2];
      attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
      attributes[0].val.programmaticStreamSerializationAllowed = 1;
      attributes[1].id = cudaLaunchAttributeClusterDimension;
      attributes[1].val.clusterDim = {16, 1, 1};
      cudaLaunchConfig_t config = {0};
      config.gridDim = 32; config.blockDim = 128; config.attrs = attributes; config.numAttrs = 2;
      cudaLaunchKernelEx(&config, k); // => 32, 128
      config.gridDim.x = 24;
      cudaLaunchKernelEx(&config, k); // => 24, 128 ! cluster
      config.numAttrs = 1;
      cudaLaunchKernelEx(&config, k); // => 24, 128
    }`,
    'H100',
  );

  evaluates(
    'ignores a cluster that only newer architectures compile',
    `
    #if __CUDA_ARCH__ >= 900
    #define CLUSTER __cluster_dims__(2, 1, 1)
    #else
    #define CLUSTER
    #endif
    __global__ void CLUSTER pair() {}
    void run() { pair<<<3, 64>>>(); } // => 3, 64`,
  );

  evaluates(
    'reads bounds from a host-device function of the architecture',
    `
    __host__ __device__ constexpr int most() {
    #ifdef __CUDA_ARCH__
      return __CUDA_ARCH__ >= 800 ? 512 : 128;
    #else
      return 32;
    #endif
    }
    __global__ void __launch_bounds__(most(), 1) wide() {}
    void run() {
      wide<<<1, 512>>>(); // => 1, 512
      wide<<<1, 640>>>(); // => 1, 640 ! launch-bounds
    }`,
  );

  evaluates(
    'ignores a use of shared memory that this architecture does not compile',
    `
    __global__ void copy(float *p) {
    #if __CUDA_ARCH__ >= 800
      extern __shared__ float s[]; s[0] = p[0]; p[1] = s[0];
    #else
      p[1] = p[0];
    #endif
    }
    void run(float *p) { copy<<<1, 32>>>(p); } // => 1, 32`,
    'Tesla T4',
  );

  evaluates(
    'leaves bounds unknown when a missing header defines them',
    `
    #include "tuning.h"
    __global__ void __launch_bounds__(MAX_THREADS) a() {}
    __global__ void __launch_bounds__(0) b() {}
    __global__ void __maxnreg__(32) c() {}
    void run() {
      a<<<1, 1024>>>(); // => 1, 1024
      b<<<1, 1024>>>(); // => 1, 1024
      c<<<1, 1024>>>(); // => 1, 1024
    }`,
  );

  evaluates(
    'tells kernels of one name in two namespaces apart',
    `
    namespace v1 { __global__ void __launch_bounds__(64) sum() {} }
    namespace v2 { __global__ void __launch_bounds__(512) sum() {} void run() { sum<<<1, 512>>>(); } } // => 1, 512
    void run() { v1::sum<<<1, 512>>>(); } // => 1, 512 ! launch-bounds`,
  );

  evaluates(
    'takes bounds from a deduced type and a static member that names the kernel',
    `
    template <class T> __global__ void __launch_bounds__(2048 / sizeof(T)) scale(const T *__restrict__ p) {}
    template <class T> struct Op { static constexpr auto kernel = scale<T>; };
    void run(float *f, double *d) {
      scale<<<1, 512>>>(f); // => 1, 512
      scale<<<1, 512>>>(d); // => 1, 512 ! launch-bounds
      Op<double>::kernel<<<1, 512>>>(d); // => 1, 512 ! launch-bounds
    }`,
  );

  evaluates(
    'counts a shared array whose length depends on a flag',
    `
    template <bool Big> __global__ void tile(float *p) { __shared__ float s[Big ? 8192 : 1]; extern __shared__ float d[]; s[0] = d[0]; p[0] = s[blockIdx.x]; }
    void run(float *p) {
      tile<false><<<1, 64, 32768>>>(p); // => 1, 64, 32768
      tile<true><<<1, 64, 32768>>>(p); // => 1, 64, 32768 ! shared-memory-opt-in
    }`,
  );

  evaluates(
    'does not count a device helper that a template flag leaves uncalled',
    `
    __device__ float staged(float *p) { __shared__ float s[8192]; s[threadIdx.x] = p[0]; return s[1]; }
    __device__ float staged(int) { return 0; }
    template <bool On> __global__ void tile(float *p) { extern __shared__ float d[]; p[0] = d[0] + (On ? staged(p) : staged(1)); }
    void run(float *p) { tile<false><<<1, 64, 32768>>>(p); } // => 1, 64, 32768`,
  );

  evaluates(
    'takes an index shifted by one for two elements a thread',
    `
    __global__ void pairs(float *p, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) p[i << 1] = p[(i << 1) | 1] = 0; }
    void run(float *p) { pairs<<<2, 256>>>(p, 1000); } // => 2, 256`,
  );

  evaluates(
    'finds an overrun through a halo, a flat index, a tile and a loop',
    `
    __global__ void halo(float *p) { __shared__ float s[256]; s[threadIdx.x + 3] = p[0]; p[1] = s[0]; }
    __global__ void flat(float *p) { __shared__ float s[256]; const int t = threadIdx.y * blockDim.x + threadIdx.x; s[t] = p[0]; p[1] = s[0]; }
    template <int T> __global__ void turn(float *p) { __shared__ float s[T][T + 1]; s[threadIdx.y][threadIdx.x] = p[0]; p[1] = s[0][0]; }
    __global__ void dot(float *p, int n) { __shared__ float s[256]; float sum = 0; for (int i = threadIdx.x; i < n; i += blockDim.x) sum += p[i]; s[threadIdx.x] = sum; p[0] = s[0]; }
    void run(float *p, int n) {
      halo<<<1, 256>>>(p); // => 1, 256 ! shared-index
      flat<<<1, dim3(32, 16)>>>(p); // => 1, 32x16 ! shared-index
      turn<16><<<1, dim3(32, 32)>>>(p); // => 1, 32x32 ! shared-index
      dot<<<1, 512>>>(p, n); // => 1, 512 ! shared-index
    }`,
  );

  evaluates(
    'takes the address that an atomic gets for an access, and no other address',
    `
    __global__ void bins(int *p) { __shared__ int s[256]; atomicAdd(&s[threadIdx.x], 1); p[0] = s[0]; }
    __global__ void back(int *p) { __shared__ int s[256]; atomicAdd(&s[threadIdx.x + 256] - 256, 1); p[0] = s[0]; }
    __global__ void lent(int *p) { __shared__ int s[256]; addIfFirst(&s[threadIdx.x], 1); p[0] = s[0]; }
    __global__ void count(int *p) { extern __shared__ int s[]; atomicInc(&s[p[threadIdx.x]], 99); }
    void run(int *p) {
      bins<<<1, 512>>>(p); // => 1, 512 ! shared-index
      bins<<<1, 256>>>(p); // => 1, 256
      back<<<1, 256>>>(p); // => 1, 256
      lent<<<1, 512>>>(p); // => 1, 512
      count<<<1, 64>>>(p); // => 1, 64 ! missing-shared-size
    }`,
  );
});

describe('a kernel that calls a very long helper', () => {
  const table = Array.from({ length: 2500 }, (_, i) => `if (key == ${i}) return ${i % 7};`).join(' ');
  evaluates(
    'is still held against its launch',
    `
    __device__ int lookUp(int key) { ${table} return 0; }
    __global__ void sum(int *p, int key) { __shared__ int s[64]; s[threadIdx.x] = lookUp(key); __syncthreads(); p[0] = s[0]; }
    void run(int *p, int key) {
      sum<<<1, 64>>>(p, key); // => 1, 64
      sum<<<1, 128>>>(p, key); // => 1, 128 ! shared-index
    }`,
  );
});
