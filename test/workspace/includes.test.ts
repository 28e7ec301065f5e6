import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { relativePath } from '../../server/src/workspace/paths';
import { makeFolder, needPosix } from '../support/folders';
import { inRoot, ROOT } from '../support/memory-disk';
import { empty, inMemory, onDisk } from './support';

function find(files, written, { from = 'src/main.cu', includePaths = [] } = {}) {
  const { search } = inMemory({ ...empty(...files), '.gitignore': 'ignored/' }).workspace.indexes;
  const include = { name: written.slice(1, -1), angled: written.startsWith('<') };
  const header = search.find(include, inRoot(from), includePaths.map(inRoot));
  return header.path && relativePath(ROOT, header.path);
}

describe('include search', () => {
  it('tries the folder of the file, then the include paths in order', () => {
    assert.equal(find(['src/a.h', 'inc/a.h'], '"a.h"', { includePaths: ['inc'] }), 'src/a.h');
    assert.equal(find(['src/a.h', 'inc/a.h'], '<a.h>', { includePaths: ['inc'] }), 'inc/a.h');
    assert.equal(find(['one/a.h', 'two/a.h'], '"a.h"', { includePaths: ['two', 'one'] }), 'two/a.h');
  });

  it('answers one include anew for other paths or another includer', () => {
    const { search } = inMemory(empty('one/a.h', 'two/a.h', 'own/a.h')).workspace.indexes;
    const include = { name: 'a.h', angled: false };
    const found = (from, folder) => relativePath(ROOT, search.find(include, inRoot(from), [inRoot(folder)]).path);
    assert.deepEqual(
      [found('main.cu', 'one'), found('main.cu', 'two'), found('own/main.cu', 'two')],
      ['one/a.h', 'two/a.h', 'own/a.h'],
    );
  });

  it('takes backslashes and another letter case, but prefers the exact name', () => {
    assert.equal(find(['config/sizes.h'], '"..\\Config\\\\Sizes.H"'), 'config/sizes.h');
    assert.equal(find(['lib/config/sizes.h'], '"CONFIG\\sizes.h"'), 'lib/config/sizes.h');
    assert.equal(find(['src/A.h', 'inc/a.h'], '"a.h"', { includePaths: ['inc'] }), 'inc/a.h');
  });

  it('falls back on the nearest path that ends the same way', () => {
    assert.equal(find(['src/include/a.h', 'include/a.h'], '"a.h"'), 'src/include/a.h');
    assert.equal(find(['include/a.h', 'tests/old/a.h'], '<a.h>'), 'include/a.h');
    assert.equal(find(['include/lib/a.h', 'other/a.h'], '"lib/a.h"'), 'include/lib/a.h');
    assert.equal(find(['include/mylib/a.h'], '"lib/a.h"'), undefined);
  });

  it('takes none of two that tie', () => {
    assert.equal(find(['one/a.h', 'two/a.h'], '"a.h"'), undefined);
  });

  it('never guesses a standard or toolkit header', () => {
    for (const name of [
      'math.h',
      'vector',
      'cuda_runtime.h',
      'cublas_v2.h',
      'thrust/sort.h',
      'cuda/std/limits',
      'sys/time.h',
    ]) {
      assert.equal(find([`stubs/${name}`], `"${name}"`), undefined, name);
    }
    assert.equal(find(['inc/Math.h'], '<math.h>', { includePaths: ['inc'] }), undefined);
    assert.equal(find(['src/cuda.h'], '"cuda.h"'), 'src/cuda.h');
    assert.equal(find(['lib/cuda/sizes.cuh'], '"cuda/sizes.cuh"'), 'lib/cuda/sizes.cuh');
  });

  it("leaves NVIDIA's device libraries unread, in the toolkit or in a copy", () => {
    const includePaths = ['cuda/include', 'deps/cccl'];
    const headers = ['cuda_bf16.h', 'cooperative_groups/reduce.h', 'mma.h', 'nv/target'];
    const copied = ['thrust/sort.h', 'thrust/version.h', 'cub/version.cuh', 'cuda/atomic', 'cuda/std/version'];
    const files = [
      ...[...headers, 'driver_types.h', 'cublas_v2.h', 'nccl.h'].map((name) => `cuda/include/${name}`),
      ...copied.map((name) => `deps/cccl/${name}`),
    ];
    for (const name of [...headers, ...copied])
      assert.equal(find(files, `<${name}>`, { includePaths }), undefined, name);
    assert.equal(find(files, '"cuda_bf16.h"', { from: 'cuda/include/cublas_v2.h' }), undefined);
    for (const name of ['cublas_v2.h', 'nccl.h'])
      assert.equal(find(files, `<${name}>`, { includePaths }), `cuda/include/${name}`);
  });

  it("reads a project's own header that is named like one of them", () => {
    for (const name of ['mma.h', 'cub/sizes.cuh', 'nv/launch.h'])
      assert.equal(find([`inc/${name}`], `<${name}>`, { includePaths: ['inc'] }), `inc/${name}`);
  });

  it('does not guess in ignored folders or installed packages', () => {
    assert.equal(find(['ignored/a.h', 'env/lib/site-packages/a.h'], '"a.h"'), undefined);
  });

  it('passes over a folder of the name of the header', () => {
    assert.equal(find(['src/a.h/x', 'inc/a.h'], '"a.h"'), 'inc/a.h');
  });

  it('gives a header one name, whichever link leads to it', function () {
    needPosix(this);
    const root = makeFolder(empty('real/a.h'));
    symlinkSync('real', path.join(root, 'alias'));
    const header = onDisk(root).indexes.search.find(
      { name: 'alias/a.h', angled: false },
      path.join(root, 'main.cu'),
      [],
    );
    assert.equal(header.path, path.join(root, 'real/a.h'));
  });
});

