import { evaluates } from './support';

describe('control flow', () => {
  evaluates(
    'continues at the handler after a throw',
    `
    static int vetted(int t) { if (t > 1024) throw std::invalid_argument("threads"); return t; }
    int main() {
      int t = 4096;
      try { t = vetted(t); } catch (const std::exception &) { t = 256; }
      k<<<1, t>>>(); // => 1, 256
    }`,
  );

  evaluates(
    'keeps a handler alive after unfollowed calls',
    `
    void risky();
    int main(int, char **argv) {
      int t = 0;
      try { t = std::stoi(argv[1]); } catch (...) { t = 128; }
      k<<<1, t>>>(); // => live
      try { risky(); } catch (...) { k<<<1, 64>>>(); } // => 1, 64
    }`,
  );

  evaluates(
    'finds a fault in a function that cleans up with goto',
    `
    int run(float **p) {
      const int threads = 2048; int blocks = 4;
      if (cudaMalloc(p, 64) != cudaSuccess) goto fail;
      k<<<blocks, threads>>>(); // => 4, 2048 ! block-threads block-dim
    fail:
      return 0;
    }`,
  );

  evaluates(
    'ends a path at exit, abort, a failed assert and a noreturn function',
    `
    [[noreturn]] void die(const char *); void fatal() __attribute__((noreturn));
    static void a(int t) { if (t > 1024) die("x"); k<<<1, t>>>(); } // => 1, 64
    static void b(int t) { assert(t <= 1024 && "too many"); k<<<1, t>>>(); } // => 1, 64
    static void c(int t) { if (t > 1024) fatal(); k<<<1, t>>>(); } // => 1, 64
    static void d(int t) { if (t > 1024) std::exit(EXIT_FAILURE); k<<<1, t>>>(); } // => 1, 64
    void run(bool big) { int t = big ? 4096 : 64; a(t); }
    void run2(bool big) { int t = big ? 4096 : 64; b(t); }
    void run3(bool big) { int t = big ? 4096 : 64; c(t); }
    void run4(bool big) { int t = big ? 4096 : 64; d(t); }`,
  );

  evaluates(
    'runs reduction and sweep loops',
    `
    int main() {
      for (int n = 1 << 20; n > 1; n = (n + 255) / 256) k<<<(n + 255) / 256, 256>>>(); // => 4096, 256 | 16, 256 | 1, 256
      for (int t = 512; t <= 2048; t *= 2) k<<<1, t>>>(); // => 1, 512 | 1, 1024 | 1, 2048 ! block-threads block-dim
      for (int i = 0; i < 3; i++) { if (!i) continue; k<<<i, 32>>>(); } // => 1, 32 | 2, 32
    }`,
  );

  evaluates(
    'follows continue, nested break and a switch inside a loop',
    `
    int main() {
      int t = 0;
      for (int i = 0; i < 4; i++) { switch (i) { case 0: continue; case 1: t += 32; break; default: t *= 2; } if (t > 100) break; }
      k<<<1, t>>>(); // => 1, 128
    }`,
  );

  evaluates(
    'respects short circuits and the order of a comma',
    `
    static bool set(int &t) { t = 4096; return true; }
    int main() {
      int t = 64; const bool off = false;
      off && set(t); !off || set(t); off ? set(t) : false;
      int b = (t += 64, t / 32);
      k<<<b, t>>>(); // => 4, 128
    }`,
  );

  evaluates(
    'picks the handler by the thrown type',
    `
    struct TooBig {}; struct Other {};
    int main() {
      int t = 4096;
      try { try { throw TooBig{}; } catch (const Other &) { t = 0; } } catch (const TooBig &) { t = 64; }
      k<<<1, t>>>(); // => 1, ~64
    }`,
  );

  evaluates(
    'leaves nested loops with goto',
    `
    int main() {
      int x, y;
      for (x = 64; x > 0; x /= 2) for (y = 64; y >= 32; y /= 2) if (x * y <= 1024) goto found;
      return 1;
    found:
      k<<<1, dim3(x, y)>>>(); // => 1, ~32x~32
    }`,
  );

  evaluates(
    'keeps a chunked launch within its limit',
    `
    void run(int n) {
      for (int done = 0; done < n; done += 65535) k<<<dim3(1, std::min(n - done, 65535)), 32>>>(); // => 1x?, 32
      for (int left = 150000; left > 0; left -= 65535) k<<<dim3(1, left < 65535 ? left : 65535), 32>>>(); // => 1x65535, 32 | 1x18930, 32
    }`,
  );

  evaluates(
    'finds the zero grid in the last round of a reduction',
    `
    int main() { for (int n = 1 << 18; n > 1; n /= 256) k<<<n / 256, 256>>>(); } // => 1024, 256 | 4, 256 | 0, 256 ! zero-dim`,
  );

  evaluates(
    'finds a fault after a long set-up and inside a time loop',
    `
    int main() {
      const int n = 1 << 20; float *h = (float *)malloc(n * 4); dim3 block(32, 32, 2);
      for (int i = 0; i < n; i++) h[i] = rand() / (float)RAND_MAX;
      for (int step = 0; step < 10000; step++) { k<<<n / 2048, block>>>(); std::swap(h[0], h[1]); } // => 512, 32x32x2 ! block-threads
    }`,
  );

  evaluates(
    'walks a table of shapes',
    `
    struct Case { const char *name; dim3 block; };
    static const Case kCases[] = {{"row", {256}}, {"tile", dim3(16, 16)}, {"cube", {16, 16, 8}}};
    int main() { for (size_t i = 0; i < sizeof kCases / sizeof *kCases; ++i) k<<<1, kCases[i].block>>>(); } // => 1, 256 | 1, 16x16 | 1, 16x16x8 ! block-threads`,
  );

  evaluates(
    'launches from a kernel with its own indexes',
    `
    __global__ void parent(int depth) { if (depth < 4 && threadIdx.x == 0) k<<<blockIdx.x + 1, blockDim.x, 0, cudaStreamTailLaunch>>>(); } // => ?, ?
    __device__ void helper() { k<<<1, 2048>>>(); } // => 1, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'reads a condition that declares a variable, and alternative tokens',
    `
    int main() {
      int t = 4096; bool big = t > 1024;
      if (int over = t - 1024) t -= over;
      if (big and not(t bitand 1)) t = t xor 1536;
      k<<<1, t>>>(); // => 1, 512
    }`,
  );

  evaluates(
    'reads a do-while, a countdown and a two-variable loop',
    `
    int main() {
      int t = 1, n = 5, a, b;
      do t <<= 1; while (--n);
      for (a = 1, b = 1024; a < b; a *= 2, b /= 2);
      k<<<t, dim3(a, b)>>>(); // => 32, 32x32
      for (size_t i = 3; i-- > 1;) k<<<i, 32>>>(); // => 2, 32 | 1, 32
    }`,
  );

  evaluates(
    'finds the end of a sweep that goes one step too far',
    `
    int main() { for (int t = 32; t <= 1056; t += 32) k<<<1, t>>>(); } // => live ! block-threads block-dim`,
  );

  evaluates(
    'finds the zero at the start of a long sweep',
    `
    int main() { for (int b = 0; b < 1000; b++) k<<<b, 32>>>(); } // => live ! zero-dim`,
  );

  evaluates(
    'finds a fault in a nested sweep of shapes',
    `
    int main() { for (int x = 8; x <= 64; x *= 2) for (int y = 8; y <= 32; y *= 2) k<<<1, dim3(x, y)>>>(); } // => live ! block-threads`,
  );

  evaluates(
    'takes each arm of a choice among strings',
    `
    void run(const std::string &mode) {
      if (mode == "rows") k<<<1, 64>>>(); // => 1, 64
      else if (mode == "tiles") k<<<1, dim3(33, 32)>>>(); // => 1, 33x32 ! block-threads
      else if (mode == "rows") k<<<1, 4096>>>(); // => silent
      else k<<<1, 96>>>(); // => 1, 96
    }`,
  );

  evaluates(
    'checks a function that a stray brace puts inside another',
    `\n}\nvoid first() {\n    }\nvoid second() {\nk<<<1, dim3(33, 32)>>>(); // => live\n}`,
  );

  evaluates(
    'follows a noreturn function for what it throws and calls back',
    `
    [[noreturn]] void refuse(int threads) { printf("%d threads", threads); printf("are too many"); throw threads; }
    template <class F> [[noreturn]] void serve(F step) { printf("serving"); printf("for ever"); for (;;) step(2048); }
    void caught() {
      int threads = 2048;
      try { refuse(threads); } catch (...) { threads = 96; }
      k<<<1, threads>>>(); // => 1, 96
    }
    void served() { serve([](int threads) { k<<<1, threads>>>(); }); } // => 1, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'ends a path at co_return',
    `
    Task run() {
      int threads = 2048;
      if (threads > 1024) co_return;
      k<<<1, threads>>>(); // => dead
    }`,
  );
});

describe('a branch that ends the program', () => {
  evaluates(
    'changes nothing for the paths that go on',
    `void dump(int *); void work(); void run(bool failed) {
      int threads = 2048;
      if (failed) { dump(&threads); abort(); }
      work();
      k<<<1, threads>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'is still run where it launches, through a lambda too',
    `void run(int mode) {
      auto retry = [](int threads) { k<<<1, threads>>>(); }; // => 1, 2048 ! block-threads block-dim
      if (mode == 1) { retry(2048); exit(1); }
      if (mode == 2) { k<<<1, 4096>>>(); exit(1); } // => 1, 4096 ! block-threads block-dim
    }`,
  );

  evaluates(
    'is not one if it can be left, or its exception is caught',
    `void left(int mode, bool soft) {
      int threads = 32;
      do { if (mode) { threads = 64; if (soft) break; exit(1); } } while (0);
      k<<<1, threads>>>(); // => 1, 32 | 1, 64
    }
    void caught(bool wide) {
      int threads = 32;
      try { if (wide) { threads = 64; throw 1; } } catch (...) {}
      k<<<1, threads>>>(); // => 1, 32 | 1, 64
    }`,
  );
});
