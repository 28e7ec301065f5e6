import assert from 'node:assert/strict';
import fc from 'fast-check';
import { generateProgram } from '../soundness/generate';
import { generateIndirectProgram } from '../soundness/indirect';
import { render } from '../soundness/program';
import { afterEdit, editing, FILE, versionsOf } from './editing';
import { blocksOf, errorsOf, KERNEL } from './support';

const REVISED = {
  'a launch': 'void f() { k<<<1, «32¦2048»>>>(); }',
  'a constant of a wrapper': `void go(int n) { const int t = «256¦2048»; k<<<(n + t - 1) / t, t>>>(); }
    int main() { go(1000); go(5000); k<<<1, 4096>>>(); }`,
  'an argument in the caller': 'void go(int t) { k<<<1, t>>>(); }\nint main() { go(«64¦2048»); go(32); }',
  'new lines above a fault': 'void f() { «¦\n\n»k<<<1, 32>>>(); }\nvoid g() { k<<<1, 2048>>>(); }',
  'lines removed above a fault': 'void f() { «/*\r\n\r\n*/¦»k<<<1, 32>>>(); }\r\nvoid g() { k<<<1, 2048>>>(); }',
  'a suppression comment': 'void f() { k<<<1, 2048>>>(); «¦// NOLINT»\n}',
  'a second launch': 'void f() { k<<<1, 32>>>(); «¦k<<<0, 1>>>();» }\nint main() { f(); }',
  'a half-typed statement': 'void f() { int t = 2048; «¦t = ;» k<<<1, t>>>(); }',
  'a shared array': `__global__ void s(float *p) { __shared__ float t[«256¦64»]; t[threadIdx.x] = 1; *p = t[0]; }
    void f(float *p) { s<<<1, 128>>>(p); }`,
  'a guard in a kernel': `__global__ void s(float *p, int n) {
      int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < «n¦64») p[i] = 0; }
    void f(float *p, int n) { s<<<n / 64, 64>>>(p, n); }`,
  'the grid before a guarded kernel': `__global__ void s(int n) { if (blockIdx.x * blockDim.x + threadIdx.x < n) printf(""); }
    void f() { const int n = 1000; s<<<n / «256¦128», 128>>>(n); }`,
  'a kernel with a device pass': `#ifdef __CUDA_ARCH__\n#define N 64\n#else\n#define N 1\n#endif
    __global__ void s(float *p) { __shared__ float t[N * «2¦1»]; t[threadIdx.x] = 1; *p = t[0]; }
    void f(float *p) { s<<<1, 128>>>(p); }`,
  'the caller of a loop that only a later call changes': `void go(int n, bool grows) {
      int g = unseen(); for (int i = 0; i < n; i++) { k<<<g, 32>>>(); if (grows) g++; } }
    int main(int n, char **) { go(n, false); go(n, true); return «0¦1»; }`,
  'the first of two spellings of a device figure': `void f() { cudaDeviceProp p; k<<<«p.multiProcessorCount¦1», 32>>>(); }
    void g() { int n; cudaDeviceGetAttribute(&n, cudaDevAttrMultiProcessorCount, 0); k<<<2 * n, 32>>>(); }`,
  'a template': 'template <int N> void go() { k<<<1, N * «1¦2»>>>(); }\nint main() { go<64>(); go<1024>(); }',
  'a method': `namespace n { struct S { int t = 64; void go() { k<<<1, t * «1¦32»>>>(); } }; }
    int main() { n::S s; s.go(); }`,
  'a lambda': 'void f() { auto go = [](int t) { k<<<1, t>>>(); }; go(«1¦2048»); }',
  'a conditional group':
    'void f() {\n#pragma unroll\n#if «0¦1»\nint t = 2048;\n#else\nint t = 1;\n#endif\nk<<<1, t>>>(); }',
  'a body with a branch that a missing header may enable': `#include "config.h"
    void f() { int t = 0;\n#ifdef WIDE\nt = 64;\n#endif\nk<<<«1¦2», t>>>(); }`,
  'a macro that changes later': '#define T 2048\nvoid f() { k<<<1, «1¦T»>>>(); }\n#undef T\n#define T 1',
  'a macro that is defined later': 'void f() { k<<<1, «1¦T»>>>(); }\n#define T 2048',
  'a global that is declared later': `void f() { k<<<1, «1¦/* longer than the rest of the file */ late»>>>(); }
const int late = 2048;`,
  'a static local': 'void f() { static const int t = «1¦2048»; k<<<1, t>>>(); }',
  'the result of an entry point': 'int main() { k<<<1, 32>>>(); return «0¦1»; }',
  'a function that has no part': 'int twice(int n) { return «2¦3» * n; }\nvoid f() { k<<<1, 2048>>>(); }',
};

