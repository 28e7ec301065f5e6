import assert from 'node:assert/strict';
import path from 'node:path';
import { check, diagnosticsOf, launchesOf } from '../support/check';
import { inRoot } from '../support/memory-disk';
import { blocksOf, errorsOf, fileNamed, KERNEL, open } from './support';

const WRAPPER = `${KERNEL}inline void launch(int threads) {\n  k<<<1, threads>>>();\n}`;
const caller = (threads, header = 'w.cuh') => `#include "${header}"\nint main() { launch(${threads}); }`;
const listed = (report) => report.files.map((file) => path.basename(file.path));

describe('a launch in a header', () => {
  const files = { 'w.cuh': WRAPPER, 'a.cu': caller(128), 'b.cu': caller(2048), 'idle.cu': '#include "w.cuh"' };

  it('is listed once, with the sizes of its callers only', () => {
    const report = check(files);
    assert.deepEqual(blocksOf(report), [[128, 2048]]);
    assert.equal(fileNamed(report, 'w.cuh').launches.length, 1);
    assert.deepEqual(errorsOf(report).sort(), ['b.cu:2 block-threads', 'w.cuh:3 block-threads']);
  });

  it('is checked through its includers when only the header is named', () => {
    const report = check(files, {}, ['w.cuh']);
    assert.deepEqual([listed(report), blocksOf(report)], [['w.cuh'], [[128, 2048]]]);
    assert.ok(report.files[0].dependencies.includes(inRoot('b.cu')));
  });

  it('is reported when only its caller is named, and not for the fault of another', () => {
    assert.ok(errorsOf(check(files, {}, ['b.cu'])).includes('b.cu:2 block-threads'));
    assert.deepEqual(errorsOf(check(files, {}, ['a.cu'])), []);
  });

  it("is linked to each caller's file with that caller's sizes and faults", () => {
    const report = check(files);
    const [good, bad] = ['a.cu', 'b.cu'].map((name) => fileNamed(report, name).linkedLaunches[0]);
    assert.deepEqual([good.configs.map(({ block }) => block[0].value), good.diagnostics], [[128], []]);
    assert.ok(bad.diagnostics.some(({ location }) => location.path === inRoot('b.cu')));
  });

  it('is checked alone if nothing really includes the header', () => {
    const header = `${KERNEL}void f() { k<<<1, 2048>>>(); }`;
    const report = check({ 'h.cuh': header, 'a.cu': '#if 0\n#include "h.cuh"\n#endif' });
    assert.deepEqual(errorsOf(report), ['h.cuh:2 block-threads']);
  });

  it('is not checked alone if something does, be it only another header', () => {
    const header = `#ifndef N\n#define N 2048\n#endif\n${KERNEL}void f() { k<<<1, N>>>(); }`;
    for (const includer of ['z.cu', 'z.cuh', '0.cuh']) {
      assert.deepEqual(blocksOf(check({ 'h.cuh': header, [includer]: '#define N 64\n#include "h.cuh"' })), [[64]]);
    }
  });

  it('has the macros of every includer, called or not', () => {
    const includers = Array.from({ length: 12 }, (_, i) => [
      `u${i + 10}.cu`,
      `#define N ${i === 11 ? 2048 : 64}\n#include "h.cuh"`,
    ]);
    const report = check({ 'h.cuh': `${KERNEL}void f() { k<<<1, N>>>(); }`, ...Object.fromEntries(includers) });
    assert.deepEqual(blocksOf(report), [[64, 2048]]);
  });

  for (const header of ['w.h', 'w.inl', 'w.hpp', 'w.cu']) {
    it(`is listed in ${header}`, () => {
      const report = check({ [header]: WRAPPER, 'a.cu': caller(128, header) });
      assert.equal(fileNamed(report, header).launches.length, 1);
      assert.deepEqual(blocksOf(report), [[128]]);
    });
  }

  it('counts only at our own call if the header is excluded', () => {
    const header = `${WRAPPER}\nvoid theirs() { k<<<1, 4096>>>(); }`;
    const report = check({ 'vendor/w.cuh': header, 'a.cu': caller(2048) }, { exclude: ['vendor'] });
    assert.deepEqual(errorsOf(report), ['a.cu:2 block-threads']);
  });

  it('is checked through a few includers while typing, the open ones first', () => {
    const { analyzer } = open(files);
    analyzer.setBuffer(inRoot('b.cu'), caller(512));
    const report = analyzer.check([inRoot('w.cuh')], { maxIncluders: 1 });
    assert.deepEqual([blocksOf(report), report.isPartial], [[[512]], true]);
    assert.equal(analyzer.check([inRoot('w.cuh')], { maxIncluders: 3 }).isPartial, false);
  });

  it('is otherwise checked first through the shortest includer that calls it', () => {
    const { analyzer } = open({
      'w.cuh': WRAPPER,
      'w.cu': `${caller(64)}\n// ${'long '.repeat(50)}`,
      'short.cu': caller(128),
      'idle.cu': '#include "w.cuh"',
    });
    assert.deepEqual(blocksOf(analyzer.check([inRoot('w.cuh')], { maxIncluders: 1 })), [[128]]);
  });
});

