import assert from 'node:assert/strict';
import { findRule } from '../../server/src/rules/index';
import { diagnosticsOf } from '../support/check';
import { checkWithNvcc } from '../support/check-with-nvcc';
import { requireTool } from '../support/tools';
import { assertCompiles } from './compile';
import { applyFix, diagnosticsIn, program } from './snippet';

const optIn = (kernel: string, bytes: string) =>
  `cudaFuncSetAttribute(${kernel}, cudaFuncAttributeMaxDynamicSharedMemorySize, ${bytes});`;
const CHECK =
  'if (cudaError_t error = cudaGetLastError()) fprintf(stderr, "%s:%d: %s\\n", __FILE__, __LINE__, cudaGetErrorString(error));';
const TYPED = 'template <class T> __global__ void typed(T *p) { extern __shared__ char raw[]; p[0] = raw[0]; }';

/** In a source, `«old→new»` marks what the fix changes. Every other character must stay. */
const FIXES: Record<string, Record<string, string>> = {
  'shared-memory-opt-in': {
    'adds the call on its own line': program(
      `  const int bytes = 65536;\n  «→${optIn('pooled', 'bytes')}\n  »pooled<<<1, 32, bytes>>>(p);`,
    ),
    'keeps CRLF and tabs': program(`\t«→${optIn('pooled', '65536')}\n\t»pooled<<<1, 32, 65536>>>(p);`).replaceAll(
      '\n',
      '\r\n',
    ),
    'stays under a bare if': program(
      `if (n) «→{ ${optIn('pooled', '65536')} »pooled<<<1, 32, 65536>>>(p);«→ }» else p = 0;`,
    ),
    'stays under a pragma of OpenMP': program(
      `#pragma omp single \\\n  nowait\n«→{ ${optIn('pooled', '65536')} »pooled<<<1, 32, 65536>>>(p);«→ }»`,
    ),
    'names the instantiation': program(
      `p++; «→${optIn('typed<float>', '50000')} »typed<float><<<1, 32, 50000>>>(p);`,
      TYPED,
    ),
    'names a deduced instantiation': program(
      `«→${optIn('static_cast<void (*)(float*)>(typed)', '50000')}\n»typed<<<1, 32, 50000>>>(p);`,
      TYPED,
    ),
    'leaves the limit alone for smaller sizes': program(
      'go(p, 1024); go(p, 60000);',
      `static void go(float *p, int bytes) { «→if (bytes > 49152) ${optIn('pooled', 'bytes')} »pooled<<<1, 32, bytes>>>(p); }`,
    ),
    'raises a number': program(`${optIn('pooled', '«56 * 1024→65536»')}\npooled<<<1, 32, 65536>>>(p);`),
    'raises a number in a macro': program(
      'GO(1000); GO(65536);',
      `#define GO(bytes) { ${optIn('pooled', '«50000→65536»')} pooled<<<1, 32, bytes>>>(p); }`,
    ),
    'leaves a shared helper alone': program(
      `allow(pooled, 50000);\n«→${optIn('pooled', '65536')}\n»pooled<<<1, 32, 65536>>>(p);`,
      `template <class K> void allow(K kernel, int bytes) { ${optIn('kernel', 'bytes')} }`,
    ),
  },
  'block-threads': {
    'lowers a macro': program('k<<<1, dim3(SIDE, SIDE)>>>(p);', '#define SIDE «64→32»'),
    'lowers the axis that is over': program('k<<<1, dim3(«33→32», 32)>>>(p);'),
    'keeps a square square': program('dim3 b(«64→32», «64→32»); k<<<1, b>>>(p);'),
    'keeps the suffix': program('const unsigned t = «2000u→1024u»; k<<<1, t>>>(p);'),
    'lowers the constant, not the warp size': program('k<<<1, 32 * kWarps>>>(p);', 'constexpr int kWarps = «40→32»;'),
    'lowers a grid that spells the size again': program('k<<<(n + «2047→1023») / «2048→1024», «2048→1024»>>>(p);'),
    'lowers it in a float': program('k<<<ceil(n / «2048.0f→1024.0f»), «2048→1024»>>>(p);'),
    'lowers it on each axis': program(
      'k<<<dim3(up(n, «64→32»), (64 + «63→31») / «64→32»), dim3(«64→32», «64→32»)>>>(p);',
      'static int up(int a, int b) { return (a + b - 1) / b; }',
    ),
    'leaves a grid that follows the block': program('const int t = «2048→1024»; k<<<(n + t - 1) / t, t>>>(p);'),
    'lowers the padding beside a constant': program('const int t = «2048→1024»; k<<<(n + «2047→1023») / t, t>>>(p);'),
    'leaves a grid of another divisor': program('k<<<(n + 4095) / 4096, «2048→1024»>>>(p);'),
    'lowers a shift': program('k<<<1, 1 << «11→10»>>>(p);'),
  },
  'block-dim': { 'lowers z': program('k<<<1, dim3(2, 1, «100→64»)>>>(p);') },
  'launch-bounds': {
    'lowers to the bound': program(
      'int t = «512→192»; bounded<<<1, t>>>();',
      '__global__ void __launch_bounds__(192) bounded() {}',
    ),
  },
  'zero-dim': { 'rounds up': program('const int count = 100; each<<<«→(»count«→ + 255)» / 256, 256>>>(p, count);') },
  'grid-truncates': {
    'rounds up where the grid is computed': program(
      'const int t = 128; int blocks = «→(»n * m«→ + t - 1)» / t; each<<<blocks, t>>>(p, n * m);',
    ),
    'rounds up inside ceil': program(
      'each<<<ceil(«→(»1000«→ + LANES - 1)» / LANES), LANES>>>(p, 1000);',
      '#define LANES 256',
    ),
  },
  'swapped-config': {
    'exchanges the arguments': program('k<<<«256→(n + 255) / 256», /* keep */ «(n + 255) / 256→256»>>>(p);'),
  },
  'dim3-comma': {
    'adds the type to an initialiser': program('dim3 b = «→dim3»(32, 8); k<<<1, b>>>(p);'),
    'adds the type in the launch': program('k<<<«→dim3»(4, 4), 32>>>(p);'),
  },
  'unchecked-launch': {
    'adds the check and its header': `// Licence\n«→#include <stdio.h>\n»${program(`  k<<<1, 32>>>(p); // go«→\n  ${CHECK}»`)}`,
    'stays under a bare if': `#include <cstdio>\n${program(`if (n) «→{ »k<<<1, 32>>>(p);«→ ${CHECK} }»\nelse p = 0;`)}`,
  },
};

