import { evaluates } from './support';

describe('what is no witness', () => {
  evaluates(
    'rests nothing on the empty object that a function gives when it fails',
    `
    #define READ(failure) FILE *f = fopen("a", "r"); if (!f) return failure; int w = fgetc(f); if (ferror(f)) return failure;
    struct Image { char *data; unsigned w, h; };
    struct Size { int w; Size() : w(0) {} Size(int n) : w(n) {} };
    struct Scene { Image image; int counts[2]; };
    Image braces() { READ({}) Image r = {}; r.w = w; return r; }
    Image zeros() { READ((Image{nullptr, 0, 0})) Image r = {}; r.w = w; return r; }
    Image elsewhere() { READ({}) return decode(f); }
    Size constructed() { READ(Size()) return Size(w); }
    Scene nested() { READ({}) Scene r = {}; r.image.w = r.counts[1] = w; return r; }
    void a() { k<<<(braces().w + 15) / 16, 16>>>(); } // => live
    void b() { k<<<(zeros().w + 15) / 16, 16>>>(); } // => live
    void c() { k<<<(elsewhere().w + 15) / 16, 16>>>(); } // => live
    void d() { k<<<(constructed().w + 15) / 16, 16>>>(); } // => live
    void e() { k<<<(nested().image.w + 15) / 16, 16>>>(); } // => live
    void f() { k<<<(nested().counts[1] + 15) / 16, 16>>>(); } // => live
    dim3 flat(int n) { if (n > 5) return dim3(2, 0); return dim3(1, 0); }
    void g(int n) { k<<<flat(n), 16>>>(); } // => 2x0, 16 | 1x0, 16 ! zero-dim (0 on every path)`,
  );

  evaluates(
    'misses no shared size at a launch that runs only when the size is 0',
    `
    void run(void (*kernel)(), int bytes) {
      if (bytes > 0) kernel<<<1, 32, bytes>>>(); // => 1, 32, ?
      else kernel<<<1, 32>>>(); // => 1, 32
    }
    void f(int n) { run(pooled, n * sizeof(int)); }
    void g(size_t bytes) {
      if (!bytes) pooled<<<1, 32>>>(); // => 1, 32
      else pooled<<<1, 32, bytes>>>(); // => 1, 32, ?
    }
    void h(int bytes, bool wide) {
      if (wide) pooled<<<1, 64, bytes>>>(); // => 1, 64, ?
      else pooled<<<1, 32>>>(); // => 1, 32 ! missing-shared-size
    }`,
  );

  evaluates(
    'takes two readings of one name for related',
    `
    struct Job { int rows; };
    struct Stage { int mode; void run() { int t = mode ? 2048 : 256; report(); if (!mode) k<<<1, t>>>(); } }; // => 1, 256 | 1, 2048
    void copied(const Job &job) { int t = job.rows > 9 ? 2048 : 256; Job copy = job; adjust(copy); if (copy.rows <= 9) k<<<1, t>>>(); } // => 1, 256 | 1, 2048
    void apart(int rows, int columns) { int t = rows > 9 ? 2048 : 256; if (columns <= 9) k<<<1, t>>>(); } // => 1, 256 | 1, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'does not join a block with an instantiation that another condition chooses',
    `
    template <int T> __global__ void __launch_bounds__(T) tile() {}
    void apart(int n, int m) { int t = n <= 128 ? 128 : 160; if (m <= 128) tile<128><<<1, t>>>(); } // => 1, 128 | 1, 160
    void always(int n, int m) { int t = n <= 128 ? 128 : 160; if (m > 0) tile<128><<<1, t>>>(); } // => 1, 128 | 1, 160 ! launch-bounds
    void fixed(int m) { if (m <= 128) tile<128><<<1, 160>>>(); } // => 1, 160 ! launch-bounds`,
  );

  evaluates(
    'keeps the test that chose a size when joined paths had made it before',
    `
    struct Job { int n; };
    void run(const Job &job, bool wide, bool early) {
      int n = job.n, mode = wide ? 1 : 2;
      if (early) { if (n <= 160) return; }
      int t = n <= 160 ? 2048 : 256;
      if (mode == 1) report(0);
      Job copy = job;
      adjust(copy);
      if (copy.n > 160) k<<<1, t>>>(); // => 1, 256 | 1, 2048
    }`,
  );

  evaluates(
    'does not join a block with a kernel pointer that another condition chooses',
    `
    __global__ void __launch_bounds__(128) narrow() {}
    __global__ void __launch_bounds__(256) broad() {}
    struct Stage { bool wide; void run() { int t = wide ? 256 : 128; report(); auto f = wide ? broad : narrow; f<<<1, t>>>(); } }; // => 1, 128 | 1, 256
    void swapped(bool wide) { int t = wide ? 256 : 128; auto f = wide ? narrow : broad; f<<<1, t>>>(); } // => 1, 128 | 1, 256 ! launch-bounds
    void fixed(bool wide) { auto f = wide ? broad : narrow; f<<<1, 256>>>(); } // => 1, 256 ! launch-bounds`,
  );

  const manyGuards = Array.from({ length: 80 }, (_, i) => `if (p[${i}] > ${i}) return;`).join(' ');
  evaluates(
    'does not contradict a test that lies far back',
    `
    void same(int n, const int *p) { int t = n <= 128 ? 128 : 2048; ${manyGuards} if (n <= 128) k<<<1, t>>>(); } // => 1, 128 | 1, 2048
    void tighter(int n, const int *p) { int t = n <= 128 ? 128 : 2048; ${manyGuards} if (n < 64) k<<<1, t>>>(); } // => 1, 128 | 1, 2048
    void wider(int n, const int *p) { int t = n <= 128 ? 128 : 2048; ${manyGuards} if (n < 999) k<<<1, t>>>(); } // => 1, 128 | 1, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'takes a 0 in a template for a default that its users specialise',
    `
    template <class T> struct Tuning { static const int threads = 0, wide = 2048; };
    template <class T> void open() { k<<<1, Tuning<T>::threads>>>(); } // => 1, 0
    template <class T> void large() { k<<<1, Tuning<T>::wide>>>(); } // => 1, 2048 ! block-threads block-dim
    void closed() { k<<<1, Tuning<float>::threads>>>(); } // => 1, 0 ! zero-dim`,
  );

  evaluates(
    'drops the placeholder of a switch with no default',
    `
    void run(int kind) {
      int threads = -1;
      switch (kind) { case 0: threads = 64; break; case 1: threads = 128; break; }
      k<<<1, threads>>>(); // => 1, 64 | 1, 128
    }`,
  );

  evaluates(
    'drops the placeholder of a search loop and of a running maximum',
    `
    void run(const int *lengths, int n) {
      int longest = 0, total = 0;
      for (int i = 0; i < n; i++) { if (lengths[i] > longest) longest = lengths[i]; total += 1; }
      k<<<total, longest>>>(); // => ?, ?
    }`,
  );

  evaluates(
    'drops the placeholder of a command-line loop',
    `
    int main(int argc, char **argv) {
      int n = 0, c;
      while ((c = getopt(argc, argv, "n:")) != -1) if (c == 'n') n = atoi(optarg);
      k<<<(n + 255) / 256, 256>>>(); // => ?, 256
    }`,
  );

  evaluates(
    'keeps an initial value that is no placeholder',
    `
    void run(bool small) {
      int threads = 2048;
      if (small) threads = 128;
      k<<<1, threads>>>(); // => 1, 128 | 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'raises nothing behind an unknown test of the guilty value',
    `
    bool supported(int); int device_limit();
    void run() {
      const int threads = 2048;
      if (supported(threads)) k<<<1, threads>>>(); // => silent
      if (threads <= device_limit()) k<<<1, threads>>>(); // => silent
      dim3 block(64, 32);
      if (block.x * block.y > device_limit()) return;
      k<<<1, block>>>(); // => silent
    }`,
  );

  evaluates(
    'raises nothing for a value learned from a guard',
    `
    void run(int n, int threads) {
      if (n == 0) printf("empty\\n");
      k<<<n, 64>>>(); // => live
      if (threads == 2048) k<<<1, threads>>>(); // => live
    }`,
  );

  evaluates(
    'does not take together sizes from separate opaque conditions',
    `
    bool wide(); bool tall();
    void run() {
      dim3 block(16, 16);
      if (wide()) block.x = 64;
      if (tall()) block.y = 64;
      k<<<1, block>>>(); // => live
    }`,
  );

  evaluates(
    'drops the error value that a helper returns for input it does not know',
    `
    static int threads_for(int head) {
      if (head == 64) return 128;
      if (head == 128) return 256;
      return 0;
    }
    void run(int head) { k<<<1, threads_for(head)>>>(); } // => live`,
  );

  evaluates(
    'raises nothing behind an unknown capability',
    `
    int query_arch(); struct Context { int sm_version; bool is_ampere() const; };
    void run(Context &context) {
      const int bytes = 96 * 1024;
      cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
      if (query_arch() >= 80) pooled<<<1, 64, bytes>>>(); // => silent
      if (context.sm_version >= 80) pooled<<<1, 64, bytes>>>(); // => silent
      if (context.is_ampere()) pooled<<<1, 64, bytes>>>(); // => silent
    }`,
    'Tesla T4',
  );

  evaluates(
    'finds a fault behind a condition that has nothing to do with it',
    `
    bool verbose();
    void run(int n) {
      if (n <= 0 || !verbose()) return;
      k<<<n, dim3(64, 32)>>>(); // => ?, 64x32 ! block-threads
    }`,
  );

  evaluates(
    'drops a placeholder in a struct, a dim3 or an output parameter',
    `
    static bool choose(int kind, int *threads) { if (kind == 1) { *threads = 64; return true; } return false; }
    void run(int kind) {
      dim3 block(0, 0, 0);
      if (kind == 1) block = dim3(16, 16); else if (kind == 2) block = dim3(32, 8);
      k<<<1, block>>>(); // => 1, 16x16 | 1, 32x8
      int t = 0; choose(kind, &t);
      k<<<1, t>>>(); // => 1, 64
    }`,
  );

  evaluates(
    'drops a placeholder that is divided or chosen by strings',
    `
    void run(const std::string &mode, const char *name) {
      int n = 0, bytes = 0;
      if (mode == "small") n = 1024; else if (!strcmp(name, "large")) n = 4096;
      k<<<n / 256, 256>>>(); // => 4, 256 | 16, 256
    }`,
  );

  evaluates(
    'keeps two tests of one flag, member or string together',
    `
    struct Options { bool flat; int mode; };
    void run(const Options &o, const std::string &s, const int *v) {
      k<<<1, dim3(o.flat ? 1024 : 32, !o.flat ? 32 : 1)>>>(); // => 1, 1024 | 1, 32x32
      int x = 32, y = 32;
      if (s == "row") x = 1024;
      if (s == "row") y = 1;
      k<<<1, dim3(x, y)>>>(); // => live
    }`,
  );

  evaluates(
    'raises nothing when a second opaque test undoes the first',
    `
    bool big(); struct Shape { int rank() const; };
    void run(Shape s) {
      int t = 256;
      if (big()) t = 4096;
      if (big()) t /= 4;
      k<<<1, t>>>(); // => live
      int blocks = s.rank() == 2 ? 0 : 4;
      if (s.rank() != 2) k<<<blocks, 32>>>(); // => live
    }`,
  );

  evaluates(
    'keeps ranges of one input together',
    `
    void run(int n) {
      int x = n > 512 ? 1024 : 32, y = n < 256 ? 32 : 1;
      k<<<1, dim3(x, y)>>>(); // => 1, 1024 | 1, 32x32 | 1, 32
    }`,
  );

  evaluates(
    'raises nothing when a run-time bound ends a sweep',
    `
    void run(int most, int n) {
      for (int t = 32; t <= most; t *= 2) k<<<1, t>>>(); // => live
      int t = 32;
      while (t < n) t *= 2;
      k<<<1, t>>>(); // => live
    }`,
  );

  evaluates(
    'raises nothing for the zero of a loop that may not run',
    `
    void run(const std::vector<int> &items, Node *list) {
      int n = 0; for (auto &item : items) n++;
      int m = 0; for (Node *p = list; p; p = p->next) ++m;
      k<<<n, m>>>(); // => ?, ?
    }`,
  );

  evaluates(
    'raises nothing for a zero that a conditional gives for missing input',
    `
    void run(const Tensor *bias, int argc, char **argv) {
      const int n = argc > 1 ? atoi(argv[1]) : 0;
      k<<<n, 64>>>(); // => live
    }`,
  );

  evaluates(
    'finds a bad default when the command line gives none',
    `
    int main(int argc, char **argv) {
      const int side = argc > 1 ? atoi(argv[1]) : 64;
      k<<<1, dim3(side, side)>>>(); // => 1, 64x64 | 1, ?x? ! block-threads
    }`,
  );

  evaluates(
    'finds the one bad case of a switch',
    `
    template <int T> void go() { k<<<1, T>>>(); } // => 1, 512 | 1, 2048 ! block-threads block-dim
    void run(int head) { switch (head) { case 64: go<512>(); break; case 256: go<2048>(); break; default: abort(); } }`,
  );

  evaluates(
    'raises nothing for a launch that a test expects to fail and never reaches',
    `
    void run() {
      if (false) k<<<0, 0>>>(); // => dead
      while (0) k<<<0, 0>>>(); // => dead
      if (sizeof(void *) == 4) k<<<0, 0>>>(); // => dead
      for (int i = 0; i < 0; i++) k<<<i, 32>>>(); // => dead
      return;
      k<<<0, 0>>>(); // => dead
    }`,
  );

  evaluates(
    'lists a launcher that only a pointer, a thread or a test framework calls',
    `
    static void worker(int n) { k<<<n, 64>>>(); } // => live
    static void *routine(void *) { k<<<1, 2048>>>(); return 0; } // => 1, 2048 ! block-threads block-dim
    TEST(Launch, Works) { k<<<2, 96>>>(); } // => 2, 96
    TEST_CASE("works", "[gpu]") { SECTION("one") { k<<<3, 96>>>(); } } // => 3, 96
    static void bench(benchmark::State &state) { for (auto _ : state) k<<<4, 96>>>(); } // => 4, 96
    BENCHMARK(bench);
    int main() { std::thread t(worker, 4); pthread_t p; pthread_create(&p, 0, routine, 0); }`,
  );

  evaluates(
    'lists launches in destructors, operators and stored lambdas',
    `
    struct Buffer { ~Buffer() { k<<<1, 32>>>(); } // => 1, 32
      Buffer &operator+=(const Buffer &) { k<<<2, 32>>>(); return *this; } // => 2, 32
      Buffer &operator=(const Buffer &) { k<<<3, 32>>>(); return *this; } // => 3, 32
      Buffer() {} Buffer(const Buffer &) { k<<<4, 32>>>(); } }; // => 4, 32
    static auto s_go = [] { k<<<5, 32>>>(); }; // => 5, 32
    int main() {
      Buffer a, b = a; a += b; a = b;
      std::map<std::string, std::function<void()>> all{{"a", [] { k<<<6, 32>>>(); }}}; // => 6, 32
      all["a"]();
    }`,
  );

  evaluates(
    'keeps the other branch of a public launcher whose one caller here passes a constant',
    `
    void scale(int n, bool wide) {
      if (wide) k<<<n, 512>>>(); // => silent
      else k<<<n, 128>>>(); // => 4, 128
    }
    int main() { scale(4, false); }`,
  );

  evaluates(
    'keeps a launch alive after a loop on an unseen condition or a failed check',
    `
    bool running(); bool converged();
    int main() {
      for (;;) { k<<<1, 32>>>(); if (converged()) break; } // => 1, 32
      for (int step = 0; step < 100000; step++) if (step % 5000 == 4999) k<<<2, 32>>>(); // => 2, 32
      float error = 1; int i = 0;
      do { cudaMemcpy(&error, 0, 4, cudaMemcpyDeviceToHost); if (++i == 500) k<<<3, 32>>>(); } while (error > 1e-3f); // => 3, 32
      int devices = 0; cudaGetDeviceCount(&devices);
      if (devices < 2) return 0;
      k<<<4, 32>>>(); // => 4, 32
      if (cudaGetLastError() != cudaSuccess) k<<<5, 32>>>(); // => 5, 32
    }`,
  );
});
