import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Sharing } from '../../server/src/launches/sharing';

const leaf = fc.constantFrom(0, 1, 1.5, 2 ** 32, NaN, Infinity, '', '1', true, false, null, undefined);
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    leaf,
    fc.array(tie('data'), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom('a', 'b', '0'), tie('data'), { noNullPrototype: true }),
  ),
}));

describe('the sharing of equal parts', () => {
  it('changes no data, and gives a copy the identity of the first', () => {
    const keeps = (all) => {
      const sharing = new Sharing();
      const [shared, again] = [0, 1].map(() => structuredClone(all).map((one) => sharing.of(one)));
      assert.deepEqual(shared, all);
      shared.forEach((one, i) => assert.equal(again[i], one));
    };
    fc.assert(fc.property(fc.array(data, { maxLength: 30 }), keeps), { seed: 1, numRuns: 200 });
  });

  it('keeps only the place of a token, and tells files of one text apart', () => {
    const sharing = new Sharing();
    const [file, other] = [0, 1].map(() => ({ path: 'main.cu', text: 'k' }));
    const span = sharing.of({ file, start: 0, end: 1, kind: 'identifier' });
    assert.deepEqual(span, { file, start: 0, end: 1 });
    assert.equal(sharing.of({ file, start: 0, end: 1 }), span);
    assert.equal(sharing.of({ file: other, start: 0, end: 1 }).file, other);
  });
});
