import path from 'node:path';
import type { CustomGpu } from '../gpu/names';
import { CannotRunError } from '../workspace/errors';
import { diskFileSystem } from '../workspace/file-system';
import { Files, isReadable } from '../workspace/files';
import { findRoot } from '../workspace/root';
import { SETTINGS_FILE } from '../workspace/settings';
import { readSettingsFile } from '../workspace/settings-file';

/** Those of the settings file that `check` would use in the working folder. */
export function readCustomGpus(): readonly CustomGpu[] {
  const file = new Files(diskFileSystem, () => {}).read(path.join(findRoot(process.cwd(), ['.']), SETTINGS_FILE));
  if (!isReadable(file)) {
    if (file.missing) return [];
    throw new CannotRunError(`${SETTINGS_FILE} was not read: ${file.why}.`);
  }
  const { settings, problems } = readSettingsFile(file);
  if (problems.length > 0) throw new CannotRunError(problems.map(({ message }) => message).join('\n'));
  return settings.customGpus ?? [];
}
