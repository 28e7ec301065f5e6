import assert from 'node:assert/strict';
import path from 'node:path';
import { applyBaseline } from '../../server/src/baseline/apply';
import { baselineText, type Entry, readBaseline } from '../../server/src/baseline/format';
import type { Settings } from '../../server/src/workspace/settings';
import { check, diagnosticsOf, ROOT } from '../support/check';
import { makeFolder } from '../support/folders';

type Files = Record<string, string>;

function applied(source: string | Files, entries: readonly Entry[], settings?: Settings) {
  const files = typeof source === 'string' ? { 'main.cu': source } : source;
  const read = (file: string) => ({ path: file, text: files[path.relative(ROOT, file)] });
  return applyBaseline(check(files, settings), { path: path.join(ROOT, 'baseline.json'), entries }, read);
}

/** The lines of what shows after a change, and the number of entries that are left over. */
function after(old: string | Files, changed: string | Files, settings?: Settings, later = settings) {
  const { fresh } = applied(old, [], settings);
  assert.ok(fresh.length > 0);
  const { report, unused } = applied(changed, fresh, later);
  return { lines: diagnosticsOf(report).map(({ location }) => location.line), unused: unused.length };
}

const KERNEL = '__global__ void k(int n) {}\n';
const BAD = '  k<<<1, dim3(64, 32)>>>(0);\n';
const inFunction = (name: string, body: string) =>
  `void ${name}() {\n  ${name}_before();\n${body}  ${name}_after();\n}\n`;
const OLD = KERNEL + inFunction('f', BAD);
const HIDDEN = { lines: [], unused: 0 };

