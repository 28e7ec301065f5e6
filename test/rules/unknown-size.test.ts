import assert from 'node:assert/strict';
import { diagnosticsIn, program, ruleTests } from './snippet';

describe('unknown-size', () => {
  const { fires, silent } = ruleTests('unknown-size', { rules: { 'unknown-size': 'error' } });

  fires('on a block, with the reason', 'k<<<1, n>>>(p);', /^\[n\] The block is not known: `n` is a parameter/);
  fires('on a shared size', 'pooled<<<1, 32, m>>>(p);', /^\[m\] The dynamic shared size is not known: `m`/);
  fires('beside a broken limit', 'pooled<<<1, 2048, m>>>(p);', /^\[m\] /);
  fires('on a launch that no call in sight leads to', '', /^\[w\] /, {
    declarations: 'void wide(float *p, int w, bool on) { if (on) k<<<1, w>>>(p); }\nint main() { wide(0, 32, false); }',
  });
  silent('for an unknown grid', 'k<<<n, 32>>>(p);');

  it('is off by default', () => {
    assert.deepEqual(
      diagnosticsIn(program('k<<<1, n>>>(p);')).filter(({ code }) => code === 'unknown-size'),
      [],
    );
  });
});
