import assert from 'node:assert/strict';
import { afterEdit, editing, versionsOf } from './editing';
import { blocksOf, errorsOf, KERNEL } from './support';

const TILED = `__global__ void s(float *p) { __shared__ float t[T]; t[threadIdx.x] = 1; *p = t[0]; }`;
const ON_DEVICE = `#ifdef __CUDA_ARCH__\n#define ROWS 2\n#else\n#define ROWS 1\n#endif
  __global__ void s(float *p) { __shared__ float t[ROWS * T]; t[threadIdx.x] = 1; *p = t[0]; }
  void f(float *p) { s<<<1, 128>>>(p); }`;

const HEADERS = {
  'uses.h': 'inline void g() { k<<<1, T>>>(); }',
  'tests.h': '#if T > 32\n#define U 2048\n#else\n#define U 1\n#endif',
};

/** Each is tried with `T` as a macro and as a constant. */
const USES = {
  revised: {
    'a launch': 'void f() { k<<<1, T>>>(); }',
    'two launchers': `void f(int n) { k<<<(n + T - 1) / T, T>>>(); }\nvoid g() { k<<<T, 2 * T>>>(); }
      int main() { f(1000); g(); k<<<0, 1>>>(); }`,
    'a kernel and its launcher': `${TILED}\nvoid f(float *p) { s<<<1, 2 * T>>>(p); }`,
    'a kernel alone': `${TILED}\nvoid f(float *p) { s<<<1, 128>>>(p); }`,
    'the caller of a wrapper': 'void go(int t) { k<<<1, t>>>(); }\nint main() { go(T); go(64); }',
    'another constant': 'const int rows = 2 * T, all = 2 * rows;\nvoid f() { k<<<rows, all>>>(); }',
    'a shape': 'const dim3 block(T, T);\nvoid f() { k<<<1, block>>>(); }',
    'another macro': '#define ALL (T * T)\nvoid f() { k<<<1, ALL>>>(); }',
    'a remainder': 'void f(int n) { k<<<n / T, T>>>(); if (n % T) k<<<1, n % T>>>(); }',
    'a static local': 'void f() { static const int t = T; k<<<1, t>>>(); }',
  },
  declined: {
    'a launcher and its caller': 'void go(int n) { k<<<n, T>>>(); }\nint main() { go(T); }',
    'a result': 'int t() { return T; }\nint main() { k<<<1, t()>>>(); }',
    'a head': '__global__ void __launch_bounds__(T) s() {}\nvoid f() { s<<<1, 64>>>(); }',
    'a default argument': 'void go(int t = T) { k<<<1, t>>>(); }\nint main() { go(); }',
    'a class': 'struct Tile { float rows[T]; };\nvoid f() { k<<<1, sizeof(Tile)>>>(); }',
    'an enumerator': 'enum { kThreads = T };\nvoid f() { k<<<1, kThreads>>>(); }',
    'a header': '#include "uses.h"\nvoid f() { g(); k<<<T, 1>>>(); }',
    'a helper of a kernel': `__device__ int at() { return threadIdx.x + T; }
      __global__ void s(float *p) { __shared__ float t[128]; t[at()] = 1; *p = t[0]; }
      void f(float *p) { s<<<1, 64>>>(p); }`,
    'an opt-in': `void f() { cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 32 * T); }
      void g() { k<<<1, 32, 65536>>>(); }`,
  },
};

const REVISED = {
  'a variable': 'static int t = «32¦2048»;\nvoid f() { k<<<1, t>>>(); }',
  'a shape': 'namespace n { const dim3 block(32, «32¦33»); }\nvoid f() { k<<<1, n::block>>>(); }',
  'the first of two declarators': 'const int t = «32¦2048», u = 1;\nvoid f() { k<<<u, t>>>(); }',
  'a constant that comes to read another': 'const int w = 64;\nconst int t = «32¦w * w»;\nvoid f() { k<<<1, t>>>(); }',
  'a constant that loses its value': 'const int t = «2048¦»;\nvoid f() { k<<<1, t>>>(); }',
  'a macro with parameters': '#define UP(n) ((n) + «1¦1024»)\nvoid f() { k<<<1, UP(1)>>>(); }',
  'a macro that is defined again': `#define T «32¦2048»\nvoid f() { k<<<1, T>>>(); }
    #undef T\n#define T 64\nvoid g() { k<<<1, T>>>(); }`,
  'a default of a macro': '#ifndef T\n#define T «32¦2048» // threads\n#endif\nvoid f() { k<<<1, T>>>(); }',
  'a macro that a body tests':
    '#define T «32¦64»\nvoid f() { int t = 1;\n#if T > 32\nt = 2048;\n#endif\nk<<<1, t>>>(); }',
  'a macro whose name is pasted': '#define T_1 «32¦2048»\n#define T(i) T_##i\nvoid f() { k<<<1, T(1)>>>(); }',
  'a macro in a device pass': `#define T «128¦32»\n${ON_DEVICE}`,
};

