import assert from 'node:assert/strict';
import { diagnosticsOf, launchesOf } from '../support/check';
import { applyEdits, textAt } from '../rules/snippet';
import { alarmsIn, checkPython, notebook, notesIn, NUMBA, sizesIn, TRITON } from './snippet';

const FAULTY = `${NUMBA}def run(a):\n    t = 2048\n    k[1, \\\n        t](a)\n`;
const INLINE = `from torch.utils.cpp_extension import load_inline
SOURCE = f"""
__global__ void fill(float *p) {{}}
void run(float *p) {{ fill<<<1, {32 * 64}>>>(p); }}
"""
load_inline("m", cpp_sources="", cuda_sources=SOURCE)
`;

const CUPY = 'import cupy\nc = cupy.RawKernel("__global__ void c() {}", "c")\ndef run():\n';

const places = (source) =>
  launchesOf(checkPython(source)).map(({ at }) => [at.cell, at.line, at.column].filter(Boolean).join(':'));

describe('Python files', () => {
  it('gives one result for each way in which a file is saved', () => {
    for (const text of [FAULTY, INLINE]) {
      const findings = (saved) =>
        diagnosticsOf(checkPython({ 'main.py': saved })).map(({ message, location }) => [message, location.line]);
      const forms = [
        text.replaceAll('\n', '\r\n'),
        text.replaceAll('\n', '\r'),
        text.replaceAll('    ', '\t'),
        text.trimEnd(),
      ];
      const withMarks = [Buffer.from(`\uFEFF${text}`), Buffer.from(`\uFEFF${text}`, 'utf16le')];
      assert.ok(findings(text).length > 0);
      for (const form of [...forms, ...withMarks]) assert.deepEqual(findings(form), findings(text));
    }
  });

  it('places a finding in C++ where Python writes it', () => {
    assert.deepEqual(places(INLINE), ['4:27']);
    assert.equal(textAt(INLINE, diagnosticsOf(checkPython(INLINE))[0]!.location), '{32 * 64}');
  });

  it('reads a kernel from the file that is named', () => {
    const files = {
      'gpu/k.cu': 'extern "C" __global__ void __launch_bounds__(128) k() {}',
      'gpu/main.py':
        'import os, cupy\ncode = open(os.path.join(os.path.dirname(__file__), "k.cu")).read()\ncupy.RawKernel(code, "k")((1,), (256,), ())',
    };
    assert.deepEqual(alarmsIn(files), ['launch-bounds']);
  });

  it('checks what follows a line that does not parse, and tells of a launch in one', () => {
    assert.deepEqual(alarmsIn(`${NUMBA}def broken(:\n    pass\ndef run():\n    k[1, 2048](0)\n`), ['block-threads']);
    assert.deepEqual(notesIn(`${NUMBA}k[1, 32](0)\n1 → 2\n`), []);
    assert.match(notesIn(`${NUMBA}k[1, 32](0 → 1)\n`).join(), /Line 12: This does not parse/);
  });

  it('reads lines inside brackets, however they are indented', () => {
    const source = `${NUMBA}def run(a):\n    k[\n   (1, 1),  # grid (\n (64, 64),\n](a)\n    k[1, (64, 64)](a)  # cuda-launch-lint-disable-line\n`;
    assert.deepEqual([alarmsIn(source), notesIn(source)], [['block-threads'], []]);
  });

  it("demands a known block of Triton's launches, but no shared size", () => {
    const unknown = (call) =>
      diagnosticsOf(
        checkPython(`${TRITON}def f(w):\n    k[1,](0${call})`, { rules: { 'unknown-size': 'error' } }),
      ).filter(({ code }) => code === 'unknown-size').length;
    assert.deepEqual([unknown(''), unknown(', num_warps=w')], [0, 1]);
  });

  it('leaves out environments, installed packages, and Python that uses no GPU', () => {
    const files = {
      'env/pyvenv.cfg': '',
      'env/bin/a.py': FAULTY,
      'lib/site-packages/b.py': FAULTY,
      '.ipynb_checkpoints/c.ipynb': notebook(FAULTY),
      'web.py': 'routes[1, 2048](0)',
      'own.py': FAULTY,
    };
    assert.deepEqual(
      checkPython(files).files.map(({ path }) => path.split(/[\\/]/).at(-1)),
      ['own.py'],
    );
  });

  it('is quick over a long list of imports', () => {
    const names = Array.from({ length: 60 }, (_, i) => `name${i}`).join(', ');
    assert.deepEqual(sizesIn(`from pkg import ${names}\n${NUMBA}k[1, 32](0)`), ['1 / 32']);
  });

  it('honours comments, but not their text in a string', () => {
    assert.deepEqual(alarmsIn(`${NUMBA}k[1, (64, 64)](0)  # cuda-launch-lint-disable-line block-threads`), []);
    assert.deepEqual(
      alarmsIn(`${NUMBA}k[1, (64, 64)](0)  # noqa: E501  # cuda-launch-lint-disable-line block-threads  # why`),
      [],
    );
    assert.deepEqual(alarmsIn(`${NUMBA}# cuda-launch-lint-disable-next-line\nk[1, 2048](0)`), []);
    assert.deepEqual(alarmsIn(`${NUMBA}k[1, (64, 64)]("# cuda-launch-lint-disable-line")`), ['block-threads']);
  });

  const FIXES = [
    ['a = np.zeros(1000)\neach[a.size // 256, 256](a)', 'a = np.zeros(1000)\neach[(a.size + 255) // 256, 256](a)'],
    ['each[np.ceil(1000 / 256), 256](np.zeros(1000))', 'each[int(np.ceil(1000 / 256)), 256](np.zeros(1000))'],
    ['each[1024 / 256, 256](np.zeros(1024))', 'each[1024 // 256, 256](np.zeros(1024))'],
    [
      'def f(n):\n    t = 256\n    b = (n + t - 1) // t\n    k[t, b](0)',
      'def f(n):\n    t = 256\n    b = (n + t - 1) // t\n    k[b, t](0)',
    ],
    [
      'def f(a):\n    t = 2048\n    each[math.ceil(a.size / t), t](a)',
      'def f(a):\n    t = 1024\n    each[math.ceil(a.size / t), t](a)',
    ],
    ['each[4, 2048](np.zeros(8192))', 'each[8, 1024](np.zeros(8192))'],
    [
      `${CUPY}    c((1,), (32,), (), shared_mem=64 * 1024)`,
      `${CUPY}    c.max_dynamic_shared_size_bytes = 64 * 1024\n    c((1,), (32,), (), shared_mem=64 * 1024)`,
    ],
  ];
  for (const [before, after] of FIXES)
    it(`mends ${before.split('\n').at(-1).trim()}`, () => {
      const [fix] = diagnosticsOf(checkPython(NUMBA + before)).flatMap(({ fixes }) => fixes);
      assert.equal(applyEdits(NUMBA + before, fix.edits), NUMBA + after);
      assert.deepEqual(alarmsIn(NUMBA + after), []);
    });

  it('writes no value that Python puts in into C++', () => {
    const kernel =
      '__global__ void k(float *y, int n) {{ int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] = 1; }}';
    const fixesWith = (size) =>
      diagnosticsOf(
        checkPython(
          `from torch.utils.cpp_extension import load_inline\nT = 256\nload_inline("m", "", f'''${kernel}\nvoid f(float *y) {{ int n = 1000; k<<<n / ${size}, ${size}>>>(y, n); }}''')`,
        ),
      ).flatMap(({ fixes }) => fixes.map(({ title }) => title));
    assert.deepEqual([fixesWith('{T}'), fixesWith('256')], [[], ['Round the grid up']]);
  });

  it('makes no tuple of a grid function that gives a number', () => {
    const [diagnostic] = diagnosticsOf(checkPython(`${TRITON}grid = lambda meta: 4\nk[grid](0)`));
    assert.deepEqual([diagnostic.code, diagnostic.fixes], ['size-type', []]);
  });

  it('finds the libraries behind a module of the workspace', () => {
    const main = 'from compat import cuda\n@cuda.jit\ndef k():\n    pass\nk[1, 2048]()';
    assert.deepEqual(alarmsIn({ 'compat.py': 'from numba import cuda', 'main.py': main }), ['block-threads']);
  });

  it('shrinks no block that the kernel or other code can see', () => {
    const seeing = (line) => `@cuda.jit\ndef sees(a):\n    ${line}\nsees[4, 2048](0)`;
    const programs = [
      't = 2048\neach[4, t](0)\nprint(t)',
      'T = 2048\ndef f():\n    each[4, T](0)',
      'def f(t):\n    each[4, t](0)\nf(2048)',
      seeing('a[cuda.threadIdx.x] = 0'),
      seeing('cuda.syncthreads()'),
      seeing('unseen(a)'),
    ];
    for (const program of programs) {
      const diagnostics = diagnosticsOf(checkPython(NUMBA + program));
      assert.ok(diagnostics.length > 0);
      assert.deepEqual(
        diagnostics.flatMap(({ fixes }) => fixes).filter(({ title }) => title.startsWith('Shrink')),
        [],
        program,
      );
    }
  });
});

