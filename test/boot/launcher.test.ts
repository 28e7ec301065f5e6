import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { compileModule, packCache, unpackCache } from '../../server/src/boot/code-cache';
import { makeFolder } from '../support/folders';

const DIST = path.resolve(__dirname, '../../dist');

// Of one length, so that V8 takes the bytecode of either for that of the other.
const SOURCE = Buffer.from('module.exports = ["source", __dirname, typeof require("node:fs")];');
const CACHED = Buffer.from('module.exports = ["cached", __dirname, typeof require("node:fs")];');
const bytecode = compileModule('tool.js', CACHED).createCachedData();

/** Which of the two ran. */
function launch(cache: Buffer | undefined, ...nodeArguments: string[]): string {
  const folder = makeFolder({
    'tool.js': readFileSync(path.join(DIST, 'commands.js')),
    'tool.bundle.js': SOURCE,
    ...(cache && { 'tool.cache': cache }),
  });
  const args = [...nodeArguments, '--print', 'JSON.stringify(require("./tool.js"))'];
  const [which, ...rest] = JSON.parse(execFileSync(process.execPath, args, { cwd: folder, encoding: 'utf8' }));
  assert.deepEqual(rest, [folder, 'object']);
  return which;
}

describe('the launcher of a bundle', () => {
  const fitting = packCache(SOURCE, bytecode);

  it('runs the bytecode of a cache that fits', () => assert.equal(launch(fitting), 'cached'));

  it('runs the source where there is no cache', () => assert.equal(launch(undefined), 'source'));

  it('ignores the cache of another build', () => assert.equal(launch(packCache(CACHED, bytecode)), 'source'));

  it('ignores a damaged cache', () => {
    const flipped = fitting.map((byte, at) => (at === fitting.length - 20 ? ~byte : byte));
    for (const cache of [flipped, fitting.subarray(0, -8), fitting.subarray(0, 2), Buffer.alloc(0)]) {
      assert.equal(launch(Buffer.from(cache)), 'source');
    }
  });

  it('ignores the cache of another Node', () => {
    const preload = makeFolder({ 'other.js': 'Object.defineProperty(process, "version", { value: "v20.0.0" });' });
    assert.equal(launch(fitting, '--require', path.join(preload, 'other.js')), 'source');
  });

  it('runs the source under other V8 flags', () => assert.equal(launch(fitting, '--no-opt'), 'source'));

  it('gets caches from the build that V8 accepts', () => {
    for (const name of ['commands', 'session', 'worker']) {
      const source = readFileSync(path.join(DIST, `${name}.bundle.js`));
      const cachedData = unpackCache(source, readFileSync(path.join(DIST, `${name}.cache`)));
      assert.equal(compileModule(name, source, cachedData).cachedDataRejected, false, name);
    }
  });
});
