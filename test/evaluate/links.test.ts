import { evaluates } from './support';

describe('a name that is resolved once for an instantiation', () => {
  evaluates(
    'has another meaning in the next one, and its old one again after that',
    `template <int N> struct Tile { static constexpr int side = 2 * N; };
    template <int N> void launch(int blocks) {
      k<<<blocks, Tile<N>::side>>>(); // => 1, 32 | 2, 2048 | 3, 32 ! block-threads block-dim
    }
    void run() { launch<16>(1); launch<1024>(2); launch<16>(3); }`,
  );

  evaluates(
    'is resolved on each path where a test of an unknown argument decides it',
    `template <int N> struct Tile { static constexpr int side = N; };
    template <int N> void launch() {
      int blocks = 1;
      if (N > 4) blocks = 2;
      k<<<blocks, Tile<(N > 4 ? 256 : 64)>::side>>>(); // => 1, 64 | 2, 256
    }`,
  );

  evaluates(
    'is resolved each time where a length is a variable',
    `int count;
    void launch() {
      char bytes[count];
      k<<<1, sizeof(bytes)>>>(); // => 1, 32 | 1, 64
    }
    void run() { count = 32; launch(); count = 64; launch(); }`,
  );

  evaluates(
    'is not hidden by a variable that its block declares later, in any iteration',
    `const int threads = 128;
    void run() {
      for (int i = 0; i < 2; i++) {
        if (i == 1) k<<<1, threads>>>(); // => 1, 128
        int threads = 4096;
        k<<<2, threads / 8>>>(); // => 2, 512
      }
    }`,
  );

  evaluates(
    'is not hidden from code that is not understood either',
    `void run() {
      int threads;
      for (int i = 0; i < 2; i++) {
        int blocks = i + 1;
        threads = 2048;
        asm volatile("" : "=r"(threads));
        k<<<blocks, threads>>>(); // => 1, ? | 2, ?
        int threads = 32;
        k<<<1, threads>>>(); // => 1, 32
      }
    }`,
  );

  evaluates(
    'follows a directive only within its block',
    `namespace wide { const int side = 2048; } namespace slim { const int side = 64; }
    void run() {
      { using namespace slim; k<<<1, side>>>(); } // => 1, 64
      { using namespace wide; [&] { k<<<1, side>>>(); }(); } // => 1, 2048 ! block-threads block-dim
      k<<<1, side>>>(); // => 1, ?x?x?
    }`,
  );
});

describe('a choice among overloads that is made once', () => {
  evaluates(
    'is made again for any other type, constness or argument',
    `int threads(int *) { return 32; } int threads(const int *) { return 64; } int threads(float *) { return 96; }
    template <auto N> int width() { return sizeof(N) * N; }
    void run(int *a, const int *b, float *c) {
      k<<<1, threads(a)>>>(); // => 1, 32
      k<<<1, threads(b)>>>(); // => 1, 64
      k<<<1, threads(c)>>>(); // => 1, 96
      k<<<1, threads(a)>>>(); // => 1, 32
      k<<<1, width<32>()>>>(); // => 1, 128
      k<<<1, width<32LL>()>>>(); // => 1, 256
    }`,
  );

  evaluates(
    'does not take two arguments that are not known for one',
    `template <int N> struct Tile {};
    template <int N> int sideOf(Tile<N>) { return N; }
    void run(Unseen a, Unseen b) {
      if (sideOf(a) != 2048) return;
      if (sideOf(b) != 2048) k<<<1, 32>>>(); // => 1, 32
    }`,
  );
});
