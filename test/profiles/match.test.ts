import assert from 'node:assert/strict';
import type { Triple } from '../../server/src/gpu/gpu';
import { compareBlocks } from '../../server/src/profiles/fastest';
import { matchProfiles, type Measured } from '../../server/src/profiles/match';
import type { Runs } from '../../server/src/profiles/profile';
import { Tally } from '../../server/src/profiles/tally';
import { describeComparison } from '../../server/src/profiles/wording';
import { check, launchesOf } from '../support/check';

type Given = Pick<Runs, 'name'> & Partial<Runs>;

const along = (size: number): Triple<number> => [size, 1, 1];
const ran = (name: string, grid: number, block: number, microseconds = 1): Given => ({
  name,
  grid: along(grid),
  block: along(block),
  microseconds,
});

function kernelsOf(runs: readonly Given[]) {
  const tally = new Tally();
  runs.forEach(tally.add);
  return tally.kernels();
}

/** For each launch, the blocks of its runs. `!` marks one that the source does not give. */
function matched(source: Parameters<typeof check>[0], ...runs: Given[]): string[] {
  const report = check(source);
  const measuredOf = matchProfiles(report, [
    { path: '/p', profiler: 'nvprof', kernels: kernelsOf(runs), warnings: [] },
  ]);
  return launchesOf(report).map((launch) =>
    measuredOf(launch)
      .map(({ block, agrees }) => `${block[0]}${agrees ? '' : '!'}`)
      .join(' '),
  );
}

describe('matching a profile to launches', () => {
  const TWICE = '__global__ void k(int) {}\nvoid f(int n) { k<<<n, 64>>>(0); k<<<n, 128>>>(0); }';

  it('gives runs to the launches whose sizes agree', () => {
    assert.deepEqual(matched(TWICE, ran('k(int)', 5, 128), ran('k(int)', 5, 64), ran('other(int)', 5, 64)), [
      '64',
      '128',
    ]);
  });

  it('marks runs that the source no longer gives', () => {
    assert.deepEqual(matched(TWICE, ran('_Z1ki', 5, 32)), ['32!', '32!']);
  });

  it('fills in an unknown block, the longest runs first', () => {
    const source = '__global__ void k() {}\nvoid f(int b) { k<<<1, b>>>(); }';
    assert.deepEqual(matched(source, ran('k()', 1, 32, 1), ran('k()', 1, 96, 2)), ['96 32']);
  });

  it('tells instantiations apart', () => {
    const source =
      'template <class T> __global__ void k() {}\nvoid f(int b) { k<float><<<1, b>>>(); k<int><<<1, b>>>(); }';
    const runs = [ran('void k<int>()', 1, 32), ran('void k<float>()', 1, 64), ran('void k<double>()', 1, 96)];
    assert.deepEqual(matched(source, ...runs), ['64', '32']);
  });

  it('tells namespaces apart, and matches nothing to a name without one', () => {
    const source =
      'namespace a { __global__ void k() {} }\nnamespace b { __global__ void k() {} }\nvoid f(int n) { a::k<<<1, n>>>(); b::k<<<1, n>>>(); }';
    assert.deepEqual(matched(source, ran('b::k()', 1, 32)), ['', '32']);
    assert.deepEqual(matched(source, ran('k', 1, 32)), ['', '']);
  });

  it('matches nothing to a name that two files define, whatever their sizes', () => {
    const file = (block: number) => `static __global__ void k() {}\nvoid f${block}() { k<<<1, ${block}>>>(); }`;
    assert.deepEqual(matched({ 'a.cu': file(32), 'b.cu': file(64) }, ran('k()', 1, 32)), ['', '']);
  });

  it('matches nothing where two overloads ran', () => {
    assert.deepEqual(matched(TWICE, ran('k(int)', 5, 64), ran('k(float)', 5, 64)), ['', '']);
  });

  it("does not give a library's kernel to its namesake", () => {
    const theirs = [ran('at::native::k(int)', 5, 32), ran('_ZN3cub1kEi', 5, 32)];
    assert.deepEqual(matched(TWICE, ...theirs), ['', '']);
    assert.deepEqual(matched(TWICE, ...theirs, ran('k(int)', 5, 64)), ['64', '']);
  });

  it('finds a kernel in inline and unnamed namespaces, and in one that a macro of the build names', () => {
    const within = (outer: string) =>
      `namespace ${outer} { inline namespace v1 { namespace { __global__ void k() {} } } void f() { k<<<1, 32>>>(); } }`;
    for (const name of ['lib::v1::<unnamed>::k()', '_ZN3lib2v112_GLOBAL__N_11kEv'])
      for (const outer of ['lib', 'LIB_NAMESPACE']) assert.deepEqual(matched(within(outer), ran(name, 1, 32)), ['32']);
  });

  it('tells overloads apart by their parameters, and matches nothing to a name without them', () => {
    const kernels = '__global__ void k(const float *) {}\n__global__ void k(int *, unsigned) {}\n';
    const one = `${kernels}void f(const float *p, int b) { k<<<1, b>>>(p); }`;
    const both = `${one}\nvoid g(int *p, int b) { k<<<1, b>>>(p, 0u); }`;
    assert.deepEqual(matched(one, ran('k(int *, unsigned int)', 1, 64), ran('k', 1, 32)), ['']);
    assert.deepEqual(matched(both, ran('_Z1kPij', 1, 64), ran('k(const float *)', 1, 32)), ['32', '64']);
  });

  it("finds Numba's kernels by their module", () => {
    const module = 'from numba import cuda\n@cuda.jit\ndef add(x): pass\ndef f(x, b): add[1, b](x)\n';
    const files = { 'one.py': module, 'two.py': module };
    assert.deepEqual(matched(files, ran('cudapy::two::add$241(Array<float>)', 1, 32)), ['', '32']);
    assert.deepEqual(matched(files, ran('cudapy::__main__::add[abi:v1,cw51](Array<float>)', 1, 32)), ['', '']);
    assert.deepEqual(matched({ 'one.py': module }, ran('add(float *)', 1, 32)), ['']);
  });

  it("finds CuPy's kernel by its name in C++, and Triton's with or without its suffix", () => {
    const source = `import cupy, triton
kernel = cupy.RawKernel('extern "C" __global__ void scale(float* x) {}', 'scale')
@triton.jit
def soft(x): pass
def f(x, n, b):
    kernel((n,), (b,), (x,))
    soft[(n,)](x)
`;
    assert.deepEqual(matched({ 'm.py': source }, ran('scale', 1, 32), ran('soft_0d1d', 1, 128)), ['32', '128']);
    assert.deepEqual(matched({ 'm.py': source }, ran('kernel', 1, 32), ran('soft', 1, 128)), ['', '128']);
  });
});

