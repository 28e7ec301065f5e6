import { evaluates } from './support';

describe('globals and static locals', () => {
  evaluates(
    'keeps the initialiser of a global that nothing writes',
    `
    int g_threads = 2048; static dim3 g_grid(8, 8);
    void run() { k<<<g_grid, g_threads>>>(); } // => 8x8, 2048 ! block-threads block-dim`,
  );

  evaluates('forgets a global that another file declares extern', {
    'main.cu': `
        int g_threads = 2048;
        void run() { k<<<1, g_threads>>>(); } // => 1, ?`,
    'options.cpp': `
        extern int g_threads;
        void parse() { g_threads = 256; }`,
  });

  evaluates('forgets a global that a shared header declares extern', {
    'main.cu': `
        #include "options.h"
        int g_threads = 2048;
        void run() { k<<<1, g_threads>>>(); } // => 1, ?`,
    'options.h': `
        extern int g_blocks, g_threads;`,
    'options.cpp': `
        #include "options.h"
        void parse() { g_threads = 256; }`,
  });

  evaluates(
    'takes a zero in an external global for a placeholder',
    `
    int g_blocks = 0;
    void run() { k<<<g_blocks, 64>>>(); } // => ?, 64`,
  );

  evaluates(
    'forgets a global whose address is in a global table',
    `
    static int s_threads = 2048;
    static struct { const char *name; int *value; } s_options[] = {{"threads", &s_threads}};
    void set(int i, int v) { *s_options[i].value = v; }
    void run() { k<<<1, s_threads>>>(); } // => 1, ?`,
  );

  evaluates(
    'forgets a global that is written through a reference parameter or a method',
    `
    static int s_blocks = 0;
    static struct Tile { int side = 64; void halve() { side /= 2; } } s_tile;
    static void count(int &out) { out = 8; }
    void init() { count(s_blocks); s_tile.halve(); }
    void run() { k<<<s_blocks, dim3(s_tile.side, s_tile.side)>>>(); } // => ?, ?x?`,
  );

  evaluates(
    "forgets a singleton's members",
    `
    struct Config { int threads = 0; static Config &get() { static Config c; return c; } };
    void init(int n) { Config::get().threads = n; }
    void run() { k<<<1, Config::get().threads>>>(); } // => 1, ?`,
  );

  evaluates(
    'forgets a static member that a setter writes',
    `
    struct Tuning { static int threads; static void set(int n) { threads = n; } };
    int Tuning::threads = 4096;
    void run() { k<<<1, Tuning::threads>>>(); } // => 1, ?`,
  );

  evaluates(
    'does not launch with the zero of a static local that is filled in once',
    `
    void run() {
      static int blocks = 0;
      if (blocks == 0) cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0);
      k<<<blocks, 128>>>(); // => ~82, 128
      static bool ready = false; static int threads;
      if (!ready) { threads = 256; ready = true; }
      k<<<1, threads>>>(); // => live
    }`,
  );

  evaluates(
    'holds an assignment to a global until an unfollowed call',
    `
    int g_threads; void reconfigure();
    int main() {
      g_threads = 2048;
      k<<<1, g_threads>>>(); // => 1, 2048 ! block-threads block-dim
      reconfigure();
      k<<<1, g_threads>>>(); // => 1, ?
    }`,
  );

  evaluates(
    "sees what a global's constructor writes before main",
    `
    static int s_threads = 0;
    static struct Init { Init() { s_threads = 128; } } s_init;
    int main() { k<<<1, s_threads>>>(); } // => 1, ~128`,
  );

  evaluates(
    'keeps a launch alive behind a flag that another function sets',
    `
    static bool s_enabled = false;
    void enable() { s_enabled = true; }
    void run() { if (s_enabled) k<<<1, 2048>>>(); } // => 1, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'forgets a global array and a global struct that a loader fills in',
    `
    static int s_dims[2]; static struct { int threads; } s_config = {0};
    void load(FILE *f) { for (int &d : s_dims) fscanf(f, "%d", &d); fread(&s_config, 4, 1, f); }
    void run() { k<<<dim3(s_dims[0], s_dims[1]), s_config.threads>>>(); } // => ?x?, ?`,
  );

  evaluates(
    'forgets a global that a reference, an accessor or a decayed array lets out',
    `
    static int s_a = 0, s_b = 0, s_c[1] = {0};
    int &a() { return s_a; }
    void set(int n) { auto &b = s_b; b = n; int *c = s_c; *c = n; }
    void run() { k<<<dim3(s_a, s_b), s_c[0]>>>(); } // => ?x?, ?`,
  );

  evaluates(
    'forgets a global that a macro, a stream or an inactive branch writes',
    `
    static int s_a = 0, s_b = 0;
    void set() { READ_ENV(s_a); std::cin >> s_b; }
    void run() { k<<<s_a, s_b>>>(); } // => ?, ?`,
  );

  evaluates('forgets a static member and an inline variable that another file sets', {
    'main.cu': `
        #include "tuning.h"
        int Tuning::blocks = 0;
        void run() { k<<<Tuning::blocks, g_threads>>>(); } // => ?, ?`,
    'tuning.h': `
        struct Tuning { static int blocks; };
        inline int g_threads = 4096;`,
    'setup.cpp': `
        #include "tuning.h"
        void setup() { Tuning::blocks = 4; g_threads = 128; }`,
  });

  evaluates(
    'evaluates globals that depend on each other',
    `
    int N = 1 << 20, THREADS = 256; int BLOCKS = (N + THREADS - 1) / THREADS;
    const dim3 kBlock(THREADS / 8, 8);
    int main() { k<<<BLOCKS, kBlock>>>(); } // => 4096, 32x8`,
  );

  evaluates(
    'counts up a static local over calls',
    `
    static int next() { static int n = 0; return ++n; }
    void run() { k<<<next(), 32>>>(); } // => ~1, 32`,
  );

  evaluates(
    'a global is written through an alias of a reference, a reference member or a capture',
    `
    static int byParameter = 2048, byVariable = 2048, byMember = 2048, byCapture = 2048, byConstructor = 2048, copied = 128;
    using Ref = int &; struct Handle { int &target; }; struct Plain { int n; };
    struct Setter { Setter(int &target) { target = 64; } };
    void set(Ref target) { target = 64; }
    void prepare() {
      set(byParameter); Ref alias = byVariable; alias = 64;
      Handle handle{byMember}; handle.target = 64; [&target = byCapture] { target = 64; }();
      Plain plain{copied}; plain.n = 1; Setter setter{byConstructor};
    }
    void run() {
      k<<<byConstructor, byParameter, byVariable>>>(); // => ~64, ~64, ~64
      k<<<copied, byMember, byCapture>>>(); // => 128, ~64, ~64
    }`,
  );

  const HANDED_OUT = {
    'a member array that decays': [
      'static struct { int a[2]; } t = {{2048, 1}}; void other() { memset(t.a, 1, 8); }',
      't.a[0]',
    ],
    'a row of a table': ['static int t[2][2] = {{2048, 1}}; int *other() { return t[0]; }', 't[0][0]'],
    'a view': ['static std::vector<int> t = {2048}; void other() { std::span<int> s = t; s[0] = 1; }', 't[0]'],
    'a table of references': [
      'static int t = 2048; struct Option { const char *name; int &value; }; Option all[] = {{"t", t}};',
      't',
    ],
    "a member's initialiser": ['static int t = 2048; struct Tuner { int &threads = t; };', 't'],
    'an operator': [
      'struct C { int n; void operator<<(int v) { n = v; } }; static C t{2048}; void other() { t << 1; }',
      't.n',
    ],
    'a mutable member': ['struct C { mutable int n; void tune() const; }; static const C t{2048};', 't.n'],
  };
  for (const [way, [code, size]] of Object.entries(HANDED_OUT))
    evaluates(
      `forgets a global that may be written through ${way}`,
      `${code}\nvoid run() { k<<<1, ${size}>>>(); } // => 1, ?`,
    );

  evaluates(
    'keeps a global whose parts are only read',
    `
    struct Plan { int sizes[2]; dim3 block; }; static Plan plan = {{2048, 1}, dim3(4)};
    int other() { Plan copy = plan; int sum = 0; for (int n : plan.sizes) sum += n; return plan.sizes[1] * plan.block.x + sum; }
    void run() { k<<<plan.block, plan.sizes[0]>>>(); } // => 4, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'does not know what another file may define too',
    `
    inline int shared = 2048;
    __attribute__((weak)) int tuned = 2048;
    [[gnu::weak]] int choose() { return 2048; }
    inline constexpr int kFixed = 64;
    void run() {
      k<<<1, shared>>>(); // => 1, ?
      k<<<1, tuned>>>(); // => 1, ?
      k<<<1, choose()>>>(); // => 1, ?
      k<<<1, kFixed>>>(); // => 1, 64
    }`,
  );

  evaluates(
    'a parameter or a local of the same name does not write it',
    `
    static int threads = 2048;
    void clear(float *p, int threads) { while (threads--) p[threads] = 0; }
    void other() { for (int threads = 0; threads < 4; threads++) {} { int threads = 0; threads = 5; } }
    void run() { k<<<1, threads>>>(); } // => 1, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'it is written before, after and around a local of the same name',
    `
    static int before = 0, after = 0, qualified = 0;
    int announced = 2048;
    void a() { before = 1; int before = 2; }
    void b() { { int after = 1; } after = 2; }
    void c(int qualified) { ::qualified = qualified; }
    void d(int announced) { { extern int announced; announced = 1; } }
    void run() { k<<<dim3(before, after, qualified), announced>>>(); } // => ?x?x?, ?
    static int beside = 0, ranged[1] = {0};
    void e(bool first) { if (first) int beside = 1; else beside = 2; }
    void f() { for (int &ranged : ranged) ranged = 1; }
    void more() { k<<<beside, ranged[0]>>>(); } // => ?, ?`,
  );

  evaluates(
    'a copy from its address does not write it',
    `
    static int threads = 2048, blocks = 0;
    __constant__ int onDevice;
    void upload() { cudaMemcpyToSymbol(onDevice, (void *)&threads, sizeof threads); cudaMemcpyFromSymbol(&blocks, onDevice, 4); }
    void run() { k<<<blocks, threads>>>(); } // => ?, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'an assignment outlasts a reading of the clock',
    'int t; int main() { t = 64; auto start = std::chrono::steady_clock::now(); k<<<1, t>>>(); } // => 1, 64',
  );

  evaluates(
    'may be written by a template that gets them as arguments',
    `
    static int pointed = 0, bound = 0, held = 0, kept = 0;
    template <int *P> void set() { *P = 256; } template <int &R> void bind() { R = 256; }
    template <int *P> struct Setter { Setter() { *P = 256; } };
    void prepare() { set<&pointed>(); bind<bound>(); Setter<&held> setter; }
    void run() {
      k<<<dim3(pointed, bound, held), 1>>>(); // => ?x?x?, 1
      k<<<kept, 1>>>(); // => 0, 1 ! zero-dim
    }`,
  );
});
