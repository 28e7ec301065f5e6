import assert from 'node:assert/strict';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import fc from 'fast-check';
import { spliceBytes } from '../../server/src/cli/check/splice';

describe('editing bytes by text offsets', () => {
  it('changes only the edited bytes, whatever surrounds them', () => {
    const junk = fc.uint8Array({ maxLength: 30 }).map((bytes) => Buffer.from(bytes));
    const property = fc.property(fc.constantFrom('/*', '\ufeff'), junk, junk, junk, (start, a, b, c) => {
      const file = (first, second) =>
        Buffer.concat([Buffer.from(start), a, Buffer.from(first), b, Buffer.from(second), c]);
      const text = legacyHookDecode(file('first', 'second'));
      const replace = (word, by) => ({ start: text.indexOf(word), end: text.indexOf(word) + word.length, text: by });
      assert.deepEqual(
        spliceBytes(file('first', 'second'), [replace('second', '二'), replace('first', '')]),
        file('', '二'),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('edits between characters that are not ASCII', () => {
    assert.equal(spliceBytes(Buffer.from('a😀宽度b'), [{ start: 3, end: 4, text: '高' }]).toString(), 'a😀高度b');
  });
});