const COSTLY = 'int sum = 0; for (int i = 0; i < 12; i++) for (int j = 0; j < 12; j++) sum += 1;';

const DECLINED = {
  'a head': 'void go(«int¦char» t) { k<<<1, t>>>(); }\nint main() { go(2049); }',
  'a result': 'int t() { return «2048¦32»; }\nint main() { k<<<1, t()>>>(); }',
  'the place of a result': 'int t() { return «¦ »2048; }\nint main() { k<<<1, t()>>>(); }',
  'an output': 'void set(int &t) { «¦t = 32;» }\nint main() { int t = 2048; set(t); k<<<1, t>>>(); }',
  'an address that gets out': `void keep(int *p) { unseen(«0¦p»); }
    int main() { int t; keep(&t); t = 2048; other(); k<<<1, t>>>(); }`,
  'an exit': 'void test(int t) { if (t > «4096¦1024») exit(1); }\nint main() { test(2048); k<<<1, 2048>>>(); }',
  'a guard of a run-time size': `void test(int t) { assert(t <= «4096¦1024»); }
    int main() { int t = rand(); test(t); k<<<1, t>>>(); }`,
  'a verdict that a later test reads': `void test(Log &log, int t) { if (t > 1024) «log.warnings¦log.errors»++; }
    void f(Log &log) { int t = 2048; test(log, t); if (!log.errors) k<<<1, t>>>(); }`,
  'a throw': `void test(int t) { if (t > «4096¦1024») throw 1; }
    int main() { try { test(2048); k<<<1, 2048>>>(); } catch (...) {} }`,
  'a write to a global': 'static int t = 2048;\nvoid set() { «printf("%d", t)¦t = 32»; }\nvoid f() { k<<<1, t>>>(); }',
  'a write to a static local': 'void f(bool b) { static int t = 2048; k<<<1, t>>>(); «¦t = 32;» }',
  'a first call': 'void go(int t) { k<<<1, t>>>(); }\nint main() { k<<<1, 1>>>(); «¦go(2048);» }',
  'a call that becomes live': 'static void go() { k<<<1, 2048>>>(); }\nint main() { if («0¦1») go(); }',
  'a first read of a parameter': `void go(int t) { ${COSTLY} k<<<1, «1¦t»>>>(); }
    int main() { int t = 1; t = 2048; go(t); }`,
  'sizes that start to vary': `void go(int i) { k<<<1, 32 + i * «0¦32»>>>(); }
    int main() { for (int i = 0; i < 35; i++) go(i); }`,
  'a run that stands for another': `void go(int t) { ${COSTLY} k<<<sum, t>>>(); }
    void first() { go(«2048¦32»); }\nint main() { first(); go(2048); }`,
  recursion: 'void go(int t) { if (t > 1) go(t / 2); k<<<1, t * «1¦2»>>>(); }\nint main() { go(1024); }',
  'an opt-in': `void allow() { cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, «65536¦50000»); }
    void f() { k<<<1, 32, 65536>>>(); }`,
  'a function that comes to pass a kernel on': `void init() { «cudaFuncGetAttributes¦allowMore»(0, k); }
    void f() { k<<<1, 32, 65536>>>(); }`,
  'a helper of a kernel': `__device__ int at() { return threadIdx.x * «1¦2»; }
    __global__ void s(float *p) { __shared__ float t[64]; t[at()] = 1; *p = t[0]; }
    void f(float *p) { s<<<1, 64>>>(p); }`,
  'what only the device pass reads': `__global__ void s() {\n#ifdef __CUDA_ARCH__\n«¦}»\n#endif\n}
    void f() { s<<<1, 64>>>(); }`,
  'a half-typed launch': 'void f() { k<<<1, 32>>>(); «¦k<<<1, ;» }',
  'a new macro': 'void f() {\n«¦#define T 2048»\n}\nvoid g() { k<<<1, T>>>(); }',
  'a macro that goes': 'void f() {\n«#define T 2048¦»\n}\nvoid g() { k<<<1, T>>>(); }',
  'a group that opens': 'void f() {\n«¦#if 0»\n}\nvoid g() { k<<<1, 2048>>>(); }',
  'a launch that becomes inactive': 'void f() {\n#if «1¦0»\nk<<<1, 2048>>>();\n#endif\n}',
  'a branch that a missing header may enable': `#include "config.h"
    void f() { int t = 0;\n#ifdef WIDE\n«¦t = 64;»\n#endif\nk<<<1, t>>>(); }`,
  'a comment that opens': 'void f() { «¦/*» }\nvoid g() { k<<<1, 2048>>>(); }',
  'a comment over the brace': 'void f() { «¦//» }\nvoid g() { f(); k<<<1, 2048>>>(); }',
  'a new function': 'void f() { «¦} void h() { k<<<1, 0>>>();» }\nvoid g() { k<<<1, 2048>>>(); }',
  'a macro use that opens': '#define DROP(x)\nvoid f() { «¦DROP(» }\nvoid g() { f(); k<<<1, 2048>>>(); }',
  'a later line number': 'void f() { «¦\n» }\nvoid g() { k<<<1, __LINE__>>>(); }',
  'a later counter': 'void f() { int n = «0¦__COUNTER__»; }\nvoid g() { k<<<1, __COUNTER__>>>(); }',
};

