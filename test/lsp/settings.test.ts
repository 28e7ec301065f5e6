import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { closeEditors, Editor, eventually, launching, VS_CODE } from './support/editor';

const FILE = '.cuda-launch-lint.json';
/** Legal on all but the oldest GPUs. */
const LARGE = launching('1, 1024');
const NVIDIA_SMI = `#!/bin/sh
: > "$0.ran"
echo 'name, compute_cap, memory.total [MiB]'
echo 'Tesla T4, 7.5, 15360 MiB'
`;

async function targetOf(editor) {
  const { targets, source } = await editor.request('cudaLaunchLint/target', {});
  return [...targets.map(({ name }) => name), source];
}

describe('server settings', () => {
  afterEach(closeEditors);

  for (const initializationOptions of [{ gpu: '8800 GTX' }, { cudaLaunchLint: { gpu: '8800 GTX' } }]) {
    it(`takes ${JSON.stringify(initializationOptions)}, then what the client pushes`, async () => {
      const editor = await Editor.start({ initializationOptions, capabilities: {} });
      await editor.open('a.cu', LARGE);
      await editor.expectCodes('a.cu', ['block-threads']);
      await editor.notify('workspace/didChangeConfiguration', { settings: { cudaLaunchLint: { gpu: 'A100' } } });
      await editor.expectCodes('a.cu', []);
    });
  }

  it('asks before the first check, and rechecks every open file on a change', async () => {
    const editor = await Editor.start({ settings: { gpu: '8800 GTX' }, client: VS_CODE });
    for (const name of ['a.cu', 'b.cu']) await editor.open(name, LARGE);
    for (const name of ['a.cu', 'b.cu']) await editor.expectCodes(name, ['block-threads']);
    assert.equal(editor.published('a.cu').length, 1);

    editor.received = [];
    await editor.configure({ gpu: 'sm_90' });
    for (const name of ['a.cu', 'b.cu']) await editor.expectCodes(name, []);
    await eventually(() => assert.equal(editor.all('cudaLaunchLint/targetChanged').length, 1));
    assert.deepEqual(await targetOf(editor), ['sm_90', 'setting']);

    await editor.configure({ gpu: '8800 GTX', rules: { 'block-threads': 'warning', 'block-dim': 'off' } });
    assert.equal((await editor.expectCodes('a.cu', ['block-threads']))[0].severity, 2);
  });

  it('keeps the settings of each folder apart, also of one added later', async () => {
    const editor = await Editor.start({
      files: { 'old/a.cu': LARGE, 'new/a.cu': LARGE },
      folders: ['new'],
      settings: (uri) => ({ gpu: uri?.endsWith('old') ? '8800 GTX' : 'A100' }),
    });
    for (const name of ['old/a.cu', 'new/a.cu']) await editor.open(name);
    await editor.expectCodes('old/a.cu', []);
    const event = { added: [{ name: 'old', uri: editor.uri('old') }], removed: [] };
    await editor.notify('workspace/didChangeWorkspaceFolders', { event });
    await editor.expectCodes('old/a.cu', ['block-threads']);
    await editor.expectCodes('new/a.cu', []);
  });

  it('reloads the settings file, and shows a mistake in it once, with its key and line', async () => {
    const editor = await Editor.start({ settings: {}, files: { [FILE]: '{ "gpu": "8800 GTX" }' } });
    await editor.open('a.cu', LARGE);
    await editor.expectCodes('a.cu', ['block-threads']);
    assert.deepEqual(await targetOf(editor), ['GeForce 8800 GTX', 'settings-file']);

    editor.write(FILE, '{\n  "gpu": "A100",\n  "defines": 4\n}');
    await editor.watched({ [FILE]: 'changed' });
    await editor.expectCodes('a.cu', []);
    const [mistake] = await editor.expectCodes(FILE, [undefined]);
    assert.equal(mistake.range.start.line, 2);
    await editor.open('b.cu', LARGE);
    await editor.expectCodes('b.cu', []);

    rmSync(editor.path(FILE));
    await editor.watched({ [FILE]: 'deleted' });
    await editor.expectCodes(FILE, []);
    const shown = editor.all('window/showMessage').map(({ message }) => message);
    assert.equal(shown.length, 1);
    assert.match(shown[0], /\.cuda-launch-lint\.json\D+3\b.*defines/);
  });

  it('names an unknown GPU and goes on', async () => {
    const editor = await Editor.start({ settings: { gpu: 'RTX 4095' } });
    await editor.open('a.cu', launching('1, 2048'));
    await editor.expectCodes('a.cu', ['block-threads']);
    await eventually(() => assert.match(editor.all('window/showMessage')[0].message, /RTX 4095.*RTX 4090/));
  });

  it('sees compile_commands.json appear and change, even if the editor watches nothing', async () => {
    const editor = await Editor.start({ capabilities: {}, files: { 'a.cu': launching('1, THREADS') } });
    const build = (threads) => {
      const command = `nvcc -arch=sm_89 -DTHREADS=${threads} -c a.cu`;
      editor.write('build/compile_commands.json', JSON.stringify([{ directory: editor.root, file: 'a.cu', command }]));
    };
    await editor.open('a.cu');
    await editor.expectCodes('a.cu', []);
    build(2048);
    await editor.expectCodes('a.cu', ['block-threads']);
    build(256);
    await editor.expectCodes('a.cu', []);
    const { suggestions } = await editor.request('cudaLaunchLint/target', {});
    assert.deepEqual(
      suggestions.map(({ name, origin }) => [name, origin]),
      [['sm_89', 'build']],
    );
  });

  it('runs nvidia-smi only once the workspace is trusted, and offers its GPU first', async function () {
    if (process.platform === 'win32') this.skip();
    const editor = await Editor.start({
      files: { 'bin/nvidia-smi': NVIDIA_SMI },
      settings: { customGpus: [{ name: 'Lab card', cc: '8.6' }] },
      client: { ...VS_CODE, trusted: false },
    });
    await editor.open('a.cu', LARGE);
    await editor.expectCodes('a.cu', []);
    assert.deepEqual(await targetOf(editor), ['any', 'default']);
    assert.ok(!existsSync(editor.path('bin/nvidia-smi.ran')));

    await editor.notify('cudaLaunchLint/didChangeTrust', { trusted: true });
    await eventually(async () => assert.deepEqual(await targetOf(editor), ['Tesla T4', 'detected']));
    const { suggestions } = await editor.request('cudaLaunchLint/target', { uri: editor.uri('a.cu') });
    assert.deepEqual(
      suggestions.map(({ name, origin }) => `${origin} ${name}`),
      ['detected Tesla T4', 'custom Lab card'],
    );
  });

  it('still offers the installed GPU where another is set from the start', async function () {
    if (process.platform === 'win32') this.skip();
    const files = { 'bin/nvidia-smi': NVIDIA_SMI };
    const editor = await Editor.start({ files, initializationOptions: { gpu: 'RTX 3090' }, client: VS_CODE });
    await eventually(async () => {
      const { targets, suggestions } = await editor.request('cudaLaunchLint/target', {});
      assert.deepEqual([targets[0].name, suggestions[0]?.name], ['GeForce RTX 3090', 'Tesla T4']);
    });
  });
});
