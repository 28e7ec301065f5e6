import assert from 'node:assert/strict';
import fc from 'fast-check';
import { type Reaches, reachOf, unitedReaches } from '../../server/src/evaluate/paths/reach';
import { newLocal } from '../../server/src/evaluate/paths/state';
import { evaluates } from './support';

describe('what one path does', () => {
  evaluates(
    'lets out no variable of another path, whichever is written first',
    `
    void keep(int *), work();
    void before(bool c) {
      int threads = 2048;
      if (c) { keep(&threads); return; }
      work();
      k<<<1, threads>>>(); // => 1, 2048 ! block-threads block-dim
    }
    void after(bool c) {
      int threads = 2048;
      if (!c) {
        work();
        k<<<1, threads>>>(); // => 1, 2048 ! block-threads block-dim
      } else keep(&threads);
    }`,
  );

  evaluates(
    'holds for all once they have met',
    `
    void keep(int *), work();
    void run(bool c) {
      int threads = 64;
      if (c) keep(&threads);
      threads = 2048;
      work();
      k<<<1, threads>>>(); // => 1, ?
    }`,
  );

  evaluates(
    'holds in the next iteration of a loop',
    `
    int *kept;
    void work();
    void run(int n) {
      int threads;
      for (int i = 0; i < n; i++) {
        threads = 2048;
        work();
        k<<<1, threads>>>(); // => 1, ?
        kept = &threads;
      }
    }`,
  );

  evaluates(
    'holds in the handler of what unseen code throws',
    `
    void keep(int *), work();
    void run() {
      int threads = 64;
      try { keep(&threads); return; } catch (...) {
        threads = 2048;
        work();
        k<<<1, threads>>>(); // => 1, ?
      }
    }`,
  );

  evaluates(
    'makes no placeholder of an initial 0 on a path that it never meets',
    `
    void run(bool c) {
      int threads = 0;
      if (c) { threads = 128; return; }
      k<<<1, threads>>>(); // => 1, 0 ! zero-dim
    }
    void met(bool c) {
      int threads = 0;
      if (c) threads = 128;
      k<<<1, threads>>>(); // => 1, 128
    }`,
  );

  evaluates(
    'proves a constant, though another path only learns the same size from a test',
    `
    void run(int n, bool c) {
      int threads = 2048;
      if (c) {
        if (n != 2048) return;
        threads = n;
      }
      k<<<1, threads>>>(); // => 1, 2048 ! block-dim block-threads
    }`,
  );

  evaluates(
    'lets out no global of another entry point',
    `
    static int threads;
    int spare;
    void keep(int &);
    void first() { keep(spare); k<<<1, 1>>>(); } // => 1, 1
    void second(int *p) {
      threads = 2048;
      *p = 1;
      k<<<1, threads>>>(); // => 1, 2048 ! block-threads block-dim
    }`,
  );

  evaluates(
    'may still write a global that any function of the unit lends',
    `
    static int threads;
    void keep(int &);
    void second(int *p) {
      threads = 2048;
      *p = 1;
      k<<<1, threads>>>(); // => 1, ?
    }
    void first() { keep(threads); }`,
  );
});

describe('the reaches of two paths', () => {
  const locals = Array.from({ length: 8 }, (_, slot) => newLocal(`v${slot}`, undefined, slot));
  const levels = fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 8, maxLength: 8 });
  const listOf = (all: number[]) =>
    all.reduce<Reaches>(
      (earlier, reach, slot) => (reach ? { local: locals[slot]!, reach, earlier } : earlier),
      undefined,
    );

  it('unite to the farther of each, and to the first if the second adds nothing', () => {
    fc.assert(
      fc.property(levels, levels, (a, b) => {
        const first = listOf(a);
        const united = unitedReaches(first, listOf(b));
        assert.deepEqual(
          locals.map((local) => reachOf(united, local)),
          a.map((reach, slot) => Math.max(reach, b[slot]!)),
        );
        assert.equal(
          united === first,
          a.every((reach, slot) => reach >= b[slot]!),
        );
      }),
      { seed: 1 },
    );
  });
});
