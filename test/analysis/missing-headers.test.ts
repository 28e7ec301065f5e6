import assert from 'node:assert/strict';
import path from 'node:path';
import { check } from '../support/check';

const unit = (includes: string[], block: string) =>
  `${includes.map((name) => `#include "${name}"\n`).join('')}static __global__ void k() {}\nstatic void run(int n) { k<<<GRID, ${block}>>>(); }`;

/** For each file, its notes and then its minor notes. */
const notesIn = (files) =>
  Object.fromEntries(check(files).files.map((file) => [path.basename(file.path), [file.notes, file.minorNotes]]));

const missing = (name: string) => `\`${name}\` was not found.`;

describe('a missing header', () => {
  it('is a minor note where every block is known, or unknown for another reason', () => {
    assert.deepEqual(
      notesIn({ 'a.cu': unit(['log.h'], '64'), 'b.cu': unit(['log.h'], 'n'), 'c.cu': '#include "log.h"' }),
      {
        'a.cu': [[], [missing('log.h')]],
        'b.cu': [[], [missing('log.h')]],
        'c.cu': [[], [missing('log.h')]],
      },
    );
  });

  it('is named once, on the first file whose launch lacks it', () => {
    const files = {
      'a.cu': unit(['sizes.h'], '64'),
      'b.cu': unit(['sizes.h'], 'BLOCK'),
      'c.cu': unit(['sizes.h'], 'BLOCK'),
    };
    assert.deepEqual(notesIn(files), {
      'a.cu': [[], [missing('sizes.h')]],
      'b.cu': [[missing('sizes.h')], []],
      'c.cu': [[], [missing('sizes.h')]],
    });
  });

  it('is named alone where the name shows its library, and else with the others', () => {
    const headers = ['log.h', 'tiles/shape.h'];
    assert.deepEqual(notesIn({ 'a.cu': unit(headers, 'tiles::kThreads') }), {
      'a.cu': [[missing('tiles/shape.h')], [missing('log.h')]],
    });
    for (const block of ['kThreads', 'sizeof(Shape<float>)'])
      assert.deepEqual(notesIn({ 'a.cu': unit(headers, block) }), { 'a.cu': [headers.map(missing), []] });
  });
});
