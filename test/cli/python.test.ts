import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { cli, project, REPOSITORY } from './run';

const KERNEL =
  'from numba import cuda\n@cuda.jit\ndef add(x, n):\n    i = cuda.grid(1)\n    if i < n:\n        x[i] += 1\n';
const run = (grid: string) => `def run(x, n):\n    s = "é\\"😀"; add[${grid}, 256](x, n)`;
const [ROUNDED_DOWN, ROUNDED_UP] = [run('n // 256'), run('(n + 255) // 256')];
const cuda = (optIn: string) => `%%cuda\n__global__ void k() {}\nint main() {\n${optIn}  k<<<1, 32, 60000>>>();\n}\n`;
const OPT_IN = '  cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);\n';

function notebook(sources: readonly string[], { asLists = true, indent = 1 } = {}): string {
  const cells = sources.map((source) => ({
    cell_type: 'code',
    outputs: [{ text: [ROUNDED_DOWN] }],
    source: asLists ? source.split(/(?<=\n)/) : source,
  }));
  return JSON.stringify({ cells: [{ cell_type: 'markdown', source: [] }, ...cells], nbformat: 4 }, undefined, indent);
}

describe('a notebook on the command line', () => {
  const text = notebook([KERNEL, ROUNDED_DOWN]);
  const folder = project({ 'n.ipynb': text });
  const savedAt = (line: number, from: number, to: number) => text.split('\n')[line - 1].slice(from - 1, to - 1);

  it("shows the cell's own line", () => {
    const { stdout } = cli(folder, 'check');
    assert.match(stdout, /^n\.ipynb:cell 3:2:22: warning: .*\n +2 \| +s = "é\\"😀"; add\[n \/\/ 256, 256\]\(x, n\)\n/);
    assert.match(stdout, /^ {2}n\.ipynb:cell 2:5:8: The kernel tests/m);
  });

  it('gives cells in JSON', () => {
    const [launch] = JSON.parse(cli(folder, 'check --format json').stdout).files[0].launches;
    const [finding] = launch.diagnostics;
    const places = [launch, finding, ...finding.related].map(({ cell, line }) => `${cell}:${line}`);
    assert.deepEqual([launch.library, ...places], ['Numba', '3:2', '3:2', '2:5']);
  });

  it('points into the saved JSON for GitHub and in SARIF', () => {
    const annotation = /line=(\d+),.*col=(\d+),endColumn=(\d+),.*::Cell 3, line 2: /.exec(
      cli(folder, 'check --format github').stdout,
    );
    assert.equal(savedAt(+annotation[1], +annotation[2], +annotation[3]), 'n // 256');
    const [{ locations, fixes }] = JSON.parse(cli(folder, 'check --format sarif').stdout).runs[0].results;
    const { startLine, startColumn, endColumn } = locations[0].physicalLocation.region;
    assert.equal(savedAt(startLine, startColumn, endColumn), 'n // 256');
    const lines = text.split('\n');
    for (const { deletedRegion: at, insertedContent } of fixes[0].artifactChanges[0].replacements.toReversed()) {
      const line = lines[at.startLine - 1];
      lines[at.startLine - 1] = line.slice(0, at.startColumn - 1) + insertedContent.text + line.slice(at.endColumn - 1);
    }
    assert.equal(lines.join('\n'), notebook([KERNEL, ROUNDED_UP]));
  });

  it('names a broken one, and checks the rest', () => {
    const { status, stdout } = cli(project({ 'broken.ipynb': text.slice(0, -9), 'n.ipynb': text }), 'check');
    assert.match(
      stdout,
      /note: broken\.ipynb: Not checked: it is no valid JSON.*1 launch checked.*1 file not checked\.\n$/s,
    );
    assert.equal(status, 0);
  });
});

describe('--fix in Python', () => {
  function fixed(name: string, content: string | Buffer): Buffer {
    const folder = project({ [name]: content });
    assert.equal(cli(folder, 'check --fix --unsafe-fixes --gpu a100 --fail-on warning').status, 0);
    return readFileSync(path.join(folder, name));
  }
  const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

  const FORMS: Record<string, (sources: string[]) => string> = {
    'as Jupyter saves it': (sources) => `${notebook(sources)}\n`,
    'with a mark and CRLF': (sources) => `\ufeff${notebook(sources).replaceAll('\n', '\r\n')}`,
    'on one line, with whole strings': (sources) => notebook(sources, { asLists: false, indent: 0 }),
    'in ASCII': (sources) => notebook(sources).replace(/[^\n -~]/g, escape),
  };
  for (const [form, save] of Object.entries(FORMS)) {
    it(`keeps every other byte of a notebook ${form}`, () => {
      const result = fixed('n.ipynb', save([KERNEL, ROUNDED_DOWN, cuda('')]));
      assert.equal(result.toString(), save([KERNEL, ROUNDED_UP, cuda(OPT_IN)]));
    });
  }

  it('keeps every other byte of a module in Latin-1', () => {
    const save = (code: string) =>
      Buffer.from(`# coding: latin-1\n${KERNEL}${code.replace('😀', '')}`.replaceAll('\n', '\r\n'), 'latin1');
    assert.deepEqual(fixed('m.py', save(ROUNDED_DOWN)), save(ROUNDED_UP));
  });
});

describe('the commit hook in Python', () => {
  it('takes modules and notebooks, and checks the importers of a changed one', () => {
    const hook = readFileSync(path.join(REPOSITORY, '.pre-commit-hooks.yaml'), 'utf8');
    const pattern = new RegExp(/files: \(\?i\)(.*)/.exec(hook)[1], 'i');
    assert.deepEqual(
      ['a.py', 'a.ipynb', 'a.pyc'].map((name) => pattern.test(name)),
      [true, true, false],
    );
    const folder = project({
      'sizes.py': 'BLOCK = 2048\n',
      'plain.py': 'print(1)\n',
      'user.py': `from sizes import BLOCK\n${KERNEL}add[1, BLOCK](None, 1)\n`,
    });
    assert.equal(cli(folder, 'check --changed sizes.py').status, 1);
    assert.deepEqual(cli(folder, 'check --changed plain.py'), { status: 0, stdout: '', stderr: '' });
  });
});
