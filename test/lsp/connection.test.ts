import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { connectTo } from '../../bench/connection';

const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;

describe('the connection that tests and benchmarks make', () => {
  it('leaves no timer running when the server ends in mid-message', () => {
    const stdout = new PassThrough();
    const connection = connectTo({ stdout, stdin: new PassThrough() });
    connection.listen();
    const before = timers();
    stdout.emit('data', Buffer.from('Content-Length: 50\r\n\r\n{"js'));
    connection.dispose();
    assert.equal(timers(), before);
  });
});
