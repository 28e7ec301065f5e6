import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { closeEditors, Editor, eventually, KERNEL, launching, VS_CODE } from './support/editor';

const WRAPPER = `${KERNEL}inline void launch(dim3 grid, dim3 block, float *x) { k<<<grid, block>>>(x); }\n`;

describe('server diagnostics', () => {
  afterEach(closeEditors);

  it("marks the guilty argument, with its constants and the rule's page, and leaves out a folded finding", async () => {
    const editor = await Editor.start();
    await editor.open('a.cu', `#define THREADS 2048\n${launching('1, /* 字 */\tTHREADS')}`);
    const [found] = await editor.expectCodes('a.cu', ['block-threads']);

    assert.equal(editor.documents.get('a.cu').getText(found.range), 'THREADS');
    assert.equal(found.severity, 1);
    assert.match(found.message, /2,048 threads; GeForce RTX 3090 allows 1,024/);
    const { location } = found.relatedInformation[0];
    assert.deepEqual([location.uri, location.range.start.line], [editor.uri('a.cu'), 0]);
    assert.match(readFileSync(fileURLToPath(found.codeDescription.href), 'utf8'), /block-threads/);
  });

  it('follows edits, and clears a file when it is closed', async () => {
    const editor = await Editor.start();
    await editor.open('a.cu', launching('1, 256'));
    await editor.expectCodes('a.cu', []);
    await editor.replace('a.cu', '256', '2560');
    await editor.expectCodes('a.cu', ['block-threads']);
    await editor.close('a.cu');
    await editor.expectCodes('a.cu', []);
  });

  it('shows findings with one cause once', async () => {
    const editor = await Editor.start();
    const launches = 'dim3 grid(1, rows);\nk<<<grid, 32>>>(x);\nk<<<grid, 64>>>(x);';
    await editor.open('a.cu', `${KERNEL}void run(float *x, int rows) {\n${launches}\n}\n`);
    const [found] = await editor.expectCodes('a.cu', ['may-exceed']);
    assert.equal(found.relatedInformation.at(-1).message, 'This launch has the same cause');
  });

  it('holds back a new warning until the number that is being typed is finished', async () => {
    const editor = await Editor.start();
    const fill =
      '__global__ void fill(float *x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = 0; }';
    await editor.open('a.cu', `${fill}\nvoid run(float *x) { fill<<<999, 32>>>(x, 4096); }\n`);
    await editor.expectCodes('a.cu', []);
    for (const [old, typed] of [
      ['999', '1'],
      ['1', '12'],
      ['12', '128'],
    ]) {
      await editor.replace('a.cu', `<<<${old}`, `<<<${typed}`);
      await editor.hover('a.cu', '<<<');
    }
    assert.deepEqual(
      editor.published('a.cu').flatMap(({ diagnostics }) => diagnostics),
      [],
    );

    await editor.replace('a.cu', '<<<128', '<<<12');
    await editor.expectCodes('a.cu', ['grid-truncates']);
  });

  it('ends 1,000 rapid edits with the diagnostics of the last, and never mixes up versions', async () => {
    const editor = await Editor.start();
    const threadsAt = (version) => 2048 + 32 * version;
    await editor.open('a.cu', launching(`1, ${threadsAt(1)}`));
    await editor.expectCodes('a.cu', ['block-threads']);
    for (let version = 1; version <= 1000; version++) {
      await editor.replace('a.cu', String(threadsAt(version)), String(threadsAt(version + 1)));
    }
    await editor.expectCodes('a.cu', ['block-threads']);

    const versions = editor.published('a.cu').map(({ version }) => version);
    assert.deepEqual(
      versions,
      [...new Set(versions)].sort((a, b) => a - b),
    );
    assert.equal(versions.at(-1), 1001);
    for (const { version, diagnostics } of editor.published('a.cu')) {
      assert.ok(diagnostics[0].message.includes(`${threadsAt(version).toLocaleString('en')} threads`));
    }
  });

  it('marks the call that passes a bad size to a wrapper, and the launch in its closed header', async () => {
    const editor = await Editor.start({ files: { 'launch.cuh': WRAPPER } });
    await editor.open('a.cu', '#include "launch.cuh"\nvoid run(float *x) { launch(1, 2048, x); }\n');
    const [found] = await editor.expectCodes('a.cu', ['block-threads']);
    assert.equal(found.range.start.line, 1);
    await editor.expectCodes('launch.cuh', ['block-threads']);

    await editor.replace('a.cu', '2048', '256');
    await editor.expectCodes('a.cu', []);
    await editor.expectCodes('launch.cuh', []);
  });

  it('checks an open header through all its includers', async () => {
    const caller = (threads) => `#include "launch.cuh"\nvoid run(float *x) { launch(1, ${threads}, x); }\n`;
    const files = Object.fromEntries([...'abcdefg'].map((name) => [`${name}.cu`, caller(name === 'g' ? 2048 : 64)]));
    const editor = await Editor.start({ files: { ...files, 'launch.cuh': WRAPPER } });
    await editor.open('launch.cuh');
    await editor.expectCodes('launch.cuh', ['block-threads']);
  });

  for (const folders of [['.'], []]) {
    it(`checks untitled buffers and files, with ${folders.length} folders open`, async () => {
      const editor = await Editor.start({ folders, files: { 'size.h': '#define THREADS 2048\n' } });
      await editor.open('untitled:Untitled-1', launching('1, 2048'));
      await editor.open('untitled:Untitled-2', launching('1, 256'));
      await editor.open('a.cu', `#include "size.h"\n${launching('1, THREADS')}`);
      await editor.expectCodes('untitled:Untitled-1', ['block-threads']);
      await editor.expectCodes('untitled:Untitled-2', []);
      await editor.expectCodes('a.cu', ['block-threads']);
    });
  }

  it('leaves plain C++ and excluded files alone', async () => {
    const editor = await Editor.start({ settings: { exclude: ['vendor/'] } });
    await editor.open('main.cpp', 'int main() {}\n');
    await editor.open('vendor/a.cu', launching('1, 2048'));
    await editor.open('b.cu', launching('1, 2048'));
    await editor.expectCodes('vendor/a.cu', []);
    await editor.expectCodes('b.cu', ['block-threads']);
    assert.deepEqual(editor.published('main.cpp'), []);
  });

  it('gives the findings under one squiggle few notes, and none twice', async () => {
    const sizes = 'const int A = 1000, B = 1000, COUNT = A * B, BLOCKS = (COUNT + 255) / 256;\n';
    const editor = await Editor.start({ files: { 'a.cu': sizes + launching('256, BLOCKS') } });
    await editor.open('a.cu');
    const diagnostics = await editor.expectCodes('a.cu', ['block-threads', 'swapped-config']);
    assert.deepEqual(
      diagnostics.map(({ relatedInformation }) => relatedInformation.map(({ message }) => message)),
      [['`BLOCKS` is 3,907', '`COUNT` is 1,000,000'], []],
    );
  });

  it('says on a file that it was skipped, and why', async () => {
    const editor = await Editor.start();
    await editor.open('a.cu', launching('1, 2048') + ' '.repeat(17 * 2 ** 20));
    const [note] = await editor.expectCodes('a.cu', [undefined]);
    assert.match(note.message, /^Not checked: .*16 M/);
  });

  it('works over IPC, and ends with status 0 after a shutdown', async () => {
    const editor = await Editor.start({ ipc: true, client: VS_CODE });
    await editor.open('a.cu', launching('1, 2048'));
    await editor.expectCodes('a.cu', ['block-threads']);
    await editor.request('shutdown');
    await editor.notify('exit');
    assert.deepEqual(await editor.exited, [0, null]);
  });

  it('ends when the editor goes away', async () => {
    const editor = await Editor.start();
    await eventually(() => assert.ok(editor.all('client/registerCapability').length > 0));
    editor.child.stdin.end();
    assert.deepEqual(await editor.exited, [1, null]);
  });
});
