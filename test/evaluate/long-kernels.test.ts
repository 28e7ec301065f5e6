import assert from 'node:assert/strict';
import { check, diagnosticsOf } from '../support/check';

/** Each statement of the padding has 10 tokens. */
function reportOn(tokens: number, launches: string) {
  const padding = Array.from({ length: tokens / 10 }, (_, i) => `x = x * 0.5f + p[${i}];`).join(' ');
  const report = check(`
    template <int Tag> __global__ void sum(float *p) {
      __shared__ float s[64];
      float x = Tag; ${padding}
      s[threadIdx.x] = x; __syncthreads(); p[0] = s[0];
    }
    void run(float *p) { ${launches} cudaGetLastError(); }`);
  return {
    overruns: diagnosticsOf(report).filter(({ code }) => code === 'shared-index').length,
    unchecked: report.files.flatMap(({ notes }) => notes).some((note) => note.includes('kernel is too long')),
  };
}

const instantiations = (count: number) =>
  Array.from({ length: count }, (_, i) => `sum<${i}><<<1, 128>>>(p);`).join(' ');

describe('a long kernel', () => {
  it('is held against its launch', () => {
    assert.deepEqual(reportOn(5000, 'sum<0><<<1, 128>>>(p);'), { overruns: 1, unchecked: false });
    assert.deepEqual(reportOn(5000, 'sum<0><<<1, 64>>>(p);'), { overruns: 0, unchecked: false });
  });

  it('is read once for all launches of one instantiation', () => {
    assert.deepEqual(reportOn(5000, 'sum<0><<<1, 128>>>(p); '.repeat(4)), { overruns: 4, unchecked: false });
  });

  it('earns a note for the instantiations past the limit, which a short one does not have', () => {
    assert.deepEqual(reportOn(5000, instantiations(4)), { overruns: 2, unchecked: true });
    assert.deepEqual(reportOn(1000, instantiations(20)), { overruns: 20, unchecked: false });
  });

  it('earns a note where one instantiation is past the limit', () => {
    assert.deepEqual(reportOn(13_000, instantiations(1)), { overruns: 0, unchecked: true });
  });
});
