import { evaluates } from './support';

describe('whole programs', () => {
  evaluates(
    "reads a tutorial's matrix program with timing and a check macro",
    `
    #include <cuda_runtime.h>
    #define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
    inline void gpuAssert(cudaError_t code, const char *file, int line, bool abort = true) {
      if (code != cudaSuccess) { fprintf(stderr, "%s %s %d\\n", cudaGetErrorString(code), file, line); if (abort) exit(code); }
    }
    typedef struct { int width; int height; float *elements; } Matrix;
    #define BLOCK_SIZE 40
    void MatMul(const Matrix A, const Matrix B, Matrix C) {
      Matrix d_A; d_A.width = A.width; d_A.height = A.height;
      gpuErrchk(cudaMalloc(&d_A.elements, A.width * A.height * sizeof(float)));
      cudaEvent_t start; cudaEventCreate(&start); cudaEventRecord(start);
      dim3 dimBlock(BLOCK_SIZE, BLOCK_SIZE);
      dim3 dimGrid(B.width / dimBlock.x, d_A.height / dimBlock.y);
      k<<<dimGrid, dimBlock>>>(); // => 10x20, 40x40 ! block-threads
    }
    int main() { Matrix A = {400, 800, NULL}, B = A; A.elements = (float *)malloc(4 * A.width * A.height); MatMul(A, B, A); }`,
  );

  evaluates(
    'reads a reduction that picks its own blocks and threads',
    `
    #ifndef MIN
    #define MIN(x, y) ((x < y) ? x : y)
    #endif
    unsigned nextPow2(unsigned x) { unsigned p = 1; while (p < x) p <<= 1; return p; }
    void getSizes(int n, int maxBlocks, int maxThreads, int &blocks, int &threads) {
      cudaDeviceProp prop; int device; cudaGetDevice(&device); cudaGetDeviceProperties(&prop, device);
      threads = (n < maxThreads * 2) ? nextPow2((n + 1) / 2) : maxThreads;
      blocks = (n + (threads * 2 - 1)) / (threads * 2);
      if ((float)threads * blocks > (float)prop.maxGridSize[0] * prop.maxThreadsPerBlock) printf("too large\\n");
      blocks = MIN(maxBlocks, blocks);
    }
    template <class T> void reduce(int threads, int blocks) {
      int bytes = (threads <= 32) ? 2 * threads * sizeof(T) : threads * sizeof(T);
      pooled<<<dim3(blocks, 1, 1), dim3(threads, 1, 1), bytes>>>(); // => 64, 256, 2048 | 1, 32, 512
    }
    int main() {
      int n = 1 << 24;
      while (n > 1) { int b = 0, t = 0; getSizes(n, 64, 256, b, t); reduce<double>(t, b); n = b; }
    }`,
    'rtx3090',
  );

  evaluates(
    'reads a solver with streams and a graph',
    `
    int main() {
      const int streams = 4, n = 4 << 20, chunk = n / streams;
      cudaStream_t s[streams]; cudaGraph_t graph;
      for (auto &one : s) cudaStreamCreate(&one);
      cudaStreamBeginCapture(s[0], cudaStreamCaptureModeGlobal);
      for (int i = 0; i < streams; ++i) k<<<chunk / 256, 256, 0, s[i]>>>(); // => 4096, 256
      cudaStreamEndCapture(s[0], &graph);
    }`,
  );

  evaluates(
    'reads an attention launcher with traits and a shared struct',
    `
    template <int D, int M, int W, class E = __half> struct Traits {
      using Element = E; static constexpr int kThreads = W * 32, kBlockM = M;
      struct Shared { alignas(128) E q[M * D]; E kv[2][M * D]; };
      static constexpr size_t kBytes = sizeof(Shared);
    };
    template <class T, bool Causal> __global__ void __launch_bounds__(T::kThreads) attend(const __grid_constant__ int n) { extern __shared__ char s[]; s[0] = 1; }
    template <class T, bool Causal> void launch(int n, cudaStream_t stream) {
      constexpr size_t bytes = T::kBytes;
      auto kernel = &attend<T, Causal>;
      if (bytes >= 48 * 1024) C10_CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
      kernel<<<(n + T::kBlockM - 1) / T::kBlockM, T::kThreads, bytes, stream>>>(n); // => ?, 128, 49152 | ?, 256, 196608 ! shared-memory
    }
    void run(int n, int d, cudaStream_t s) { if (d <= 64) launch<Traits<64, 128, 4>, true>(n, s); else launch<Traits<256, 128, 8>, true>(n, s); }`,
    'A100',
  );

  evaluates(
    'reads a benchmark that times lambdas',
    `
    template <class F> float time_it(F &&f, int repeats = 10) {
      auto t0 = std::chrono::steady_clock::now();
      for (int i = 0; i < repeats; i++) f();
      cudaDeviceSynchronize();
      return std::chrono::duration<float>(std::chrono::steady_clock::now() - t0).count();
    }
    void report(const std::string &name, const std::function<void(int)> &f) { std::cout << name << time_it([&] { f(96); }); }
    int main() {
      for (int t : {256, 1536}) printf("%d %f\\n", t, time_it([=] { k<<<1, t>>>(); })); // => 1, 256 | 1, 1536 ! block-threads block-dim
      report("a", [](int t) { k<<<2, t>>>(); }); // => 2, 96
    }`,
  );

  evaluates(
    'reads an image filter that takes its defaults from an options struct',
    `
    struct Options { int width = 1920, height = 1080; unsigned bx = 32, by = 8; std::string path = "a.png"; bool verbose = false; };
    static Options parse(int argc, char **argv) {
      Options o;
      for (int i = 1; i < argc; i++) { std::string a = argv[i]; if (a == "-v") o.verbose = true; else if (a == "-w") o.width = std::stoi(argv[++i]); }
      return o;
    }
    int main(int argc, char **argv) {
      const Options o = parse(argc, argv);
      k<<<dim3(1, (o.height + o.by - 1) / o.by), dim3(o.bx, o.by)>>>(); // => 1x135, 32x8
    }`,
  );

  evaluates(
    'reads a C interface that returns status codes',
    `
    #define TRY(x) if ((status = (x)) != cudaSuccess) goto done
    extern "C" {
    __attribute__((visibility("default"))) int scale(float *host, size_t n) {
      cudaError_t status; float *d = 0; dim3 block(32, 8), grid;
      TRY(cudaMalloc((void **)&d, n));
      grid.x = (n + 31) / 32; grid.y = 4;
      k<<<grid, block>>>(); // => ?x4, 32x8
      TRY(cudaGetLastError());
    done:
      cudaFree(d);
      return status;
    }
    }`,
  );

  evaluates(
    'reads thrust vectors',
    `
    #include <thrust/device_vector.h>
    int main() {
      const int n = 1 << 16; thrust::device_vector<float> v(n), empty;
      thrust::fill(v.begin(), v.end(), 1.f);
      k<<<n / 128, 128>>>(); // => 512, 128
      empty = v;
      k<<<empty.size() / 128, 128>>>(); // => ~512, 128
    }`,
  );

  evaluates(
    'reads a multigrid hierarchy that halves its levels',
    `
    struct Level { int n; dim3 grid; };
    int main() {
      Level levels[3];
      for (int l = 0; l < 3; l++) { levels[l].n = 64 >> l; levels[l].grid = dim3(levels[l].n / 16, levels[l].n / 16); }
      for (const Level &level : levels) k<<<level.grid, dim3(16, 16)>>>(); // => 4x4, 16x16 | 2x2, 16x16 | 1x1, 16x16
    }`,
  );

  evaluates(
    'reads a recursive scan',
    `
    static void scan(int n) {
      const int blocks = (n + 511) / 512;
      if (blocks > 1) { k<<<blocks, 256>>>(); scan(blocks); } // => 2048, 256 | 4, 256
      else k<<<1, (n + 1) / 2>>>(); // => 1, 2
    }
    int main() { scan(1 << 20); }`,
  );

  evaluates(
    'reads the diagonals of a wavefront',
    `
    int main() {
      const int tiles = 128;
      for (int d = 1; d <= tiles; d++) k<<<d, 16>>>(); // => live
      for (int d = tiles - 1; d >= 1; d--) k<<<dim3(d, d), 16>>>(); // => live
      for (int size = 2; size <= 1 << 20; size <<= 1) for (int j = size >> 1; j > 0; j >>= 1) k<<<4096, 256>>>(); // => 4096, 256
    }`,
  );

  evaluates(
    'reads an X macro and an instantiating macro',
    `
    #define SIZES(X) X(64) X(128)
    template <int N> void go() { k<<<1, N>>>(); } // => 1, 64 | 1, 128
    #define CASE(N) case N: return go<N>();
    void run(int n) { switch (n) { SIZES(CASE) default: throw std::runtime_error("size " + std::to_string(n)); } }
    #define DEFINE(name, T) void name##_##T(int n) { k<<<n, 512 / sizeof(T)>>>(); }
    DEFINE(add, float) // => ?, 128
    DEFINE(add, double) // => ?, 64`,
  );

  evaluates(
    'reads HIP-style portability macros',
    `
    #ifdef __HIP_PLATFORM_AMD__
    #define WARP 64
    #else
    #define WARP 32
    #define gpuLaunch(kernel, grid, block, bytes, stream, ...) kernel<<<grid, block, bytes, stream>>>(__VA_ARGS__)
    #endif
    #if CUDART_VERSION >= 11000 && defined(__CUDACC__) && __cplusplus >= 201703L
    constexpr int kWarps = 32;
    #else
    constexpr int kWarps = 64;
    #endif
    void run() { gpuLaunch(k, dim3(2, 2), dim3(WARP, kWarps), 0, 0); } // => 2x2, 32x32`,
  );
});
