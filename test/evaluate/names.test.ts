import { evaluates } from './support';

describe('names, overloads and functions', () => {
  evaluates(
    'looks names up through nested, inline and anonymous namespaces, aliases and using',
    `
    namespace lib { constexpr int kThreads = 2048; inline namespace v2 { constexpr int kBlocks = 6; }
      namespace detail { constexpr int kThreads = 128; int threads() { return kThreads; } } }
    namespace { const int kRows = 3; }
    namespace a::b { enum class Size : short { Small = 32, Large = Small * 4 }; }
    namespace d = lib::detail;
    void run() {
      using d::kThreads; using namespace a::b;
      k<<<dim3(lib::kBlocks, kRows), kThreads>>>(); // => 6x3, 128
      k<<<d::threads(), static_cast<int>(Size::Large)>>>(); // => 128, 128
    }`,
  );

  evaluates(
    "finds a function by its argument's namespace",
    `
    namespace geo { struct Extent { int w, h; }; dim3 cover(Extent e) { return dim3((e.w + 15) / 16, (e.h + 15) / 16); } }
    void run() { k<<<cover(geo::Extent{100, 50}), dim3(16, 16)>>>(); } // => 7x4, 16x16`,
  );

  evaluates(
    'picks overloads by type and count',
    `
    int pick(int) { return 32; } int pick(size_t) { return 64; } int pick(double) { return 96; }
    int pick(const char *) { return 128; } int pick(int, int) { return 160; } int pick(bool) { return 192; }
    void run(short s, float f) {
      k<<<pick(s), pick(sizeof s)>>>(); // => 32, 64
      k<<<pick(f), pick("x")>>>(); // => 96, 128
      k<<<pick(1, 2), pick(s > 0)>>>(); // => 160, 192
    }`,
  );

  evaluates(
    'does not pick the only overload with a body when the declared one fits better',
    `
    int threads(float *) { return 2048; }
    int threads(double *);
    void run(double *p) { k<<<1, threads(p)>>>(); } // => 1, ?`,
  );

  evaluates(
    'does not guess an overload for an argument of unknown type',
    `
    #include "tensor.h"
    int threads(float) { return 2048; } int threads(int) { return 128; }
    void run(Tensor t) { k<<<1, threads(t.front())>>>(); } // => live`,
  );

  evaluates(
    'takes default arguments from an earlier declaration',
    `
    void blur(int n, int threads = 256, dim3 grid = dim3(2, 2));
    void blur(int n, int threads, dim3 grid) { k<<<grid, threads>>>(); } // => 2x2, 256 | 2x2, 64 | 5, 32
    int main() { blur(1); blur(1, 64); blur(1, 32, 5); }`,
  );

  evaluates(
    'follows reference and pointer results',
    `
    void plan(int n, int &blocks, int *threads) { *threads = n < 512 ? 64 : 256; blocks = (n + *threads - 1) / *threads; }
    int &larger(int &a, int &b) { return a > b ? a : b; }
    int main() {
      int blocks, threads;
      plan(1000, blocks, &threads);
      k<<<blocks, threads>>>(); // => 4, 256
      larger(blocks, threads) = 32;
      k<<<blocks, threads>>>(); // => 4, 32
    }`,
  );

  evaluates(
    'evaluates recursion and bit tricks',
    `
    constexpr int log2i(int n) { return n <= 1 ? 0 : 1 + log2i(n / 2); }
    unsigned next_pow2(unsigned x) { --x; x |= x >> 1; x |= x >> 2; x |= x >> 4; x |= x >> 8; x |= x >> 16; return ++x; }
    int main() {
      k<<<log2i(4096), next_pow2(300)>>>(); // => 12, 512
      k<<<__builtin_popcount(0xff), 1 << (32 - __builtin_clz(99))>>>(); // => 8, 128
      k<<<std::gcd(12, 18), std::lcm(32, 48)>>>(); // => 6, 96
      k<<<std::lcm(-4, 6), 1 + std::lcm(0, 0)>>>(); // => 12, 1
      k<<<(int)std::sqrt(1024.0), (int)pow(2, ceil(log2(100)))>>>(); // => 32, 128
      k<<<std::clamp(5000, 1, 80), std::min({512, 256, 1024})>>>(); // => 80, 256
    }`,
  );

  evaluates(
    'calls through function pointers and a table of them',
    `
    static void small() { k<<<1, 64>>>(); } // => 1, 64
    static void sized(int t) { k<<<1, t>>>(); } // => 1, 128
    int main() { void (*f)(int) = sized; f(128); void (*table[])() = {small}; table[0](); }`,
  );

  evaluates(
    "prefers the program's own min and ceil helpers to the library's",
    `
    namespace my { int min(int a, int b) { return 64; } }
    template <class A, class B> constexpr auto ceil_div(A a, B b) -> decltype(a + b) { return (a + b - 1) / b; }
    int main() { using my::min; k<<<ceil_div(1000ul, 64), min(4096, 2048)>>>(); } // => 16, 64`,
  );

  evaluates(
    'does not see a name that is declared later or in an inner scope',
    `
    const int threads = 128;
    namespace app { void early() { k<<<1, threads>>>(); } const int threads = 4096; } // => 1, 128
    void run() { { int threads = 0; } for (int threads = 0; threads < 1; threads++) {} k<<<1, threads>>>(); } // => 1, 128`,
  );

  evaluates(
    'tells const and non-const methods, and lvalues and rvalues, apart',
    `
    struct S { int n() const { return 32; } int n() { return 64; } };
    int f(int &) { return 1; } int f(int &&) { return 2; } int g(const int &) { return 3; } int g(int &) { return 4; }
    int main() {
      S s; const S c; int i = 0;
      k<<<s.n(), c.n()>>>(); // => ~64, ~32
      k<<<dim3(f(i), f(1)), dim3(g(1), g(i))>>>(); // => ~1x~2, ~3x~4
    }`,
  );

  evaluates('follows a helper and a launcher that headers define', {
    'main.cu': `
        #include "util.cuh"
        int main() { util::fill(1000); }`,
    'util.cuh': `
        #pragma once
        namespace util { constexpr int kThreads = 128;
        __host__ __device__ __forceinline__ int blocks(int n) { return (n + kThreads - 1) / kThreads; }
        inline void fill(int n) { k<<<blocks(n), kThreads>>>(); } } // => 8, 128`,
  });

  evaluates(
    "does not take the program's own exit, assert or dim3 for the library's",
    `
    struct Scope { void exit(int) {} void abort() {} };
    namespace sim { struct dim3 { int x, y; dim3(int a, int b) : x(a / 2), y(b / 2) {} }; int ceil(int n) { return n + 1; } }
    int main() {
      Scope s; s.exit(1); s.abort(); sim::dim3 d(64, 64); const int warpSize = 16, min = 2;
      k<<<sim::ceil(min), dim3(d.x, d.y)>>>(); // => 3, 32x32
      k<<<1, warpSize * 64>>>(); // => 1, 1024
    }`,
  );
});
