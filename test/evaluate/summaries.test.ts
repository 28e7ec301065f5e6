import assert from 'node:assert/strict';
import { PADDING } from '../soundness/program';
import { check, launchesOf } from '../support/check';
import { evaluates, KERNELS } from './support';

describe("a helper's summary", () => {
  evaluates(
    'gives each list of constants its own result',
    `
    int threadsFor(int rows, int scale) { ${PADDING} return rows > 8 ? 1024 * scale : 32 * scale; }
    void run() {
      k<<<1, threadsFor(4, 2)>>>(); // => 1, 64
      k<<<1, threadsFor(16, 1)>>>(); // => 1, 1024
      k<<<1, threadsFor(16, 2)>>>(); // => 1, 2048 ! block-dim block-threads
      k<<<1, threadsFor(4, 2)>>>(); // => 1, 64
    }`,
  );

  evaluates(
    "keeps its ways apart, and drops those that the caller's tests rule out",
    `
    int threadsFor(int n) { ${PADDING} if (n > 100) return 2048; return 128; }
    void small(int n) {
      if (n > 100) return;
      k<<<1, threadsFor(n)>>>(); // => 1, 128
    }
    void any(int n) {
      k<<<1, threadsFor(n)>>>(); // => 1, 128 | 1, 2048 ! block-dim block-threads
    }
    void twice(int n) {
      k<<<threadsFor(n), threadsFor(n) / 4>>>(); // => 128, 32 | 2048, 512
    }`,
  );

  evaluates(
    'lets through a way that several exclusive tests lead to',
    `
    int threadsFor(int type) { ${PADDING} switch (type) { case 1: case 2: case 3: return 2048; default: return 64; } }
    void run(int type) {
      k<<<1, threadsFor(type)>>>(); // => 1, 64 | 1, 2048
    }`,
  );

  evaluates(
    'relates two arguments that are one number',
    `
    int threadsFor(int a, int b) { ${PADDING} return a == b ? 64 : 2048; }
    void run(int n) {
      k<<<1, threadsFor(n, n)>>>(); // => 1, 64
    }
    void tested(int n, int m) {
      if (n == m) k<<<1, threadsFor(m, n)>>>(); // => 1, 64
    }
    void formula(int n) {
      if (n < 0 || n > 1000 || threadsFor(n + 1, 8) != 64) return;
      k<<<1, n == 7 ? 64 : 2048>>>(); // => 1, 64
    }`,
  );

  evaluates(
    'holds its assertions in every caller',
    `
    void demandFour(int n) { ${PADDING} if (n != 4) exit(1); }
    void a(int n) { demandFour(n); k<<<1, n>>>(); } // => 1, 4
    void b(int n) { demandFour(n); k<<<1, n>>>(); } // => 1, 4
    void c(int n) { demandFour(n); k<<<1, n>>>(); } // => 1, 4`,
  );

  evaluates(
    "puts its verdict on the caller's constant",
    `
    void judge(int threads) { ${PADDING} if (threads > 1024) errno = 22; }
    void judged() { const int t = 2048; errno = 0; judge(t); if (errno) return; k<<<1, t>>>(); } // => 1, 2048
    void other() { const int t = 2048; errno = 0; judge(64); if (errno) return; k<<<1, t>>>(); } // => 1, 2048 ! block-dim block-threads`,
  );

  evaluates(
    'is given up where summaries of summaries grow without bound',
    `
    int f0(int n) { ${PADDING} return n + 1; }
    ${Array.from({ length: 40 }, (_, i) => `int f${i + 1}(int n) { ${PADDING} return f${i}(n) - f${i}(n); }`).join('\n')}
    void run() {
      k<<<1 + f40(3), 2048>>>(); // => ~1, 2048 ! block-dim block-threads
    }`,
  );

  evaluates(
    'tells apart the lambdas that one generic lambda makes for two types',
    `
    void run() {
      auto launch = [](auto element) {
        using T = decltype(element);
        auto threadsFor = [](int n) { ${PADDING} return n * (int)sizeof(T); };
        k<<<1, threadsFor(256)>>>(); // => 1, 2048 | 1, 256 ! block-dim block-threads
      };
      launch(1.0);
      launch('a');
    }`,
  );

  evaluates(
    "forgets the caller's variable that it may write through a kept pointer",
    `
    float *scale;
    int *kept;
    int reset(int n) { ${PADDING} *kept = 64; return n; }
    int rescale(int n) { ${PADDING} *scale = 0.5f; return n; }
    int idle(int n) { ${PADDING} return n; }
    void a() { int t; kept = &t; t = 2048; int b = reset(1); k<<<b, t>>>(); } // => 1, ~64
    void b() { float f; scale = &f; f = 2; int b = rescale(1); k<<<b, (int)(1024 * f)>>>(); } // => 1, ~512
    void c() { int t; kept = &t; t = 2048; int b = idle(1); k<<<b, t>>>(); } // => 1, 2048 ! block-dim block-threads`,
  );

  evaluates(
    'is not used where the caller has set a global that it reads',
    `
    static bool wide;
    bool isWide(int) { ${PADDING} return wide; }
    void a() { k<<<1, isWide(1) ? 64 : 32>>>(); } // => 1, 64 | 1, 32
    void b() { wide = true; k<<<1, isWide(1) ? 64 : 2048>>>(); } // => 1, 64`,
  );

  evaluates(
    'forgets what its unseen calls may write',
    `
    int threads;
    void reload();
    int refreshed(int n) { ${PADDING} reload(); return n; }
    void run() {
      threads = 2048;
      int blocks = refreshed(3);
      k<<<blocks, threads>>>(); // => 3, ?
    }`,
  );

  evaluates(
    'lets out a kernel only if the helper does',
    `
    __global__ void other() { extern __shared__ int pool[]; pool[0] = 1; }
    void tune(const void *), pause();
    int tuned(const void *kernel) { ${PADDING} tune(kernel); return 1; }
    int ignoring(const void *kernel) { ${PADDING} pause(); return 1; }
    void run() {
      pooled<<<tuned((const void *)pooled), 64, 60000>>>(); // => 1, 64, 60000
      other<<<ignoring((const void *)other), 64, 60000>>>(); // => 1, 64, 60000 ! shared-memory-opt-in
    }`,
  );

  it("speaks of each call's own arguments, however many came before", () => {
    const calls = ['a', 'b', 'c', 'd'].map(
      (name) => `void run_${name}(long ${name}) { k<<<dim3(1, rowsFor(${name})), 32>>>(); }`,
    );
    const text = `${KERNELS}\nlong rowsFor(long n) { ${PADDING} return (n + 3) / 4; }\n${calls.join('\n')}`;
    const messages = launchesOf(check({ 'main.cu': text }, { gpu: 'sm_86' })).map(
      ({ diagnostics }) => diagnostics.find(({ code }) => code === 'may-exceed')?.message.match(/once .*/)?.[0],
    );
    assert.deepEqual(
      messages,
      ['a', 'b', 'c', 'd'].map((name) => `once \`${name}\` passes 262,140.`),
    );
  });
});
