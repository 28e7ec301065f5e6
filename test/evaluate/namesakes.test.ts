import assert from 'node:assert/strict';
import { UnitIndex } from '../../server/src/evaluate/unit-index';
import { declareUnit } from '../../server/src/semantics/declare';
import { parseSource } from '../support/parse';
import { check, diagnosticsOf } from '../support/check';
import { evaluates, KERNELS } from './support';

/** Were it taken for a launcher, it would be run to the limit, and earn a note. */
const formatter = (step: string) => `inline int format(int seed) {
  int sum = seed;
  for (int i = 0; i < 39; i++) for (int j = 0; j < 39; j++) for (int n = 0; n < 39; n++) if (seed & (i + j + n)) sum += ${step};
  return sum;
}`;

async function outcomeOf(library: string, launcher: string) {
  const main = `#include "text.h"\n${KERNELS}\n${launcher}\nint main(int count) { format(count); run(); }`;
  const report = await check({ 'text.h': library, 'main.cu': main });
  return { notes: report.files.flatMap(({ notes }) => notes), codes: diagnosticsOf(report).map(({ code }) => code) };
}

describe('a function that only shares its name with a launcher', () => {
  const FOUND = { notes: [], codes: ['block-threads'] };

  it('does not launch if it is of the standard library', async () => {
    const launcher = 'struct Layer { void forward() { k<<<1, dim3(33, 32)>>>(); } }; void run() { Layer().forward(); }';
    assert.deepEqual(await outcomeOf(formatter('std::forward<int>(seed)'), launcher), FOUND);
  });

  it('does not launch if it is of an earlier header', async () => {
    const library = `struct Spec { int fill() const { return 32; } };\n${formatter('Spec().fill()')}`;
    const launcher = 'void fill() { k<<<1, dim3(33, 32)>>>(); } void run() { fill(); }';
    assert.deepEqual(await outcomeOf(library, launcher), FOUND);
  });

  evaluates('leaves an earlier header its way to a launcher that it announces, or that its template is given', {
    'steps.h': `struct Idle { void fill() {} void step() {} };
      struct Task { virtual void step(int threads) {} };
      void fill(int threads);
      inline void drive(Task &task) { fill(64); task.step(96); }
      template <class Op> void measure(Op op) { op.start(128); }`,
    'main.cu': `
      #include "steps.h"
      void fill(int threads) { k<<<1, threads>>>(); } // => 1, 64
      struct Gpu : Task { void step(int threads) override { k<<<2, threads>>>(); } }; // => 2, 96
      struct Op { void start(int threads) { k<<<3, threads>>>(); } }; // => 3, 128
      int main() { Gpu gpu; drive(gpu); measure(Op()); }`,
  });

  const NAMESAKES = {
    "a kernel's local": '__global__ void add(float *out) { float sum = 0; *out = sum; }',
    "a kernel's parameter": '__global__ void add(float *out, float sum) { *out = sum; }',
    'a device function': '__device__ float sum(float x); __global__ void add(float *out) { *out = sum(1.f); }',
    "a host function's local": 'int count(int n) { int sum = n; return sum < 4 ? 4 : sum; }',
    'a field': 'struct Totals { int sum; }; int count(Totals totals) { return totals.sum; }',
    "a library's function": 'void report(Tensor values) { torch::sum(values); }',
  };
  for (const [what, code] of Object.entries(NAMESAKES))
    evaluates(
      `does not hide the launcher's fault if it is ${what}`,
      `${code}
      static void step(int threads) { k<<<1, dim3(threads, 32)>>>(); } // => 1, 33x32 ! block-threads
      void sum() { step(33); }`,
    );

  const CALLS = {
    'a call': 'sum();',
    'a call from the global scope': 'int sum = 0; ::sum();',
    'a pointer': 'auto run = &sum; run();',
    "a namespace's using declaration": 'api::sum();',
  };
  for (const [what, code] of Object.entries(CALLS))
    evaluates(
      `is not supposed where ${what} is on a branch that never runs`,
      `void sum() { k<<<1, 2048>>>(); } // => silent
      namespace api { using ::sum; }
      int main() { if (sizeof(int) == 8) { ${code} } }`,
    );
});

async function indexOf(source) {
  const unit = await parseSource(source);
  return new UnitIndex(declareUnit(unit, undefined), unit.declarations);
}

describe('code that only seems to call a launcher', () => {
  const LOOK_ALIKES = {
    'device code, which calls no host function': '__device__ int fold(Tile tile) { return tile.init(); }',
    'a parameter of that name': 'int fold(int init) { return init + 1; }',
    'a free function of that name': 'int fold() { return init(); }',
  };
  for (const [what, code] of Object.entries(LOOK_ALIKES))
    it(`is no launcher if it is ${what}`, async () => {
      const index = await indexOf(`
        struct Cluster { static void init() { k<<<1, 32>>>(); } };
        ${code}
        void host(Cluster cluster) { cluster.init(); }
        template <class T> void dependent(T cluster) { cluster.template init<>(); }
        struct Derived : Cluster { void inherited() { init(); } };`);
      const launchers = index.definitions.filter(({ body }) => index.launches(body)).map(({ name }) => name);
      assert.deepEqual(launchers.sort(), ['dependent', 'host', 'inherited', 'init']);
    });
});