describe('the include graph', () => {
  const files = {
    'a.cu': '#include "outer.h"',
    'b.cu': '#  include \\\n <inner.h>',
    'c.cu': '#include "plain.h"',
    'outer.h': '#include "inner.h"',
    'inner.h': '#include "outer.h"\nk<< <1, 1>> >();',
    'plain.h': 'int x = 1 << 2;',
  };
  const includers = (workspace, header) => workspace.indexes.graph.unitsIncluding(inRoot(header)).sort();

  it('finds the units behind a header, through cycles', () => {
    assert.deepEqual(includers(inMemory(files).workspace, 'inner.h'), ['a.cu', 'b.cu'].map(inRoot));
  });

  it('follows an edit that adds an include', () => {
    const { workspace } = inMemory(files);
    includers(workspace, 'inner.h');
    workspace.setBuffer(inRoot('plain.h'), '#include "inner.h"');
    assert.deepEqual(includers(workspace, 'inner.h'), ['a.cu', 'b.cu', 'c.cu'].map(inRoot));
  });

  it('knows which units cannot launch', () => {
    const { graph } = inMemory({ ...files, 'd.cu': '#include HEADER', 'e.cu': 'cudaLaunchKernelEx(' }).workspace
      .indexes;
    const verdicts = ['a.cu', 'c.cu', 'd.cu', 'e.cu'].map((unit) => graph.mayLaunch(inRoot(unit)));
    assert.deepEqual(verdicts, [true, false, true, true]);
  });
});

describe('the text indexes', () => {
  it('find extern variables, and not parameters', () => {
    const { externs } = inMemory({ 'a.cpp': 'extern int wide,\n tall[3];\nextern "C" void f(int threads);' }).workspace;
    assert.deepEqual(
      ['wide', 'tall', 'threads'].map((name) => externs.filesWith(name).length > 0),
      [true, true, false],
    );
    assert.deepEqual(externs.filesWith('wide'), [inRoot('a.cpp')]);
  });

  it('find an extern past a comment with a semicolon, and in Objective-C++', () => {
    const { externs } = inMemory({
      'a.cpp': 'extern int /* x; y */ wide, // and; also\n tall;',
      'b.mm': 'extern int deep;',
    }).workspace;
    assert.deepEqual(
      ['wide', 'tall', 'deep'].map((name) => externs.filesWith(name).length > 0),
      [true, true, true],
    );
  });

  it('read a file again only for the second word, and after an edit', () => {
    const { disk, workspace } = inMemory({ 'a.cu': 'cudaFuncSetAttribute(gemm, x, 1);', 'b.cu': 'blur' });
    const sets = (name) => workspace.attributeSetters.filesWith(name).length > 0;
    assert.deepEqual([sets('gemm'), sets('blur')], [true, false]);
    workspace.setBuffer(inRoot('a.cu'), 'cudaFuncSetAttribute(blur, x, 1);');
    assert.deepEqual([sets('gemm'), sets('blur')], [false, true]);
    disk.write('c.cu', 'cudaFuncSetAttribute(scan, x, 1);');
    workspace.fileChanged(inRoot('c.cu'));
    assert.equal(sets('scan'), true);
    disk.remove('c.cu');
    workspace.fileChanged(inRoot('c.cu'));
    assert.equal(sets('scan'), false);
    assert.deepEqual(disk.reads, ['a.cu', 'b.cu', 'b.cu', 'c.cu'].map(inRoot));
  });

  it('see an edit while only one word has been asked for, and every word from the second on', () => {
    const { workspace } = inMemory({ 'a.cu': 'gemm();', 'b.cu': 'blur();' });
    const holders = (name) => workspace.references.filesWith(name);
    assert.deepEqual(holders('gemm'), [inRoot('a.cu')]);
    workspace.setBuffer(inRoot('b.cu'), 'gemm();');
    workspace.setBuffer(inRoot('a.cu'), 'scan();');
    assert.deepEqual(['gemm', 'scan', 'blur'].map(holders), [[inRoot('b.cu')], [inRoot('a.cu')], []]);
  });
});
