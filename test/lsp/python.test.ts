import assert from 'node:assert/strict';
import { closeEditors, Editor, eventually, launching, VS_CODE } from './support/editor';
import { isMarkdown, notebookJson, numba, NUMBA_KERNEL } from './support/python';

const TRITON = `import triton

@triton.jit
def add(x): pass

add[(9000,)](x, num_warps=2)
`;

describe('server and Python', () => {
  afterEach(closeEditors);

  it('follows a constant in an unsaved module, and offers a comment that Python can read', async () => {
    const main = 'from kernels import add, THREADS\n\ndef run(x):\n    add[64, THREADS](x)\n';
    const editor = await Editor.start({ files: { 'kernels.py': numba('THREADS = 256'), 'main.py': main } });
    await editor.open('main.py');
    await editor.open('kernels.py');
    assert.equal((await editor.inlayHints('main.py'))[0].label, '256 threads · ≤ 100%');
    await editor.replace('kernels.py', '256', '2048');
    await editor.expectCodes('main.py', ['block-threads']);
    await editor.apply((await editor.codeActions('main.py', 'THREADS]')).at(-1));
    assert.match(editor.text('main.py'), /# cuda-launch-lint-disable/);
    await editor.expectCodes('main.py', []);
  });

  it("uses Triton's words", async () => {
    const editor = await Editor.start({ files: { 'a.py': TRITON } });
    await editor.open('a.py');
    const hover = await editor.hover('a.py', 'add[');
    assert.match(hover, /`add` \(Triton\)[^]*16 programs and[^]*`num_warps=2`: 64 threads a program/);
    assert.equal(hover.match(/compiler chooses/g).length, 1);
  });

  it('checks a script whose name has no ending', async () => {
    const editor = await Editor.start({ files: { train: numba('add[1, 2048](x)') } });
    await editor.open('train', undefined, 'python');
    await editor.expectCodes('train', ['block-threads']);
  });
});

describe('server and notebooks', () => {
  afterEach(closeEditors);

  const CELLS = [
    '# Adding',
    `!pip install numba\n${NUMBA_KERNEL}`,
    'THREADS = 2048',
    'x = load()\nadd[64, THREADS](x)',
  ];
  const cellUri = (id: number) => `vscode-notebook-cell:/a.ipynb#${id}`;
  const cellOf = (id: number, text = '') => ({ kind: isMarkdown(text) ? 1 : 2, document: cellUri(id) });

  async function open(cells: readonly string[]) {
    const editor = await Editor.start({ files: { 'a.ipynb': notebookJson(cells) }, client: VS_CODE });
    const notebookDocument = { uri: editor.uri('a.ipynb'), version: 1 };
    await editor.notify('notebookDocument/didOpen', {
      notebookDocument: {
        ...notebookDocument,
        notebookType: 'jupyter-notebook',
        cells: cells.map((text, id) => cellOf(id, text)),
      },
      cellTextDocuments: cells.map((text, id) => ({ uri: cellUri(id), languageId: 'python', version: 1, text })),
    });
    return {
      editor,
      change: (changes: object) =>
        editor.notify('notebookDocument/didChange', { notebookDocument, change: { cells: changes } }),
      close: () => editor.notify('notebookDocument/didClose', { notebookDocument, cellTextDocuments: [] }),
      /** Each as its code and line. */
      finds: (id: number, expected: string[]) =>
        eventually(() => {
          const last = editor.all('textDocument/publishDiagnostics').findLast(({ uri }) => uri === cellUri(id));
          assert.deepEqual(
            last?.diagnostics.map(({ code, range }) => `${code} ${range.start.line}`),
            expected,
          );
          return last.diagnostics;
        }),
    };
  }

  it('shares names between cells, and follows an edit to another cell', async () => {
    const { editor, change, finds } = await open(CELLS);
    const [{ relatedInformation }] = await finds(3, ['block-threads 1']);
    assert.equal(relatedInformation[0].location.uri, cellUri(2));
    assert.equal(relatedInformation[0].message, '`THREADS` is 2,048 (cell 3)');
    await change({ textContent: [{ document: { uri: cellUri(2), version: 2 }, changes: [{ text: 'THREADS = 64' }] }] });
    await finds(3, []);
    const params = { textDocument: { uri: cellUri(2) }, position: { line: 0, character: 1 } };
    assert.match((await editor.request('textDocument/hover', params)).contents.value, /67%.*cell 4, line 2/);
  });

  it('keeps a finding on its cell when cells are moved', async () => {
    const { editor, change, finds } = await open(CELLS);
    await finds(3, ['block-threads 1']);
    await change({ structure: { array: { start: 0, deleteCount: 4, cells: [1, 2, 3].map((id) => cellOf(id)) } } });
    await eventually(async () =>
      assert.equal((await editor.request('cudaLaunchLint/overview'))[0].launches[0].cell, 3),
    );
    await finds(3, ['block-threads 1']);
  });

  it('checks a %%cuda cell, and edits it in its own lines', async () => {
    const { editor, finds } = await open(['1 + 1', `%%cuda\n${launching('1, 2048')}`]);
    const [{ range }] = await finds(1, ['block-threads 2']);
    const params = { textDocument: { uri: cellUri(1) }, range, context: { diagnostics: [] } };
    const [{ textDocument, edits }] = (await editor.request('textDocument/codeAction', params)).at(-1).edit
      .documentChanges;
    assert.deepEqual([textDocument, edits[0].range.start.line], [{ uri: cellUri(1), version: 1 }, 2]);
    assert.match(edits[0].newText, /\/\/ cuda-launch-lint-disable/);
  });

  it("names the cell in words once the notebook is closed, and clears the cell's own finding", async () => {
    const { editor, close, finds } = await open(CELLS);
    await editor.request('cudaLaunchLint/checkWorkspace', {});
    await close();
    await finds(3, []);
    const [{ message }] = await editor.expectCodes('a.ipynb', ['block-threads']);
    assert.match(message, /^Cell 4, line 2: /);
  });
});