describe('an edit while typing', () => {
  for (const [name, code] of Object.entries(REVISED)) {
    it(`to ${name} costs only its function`, () => {
      const [before, after] = versionsOf(code);
      assert.equal(afterEdit(before, after).isRevision, true);
    });
  }

  for (const [name, code] of Object.entries(DECLINED)) {
    it(`to ${name} has the whole unit evaluated`, () => {
      const [before, after] = versionsOf(code);
      assert.equal(afterEdit(before, after).isRevision, false);
    });
  }

  it('is judged for each target', () => {
    const [before, after] = versionsOf('void f() { k<<<«1¦70000», 32>>>(); }');
    const report = afterEdit(before, after, { gpu: ['sm_20', 'sm_86'] });
    assert.deepEqual([report.isRevision, errorsOf(report)], [true, ['a.cu:2 grid-dim']]);
  });

  const launching = (threads) => `#include "n.h"\n${KERNEL}void f() { k<<<1, N * ${threads}>>>(); }`;
  const HEADER = { 'n.h': '#define N 1' };

  it('sees a header that changed with it', () => {
    const { disk, type } = editing(launching(1), HEADER);
    disk.write('n.h', '#define N 10');
    assert.deepEqual(blocksOf(type(launching(2))), [[20]]);
  });

  it('is evaluated whole by the next check that takes no shortcut', () => {
    const { analyzer, type } = editing(launching(1), HEADER);
    assert.equal(type(launching(2)).isRevision, true);
    assert.equal(analyzer.check([FILE]).isRevision, false);
    assert.equal(type(launching(3)).isRevision, true);
  });

  it('follows one that was cancelled at any point', () => {
    const looping = (threads) =>
      `${KERNEL}void f() { ${COSTLY} ${COSTLY.replace('int sum = 0;', '')} k<<<sum, ${threads}>>>(); }`;
    const { type } = editing(looping(1));
    for (let polls = 0; polls < 3; polls++) {
      let left = polls;
      const throwIfCancelled = () => assert.ok(left-- > 0, 'cancelled');
      assert.throws(() => type(looping(2048), { throwIfCancelled }), /cancelled/);
      const report = type(looping(polls + 2));
      assert.deepEqual([report.isRevision, blocksOf(report)], [true, [[polls + 2]]]);
    }
  });

  it('to any number in a generated program gives what a full check does', () => {
    let revised = 0;
    const edits = fc.record({
      generate: fc.constantFrom(generateProgram, generateIndirectProgram),
      seed: fc.integer({ min: 1, max: 10_000 }),
      which: fc.nat(),
      number: fc.constantFrom('0', '1', '33', '2048', '70000', 'unseen()'),
    });
    const property = fc.property(edits, ({ generate, seed, which, number }) => {
      const before = render(generate(seed));
      const numbers = [...before.matchAll(/\b\d+\b/g)];
      const { index, 0: old } = numbers[which % numbers.length];
      const after = before.slice(0, index) + number + before.slice(index + old.length);
      if (afterEdit(before, after).isRevision) revised++;
    });
    fc.assert(property, { seed: 7, numRuns: 60 });
    assert.ok(revised > 20, `only ${revised} were revisions`);
  });
});
