import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export function assertSnapshot(name, actual, folder = path.join(__dirname, '../snapshots')) {
  const file = path.join(folder, name);
  if (process.env.UPDATE_SNAPSHOTS) writeFileSync(file, actual);
  assert.equal(actual, readFileSync(file, 'utf8'), `${name} differs. If that is meant, run with UPDATE_SNAPSHOTS=1.`);
}