describe('the fastest block', () => {
  const verdicts = (runs: Given[], library?: string): string[] => {
    const measured = kernelsOf(runs).map((one): Measured => ({
      ...one,
      profile: '/p',
      profiler: 'nvprof',
      agrees: true,
    }));
    return compareBlocks(measured, library).map(describeComparison);
  };

  it('is named among grids that round up one count', () => {
    assert.deepEqual(
      verdicts([ran('k', 782, 128, 12), ran('k', 391, 256, 10), ran('k', 98, 1024, 1500), ran('k', 10, 64)]),
      ['Over the same work, block 256 was fastest: 10 µs, against 12 µs for 128, 1.5 ms for 1,024.'],
    );
  });

  it("may be a template's argument", () => {
    assert.equal(verdicts([ran('void k<128>()', 8, 128), ran('void k<256>()', 4, 256)]).length, 1);
  });

  it('is not named across other work, types or GPUs', () => {
    assert.deepEqual(verdicts([ran('k', 100, 128), ran('k', 100, 256)]), []);
    assert.deepEqual(verdicts([ran('k', 1, 32), ran('k', 1, 1024)]), []);
    assert.deepEqual(verdicts([ran('void k<float>()', 8, 128), ran('void k<double>()', 4, 256)]), []);
    assert.deepEqual(
      verdicts([
        { ...ran('k', 8, 128), device: 'T4' },
        { ...ran('k', 4, 256), device: 'L4' },
      ]),
      [],
    );
  });

  it('is named among equal grids in Triton', () => {
    assert.equal(verdicts([ran('k', 100, 128), ran('k', 100, 256)], 'Triton').length, 1);
    assert.deepEqual(verdicts([ran('k', 8, 128), ran('k', 4, 256)], 'Triton'), []);
  });
});