const DECLINED = {
  'a constant in a device pass': `const int T = «128¦32»;\n${ON_DEVICE}`,
  'a constant that is returned by reference': `const int t = «32¦2048»;\nconst int &get() { return t; }
    int main() { k<<<1, get()>>>(); }`,
  'an initialiser that comes to write a global': `static int u = 2048;\nconst int t = «1¦u++»;
    void f() { k<<<t, u>>>(); }`,
  'an initialiser that comes to launch': 'int go() { k<<<1, 2048>>>(); return 1; }\nconst int t = «1¦go()»;',
  'an initialiser that declares another': 'const int t = «1¦1, u = 2048»;\nvoid f() { k<<<t, u>>>(); }',
  'an initialiser that makes a function': 'const dim3 b(«2048¦int»);\nvoid f() { k<<<1, b>>>(); }',
  'an initialiser that opens a comment': 'const int t = «1¦/*»;\nvoid f() { k<<<t, 2048>>>(); }',
  'an initialiser that opens a brace': 'const int t = «1¦{1»;\nvoid f() { k<<<t, 2048>>>(); }',
  'a macro that a condition tests': '#define T «32¦64»\n#if T > 32\nvoid f() { k<<<1, 2048>>>(); }\n#endif',
  'a macro that a header tests': '#define T «32¦64»\n#include "tests.h"\nvoid f() { k<<<T, U>>>(); }',
  'a macro that takes in the next line': '#define T «32¦32 \\»\nvoid f() { k<<<T, 2048>>>(); }',
  'a macro that opens a comment': '#define T «32¦/* 32»\nvoid f() { k<<<T, 2048>>>(); }',
  'a macro that gains a line': '#define T «32¦32\n#define U 2048»\nvoid f() { k<<<T, U>>>(); }',
  'a macro that closes a body': '#define T «32¦32; } void g() { k<<<0, 1>>>()»\nvoid f() { int t = T; k<<<1, t>>>(); }',
};

const isRevision = (code) => afterEdit(...versionsOf(code), {}, HEADERS).isRevision;

describe('an edit to a constant or a macro', () => {
  for (const definition of ['#define T «32¦2048»', 'const int T = «32¦2048»;']) {
    for (const [name, code] of Object.entries(USES.revised))
      it(`costs only the functions concerned, where ${name} uses ${definition}`, () =>
        assert.equal(isRevision(`${definition}\n${code}`), true));

    for (const [name, code] of Object.entries(USES.declined))
      it(`has the whole unit evaluated, where ${name} uses ${definition}`, () =>
        assert.equal(isRevision(`${definition}\n${code}`), false));
  }

  for (const [name, code] of Object.entries(REVISED))
    it(`costs only the functions concerned, for ${name}`, () => assert.equal(isRevision(code), true));

  for (const [name, code] of Object.entries(DECLINED))
    it(`has the whole unit evaluated, for ${name}`, () => assert.equal(isRevision(code), false));

  it('leaves nothing behind for the next edit', () => {
    const text = (threads, factor) => `${KERNEL}const int t = ${threads};\nvoid f() { k<<<1, t * ${factor}>>>(); }`;
    const { type } = editing(text(32, 1));
    const reports = [text(2048, 1), text(64, 1), text(32, 3)].map((next) => type(next));
    assert.deepEqual(
      reports.map((report) => [report.isRevision, blocksOf(report), errorsOf(report).length]),
      [
        [true, [[2048]], 1],
        [true, [[64]], 0],
        [true, [[96]], 0],
      ],
    );
  });
});