describe('notebooks', () => {
  const inCells = (...cells) => ({ 'main.ipynb': notebook(...cells) });

  it('shares names among cells, counts every cell, and passes over magics', () => {
    const files = inCells(
      '# Title',
      `!pip install numba\n%matplotlib inline\n${NUMBA}`,
      't = 2048\nnames = !ls',
      '%%time\nk[1, t](0)',
      '%timeit -n 5 k[2, 64](0)',
    );
    assert.deepEqual(sizesIn(files), ['1 / 2048', '2 / 64']);
    assert.deepEqual(places(files), ['4:2:1', '5:1:14']);
  });

  it('knows what `%%timeit` keeps to itself, and that `%run` may assign anything', () => {
    const files = inCells(
      `${NUMBA}t = u = 2048`,
      '%%timeit t = 256\nk[1, t](0)',
      'r = %timeit -o k[1, t](0)',
      '%run settings.py\nk[u + 1, 32](0)',
    );
    assert.deepEqual(sizesIn(files), ['1 / 256', '1 / 2048', '? / 32']);
  });

  it('takes the macros of the line that compiles a file', () => {
    const program =
      '%%writefile b.cu\n#ifndef T\n#define T 2048\n#endif\n__global__ void k() {}\nint main() { k<<<1, T>>>(); }';
    assert.deepEqual(sizesIn(inCells(program, '!nvcc -DT=256 b.cu -o b')), ['1 / 256']);
    assert.deepEqual(alarmsIn(inCells(program, '!nvcc -DT=256 b.cu\n!nvcc b.cu')), []);
    assert.deepEqual(alarmsIn(inCells(program, '!nvcc b.cu')), ['block-threads']);
  });

  it('goes on after a cell that raises', () => {
    assert.deepEqual(sizesIn(inCells(NUMBA, 't = 64\nraise ValueError', 'k[1, t](0)')), ['1 / 64']);
  });

  it('reads CUDA cells as C++, with the headers that other cells write', () => {
    const program = '#include "sizes.h"\n__global__ void k() {}\nint main() { k<<<1, THREADS>>>(); }';
    const files = inCells(
      '%%writefile sizes.h\n#define THREADS 2048',
      `# @title Run\n%%cuda\n${program}`,
      `%%writefile b.cu\n${program}`,
      `%%bash\n${program}`,
    );
    assert.deepEqual(sizesIn(files), ['1 / 2048', '1 / 2048']);
    assert.deepEqual(
      places(files).map((place) => place.slice(0, 3)),
      ['2:5', '3:4'],
    );
  });

  it('names one that is broken', () => {
    assert.match(notesIn({ 'main.ipynb': notebook(FAULTY).slice(0, -40) }).join(), /not checked.*JSON/i);
    assert.match(notesIn({ 'main.ipynb': notebook(FAULTY).slice(0, 40) }).join(), /not checked.*JSON/i);
  });
});
