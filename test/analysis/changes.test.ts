import assert from 'node:assert/strict';
import { CachingParser } from '../../server/src/frontend/cpp/parser';
import { runUnits } from '../../server/src/analysis/plan';
import { buildReport } from '../../server/src/analysis/report-builder';
import { UnitCache } from '../../server/src/analysis/unit-cache';
import { inRoot } from '../support/memory-disk';
import { inMemory } from '../workspace/support';
import { blocksOf, errorsOf, fileNamed, KERNEL, open } from './support';

const unit = (header) => `#include "${header}"\n${KERNEL}void f() { k<<<1, N>>>(); }`;

describe('a change', () => {
  it('to a header reaches its includer, be it an edit, a save, a rename or a deletion', () => {
    const { disk, analyzer } = open({ 'src/a.cu': unit('n.h') });
    function blockAfter(change, ...changed) {
      change();
      for (const name of changed) analyzer.fileChanged(inRoot(name));
      return blocksOf(analyzer.check([inRoot('src/a.cu')]))[0][0];
    }
    assert.equal(
      blockAfter(() => {}),
      null,
    );
    assert.equal(
      blockAfter(() => disk.write('inc/n.h', '#define N 32'), 'inc/n.h'),
      32,
    );
    assert.equal(
      blockAfter(() => analyzer.setBuffer(inRoot('inc/n.h'), '#define N 64')),
      64,
    );
    assert.equal(
      blockAfter(() => analyzer.setBuffer(inRoot('inc/n.h'), undefined)),
      32,
    );
    assert.equal(
      blockAfter(() => disk.write('inc/n.h', '#define N 96')),
      96,
      'with no watcher',
    );
    assert.equal(
      blockAfter(() => disk.write('src/n.h', '#define N 128'), 'src/n.h'),
      128,
    );
    assert.equal(
      blockAfter(() => disk.remove('src/n.h')),
      96,
      'with no watcher',
    );
    assert.equal(
      blockAfter(() => (disk.remove('inc/n.h'), disk.write('inc/m.h', '#define N 96')), 'inc'),
      null,
    );
    assert.equal(
      blockAfter(() => analyzer.setBuffer(inRoot('src/n.h'), '#define N 160')),
      160,
    );
  });

  it('to the settings reaches every file', () => {
    const { disk, analyzer } = open({ 'a.cu': unit('n.h') }, { defines: ['N=768'] });
    const errors = () => errorsOf(analyzer.check([inRoot('a.cu')]));
    assert.deepEqual(errors(), []);
    disk.write('.cuda-launch-lint.json', '{"gpu": "sm_10"}');
    assert.deepEqual(errors(), ['a.cu:3 block-threads']);
    analyzer.configure({ defines: ['N=512'] });
    assert.deepEqual(errors(), []);
  });
});

describe('the work of a check', () => {
  const files = {
    'a.cu': unit('a.h'),
    'a.h': '#define N 2048',
    'b.cu': unit('b.h'),
    'b.h': '#define N 2048',
    'idle.cu': 'int x;',
  };
  const parser = new CachingParser();

  /** `beforeParse` sees each unit that is parsed. */
  function watch(beforeParse) {
    const { disk, workspace } = inMemory(files);
    const cache = new UnitCache(workspace, {
      parseUnit: (main, options) => (beforeParse(main.path), parser.parseUnit(main, options)),
    });
    function check(options = {}, names = ['a.cu', 'b.cu', 'idle.cu']) {
      workspace.refresh();
      return buildReport(workspace, runUnits(workspace, cache, names.map(inRoot), options), undefined);
    }
    return { disk, workspace, check };
  }

  it('is done only for units that may launch and that a change touched', () => {
    const parsed = [];
    const { disk, workspace, check } = watch((path) => parsed.push(path));
    check();
    assert.deepEqual(parsed.splice(0), ['a.cu', 'b.cu'].map(inRoot));
    disk.write('unrelated.h', '');
    workspace.fileChanged(inRoot('unrelated.h'));
    workspace.configure({ rules: { 'zero-dim': 'off' } }, undefined);
    workspace.setBuffer(inRoot('a.cu'), files['a.cu']);
    workspace.setBuffer(inRoot('b.h'), '#define N 64');
    assert.deepEqual(errorsOf(check()), ['a.cu:3 block-threads']);
    assert.deepEqual(parsed, [inRoot('b.cu')]);
  });

  it('goes on after a stack overflow in one file', () => {
    const overflow = () => 1 + overflow();
    const report = watch((path) => path === inRoot('a.cu') && overflow()).check();
    assert.deepEqual(fileNamed(report, 'a.cu').notes, [
      'Not checked: the code is nested beyond the limit of the stack.',
    ]);
    assert.deepEqual(errorsOf(report), ['b.cu:3 block-threads']);
  });

  it('refuses that file whole, and the header that it includes only in part', () => {
    const overflow = () => 1 + overflow();
    const report = watch((path) => path === inRoot('a.cu') && overflow()).check({}, ['a.cu', 'a.h']);
    const [unit, header] = ['a.cu', 'a.h'].map((name) => fileNamed(report, name));
    assert.deepEqual([unit.refusal], unit.failures);
    assert.deepEqual(header.failures, ['Not checked through a.cu, whose analysis failed.']);
    assert.equal(header.refusal, undefined);
  });

  it('can be cancelled, and keeps what it finished', () => {
    const parsed = [];
    const { check } = watch((path) => parsed.push(path));
    const cancelled = new Error('cancelled');
    const throwIfCancelled = () => {
      if (parsed.length === 2) throw cancelled;
    };
    assert.throws(() => check({ throwIfCancelled }), cancelled);
    const progress = [];
    assert.equal(errorsOf(check({ onProgress: ({ done, total }) => progress.push(`${done}/${total}`) })).length, 2);
    assert.deepEqual([parsed, progress], [['a.cu', 'b.cu', 'b.cu'].map(inRoot), ['0/3', '1/3', '2/3']]);
  });

  it('ends in plain data', () => {
    const report = watch(() => {}).check();
    assert.deepEqual(structuredClone(report), report);
    assert.doesNotMatch(JSON.stringify(report), /__global__/);
  });
});
