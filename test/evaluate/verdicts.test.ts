import { evaluates } from './support';

const SIZES = 'for (int t : {256, 2048})';

describe('a known test whose outcome is put where it is forgotten', () => {
  const CHECKS = {
    'a negated code': ['int fits(int t) { if (t > 1024) return -EINVAL; return 0; }', 'if (fits(t) < 0) continue;'],
    'a flag of a code': [
      'int fits(int t) { int c = 0; if (t > 1024) c |= TOO_WIDE; return c; }',
      'if (fits(t)) continue;',
    ],
    'a global counter': [
      'int errors; void test(int t) { if (t > 1024) errors++; }',
      'test(t); if (errors > 0) return;',
    ],
    'a global flag': [
      'static bool good; void test(int t) { if (t <= 1024) good = true; }',
      'test(t); report(); if (!good) continue;',
    ],
    'a member': ['void test(Log &log, int t) { if (t > 1024) log.errors++; }', 'test(log, t); if (log.errors) return;'],
    'a helper that counts': ['int errors; void count() { errors++; }', 'if (t > 1024) count(); if (errors) return;'],
    'a sum': ['int errors;', 'errors += t > 1024; if (errors) return;'],
    'a stored outcome': ['bool good;', 'good = t <= 1024; report(); if (!good) continue;'],
    'a stored copy': ['', 'log.errors = t; report(); if (log.errors > 1024) continue;'],
    'an atomic flag': ['std::atomic<bool> bad;', 'if (t > 1024) bad = true; if (bad) return;'],
    'a stream': ['', 'std::ostringstream why; if (t > 1024) why << "wide"; if (!why.str().empty()) continue;'],
    'a buffer': ['', 'char why[9] = ""; if (t > 1024) snprintf(why, 9, "wide"); if (why[0]) continue;'],
  };
  for (const [kind, [check, guard]] of Object.entries(CHECKS))
    evaluates(
      `guards a launch through ${kind}`,
      `struct Log { int errors; }; ${check}
      void run(Log &log) { ${SIZES} { ${guard} k<<<1, t>>>(); } } // => live`,
    );

  evaluates(
    'guards nothing if another variable is tested, or it was a test of another number',
    `
    int errors;
    void other(int n) { const int t = 2048; if (t > 1024) errors++; if (n > 0) k<<<1, t>>>(); } // => 1, 2048 ! block-threads block-dim
    void printed(int n) { const int t = 2048; if (t % 32 || n % t) { printf("%d", n); exit(1); } k<<<1, t>>>(); } // => 1, 2048 ! block-threads block-dim
    void rows() { const int t = 2048, r = 4; if (r > 2) errors++; if (!errors) k<<<r, t>>>(); } // => 4, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'may decide whether unseen code calls the lambda that it is given with the size',
    `
    void chosen() { const int t = 2048; ifFits(t, [&] { k<<<1, t>>>(); }); } // => 1, 2048
    void timed() { const int t = 2048, runs = 9; measure(runs, [&] { k<<<1, t>>>(); }); // => 1, 2048 ! block-threads block-dim
      measure(t, [] {}); k<<<1, t>>>(); } // => 1, 2048 ! block-threads block-dim`,
  );

  evaluates(
    'may be made by unseen code that gets the size as a template argument',
    `
    template <int N, int Rows> void run() {
      if (fits<N>()) k<<<1, N>>>(); // => 1, 2048
      if (fits<Rows>()) k<<<Rows, N>>>(); } // => 4, 2048 ! block-threads block-dim
    int main() { run<2048, 4>(); }`,
  );

  evaluates(
    'ends the path at a longjmp',
    `
    void test(int t) { if (t > 1024) longjmp(start, 1); }
    int main() { if (setjmp(start)) return 1; test(256); k<<<1, 256>>>(); // => 1, 256
      test(2048); k<<<1, 2048>>>(); } // => dead`,
  );
});

describe('a variable of an enumeration', () => {
  evaluates(
    'is no witness where it would have to be none of its enumerators',
    `
    enum class Mode { Narrow, Wide }; enum Kind { kA = 3, kB = 7 };
    void bySwitch(Mode m) { int t = INT_MAX; switch (m) { case Mode::Narrow: t = 64; break; case Mode::Wide: t = 512; } k<<<1, t>>>(); } // => live
    void byChain(Kind kind) { int t = 4096; if (kind == kA) t = 64; else if (kB == kind) t = 512; k<<<1, t>>>(); } // => live`,
  );

  evaluates(
    'is one where an enumerator is left over',
    `
    enum Mode { kNarrow, kWide, kHuge };
    void run(Mode m) { int t; switch (m) { case kNarrow: case kWide: t = 64; break; default: t = 4096; } k<<<1, t>>>(); } // => 1, 64 | 1, 4096 ! block-threads block-dim`,
  );
});
