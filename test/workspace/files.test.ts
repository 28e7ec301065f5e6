import assert from 'node:assert/strict';
import { Files } from '../../server/src/workspace/files';
import { inRoot, memoryDisk } from '../support/memory-disk';
import { inMemory } from './support';

describe('files', () => {
  const file = inRoot('a.cu');

  it('stay the same object while their text is the same', () => {
    const { disk, workspace } = inMemory({ 'a.cu': 'int a;' });
    const first = workspace.files.read(file);
    disk.write('a.cu', 'int a;');
    workspace.refresh();
    assert.equal(workspace.files.read(file), first);
    workspace.setBuffer(file, 'int a;');
    assert.equal(workspace.files.read(file), first);
  });

  it('come from an open buffer, and from the disk again once it closes', () => {
    const { workspace } = inMemory({ 'a.cu': 'saved' });
    workspace.setBuffer(file, '\uFEFFtyped');
    assert.equal(workspace.files.read(file).text, 'typed');
    assert.equal(workspace.files.readSaved(file).text, 'saved');
    workspace.setBuffer(file, undefined);
    assert.equal(workspace.files.read(file).text, 'saved');
  });

  it('keep one version within a round, and see the change in the next', () => {
    const { disk, workspace } = inMemory({ 'a.cu': 'old' });
    workspace.files.read(file);
    disk.write('a.cu', 'new');
    assert.equal(workspace.files.read(file).text, 'old');
    workspace.refresh();
    assert.equal(workspace.files.read(file).text, 'new');
  });

  it('are read again when a watcher says so, although size and time are the same', () => {
    const { disk, workspace } = inMemory({ 'a.cu': 'old' });
    const status = disk.status(file);
    workspace.files.read(file);
    disk.write('a.cu', 'new');
    disk.status = (entry) => (entry === file ? status : undefined);
    workspace.fileChanged(file);
    assert.equal(workspace.files.read(file).text, 'new');
  });

  it('say when permission is denied', () => {
    const disk = memoryDisk({ 'a.cu': 'int a;' });
    disk.read = () => {
      throw Object.assign(new Error('open'), { code: 'EACCES' });
    };
    assert.equal(new Files(disk, () => {}).read(file).why, 'permission to read it is denied');
  });

  it('are not taken for binary because of a stray NUL', () => {
    const { workspace } = inMemory({ 'a.cu': 'int a;\0\n', 'b.cu': Buffer.from('int b = 1;', 'utf16le') });
    assert.equal(workspace.files.read(file).text, 'int a;\0\n');
    assert.match(workspace.files.read(inRoot('b.cu')).why, /UTF-16 with no byte-order mark/);
  });
});
