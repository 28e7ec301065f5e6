import assert from 'node:assert/strict';
import { check, launchesOf } from '../support/check';
import { diagnosticsIn, program, textAt } from './snippet';

const summary = (source: string, settings = {}) =>
  diagnosticsIn(source, settings)
    .map(({ code, severity, folded }) => `${severity} ${code}${folded ? ' folded' : ''}`)
    .sort();

describe('checking a launch', () => {
  it('folds block-dim into block-threads, unless that is off', () => {
    const source = program('k<<<1, 2048>>>(p);');
    assert.deepEqual(summary(source), ['error block-dim folded', 'error block-threads']);
    assert.deepEqual(summary(source, { rules: { 'block-threads': 'off' } }), ['error block-dim']);
  });

  it('takes the severity from the settings', () => {
    assert.deepEqual(summary(program('k<<<1, 100>>>(p);'), { rules: { 'partial-warp': 'error' } }), [
      'error partial-warp',
    ]);
  });

  it('gives no advice on a launch that cannot start, even with its error turned off', () => {
    assert.deepEqual(summary(program('k<<<0, 100>>>(p);'), { rules: { 'zero-dim': 'off' } }), []);
  });

  it('gives one diagnostic for several callers, and leads to each and to the constant', () => {
    const declarations = '#define ROWS 32\nstatic void go(float *p, int x) { k<<<1, dim3(x, ROWS)>>>(p); }';
    const source = program('go(p, 33); go(p, 32); go(p, 64);', declarations);
    const atLaunch = diagnosticsIn(source).filter(({ location }) => textAt(source, location).startsWith('dim3'));
    const [diagnostic, ...others] = atLaunch;
    assert.deepEqual(others, []);
    assert.deepEqual(
      diagnostic!.related.map(({ location, message }) => `${textAt(source, location)}: ${message}`).sort(),
      ['ROWS: `ROWS` is 32', 'go(p, 33): `go` is called here', 'go(p, 64): `go` is called here'],
    );
  });

  it('calls a lambda by the name of its variable', () => {
    const [diagnostic] = diagnosticsIn(program('auto go = [&](int t) { k<<<1, dim3(t, 32)>>>(p); }; go(33);'));
    assert.ok(diagnostic!.related.some(({ message }) => message === '`go` is called here'));
  });

  it('marks the call that passes the bad size to a wrapper', () => {
    const wrapper =
      'template <class K, class... A> void start(K kernel, dim3 g, dim3 b, A... a) { kernel<<<g, b>>>(a...); }';
    const source = program('start(k, 1, dim3(64, 64), p); start(k, 1, dim3(8, 8), p);', wrapper);
    const marked = diagnosticsIn(source).map(({ location }) => textAt(source, location));
    assert.deepEqual(marked.sort(), ['b', 'dim3(64, 64)']);
  });

  it('says which configurations cannot start', () => {
    const [launch] = launchesOf(check(program('k<<<1, n ? 2048 : 64>>>(p);'), { gpu: 'sm_86' }));
    assert.deepEqual(
      launch!.configs.map(({ block, failsOn }) => [block[0].value, failsOn]),
      [
        [64, []],
        [2048, ['sm_86']],
      ],
    );
  });

  describe('behind a capability test that cannot be followed', () => {
    const guarded = (launch: string) =>
      program(`if (info().cc >= 800) { ${launch} }`, 'struct Info { int cc; }; Info info();');

    const large =
      'cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, 80000); pooled<<<1, 32, 80000>>>(p);';

    it('reports a fault of only some GPUs as may-exceed', () => {
      assert.deepEqual(summary(guarded(large), { gpu: 'Tesla T4' }), ['info may-exceed']);
    });

    it('names the test', () => {
      const [{ message }] = diagnosticsIn(guarded(large), { gpu: 'Tesla T4' });
      assert.match(message, / The launch fails unless a test of `info\(\)\.cc` keeps this GPU from it\.$/);
    });

    it('does not repeat as may-exceed what another caller proves', () => {
      const calls = 'if (info().cc >= 800) fill(p, 1); fill(p, 2);';
      const fill = `void fill(float *p, int blocks) { ${large.replace('<<<1', '<<<blocks')} }`;
      const source = program(calls, `struct Info { int cc; }; Info info(); ${fill}`);
      assert.deepEqual(summary(source, { gpu: 'Tesla T4' }), ['error shared-memory']);
    });

    it('keeps a fault of every GPU an error', () => {
      assert.deepEqual(summary(guarded('k<<<1, dim3(64, 64)>>>(p);'), { gpu: 'Tesla T4' }), ['error block-threads']);
    });
  });
});

describe('the text of a formula', () => {
  const TEXTS = [
    ['128', undefined],
    ['4 * 32', '4 × 32'],
    ['kThreads', 'kThreads'],
    ['shape', 'n'],
    ['shape.x * m', 'n × m'],
    ['(n + 31) & ~31', '(n + 31) & ~31'],
    ['kTotal', 'kTotal'],
    ['2 * kThreads', '2 × kThreads'],
    ['blocks', '⌈n/kThreads⌉'],
    ['(n * m + 127) / 128', '⌈n × m/128⌉'],
    ['(int)ceilf(n / 64.0f)', '⌈n/64⌉'],
    ['(int)ceil(n / 64)', '⌊n/64⌋'],
    ['(int)ceilf((float)(n / kThreads))', '⌊n/kThreads⌋'],
    ['(int)ceil((n + 63) / 64)', '⌈n/64⌉'],
    ['(int)sqrt(kThreads + 1)', undefined],
    ['kThreads / (int)sqrt(5)', 'kThreads/2'],
    ['2 * (int)(kThreads * 0.3)', '2 × ⌊kThreads × 0.3⌋'],
    ['n / tile.y', 'n/tile.y'],
    ['2 * tiles[1].x', '2 × tiles[1].x'],
    ['area(tile)', 'tile.x × tile.y'],
    ['area(dim3(n, m))', 'n × m'],
    ['n / 64 + (n % 64 != 0)', '⌈n/64⌉'],
    ['n / 64 + n % 64', 'n/64 + n % 64'],
    ['n / 64 + (n % 64 == 0)', 'n/64 + ?'],
    ['n / 64 + (n % 32 != 0)', 'n/64 + ?'],
    ['(n + 1) / (m * 2)', '(n + 1)/(m × 2)'],
    ['std::min(n, 1024)', 'min(n, 1024)'],
  ] as const;
  const DECLARATIONS = `constexpr int kThreads = 256, kTotal = 1 << 20;
    static int area(const dim3& of) { return of.x * of.y; }`;
  for (const [expression, expected] of TEXTS) {
    it(`of ${expression} is ${expected}`, () => {
      const body = `dim3 shape(n), tile(8, 4), tiles[2]; int blocks = (n + kThreads - 1) / kThreads; k<<<${expression}, 32>>>(p);`;
      const [launch] = launchesOf(check(program(body, DECLARATIONS)));
      const text = launch!.configs[0]!.grid[0].formula;

      assert.equal(text, expected);
    });
  }
});
