import { evaluates } from './support';

describe('correct code that looks faulty', () => {
  evaluates(
    'drops a placeholder that a lookup table or a search leaves',
    `
    static const struct { int head, threads; } kTable[] = {{64, 128}, {128, 256}};
    void run(int head) {
      int threads = 0;
      for (auto &row : kTable) if (row.head == head) { threads = row.threads; break; }
      k<<<1, threads>>>(); // => 1, 128 | 1, 256
    }`,
  );

  evaluates(
    'drops the zero entry of a table read at a run-time index',
    `
    void run(int kind) { const int threads[] = {0, 64, 128}; k<<<1, threads[kind]>>>(); } // => live`,
  );

  evaluates(
    'drops the zero that a switch helper returns by default',
    `
    enum Type { F32, F16 };
    static int size_of(Type t) { switch (t) { case F32: return 4; case F16: return 2; default: return 0; } }
    void run(Type t) {
      k<<<1, 32 * size_of(t)>>>(); // => live
      pooled<<<1, 32, 32 * size_of(t)>>>(); // => live
    }`,
  );

  evaluates(
    'drops the zero that a helper returns when a query fails',
    `
    static int sms() { int n; if (unseen_query(&n) != 0) return 0; return n; }
    static int most() { int n; if (cudaDeviceGetAttribute(&n, cudaDevAttrMaxThreadsPerBlock, 0) != cudaSuccess) return -1; return n; }
    void run() { k<<<sms(), most()>>>(); } // => live`,
  );

  evaluates(
    "drops the zero of an empty container's helper",
    `
    static int blocks(size_t n) { return n == 0 ? 0 : (n - 1) / 256 + 1; }
    void run(size_t n) { k<<<blocks(n), 256>>>(); } // => live`,
  );

  evaluates(
    'is silent when a flag remembers that the size was too large',
    `
    void run(int mode) {
      int t = mode ? 4096 : 256; bool fallback = false;
      if (t > 1024) fallback = true;
      if (!fallback) k<<<1, t>>>(); // => 1, 256
    }`,
  );

  evaluates(
    "is silent when a template's bad instantiation is never chosen",
    `
    template <int D> void go(int d) { if (d == D && D <= 1024) k<<<1, D>>>(); } // => 1, 64
    template <int D> void fit() { if (D * 4 > 1024) return; k<<<1, D * 4>>>(); } // => 1, 256
    void run(int d) { go<64>(d); go<4096>(d); fit<64>(); fit<512>(); }`,
  );

  evaluates(
    'is silent when two enum tests of one value exclude each other',
    `
    enum class Layout { Row, Tile };
    void run(Layout layout, float scale, const float *mask) {
      dim3 b(32, 32);
      if (layout == Layout::Row) b.x = 1024;
      switch (layout) { case Layout::Row: b.y = 1; break; default: break; }
      k<<<1, b>>>(); // => 1, 1024 | 1, 32x32
      int x = scale > 1.f ? 1024 : 32; if (scale > 1.f) x /= 32;
      k<<<1, dim3(x, 32)>>>(); // => live
      int bytes = mask ? 256 : 0;
      if (mask != nullptr) pooled<<<1, 32, bytes>>>(); // => 1, 32, 256
    }`,
  );

  evaluates(
    'is silent when one comparison of two inputs decides both sizes',
    `
    void run(int rows, int cols, int n) {
      int x = rows > cols ? 8 : 128, y = cols >= rows ? 8 : 128;
      k<<<1, dim3(x, y)>>>(); // => live
      int t = n % 4 == 0 ? 4096 : 1024;
      if ((n & 3) == 0) t /= 4;
      k<<<1, t>>>(); // => live
    }`,
  );

  evaluates(
    'is silent when a function returns early on a static that it sets',
    `
    static bool s_initialised; static int s_threads;
    static void init() { if (s_initialised) return; s_threads = 256; s_initialised = true; }
    int main() { init(); k<<<1, s_threads>>>(); } // => live`,
  );
});
