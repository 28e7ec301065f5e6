import assert from 'node:assert/strict';
import { check, diagnosticsOf, launchesOf } from '../support/check';
import { evaluates, KERNELS, wrongLines } from './support';

const FAULT = 'k<<<1, dim3(33, 32)>>>(); // => 1, 33x32 ! block-threads';

const repeat = (count: number, text: (index: number) => string, separator = '\n') =>
  Array.from({ length: count }, (_, index) => text(index)).join(separator);

/** The program gives its answers, and hides no fault in a later function or in the file beside it. */
function survives(title: string, program: string): void {
  it(title, () => {
    const later = `void later() {\n${FAULT}\n}`;
    const files = { 'main.cu': `\n${program}\n${later}`, 'beside.cu': `${KERNELS}\n${later}` };
    assert.deepEqual(wrongLines(files), []);
  });
}

/** Why the block of the program's first launch is unknown, and the file's notes. */
function explanationOf(program: string): string {
  const report = check(`${KERNELS}\n${program}`);
  const reasons = launchesOf(report)[0]!.configs.map(({ block }) => block[0].whyUnknown);
  return [...reasons, ...report.files[0]!.notes].join('\n');
}

describe('evaluation limits', () => {
  describe('loops', () => {
    survives(
      'a loop that hands a value down a long line of variables',
      `void run() { int ${repeat(40, (i) => `v${i} = 32`, ', ')}, v40 = 64;
        for (int i = 0; i < 41; i++) { ${repeat(40, (i) => `v${i} = v${i + 1};`, ' ')} }
        k<<<1, v0>>>(); } // => 1, ~64`,
    );

    survives('an endless loop that launches', `int main() { for (unsigned i = 1;; i++) k<<<1, 64>>>(); } // => 1, 64`);

    survives(
      'an endless loop in a helper',
      `int spin() { int n = 1; while (n) n = n % 7 + 1; return n; }
      void run(bool wait) {
        if (wait) k<<<1, spin()>>>(); // => silent
        ${FAULT}
      }`,
    );

    survives('an endless goto', `void run() { int n = 0; again: k<<<++n, 64>>>(); goto again; } // => live`);

    survives(
      'twelve nested loops of a million rounds',
      `int main() {
        long n = 0;
        ${repeat(12, (i) => `for (int i${i} = 0; i${i} < 1000000; i${i}++)`)} n++;
        k<<<n, 64>>>(); // => ?, 64
        ${FAULT}
      }`,
    );

    survives(
      'eight nested loops around a launch',
      `int main() {
        ${repeat(8, (i) => `for (int i${i} = 1; i${i} < 30; i${i}++)`)}
        k<<<i0 + i3 + i7, 64>>>(); // => live
        ${FAULT}
      }`,
    );

    it('needs no limit for a loop whose body tests its unknown bound', () => {
      const launch = 'k<<<(i - start + 3) / 4, 64>>>();';
      const slices = (kind: number) =>
        `for (unsigned z = 0; z < depths[${kind}]; z += 4) if (rays > 1) ${launch} else if (even) ${launch} else ${launch}`;
      const report = check(`${KERNELS}
        void run(unsigned count, const int *kinds, const unsigned *depths, float scale, int rays) {
          bool even = true;
          if (scale > 1) even = false;
          unsigned start = 0;
          int last = 0;
          for (unsigned i = 0; i <= count; i++) {
            int kind = -1;
            if (i != count) kind = kinds[i] > 9 ? 2 : kinds[i] > 0 ? 1 : 0;
            if (i == count || kind != last) {
              ${repeat(3, (kind) => `if (start != i && last == ${kind}) ${slices(kind)}`)}
              last = kind;
              start = i;
            }
          }
        }
        void first(unsigned n, const int *kinds, const unsigned *depths, float scale, int rays) {
          for (unsigned at = 0; at < n; at += 1024) run(min(n - at, 1024u), kinds + at, depths, scale, rays);
        }`);
      assert.deepEqual(report.files[0]!.notes, []);
    });

    survives(
      'a sweep of block sizes whose paths multiply',
      `void run() {
        int grid = 1;
        for (int block = 8; block <= 2048; block *= 2) {
          if (rand() % 2) grid++;
          k<<<grid, block>>>(); // => live ! block-threads block-dim
        }
      }`,
    );
  });

  describe('recursion', () => {
    survives(
      'endless function recursion',
      `int deeper(int n) { return deeper(n + 1) + 1; }
      void run() {
        k<<<1, deeper(0)>>>(); // => 1, ?
        ${FAULT}
      }`,
    );

    survives(
      'recursion that doubles',
      `constexpr long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
      void run() {
        k<<<fib(40), 64>>>(); // => ~102334155, 64
        ${FAULT}
      }`,
    );

    survives(
      'launchers that call each other for ever',
      `void pong(int);
      void ping(int n) { k<<<1, 64>>>(); pong(n + 1); pong(n + 2); } // => 1, 64
      void pong(int n) { k<<<1, 96>>>(); ping(n + 1); ping(n + 2); } // => 1, 96`,
    );

    survives(
      'endless class template recursion',
      `template <int N> struct Up { static constexpr int value = Up<N + 1>::value + Up<N + 2>::value; };
      template <class T> struct Wrap : Wrap<T *> {};
      void run() {
        k<<<1, Up<0>::value>>>(); // => 1, ?
        k<<<1, sizeof(Wrap<int>)>>>(); // => 1, ?
        k<<<1, Wrap<int>::value>>>(); // => live
        ${FAULT}
      }`,
    );

    survives(
      'endless function template recursion',
      `template <int N> void go() { k<<<1, 64>>>(); go<N + 1>(); } // => 1, 64
      template <class T> int grow(T t) { return grow(std::pair<T, T>{t, t}); }
      void run() { go<0>(); }
      void other() { k<<<1, grow(1)>>>(); } // => 1, ?`,
    );

    survives(
      'definitions that name themselves',
      `extern const int b; const int a = b + 1; const int b = a + 1;
      struct Self { Self inner; int n; }; typedef Loop Loop; namespace x = x;
      namespace p {} namespace q { using namespace p; } namespace p { using namespace q; }
      void run() {
        Self self; Loop loop; int n = n + 1;
        k<<<dim3(a, sizeof(Self), n), dim3(p::missing, x::missing, self.n)>>>(); // => live
        ${FAULT}
      }`,
    );

    survives(
      'a chain of 200 calls',
      `void f0(int n) { k<<<1, n>>>(); } // => 1, ~64
      ${repeat(200, (i) => `void f${i + 1}(int n) { f${i}(n); }`)}
      int main() { f200(64); }`,
    );

    survives(
      'a chain of 5,000 constants',
      `constexpr int c0 = 64;
      ${repeat(5000, (i) => `constexpr int c${i + 1} = c${i};`)}
      void run() { k<<<1, c5000>>>(); } // => 1, ~64`,
    );

    it('names the limit that stopped a recursion', () => {
      const program = 'int deeper(int n) { return deeper(n + 1); } void run() { k<<<1, deeper(0)>>>(); }';
      assert.match(explanationOf(program), /deep|limit|budget|recurs/);
    });
  });

  describe('branches', () => {
    survives(
      '60 branches in a row',
      `void run(const bool *on) {
        long blocks = 1; const int threads = 2048;
        ${repeat(60, (i) => `if (on[${i}]) blocks += ${i + 1};`)}
        k<<<blocks, 64>>>(); // => live
        k<<<1, threads>>>(); // => 1, 2048 ! block-threads block-dim
      }`,
    );

    survives(
      '60 conditionals in one expression',
      `void run(const bool *on) {
        k<<<1 + ${repeat(60, (i) => `(on[${i}] ? ${i} : 0)`, ' + ')}, 64>>>(); // => live
        ${FAULT}
      }`,
    );

    survives(
      '3,000 else-if arms',
      `void run(int n) {
        int threads = 32;
        ${repeat(3000, (i) => `if (n == ${i}) threads = ${32 * (1 + (i % 4))};`, '\nelse ')}
        k<<<1, threads>>>(); // => 1, ~32 | 1, ~64 | 1, ~96 | 1, ~128
        ${FAULT}
      }`,
    );

    survives(
      'a fault in the last of 3,000 else-if arms',
      `void run(int n) {
        ${repeat(3000, (i) => `if (n == ${i}) puts("${i}"); else`)}
        ${FAULT}
      }`,
    );

    survives(
      'a fault in the last of 3,000 cases',
      `void run(int n) { switch (n) {
        ${repeat(3000, (i) => `case ${i}: puts("${i}"); break;`)}
        default: ${FAULT}
      } }`,
    );

    survives(
      '200 nested branches',
      `void run(int n) {
        ${repeat(200, (i) => `if (n > ${i}) {`)}
        ${FAULT}
        ${'}'.repeat(200)}
      }`,
    );

    survives(
      '40 nested lambdas',
      `void run() {
        ${'[&] {'.repeat(40)}
        k<<<1, 64>>>(); // => 1, 64
        ${'}();'.repeat(40)}
      }`,
    );

    it('names the limit on nesting, and checks the rest of the file', () => {
      const deep = `void run(int n) { ${'if (n) {'.repeat(2000)} n++; ${'}'.repeat(2000)} }`;
      const report = check(`${KERNELS}\n${deep}\nvoid later() {\n${FAULT}\n}`);
      assert.match(report.files[0]!.notes.join('\n'), /256/);
      assert.deepEqual(
        diagnosticsOf(report).map(({ code }) => code),
        ['block-threads'],
      );
    });
  });

  describe('sizes', () => {
    survives(
      'huge arrays',
      `static int table[1000000000] = {64}; struct Big { char bytes[1 << 30][1 << 10]; };
      void run() {
        int local[1 << 28] = {}; std::array<int, 1 << 28> boxed{}; std::vector<int> heap(1ull << 40, 1); Big big{};
        int cube[60][60][60][60][60] = {};
        local[5] = 32; cube[1][2][3][4][5] = 32;
        for (int &n : boxed) n = 1;
        k<<<dim3(table[0], local[5], cube[1][2][3][4][5]), sizeof(Big) >> 35>>>(); // => ~64x~32x~32, 32
        ${FAULT}
      }`,
    );

    survives(
      'a struct that doubles 40 times',
      `struct S0 { int n = 64; };
      ${repeat(40, (i) => `struct S${i + 1} { S${i} a, b; };`)}
      void run() {
        S40 s{};
        k<<<1, s${'.a'.repeat(40)}.n>>>(); // => live
        ${FAULT}
      }`,
    );

    survives(
      'a formula that doubles 200 times',
      `void run(unsigned n) {
        ${'n = n * n + n;'.repeat(200)}
        k<<<n, 64>>>(); // => ?, 64
        ${FAULT}
      }`,
    );

    survives(
      'undefined arithmetic',
      `void run() {
        int zero = 0, lowest = INT_MIN, pair[2] = {1, 2}, unset;
        k<<<dim3(1 / zero, 1 % zero, lowest / -1), dim3(INT_MAX + 1, -lowest, 65536 * 65536)>>>(); // => ?x?x?, ?x?x?
        k<<<dim3(1 << 32, 1 << -1, 1ull << 4000000000), dim3(pair[2], pair[-1], unset)>>>(); // => ?x?x?, ?x?x?
        k<<<dim3((int)1e30, (int)(0.0 / 0.0), (unsigned)-1.5), dim3(pow(10, 400), log2(0), sqrt(-1))>>>(); // => ?x?x?, ?x?x?
        ${FAULT}
      }`,
    );
  });

  describe('many launches', () => {
    survives(
      '2,000 in one function',
      `void run() {\n${repeat(2000, (i) => `k<<<${i + 1}, 64>>>(); // => ${i + 1}, 64`)}\n${FAULT}\n}`,
    );

    survives(
      '500 launchers',
      repeat(500, (i) => `void f${i}() { k<<<${i + 1}, 64>>>(); } // => ${i + 1}, 64`),
    );

    survives(
      'a fault from the last of 2,000 callers',
      `static void go(int blocks, int side) { k<<<blocks, dim3(side, side)>>>(); } // => live ! block-threads
      int main() { ${repeat(2000, (i) => `go(${i + 1}, 16);`)} go(1, 64); }`,
    );
  });
});

describe('what a unit has spent on other functions', () => {
  const others = Array.from(
    { length: 80 },
    (_, n) => `void warm${n}() { for (int i = 1; i <= 32; i++) warm(${32 * n} + i); }`,
  ).join(' ');
  evaluates(
    'does not let one run stand for another with other sizes',
    `static void warm(int blocks) { k<<<blocks, 32>>>(); } // => live
    ${others}
    struct Plan { const int *threads; };
    static void go(const Plan &plan) { k<<<1, *plan.threads>>>(); } // => 1, 64 | 1, 2048 ! block-threads block-dim
    void run() { for (int t : {64, 2048}) go(Plan{&t}); }`,
  );
});

describe('a launch that no path is followed to', () => {
  /** The condition has more outcomes than are kept, so that the whole statement is given up. */
  const lostIn = (code: string) => `int coin(); void run(int n) {
    const int outer = 64;
    if (${repeat(10, () => '(coin() ? 1 : 2)', ' + ')} > 15) {
      ${code}
    }
  }`;

  evaluates(
    'still gets the constants that are declared before it',
    lostIn(`using Word = double; constexpr int warps = 4; dim3 block(32 * warps, outer / 32); int bytes = sizeof(Word);
      pooled<<<n, block, bytes>>>(); // => ?x?x?, 128x2, 8`),
  );

  evaluates('is no witness to a fault', lostIn('k<<<1, outer * 32>>>(); // => 1, 2048'));

  evaluates(
    'gets the innermost of the names in scope',
    lostIn(`{ const int outer = 1; }
      k<<<1, outer>>>(); // => 1, 64
      { const int outer = 96; k<<<1, outer>>>(); } // => 1, 96
      { int outer = n; k<<<1, outer>>>(); } // => 1, ?
      for (int outer : {n}) k<<<1, outer>>>(); // => 1, ?x?x?
      [](int outer) { k<<<1, outer>>>(); }(n); // => 1, ?x?x?`),
  );

  evaluates(
    'gets nothing that is written again',
    lostIn(`int a = 32, b = 32; dim3 c(32); const int d = a;
      a *= n; scanf("%d", &b); c.y = n;
      k<<<1, a>>>(); // => 1, ?x?x?
      k<<<1, b>>>(); // => 1, ?x?x?
      k<<<1, c>>>(); // => 1, ?x?x?
      k<<<1, d>>>(); // => 1, ~32`),
  );
});
