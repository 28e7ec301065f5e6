import path from 'node:path';
import { diskFileSystem } from '../../server/src/workspace/file-system';
import { Files } from '../../server/src/workspace/files';
import { PythonModules } from '../../server/src/workspace/python-modules';

/** The server's own test, for when no server runs yet. */
export function canLaunch(file: string, root = path.dirname(file)): boolean {
  return new PythonModules(root, new Files(diskFileSystem, () => {})).canLaunch(file);
}
