import { evaluates } from './support';

describe('a kernel that is passed on by a function which nothing in the unit calls', () => {
  const SETTERS = {
    'a helper': 'void init() { allowMore(pooled); }',
    'a macro': 'void init() { ALLOW_MORE(pooled, 90000); }',
    'a pointer': 'void init(const void **out) { *out = (const void *)pooled; }',
    'a constructor': 'struct Setup { Setup() { allowMore(pooled); } };',
    'a base': 'struct Setup : Tuner { Setup() : Tuner(pooled) {} };',
    "a member's initialiser": `struct Setup { int status;
      Setup() : status(cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000)) {} };`,
    'a table': 'static const void *all[] = {(const void *)pooled}; void init() { for (auto f : all) allowMore(f); }',
  };
  for (const [way, setter] of Object.entries(SETTERS))
    evaluates(
      `may be opted in through ${way}`,
      `${setter}\nvoid run() { pooled<<<1, 32, 90000>>>(); } // => 1, 32, 90000`,
    );

  evaluates('may be opted in through a global that another file declares', {
    'main.cu': 'void (*entry)() = pooled;\nvoid run() { pooled<<<1, 32, 90000>>>(); } // => 1, 32, 90000',
    'setup.cpp': 'extern void (*entry)();',
  });

  evaluates(
    'is not opted in by a query, nor by a namesake',
    `
    void query() { int n; cudaOccupancyMaxActiveBlocksPerMultiprocessor(&n, (const void *)pooled, 32, 0); }
    void count(int pooled) { report(pooled); }
    void run() { pooled<<<1, 32, 90000>>>(); } // => 1, 32, 90000 ! shared-memory-opt-in`,
  );
});

describe("a global that is named only in a function's head", () => {
  const WRITERS = {
    "a member's initialiser": 'struct Setup { int done; Setup() : done(t = 8) {} };',
    'a base that gets its address': 'struct Setup : Option { Setup() : Option("t", &t) {} };',
    'a base that may take it by reference': 'struct Setup : Option { Setup() : Option("t", t) {} };',
    'a default argument': 'void shrink(int &size = t) { size = 8; }',
  };
  for (const [way, writer] of Object.entries(WRITERS))
    evaluates(
      `may be written through ${way}`,
      `static int t = 2048; ${writer}\nvoid run() { k<<<1, t>>>(); } // => 1, ?`,
    );

  evaluates(
    'keeps its value where it is only copied',
    `
    static int t = 64; struct Setup { int size; Setup(int n = t) : size(t) {} };
    void run() { k<<<1, t>>>(); } // => 1, 64`,
  );
});

describe('a lambda that launches', () => {
  evaluates(
    'is run with its captures when an entry point returns it',
    `
    int threads;
    auto copied(int n) { const int t = 2048; return [=] { k<<<n, t>>>(); }; } // => ?, 2048 ! block-threads block-dim
    auto later() { threads = 2048; return [] { k<<<1, threads>>>(); }; } // => 1, ?
    struct Job { std::function<void()> run; int order; };
    Job inside() { return {[] { k<<<1, 64>>>(); }, 1}; } // => 1, 64`,
  );

  evaluates(
    "is listed in a member's initialiser and in a default argument",
    `
    struct Worker { std::thread thread; Worker() : thread([] { k<<<1, 64>>>(); }) {} }; // => 1, 64
    void time(std::function<void()> work = [] { k<<<1, 32>>>(); }) { measure(work); } // => 1, 32`,
  );
});

describe('an object with a destructor in an auto variable', () => {
  evaluates(
    'may call and write what it holds',
    `
    template <class F> struct Guard { F f; ~Guard() { f(); } };
    template <class F> Guard<F> atExit(F f) { return {f}; }
    void calls() { auto guard = atExit([] { k<<<1, 64>>>(); }); } // => 1, 64
    void writes() { int t = 1; { auto guard = atExit([&] { t = 64; }); t = 2048; } k<<<1, t>>>(); } // => 1, ~64`,
  );
});