const NO_FIX = {
  'shared-memory-opt-in': program('GO();', '#define GO() pooled<<<1, 32, 65536>>>(p)'),
  'block-threads': program('const int count = 500000; k<<<1, (count + 99) / 100>>>(p);'),
  'grid-truncates': program('each<<<512 / 256, 256>>>(p, 1000);'),
};

const MARK = /«([^→]*)→([^»]*)»/g;
const before = (marked: string) => marked.replace(MARK, '$1');
const after = (marked: string) => marked.replace(MARK, '$2');

function findingOf(code: string, source: string) {
  const diagnostics = diagnosticsIn(source, code === 'unchecked-launch' ? { rules: { [code]: 'info' } } : {});
  return diagnostics.find((diagnostic) => diagnostic.code === code);
}

describe('fixes', () => {
  for (const [code, sources] of Object.entries(FIXES)) {
    for (const [title, marked] of Object.entries(sources)) {
      it(`${code} ${title}`, () => {
        const [fix] = findingOf(code, before(marked))?.fixes ?? [];
        assert.ok(fix, 'No fix is offered.');
        assert.equal(fix.safe, code === 'shared-memory-opt-in');
        assert.equal(applyFix(before(marked), fix), after(marked));
        assert.equal(findingOf(code, after(marked)), undefined);
      });
    }
  }

  for (const [code, source] of Object.entries(NO_FIX))
    it(`${code} offers none that would be wrong`, () => assert.deepEqual(findingOf(code, source)?.fixes, []));

  it('leaves the step of a loop that grows the block', () => {
    const source = program('int threads = 32; while (threads < 2000) threads *= 2; k<<<1, threads>>>(p);');
    assert.deepEqual(findingOf('block-threads', source)?.fixes, []);
  });

  it('does not call it safe to raise an opt-in past what one of the GPUs accepts', () => {
    const source = program(
      'GO(1000); GO(80000);',
      `#define GO(bytes) { ${optIn('pooled', '65536')} pooled<<<1, 32, bytes>>>(p); }`,
    );
    const [finding] = diagnosticsIn(source, { gpu: 'any' });
    assert.deepEqual(
      finding!.fixes.map(({ title, safe }) => [title, safe]),
      [['Raise the opt-in to 80,000 bytes', false]],
    );
  });

  it('give programs that compile', function () {
    requireTool(this, 'nvcc');
    assertCompiles(Object.values(FIXES).flatMap((sources) => Object.values(sources).map(after)));
  });

  it('registers shrinks the block to what fits', async function () {
    requireTool(this, 'nvcc');
    const { bad, gpu } = findRule('registers')!.docs;
    const [finding] = diagnosticsOf(await checkWithNvcc(bad, { gpu }));
    const fixed = applyFix(bad, finding!.fixes[0]!);
    assert.match(finding!.message, new RegExp(`enough for ${/<<<1, (\d+)>>>/.exec(fixed)![1]} threads`));
    assert.deepEqual(diagnosticsOf(await checkWithNvcc(fixed, { gpu })), []);
  });
});
