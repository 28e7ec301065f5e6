import assert from 'node:assert/strict';
import { closeEditors, Editor, eventually, launching, VS_CODE } from './support/editor';
import { ncuProfile, tuningRuns } from './support/profile';

const SETTINGS = { gpu: 'RTX 3090', profiles: ['runs/ncu.csv'] };
const RUN = { kernel: 'k(float *)', grid: 4096, block: 256, microseconds: 1500 };

async function start(source: string, profile: string, files = {}, client?: object) {
  const all = { 'a.cu': source, 'runs/ncu.csv': profile, ...files };
  const editor = await Editor.start({ files: all, settings: SETTINGS, client });
  await editor.open('a.cu');
  return editor;
}

const shows = (editor: Editor, pattern: RegExp, needle = '<<<') =>
  eventually(async () => {
    const hover = await editor.hover('a.cu', needle);
    assert.match(hover, pattern);
    return hover;
  });

describe('server and profiles', () => {
  afterEach(closeEditors);

  it("names the file, gives its figures, and works out the occupancy with the profile's registers", async () => {
    const hover = await shows(await start(launching('4096, 256'), ncuProfile([RUN, RUN])), /Measured/);
    assert.deepEqual(hover.split('  \n').slice(3, 6), [
      '**Measured** in `ncu.csv` on sm_86: 1.5 ms, mean of 2 runs · 58% achieved occupancy',
      'Ran with block 256 · grid 4,096 · 64 registers',
      "With the profile's registers, the occupancy here is **67%**",
    ]);
    assert.match(hover, /^\*\*Occupancy at most 100%/);
    assert.doesNotMatch(hover, /not measured/);
  });

  it('fills in a block that the source leaves unknown', async () => {
    const editor = await start(launching('4096, n'), ncuProfile([RUN]));
    await shows(editor, /Occupancy unknown[^]*profile's block and registers, the occupancy here is \*\*67%/);
  });

  it('fills in nothing from a run with other sizes, and raises no error from one', async () => {
    const editor = await start(launching('1024, 1024'), ncuProfile([{ ...RUN, registers: 200 }]));
    assert.doesNotMatch(await shows(editor, /Measured.*with other sizes/), /With the profile's/);
    await editor.expectCodes('a.cu', []);
  });

  it('says which block was fastest, and gives the explorer the times', async () => {
    const editor = await start(launching('4096, 256'), ncuProfile(tuningRuns(RUN.kernel)), {}, VS_CODE);
    await shows(editor, /15\.1 µs[^]*block 128 was fastest: 14\.2 µs, against 15\.1 µs for 256/);
    const params = { uri: editor.uri('a.cu'), position: editor.positionOf('a.cu', '<<<') };
    const [{ measured, filled }] = (await editor.request('cudaLaunchLint/launch', params)).variants;
    assert.deepEqual(
      measured.comparisons[0].map(({ block }) => block[0]),
      [128, 256, 64, 1024],
    );
    assert.equal(filled.query.registers, 64);
  });

  it("gives each of a wrapper's callers its own run", async () => {
    const source = `__global__ void k(float *x) {}
      void launch(int threads) { k<<<4096, threads>>>(nullptr); }
      void run() { launch(256); launch(64); }`;
    const editor = await start(source, ncuProfile([RUN, { ...RUN, block: 64, microseconds: 7 }]));
    await shows(editor, /on sm_86: 7 µs/, 'launch(64');
    await shows(editor, /on sm_86: 1\.5 ms/, 'launch(256');
  });

  it("fills in no registers from another instantiation's run", async () => {
    const source = `template <class T> __global__ void k(T *x) {}
      template <class T> void launch(T *x) { k<T><<<4096, 256>>>(x); }
      void run(float *x, double *y) { launch(x); launch(y); }`;
    const editor = await start(source, ncuProfile([{ ...RUN, kernel: 'void k<double>(T1 *)' }]));
    const filledAt = async (needle: string) => {
      const params = { uri: editor.uri('a.cu'), position: editor.positionOf('a.cu', needle) };
      const { variants } = await editor.request('cudaLaunchLint/launch', params);
      return Object.fromEntries(variants.map(({ kernel, filled }) => [kernel, filled?.query.registers]));
    };
    await shows(editor, /Measured/);
    assert.deepEqual(await filledAt('<<<'), { 'k<float>': undefined, 'k<double>': 64 });
  });

  it('matches neither of two checked kernels with one name', async () => {
    const editor = await start(launching('4096, 256'), ncuProfile([RUN]), { 'other/b.cu': launching('4096, 256') });
    await shows(editor, /Measured/);
    await editor.request('cudaLaunchLint/checkWorkspace', {});
    assert.doesNotMatch(await editor.hover('a.cu', '<<<'), /Measured/);
  });

  it('reports a profile that it cannot read once, and follows the file', async () => {
    const editor = await start(launching('4096, 256'), 'hello\n');
    await eventually(() => assert.match(editor.all('window/showMessage')[0].message, /ncu\.csv.*format is unknown/));
    await editor.replace('a.cu', '= 0', '= 1');
    await editor.expectCodes('a.cu', []);
    editor.write('runs/ncu.csv', ncuProfile([RUN]));
    await editor.watched({ 'runs/ncu.csv': 'changed' });
    await shows(editor, /1\.5 ms/);
    assert.equal(editor.all('window/showMessage').length, 1);
  });
});