describe('a header with no launch', () => {
  it('is linked to a launch whose kernel takes a tile size from it', () => {
    const main = '#include "n.h"\ntemplate <int T> __global__ void k() {}\nvoid f() { k<kTile><<<1, 32>>>(); }';
    const [header] = check({ 'n.h': 'const int kTile = 8;', 'a.cu': main }, {}, ['n.h']).files;
    assert.deepEqual(
      header.linkedLaunches[0].configs[0].constants.map(({ name }) => name),
      ['kTile'],
    );
  });

  it('is linked to the launches that it feeds or holds the kernel of', () => {
    const files = {
      'n.h': '#define N 64',
      'k.cuh': KERNEL,
      'a.cu': '#include "n.h"\n#include "k.cuh"\nvoid f() { k<<<1, N>>>(); }',
    };
    const report = check(files, {}, ['n.h', 'k.cuh']);
    assert.deepEqual(
      report.files.map((file) => [file.launches.length, file.linkedLaunches.length]),
      [
        [0, 1],
        [0, 1],
      ],
    );
  });
});

describe('several targets', () => {
  const source = `${KERNEL}void f() { k<<<1, 768>>>(); }`;

  it('give one finding that names the GPUs that it holds for', () => {
    const report = check(source, { gpu: ['sm_10', 'sm_86', 'sm_13'] });
    const [diagnostic, ...others] = diagnosticsOf(report).filter(({ code }) => code === 'block-threads');
    assert.deepEqual([diagnostic.gpus, others], [['sm_10', 'sm_13'], []]);
    assert.match(diagnostic.message, /sm_10.*sm_13/);
    const [config, ...rest] = launchesOf(report)[0].configs;
    assert.deepEqual(
      [config.failsOn, config.occupancy.map(({ result }) => result.activeBlocks), rest],
      [['sm_10', 'sm_13'], [0, 2, 0], []],
    );
  });
});

describe('notes', () => {
  const launch = `${KERNEL}void f() { k<<<1, 32>>>(); }`;

  it('name missing and tied headers, but not standard or toolkit ones', () => {
    const includes = ['<vector>', '<cuda_runtime.h>', '<cub/cub.cuh>', '<torch/extension.h>', '"t.h"'].map(
      (name) => `#include ${name}\n`,
    );
    const report = check({ 'a.cu': includes.join('') + launch, 'x/t.h': '', 'y/t.h': '' });
    assert.deepEqual(report.files[0].minorNotes, [
      '`torch/extension.h` was not found.',
      '`t.h` was not read: x/t.h and y/t.h fit equally well. Name its folder in includePaths or with -I.',
    ]);
  });

  it('count the launches that are inactive for every includer', () => {
    const files = {
      'h.cuh': `#ifdef WIDE\n${launch}\n#endif`,
      'a.cu': '#include "h.cuh"\nvoid g() { other<<<1, 1>>>(); }',
    };
    const header = fileNamed(check(files), 'h.cuh');
    assert.match(header.notes[0], /^1 inactive launch \(line 3\) was not checked: the branch needs `.*WIDE.*`.$/);
    assert.equal(header.inactiveLaunches[0].enablingDefine, 'WIDE');
    const seen = fileNamed(check({ ...files, 'b.cu': '#define WIDE\n#include "h.cuh"' }), 'h.cuh');
    assert.deepEqual([seen.notes, seen.inactiveLaunches, seen.launches.length], [[], [], 1]);
  });
});

describe('suppression comments', () => {
  it('silence a finding, and are reported when they silence none', () => {
    const comment = '// cuda-launch-lint-disable-line block-threads';
    const report = check(
      `${KERNEL}void f() {\nk<<<1, 2048>>>(); ${comment}\nk<<<1, 32>>>(); ${comment}\nk<<<1, 2048>>>();\n}`,
    );
    assert.deepEqual(errorsOf(report), ['main.cu:5 block-threads']);
    assert.deepEqual(
      report.files[0].unusedSuppressions.map(({ line }) => line),
      [4],
    );
  });
});

describe('the rest of the workspace', () => {
  it('makes a global unknown when it declares it extern', () => {
    const { disk, analyzer } = open({
      'a.cu': `${KERNEL}int width = 2048;\nvoid f() { k<<<1, width>>>(); }`,
      'b.cpp': '',
    });
    assert.deepEqual(blocksOf(analyzer.check([inRoot('a.cu')])), [[2048]]);
    disk.write('b.cpp', 'extern int width;');
    analyzer.fileChanged(inRoot('b.cpp'));
    assert.deepEqual(blocksOf(analyzer.check([inRoot('a.cu')])), [[null]]);
  });
});
