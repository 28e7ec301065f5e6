import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import MarkdownIt from 'markdown-it';
import { assertSnapshot } from '../lsp/support/snapshot';
import { requireTool } from '../support/tools';
import { cli, project } from './run';

const SNAPSHOTS = `${__dirname}/snapshots`;
const KERNELS = `template <int N> __global__ void sum(float* x) { __shared__ float s[N * 16]; s[threadIdx.x] = *x; __syncthreads(); *x = s[1]; }
__global__ void scale(float* x) {}
`;
const LAUNCHES = [
  'void a(float* x, int n, int b) { scale<<<n, b>>>(x); }\n',
  'void b(float* x) { sum<256><<<10, 256>>>(x); }\n',
  'void c(float* x) { scale<<<4, dim3(33, 33)>>>(x); }\n',
  'void d(float* x) { sum<64><<<40, 64, 2048>>>(x); }\n',
];
const PROFILE = `Duration (ns),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem (MB),DymSMem (MB),Device,Name
12000,1,800,1,1,128,1,1,12,0.000,0.000,Tesla T4 (0),scale(float *)
10000,2,400,1,1,256,1,1,12,0.000,0.000,Tesla T4 (0),scale(float *)
5000,3,10,1,1,256,1,1,14,0.016,0.000,Tesla T4 (0),void sum<(int)256>(float *)
`;
const FILES = { 'a.cu': KERNELS + LAUNCHES.join(''), 'run.csv': PROFILE };
const folder = project(FILES);

describe('the launches command', () => {
  it('lists the worst first, with what was measured', () => {
    const { status, stdout, stderr } = cli(folder, 'launches --gpu t4 --gpu a100 --profile run.csv');
    assert.equal(status, 0);
    assertSnapshot('launches.txt', stdout, SNAPSHOTS);
    assert.match(stderr, /4 launches checked in 1 file, 1 left unknown, 1 faulty/);
  });

  it('gives the same table, but for places, when code moves', () => {
    const table = (cwd: string) => parse(cli(cwd, 'launches --format csv').stdout).map((cells) => cells.slice(3));
    const moved = project({ 'a.cu': `\n${KERNELS}${LAUNCHES.toReversed().join('\n')}` });
    assert.equal(table(folder).length, 5);
    assert.deepEqual(table(moved), table(folder));
  });

  it('does not call a launch failed without proof', () => {
    const unproved = project({
      'a.cu': `${KERNELS}bool ok(int);\nvoid f() { int b = 2048; if (ok(b)) scale<<<1, b>>>(0); }`,
    });
    assert.match(cli(unproved, 'launches').stdout, /^may fail .* 2,048 /m);
  });

  it('gives JSON', () => {
    const { launches } = JSON.parse(cli(folder, 'launches --gpu t4 --format json').stdout);
    assert.deepEqual(
      launches.map(({ line }) => line),
      [5, 6, 4, 3],
    );
    assert.deepEqual(launches[1].configs, [
      {
        ...{ kernel: 'sum<64>', gpu: 'Tesla T4', block: [64, 1, 1], staticShared: 4096, dynamicShared: 2048 },
        ...{
          registers: null,
          spillStores: null,
          spillLoads: null,
          occupancy: 0.625,
          limitedBy: ['shared'],
          fails: false,
        },
      },
    ]);
  });

  it('takes registers and spills from nvcc', function () {
    requireTool(this, 'nvcc');
    const [, second] = JSON.parse(cli(folder, 'launches --gpu t4 --nvcc --format json').stdout).launches;
    assert.ok(second.configs[0].registers > 0);
    assert.equal(second.configs[0].spillStores, 0);
  });

  it('keeps names as text in Markdown and in a spreadsheet', () => {
    const name = '=`a`,[b](c).cu';
    const odd = project({ [name]: 'void f() { k<1|2><<<1, 32>>>(); }' });
    const html = new MarkdownIt({ html: true }).render(cli(odd, 'launches --format markdown').stdout);
    assert.ok(html.includes(`<td><code>${name}:1:18</code></td>`), html);
    assert.match(html, /<td><code>k&lt;1 ?\| ?2&gt;<\/code><\/td>/);
    assert.equal(parse(cli(odd, 'launches --format csv').stdout)[1][3], `'${name}`);
  });
});

describe('profiles on the command line', () => {
  const measuredIn = (stdout: string) =>
    JSON.parse(stdout).files[0].launches.map(({ measured }) => measured?.map(({ microseconds }) => microseconds));

  it('lists their kernels and the fastest block', () => {
    assertSnapshot('profile.txt', cli(folder, 'profile run.csv').stdout, SNAPSHOTS);
    assert.deepEqual(JSON.parse(cli(folder, 'profile run.csv --format json').stdout)[2], {
      ...{ kernel: 'sum', grid: [10, 1, 1], block: [256, 1, 1], registers: 14, staticShared: 16000, dynamicShared: 0 },
      ...{ microseconds: 5, count: 1, name: 'void sum<(int)256>(float *)', totalShared: null },
      ...{ achievedOccupancy: null, device: 'Tesla T4' },
    });
  });

  it('adds them to the launches of check, from the flag or the setting', () => {
    const expected = [[12, 10], [5], [], []];
    assert.deepEqual(measuredIn(cli(folder, 'check --format json').stdout), Array(4).fill(undefined));
    assert.deepEqual(measuredIn(cli(folder, 'check --format json --profile run.csv').stdout), expected);
    assert.match(
      cli(folder, 'check --profile run.csv').stdout,
      /a\.cu:3:39: measured: scale\n.*12 µs; 1 run on Tesla T4 in run\.csv\n.*\n.*block 256 was fastest/,
    );
    const set = project({ ...FILES, '.cuda-launch-lint.json': '{"profiles": ["gone.csv", "run.csv"]}' });
    const { stdout, stderr } = cli(set, 'check --format json');
    assert.deepEqual(measuredIn(stdout), expected);
    assert.match(stderr, /^warning: The profile gone\.csv was not read/);
  });

  it('raises no finding, and warns if nothing matches', () => {
    const other = project({ 'a.cu': '__global__ void k() {}\nvoid f() { k<<<1, 32>>>(); }', 'run.csv': PROFILE });
    const { status, stderr } = cli(other, 'check --profile run.csv');
    assert.equal(status, 0);
    assert.match(stderr, /run\.csv matches no launch/);
    assert.equal(cli(other, 'check --profile a.cu').status, 2);
  });
});
