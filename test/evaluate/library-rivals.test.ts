import { evaluates } from './support';

describe("a function that is named like a library's", () => {
  evaluates(
    "is the program's own with another number of arguments",
    `
    size_t ceil(size_t n, size_t step) { return (n + step - 1) / step * step; }
    int floor(int n, int step);
    void run() {
      k<<<ceil(10, 32) / 32, ceil(10.5)>>>(); // => 1, 11
      k<<<floor(10, 32) / 32, 32>>>(); // => ?, 32
      k<<<round(10, 32) / 32, abs(2048, 2000) + 0>>>(); // => ?, ?
      k<<<log(1, 2) + 0, max(2048) + 0>>>(); // => ?, ?
      k<<<clamp(0, 0, 0, 8) + 0, max(4096, 32, std::greater<int>()) + 0>>>(); // => ?, ?
      int threads = 2048, other = 2048;
      swap(threads, other, 1);
      k<<<1, threads>>>(); // => 1, ?
    }`,
  );

  evaluates(
    "is the program's own if its prototype gives no float",
    `
    int log2(int n);
    extern "C" double sqrt(double);
    void round(int &n);
    void run() { k<<<log2(1), sqrt(1024.0)>>>(); } // => ?, 32
    void rounded() { int threads = 2000; round(threads); k<<<1, threads>>>(); } // => 1, ?`,
  );

  evaluates(
    'is out of sight if it is forward with no type',
    `
    void run() {
      int threads = 2048;
      k<<<1, std::forward<int>(threads)>>>(); // => 1, 2048 ! block-threads block-dim
      forward(threads);
      k<<<1, threads>>>(); // => 1, ?
    }`,
  );

  evaluates(
    'has no rival in std unless that is in use',
    `
    void clamp(int &n, int low, int high);
    long move(long n) { return n / 8; }
    void run() {
      int threads = 2048;
      clamp(threads, 1, 1024);
      k<<<move(2048), threads>>>(); // => 256, ?
    }
    void withStd() { using namespace std; k<<<move(2048), 1>>>(); } // => 2048, 1`,
  );

  evaluates(
    'is called where the template of std deduces no type',
    `
    using namespace std;
    void clamp(int &n, int low, int high) { n = n < low ? low : n > high ? high : n; }
    void run() { int threads = 2048; clamp(threads, 1u, 1024L); k<<<1, threads>>>(); } // => 1, 1024`,
  );

  evaluates(
    'loses to a template of the C++ library that fits better',
    `
    unsigned log2(unsigned n) { return 0; }
    void run() { k<<<log2(256), 32 + log2(256u)>>>(); } // => 8, 32`,
  );

  evaluates(
    'may write a global when it is out of sight',
    `
    extern int threads;
    void forward(float *p);
    void declared(float *p) { threads = 2048; forward(p); k<<<1, threads>>>(); } // => 1, ?
    void undeclared(float *p) { threads = 2048; move(p, p, p); k<<<1, threads>>>(); } // => 1, ?`,
  );

  evaluates(
    "a make_shared of the program's own is called like any function",
    `
    template <class T> T *make_shared(int threads) { k<<<1, threads>>>(); return nullptr; } // => 1, 64
    struct Pool {};
    int main() { make_shared<Pool>(64); }`,
  );
});