describe('a baseline', () => {
  const HARMLESS = {
    'lines above': `// A licence.\n\n#include <cstdio>\n${OLD}`,
    'a new function above': KERNEL + inFunction('g', '  k<<<1, 32>>>(0);\n') + inFunction('f', BAD),
    'new neighbours': KERNEL + inFunction('f', `  one();\n${BAD}  two();\n`),
    'a renamed function': OLD.replace('void f(', 'void renamed('),
    'a namespace, tabs and CRLF': `namespace n {\n${OLD.replace(/^/gm, '\t')}}\n`.replaceAll('\n', '\r\n'),
    'a launch laid out anew': OLD.replace('1, dim3(64, 32)', '1,\n dim3(\n64,32)'),
    'a formatter that breaks every line': OLD.replace(/[({,]/g, '\n$&\n'),
    'a comment on every line': OLD.replaceAll('\n', ' // } Note.\n').replace('64,', '64 /* x */,'),
    'another argument': OLD.replace('>>>(0)', '>>>(1)'),
  };
  for (const [change, text] of Object.entries(HARMLESS)) {
    it(`survives ${change}`, () => assert.deepEqual(after(OLD, text), HIDDEN));
  }

  it('shows the copy of an accepted launch, and not the original', () => {
    assert.deepEqual(after(OLD, KERNEL + inFunction('g', BAD) + inFunction('f', BAD)), { lines: [4], unused: 0 });
    assert.deepEqual(after(OLD, OLD + inFunction('g', BAD)), { lines: [9], unused: 0 });
    assert.deepEqual(after(OLD, OLD.replace('{\n', `{\n${BAD}`)), { lines: [3], unused: 0 });
    assert.equal(after(OLD, KERNEL + inFunction('f', BAD + BAD)).lines.length, 1);
  });

  it('does not pass the entry of a mended launch on to a new one', () => {
    const changed = KERNEL + inFunction('f', '  k<<<1, 32>>>(0);\n') + inFunction('g', BAD);
    assert.deepEqual(after(OLD, changed), { lines: [9], unused: 1 });
    assert.deepEqual(after(OLD, { 'other.cu': OLD }), { lines: [4], unused: 1 });
  });

  it('does not take a like launch in another function for the accepted one', () => {
    const run = (name: string, block: string) => `void ${name}() {\n  a();\n  k<<<1, ${block}>>>(0);\n  b();\n}\n`;
    const changed = KERNEL + run('f', '32') + run('g', 'dim3(64, 32)');
    assert.deepEqual(after(KERNEL + run('f', 'dim3(64, 32)'), changed), { lines: [9], unused: 1 });
  });

  it('tells the methods of a Python class apart, whatever their layout', () => {
    const source = (f: string, g: string) => ({
      'a.py': `from numba import cuda\n@cuda.jit\ndef k(a): pass\nclass A:
    def f(self, a):\n        k[1, ${f}]('a')\n    def g(self, a):\n        k[1, ${g}]('a')\n`,
    });
    const old = source('(64, 32)', '32');
    assert.deepEqual(after(old, source('32', '(64, 32)')), { lines: [8], unused: 1 });
    const formatted = old['a.py']
      .replaceAll('(self, a)', '(\nself,\na,\n)')
      .replace('32)', '32,)')
      .replaceAll("'", '"');
    assert.deepEqual(after(old, { 'a.py': formatted }), HIDDEN);
  });

  it('shows a finding that says something new in the old place', () => {
    const buffers = (p: number, q: number) => `__global__ void k(char *p, char *q) { p[threadIdx.x] = q[threadIdx.x]; }
      void f() { char *p, *q; cudaMalloc(&p, ${p}); cudaMalloc(&q, ${q}); k<<<1, 64>>>(p, q); }`;
    for (const changed of [buffers(8, 64), buffers(60, 60), buffers(64, 60)])
      assert.deepEqual(after(buffers(60, 64), changed).lines, [2]);
    assert.deepEqual(after(buffers(60, 8), buffers(64, 8)), HIDDEN);
    assert.deepEqual(after(buffers(60, 8), buffers(60, 64)), HIDDEN);

    const grid = (axes: string) => `${KERNEL}void f(int n) { dim3 grid(${axes}); k<<<grid, 32>>>(0); }`;
    assert.deepEqual(after(grid('1, n'), grid('1, 1, n')).lines, [2]);
  });

  it('shows a finding whose size changed elsewhere', () => {
    const sized = (size: number) => `#define N ${size}\n${OLD.replace('64, 32', 'N, 32')}`;
    assert.deepEqual(after(sized(33), sized(64)), { lines: [5], unused: 1 });
  });

  it('shows a new faulty caller or instantiation, and ignores a sound one', () => {
    for (const [wrapper, call] of [
      ['static void run(int n) { k<<<1, dim3(n, 32)>>>(0); }\n', (n: number) => `  run(${n});\n`],
      ['template <int N> void run() { k<<<1, dim3(N, 32)>>>(0); }\n', (n: number) => `  run<${n}>();\n`],
    ] as const) {
      const old = KERNEL + wrapper + inFunction('f', call(33));
      assert.deepEqual(after(old, old + inFunction('g', call(8))), HIDDEN);
      for (const size of [33, 64]) assert.equal(after(old, old + inFunction('g', call(size))).lines[0], 2);
    }
  });

  it('shows a finding that has become graver', () => {
    const source = KERNEL + inFunction('f', '  k<<<1, 100>>>(0);\n');
    assert.deepEqual(after(source, source, {}, { rules: { 'partial-warp': 'error' } }).lines, [4]);
    assert.deepEqual(after(source, source, { rules: { 'partial-warp': 'error' } }, {}), HIDDEN);
  });

  it('holds on the GPU that an editor detects, but not on one where the launch was sound', () => {
    assert.deepEqual(after(OLD, OLD, {}, { gpu: 'rtx4090' }), HIDDEN);
    const [entry] = applied(OLD, [], { gpu: 'T4' }).fresh;
    assert.equal(applied(OLD, [{ ...entry, notOn: ['L4'] }], { gpu: ['T4', 'L4'] }).accepted.length, 0);
  });

  it("holds on another GPU only if it does not rest on a GPU's resources", () => {
    assert.deepEqual(after(OLD, OLD, { gpu: 'T4' }, { gpu: ['RTX 4090', 'T4'] }), HIDDEN);
    const source = `${KERNEL}void f() {
      cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 120000); k<<<1, 32, 120000>>>(0); }`;
    assert.deepEqual(after(source, source, { gpu: 'T4' }, { gpu: ['T4', 'L4'] }).lines, [3]);
    assert.deepEqual(after(source, source, { gpu: ['T4', 'L4'] }, { gpu: 'L4' }), HIDDEN);
  });

  it('shows a finding that was folded into a hidden one', () => {
    const source = KERNEL + inFunction('f', '  k<<<1, 2048>>>(0);\n');
    const entries = applied(source, []).fresh.filter(({ code }) => code === 'block-threads');
    const left = diagnosticsOf(applied(source, entries).report);
    assert.deepEqual(
      left.map(({ code, folded }) => [code, folded]),
      [['block-dim', false]],
    );
  });

  it("hides a finding in the caller's file too", () => {
    const files = {
      'run.cu': `${KERNEL}void run(int n) { k<<<1, dim3(n, 32)>>>(0); }\n`,
      'user.cu': `void run(int);\n${inFunction('f', '  run(33);\n')}`,
    };
    const linked = (entries: readonly Entry[]) =>
      applied(files, entries).report.files.flatMap((file) =>
        file.linkedLaunches.flatMap(({ diagnostics }) => diagnostics),
      );
    assert.ok(linked([]).some(({ code }) => code === 'block-threads'));
    assert.deepEqual(linked(applied(files, []).fresh), []);
  });

  it('follows a cell that moves in its notebook', () => {
    const notebook = (...cells: string[]) => ({
      'n.ipynb': JSON.stringify({ cells: cells.map((source) => ({ cell_type: 'code', source })) }),
    });
    const [kernel, launch] = ['from numba import cuda\n@cuda.jit\ndef k(): pass', 'k[1, (64, 32)]()'];
    assert.deepEqual(after(notebook(kernel, launch), notebook('x = 1', kernel, `\n${launch}`)), HIDDEN);
  });
});

describe("a baseline's file", () => {
  const reading = (text: string) => () => readBaseline(path.join(makeFolder({ b: text }), 'b'), 'b');

  // As version 1 was first written. It must hide this finding in every later release.
  const VERSION_1 = `{
  "format": "cuda-launch-lint-baseline",
  "version": 1,
  "findings": [
    {"path":"main.cu","code":"block-threads","severity":"error","kernel":"k","message":"Block 64 × 32 has 2,048 threads; the most that any GPU from sm_75 up allows is 1,024.","gpus":["any"],"sizes":[[1,1,1,64,32,1,0,0]],"related":0,"text":"1d409c54","scope":"f","near":["b5f08787","24a47d37","1c10190d"]}
  ]
}
`;

  it('of version 1 is read whole, and written back the same', () => {
    for (const text of [VERSION_1, `\ufeff${VERSION_1.replaceAll('\n', '\r\n')}`]) {
      const baseline = reading(text)();
      assert.equal(baselineText(baseline), VERSION_1);
      const entries = baseline.entries.map((entry) => ({ ...entry, path: path.join(ROOT, 'main.cu') }));
      assert.deepEqual(diagnosticsOf(applied(OLD, entries).report), []);
    }
  });

  it('survives another name for the exception that a library raises', () => {
    const python = (block) => ({ 'main.py': `from numba import cuda\n@cuda.jit\ndef k(): pass\nk[1, ${block}]()\n` });
    const { fresh } = applied(python(2048), []);
    const older = fresh.map((entry) => ({ ...entry, message: entry.message.replace(/raises .*/, 'raises `Other`.') }));
    assert.notDeepEqual(older, fresh);
    assert.equal(diagnosticsOf(applied(python(2048), older).report).length, 0);
    assert.equal(diagnosticsOf(applied(python(4096), older).report).length, fresh.length);
  });

  it('is refused with the cause', () => {
    assert.throws(reading(VERSION_1.replace('"version": 1', '"version": 2')), /its version is 2/);
    assert.throws(reading(VERSION_1.replace('"error"', '"fatal"')), /damaged at "findings\.0\.severity"/);
    assert.throws(reading(`<<<<<<< HEAD\n${VERSION_1}`), /merge conflict/);
    assert.throws(reading('{"version": 1, "files": []}'), /not a file that --write-baseline wrote/);
  });
});
