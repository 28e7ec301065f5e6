import { evaluates } from './support';

describe('faults that people report', () => {
  evaluates(
    'finds a block that holds a whole row, matrix or image',
    `
    #define N 64
    constexpr int kWidth = 1920;
    int main() {
      k<<<1, N * N>>>(); // => 1, 4096 ! block-threads block-dim
      k<<<1080, kWidth>>>(); // => 1080, 1920 ! block-threads block-dim
      dim3 cube(8, 8, 8); cube.z *= 4;
      k<<<1, cube>>>(); // => 1, 8x8x32 ! block-threads
    }`,
  );

  evaluates(
    'finds a grid of zero from a small input through two callers',
    `
    static void inner(int w, int h) { k<<<dim3(w / 32, h / 32), dim3(32, 32)>>>(); } // => 20x15, 32x32 | 0x0, 32x32 ! zero-dim
    static void outer(int scale) { inner(640 / scale, 480 / scale); }
    int main() { outer(1); outer(32); }`,
  );

  evaluates(
    'finds a two-dimensional shape given a zero third axis',
    `
    int main() { dim3 grid(4, 4, 0), block = {16, 16, 0}; k<<<grid, block>>>(); } // => 4x4x0, 16x16x0 ! zero-dim`,
  );

  evaluates(
    'finds a macro that lacks its parentheses',
    `
    #define TILE 16 + 2
    #define CEIL(a, b) a + b - 1 / b
    #define SIZE 1 << 10
    int main() {
      k<<<CEIL(1000, 256), TILE * TILE>>>(); // => 1256, 50
      k<<<SIZE / 256, 2 ^ 10>>>(); // => 1, 8
    }`,
  );

  evaluates(
    'finds a size whose product overflows an unsigned',
    `
    int main() { unsigned side = 65536; k<<<side * side / 256, 256>>>(); } // => 0, 256 ! zero-dim`,
  );

  evaluates(
    'finds the stream or the shared size in the wrong place',
    `
    int main() { const int bytes = 4096; pooled<<<4, bytes, 256>>>(); } // => 4, 4096, 256 ! block-threads block-dim`,
  );

  evaluates(
    'finds the comma in an assignment, a return and the launch itself',
    `
    static dim3 shape() { return (16, 16); }
    int main() {
      dim3 block; block = (32, 8);
      k<<<1, block>>>(); // => 1, 8 ! dim3-comma
      k<<<(4, 4), 32>>>(); // => 4, 32 ! dim3-comma
      k<<<1, shape()>>>(); // => 1, 16 ! dim3-comma
      dim3 doubled((8, 4));
      k<<<1, doubled>>>(); // => 1, 4 ! dim3-comma
    }`,
  );

  evaluates(
    'finds a shadowing variable that leaves the outer one at its first value',
    `
    void run(bool small) {
      int threads = 2048;
      if (small) { int threads = 256; (void)threads; }
      k<<<1, threads>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'finds a clamp that uses max for min, or whose result is dropped',
    `
    static void cap(int t) { if (t > 1024) t = 1024; }
    int main() {
      const int n = 5000; int t = n; cap(t);
      k<<<1, std::max(n, 1024)>>>(); // => 1, 5000 ! block-threads block-dim
      k<<<1, t>>>(); // => 1, 5000 ! block-threads block-dim
    }`,
  );

  evaluates(
    'finds a fault after a check that only prints',
    `
    int main() {
      cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); const int t = 2048;
      if (t > p.maxThreadsPerBlock) std::cerr << "too many threads\\n";
      k<<<1, t>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'finds a shared size that a wider type doubles',
    `
    typedef double real;
    template <class T> size_t bytes(int tile) { return 2 * tile * tile * sizeof(T); }
    int main() { pooled<<<1, 256, bytes<real>(64)>>>(); } // => 1, 256, 65536 ! shared-memory-opt-in`,
  );

  evaluates(
    "finds an opt-in that comes after the launch's size was raised",
    `
    int main() {
      size_t bytes = 64 << 10;
      cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
      bytes += 1024;
      pooled<<<1, 256, bytes>>>(); // => 1, 256, 66560 ! shared-memory-opt-in
    }`,
  );

  evaluates(
    'finds a flattened volume in grid.y',
    `
    struct Volume { int nx, ny, nz; int slices() const { return ny * nz; } };
    int main() { const Volume v{512, 512, 512}; k<<<dim3(v.nx / 128, v.slices()), 128>>>(); } // => 4x262144, 128 ! grid-dim`,
  );

  evaluates(
    'finds a fault in a string-selected mode',
    `
    int main(int argc, char **argv) {
      std::string mode = argv[1]; dim3 block(16, 16);
      if (mode == "big") block = dim3(64, 64);
      k<<<1, block>>>(); // => 1, 16x16 | 1, 64x64 ! block-threads
    }`,
  );

  evaluates(
    "finds a fault in a class template's method that a subclass inherits",
    `
    template <int Side> struct Base { static constexpr int side = Side; protected: void go() const { k<<<1, dim3(side, side)>>>(); } }; // => 1, 48x48 ! block-threads
    struct App : Base<48> { void run() { this->go(); } };
    int main() { App().run(); }`,
  );

  evaluates(
    'finds a fault from a constant that is logged through an unseen macro',
    `
    #include "log.h"
    int main() { const int t = 2048; LOG_INFO("threads %d", t); k<<<1, t>>>(); } // => 1, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'finds a fault from a variable that is given to cuBLAS, a kernel and libc',
    `
    __global__ void fill(float *, int) {}
    int main() {
      int n = 2048; float *p; cublasHandle_t h;
      cudaMalloc(&p, n * 4); cudaMemset(p, 0, n); srand(n); std::vector<float> host(n); std::to_string(n);
      fill<<<1, 32>>>(p, n); // => 1, 32
      k<<<1, n>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'finds a fault from a variable that a visible helper only reads',
    `
    static void init(float *p, int &n) { for (int i = 0; i < n; i++) p[i] = rand(); }
    int main() { int n = 100000; float *p = new float[n]; init(p, n); k<<<1, n>>>(); } // => 1, 100000 ! block-threads block-dim`,
  );

  evaluates(
    'finds a fault from a global that main sets before calling the launcher',
    `
    int g_side;
    static void go() { k<<<1, dim3(g_side, g_side)>>>(); } // => 1, 64x64 ! block-threads
    int main() { float *p; g_side = 64; cudaMalloc(&p, 4); printf("go\\n"); go(); }`,
  );

  evaluates(
    'finds a cooperative grid that shared memory limits',
    `
    void run() { void *args[] = {nullptr}; cudaLaunchCooperativeKernel((void *)pooled, dim3(80), dim3(64), args, 40000, 0); } // => 80, 64, 40000 ! cooperative-grid`,
    'Tesla T4',
  );

  evaluates(
    'finds a cooperative attribute on too large a grid',
    `
    void run() {
      cudaLaunchAttribute a{}; a.id = cudaLaunchAttributeCooperative; a.val.cooperative = 1;
      cudaLaunchConfig_t c{dim3(4096), dim3(256), 0, nullptr, &a, 1};
      cudaLaunchKernelEx(&c, k); // => 4096, 256 ! cooperative-grid
    }`,
    'Tesla T4',
  );

  evaluates(
    'finds the limit of an old GPU',
    `
    int main() { k<<<dim3(8, 8, 2), dim3(32, 32)>>>(); } // => 8x8x2, 32x32 ! block-threads grid-dim`,
    'GeForce GTX 285',
  );
});
