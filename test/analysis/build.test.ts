import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { createAnalyzer } from '../../server/src/analysis/analyzer';
import { launchesOf } from '../support/check';
import { makeFolder } from '../support/folders';
import { requireTool } from '../support/tools';
import { blocksOf, checkFolder, errorsOf, KERNEL } from './support';

const measurementsOf = (report) => launchesOf(report).map(({ configs }) => configs[0].occupancy[0].measurement);

describe('a CMake project', () => {
  it('gives the right sizes with no setting', function () {
    requireTool(this, 'cmake');
    requireTool(this, 'nvcc');
    const root = path.join(
      makeFolder({
        'my app/CMakeLists.txt': `cmake_minimum_required(VERSION 3.18)
project(app CUDA)
set(ROWS 6)
configure_file(rows.h.in generated/rows.h)
add_executable(app src/main.cu)
set_target_properties(app PROPERTIES CUDA_ARCHITECTURES "80;90-real")
target_compile_definitions(app PRIVATE COLUMNS=48 "TITLE=\\"a b\\"")
target_include_directories(app PRIVATE "deep tuning" \${CMAKE_BINARY_DIR}/generated)
target_include_directories(app SYSTEM PRIVATE vendor)`,
        'my app/.gitignore': 'build/',
        'my app/rows.h.in': '#define ROWS @ROWS@',
        'my app/deep tuning/depth.h': '#define DEPTH 2',
        'my app/src/flat/depth.h': '#define DEPTH 1',
        'my app/vendor/blocks.h': '#define BLOCKS 7',
        'my app/src/flat/blocks.h': '#define BLOCKS 1',
        'my app/src/main.cu': `#include "rows.h"\n#include "depth.h"\n#include <blocks.h>\n${KERNEL}int main() { k<<<BLOCKS, dim3(COLUMNS, ROWS, DEPTH)>>>(); }`,
      }),
      'my app',
    );
    execFileSync('cmake', ['-S', root, '-B', path.join(root, 'build'), '-DCMAKE_EXPORT_COMPILE_COMMANDS=ON'], {
      stdio: 'pipe',
    });

    const analyzer = createAnalyzer({ root, settings: {} });
    const report = analyzer.check(analyzer.discover([root]));
    const [{ grid, block }] = launchesOf(report)[0].configs;
    assert.deepEqual(
      [grid[0], ...block].map(({ value }) => value),
      [7, 48, 6, 2],
    );
    assert.deepEqual(
      report.files.map(({ notes }) => notes),
      [[]],
    );
    assert.deepEqual(analyzer.configuration().buildArchitectures, ['sm_80', 'sm_90']);
  }).timeout(180_000);
});

describe('measuring with nvcc', () => {
  const header = `template <class T, int N> __global__ void sums(T *p, int n) {
  T sum[N] = {};
#pragma unroll 1
  for (int i = 0; i < n; i++)
#pragma unroll
    for (int j = 0; j < N; j++) sum[j] += p[i + j] * p[i];
#pragma unroll
  for (int j = 0; j < N; j++) p[threadIdx.x * N + j] = sum[j];
}`;
  const main =
    '#include "sums.cuh"\nvoid f(float *a, double *b) {\nsums<float, 2><<<1, 1024>>>(a, 9);\nsums<double, 48><<<1, 1024>>>(b, 9);\n}';
  const nvcc = { enable: true };

  before(function () {
    requireTool(this, 'nvcc');
  });

  it("measures a header's kernels through its includer, and raises no error from a stale count or under any", async () => {
    const root = makeFolder({ 'kernels/sums.cuh': header, 'main.cu': main });
    const [headerPath, mainPath] = ['kernels/sums.cuh', 'main.cu'].map((name) => path.join(root, name));
    const analyzer = createAnalyzer({ root, settings: { gpu: 'sm_86', nvcc } });
    const check = () => analyzer.check([mainPath]);
    assert.deepEqual(measurementsOf(check()), [undefined, undefined]);

    assert.deepEqual(await analyzer.measure([headerPath]), { changed: true, failures: [] });
    const [narrow, wide] = measurementsOf(check());
    assert.ok(narrow.registers <= 64 && wide.registers >= 96);
    assert.deepEqual(errorsOf(check()), ['main.cu:4 registers']);

    analyzer.setBuffer(mainPath, main.replaceAll('1024', '992'));
    assert.deepEqual([blocksOf(check()), errorsOf(check())], [[[992], [992]], ['main.cu:4 registers']]);

    analyzer.setBuffer(headerPath, header.replace('T sum', 'float sum'));
    assert.deepEqual([measurementsOf(check())[1].stale, errorsOf(check())], [true, []]);

    analyzer.setBuffer(headerPath, undefined);
    analyzer.configure({ nvcc });
    assert.deepEqual([measurementsOf(check())[1], errorsOf(check())], [wide, []]);

    analyzer.configure({ gpu: 'sm_86' });
    assert.deepEqual(measurementsOf(check()), [undefined, undefined]);
  });

  it('notes a failed compile, and checks the file all the same', async () => {
    const root = makeFolder({ 'a.cu': `#include <absent.h>\n${KERNEL}void f() { k<<<1, 2048>>>(); }` });
    const report = await checkFolder(root, { nvcc });
    assert.deepEqual(errorsOf(report), ['a.cu:3 block-threads']);
    assert.match(report.files[0].notes.at(-1), /^Registers were not measured: nvcc did not find `absent.h`/);
  });
});
