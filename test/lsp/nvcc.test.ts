import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { closeEditors, Editor, eventually, launching, VS_CODE } from './support/editor';
import { FAKE_NVCC, registerUsage } from './support/fake-nvcc';

const ENABLED = { gpu: 'RTX 3090', nvcc: { enable: true } };

async function start(options = {}, files = {}) {
  const all = { 'bin/nvcc': FAKE_NVCC, 'bin/nvcc.says': registerUsage(128), 'a.cu': launching('1, 1024'), ...files };
  return Editor.start({ files: all, settings: ENABLED, client: VS_CODE, ...options });
}

function runsOf(editor) {
  const log = editor.path('bin/nvcc.runs');
  return existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').map(Number) : [];
}

/** Anything that opening the file set off has been handled by the time a later edit is. */
async function settle(editor) {
  await editor.expectCodes('a.cu', []);
  await editor.replace('a.cu', '1024', '2048');
  await editor.expectCodes('a.cu', ['block-threads']);
}

const isGone = (pid) => eventually(() => assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' }));

describe('server and nvcc', () => {
  before(function () {
    if (process.platform === 'win32') this.skip();
  });
  afterEach(closeEditors);

  it('asks once, compiles on open and on save, and raises no error from a stale count', async () => {
    const editor = await start();
    await editor.open('a.cu');
    await editor.expectCodes('a.cu', ['registers']);
    const statuses = editor.all('cudaLaunchLint/nvccStatus').map(({ compiling }) => compiling);
    assert.deepEqual([statuses[0], statuses.at(-1)], [[editor.path('a.cu')], []]);

    await editor.replace('a.cu', '= 0', '= 1');
    await editor.expectCodes('a.cu', []);
    editor.write('bin/nvcc.says', registerUsage(64));
    await editor.save('a.cu');
    await editor.watched({ 'a.cu': 'changed' });
    await eventually(async () => assert.match(await editor.hover('a.cu', '<<<'), /\*\*Occupancy 67%\*\*/));
    assert.match(await editor.hover('a.cu', '<<<'), /64 registers a thread · spills: 8 bytes stored, 12 bytes loaded/);

    await editor.replace('a.cu', '= 1', '= 2');
    assert.match(await editor.hover('a.cu', '<<<'), /Occupancy 67% \(stale\)/);
    assert.equal((await editor.inlayHints('a.cu'))[0].label, '1,024 threads · 67% (stale)');
    assert.deepEqual(editor.all('cudaLaunchLint/nvccConsent'), [{ nvcc: 'nvcc' }]);
    assert.equal(runsOf(editor).length, 2);
  });

  it('runs nothing when the user refuses, and does not ask again', async () => {
    const editor = await start();
    editor.consents = false;
    await editor.open('a.cu');
    await settle(editor);
    await editor.save('a.cu');
    await editor.inlayHints('a.cu');
    assert.equal(editor.all('cudaLaunchLint/nvccConsent').length, 1);
    assert.deepEqual([runsOf(editor), editor.all('cudaLaunchLint/nvccStatus')], [[], []]);
  });

  it('neither asks nor runs until the workspace is trusted', async () => {
    const editor = await start({ client: { ...VS_CODE, trusted: false } });
    await editor.open('a.cu');
    await settle(editor);
    assert.deepEqual([runsOf(editor), editor.all('cudaLaunchLint/nvccConsent')], [[], []]);
    await editor.notify('cudaLaunchLint/didChangeTrust', { trusted: true });
    await eventually(() => assert.equal(runsOf(editor).length, 1));
  });

  it('is not turned on by a file in the workspace', async () => {
    const files = { '.cuda-launch-lint.json': JSON.stringify(ENABLED) };
    const editor = await start({ settings: {}, client: undefined }, files);
    await editor.open('a.cu');
    await settle(editor);
    assert.deepEqual(runsOf(editor), []);
    assert.match(editor.all('window/showMessage')[0].message, /nvcc/);
  });

  it('takes the setting as consent in other editors, with standard progress, and reports a failure once', async () => {
    const says = 'a.cu:1:10: fatal error: cutlass.h: No such file or directory\n';
    const options = { client: undefined, initializationOptions: ENABLED };
    const capabilities = { window: { workDoneProgress: true } };
    const editor = await start({ ...options, capabilities }, { 'bin/nvcc.says': says });
    const ends = () => editor.all('$/progress').filter(({ value }) => value.kind === 'end').length;
    await editor.open('a.cu');
    await eventually(() => assert.equal(ends(), 1));
    await editor.save('a.cu');
    await eventually(() => assert.equal(ends(), 2));
    await settle(editor);
    assert.equal(editor.all('window/showMessage').length, 1);
    assert.match(editor.all('window/showMessage')[0].message, /cutlass\.h/);
  });

  it('checks edits while nvcc runs, and stops it when superseded and at shutdown', async () => {
    const editor = await start({}, { 'bin/nvcc.hangs': '' });
    await editor.open('a.cu');
    await eventually(() => assert.equal(runsOf(editor).length, 1));
    await settle(editor);
    await editor.save('a.cu');
    await eventually(() => assert.equal(runsOf(editor).length, 2));
    await isGone(runsOf(editor)[0]);
    await editor.request('shutdown');
    await isGone(runsOf(editor)[1]);
  });
});
