import assert from 'node:assert/strict';
import { deserialize, serialize } from 'node:v8';
import { Attached, attached } from '../../server/src/common/attached';

describe('a value that is attached to its key', () => {
  it('is computed once for each key and table, even if it is undefined', () => {
    const asked = [];
    const [first, second] = ['first', 'second'].map((table) => attached(({ id }) => void asked.push(`${table} ${id}`)));
    const [a, b] = [{ id: 'a' }, { id: 'b' }];
    for (const key of [a, b, a, b]) for (const ask of [first, second]) ask(key);
    assert.deepEqual(asked, ['first a', 'second a', 'first b', 'second b']);
  });

  it('can be replaced, and is in no copy of the key', () => {
    const [table, key] = [new Attached(), { size: 1 }];
    table.set(key, 'old');
    table.set(key, 'new');
    const copies = [{ ...key }, deserialize(serialize(key))];
    assert.deepEqual(
      [key, ...copies].map((one) => table.get(one)),
      ['new', undefined, undefined],
    );
    assert.deepEqual(Reflect.ownKeys(key), ['size']);
  });
});
