import path from 'node:path';
import type { Target } from '../gpu/gpu';
import { findTarget, GpuError, gpuFromCustom, resolveTarget } from '../gpu/names';
import { ANY_TARGET } from '../gpu/table';
import { CompileCommands, DATABASE, DATABASE_PLACES, type DatabaseContext } from './compile-commands';
import { CannotRunError, type Problem } from './errors';
import type { FileSystem } from './file-system';
import { isReadable, loadFile } from './files';
import { displayPath } from './paths';
import { checkSettings, gpuNames, mergeSettings, resolvePath, type Settings, SETTINGS_FILE } from './settings';
import { readSettingsFile } from './settings-file';

/** The database of a large project is far larger than any source file. */
const MAX_BYTES = 256 * 1024 * 1024;

/** Plain data. */
export interface Configuration {
  /** The settings file and the editor's or the flags' settings, merged. */
  readonly settings: Settings;
  readonly targets: readonly Target[];
  readonly targetSource: 'setting' | 'settings-file' | 'nvidia-smi' | 'default';
  /** What compile_commands.json builds for, such as `sm_86`. */
  readonly buildArchitectures: readonly string[];
  /** The command line stops at these. The editor shows them and goes on without the faulty values. */
  readonly problems: readonly Problem[];
  /** Settings that were ignored. They are shown, and stop nothing. */
  readonly warnings: readonly Problem[];
}

export interface LoadedConfiguration {
  readonly configuration: Configuration;
  readonly commands: CompileCommands | undefined;
  /** Each file that was looked for, and its stamp at the time. */
  readonly inputs: ReadonlyMap<string, string | undefined>;
}

export function loadConfiguration(
  root: string,
  system: FileSystem,
  given: Settings,
  detectedGpu: string | undefined,
): LoadedConfiguration {
  const inputs = new Map<string, string | undefined>();
  const read = (file: string) => {
    const status = system.status(file);
    inputs.set(file, status?.stamp);
    return loadFile(system, file, status, MAX_BYTES);
  };

  const { settings: user, problems } = checkSettings(given);
  const content = read(path.join(root, SETTINGS_FILE));
  const file = isReadable(content) ? readSettingsFile(content) : undefined;
  if (!isReadable(content) && !content.missing)
    problems.push({ message: `${SETTINGS_FILE} was not read: ${content.why}.` });
  problems.push(...(file?.problems ?? []));
  const merged = mergeSettings(root, file?.settings ?? {}, user);

  /** Turns a failure into a problem at the setting that caused it. */
  function attempt<T>(key: keyof Settings, item: string | undefined, byUser: boolean, action: () => T): T[] {
    try {
      return [action()];
    } catch (error) {
      if (!(error instanceof GpuError || error instanceof CannotRunError)) throw error;
      problems.push(byUser || !file ? { message: error.message } : file.problemAt(key, item, error.message));
      return [];
    }
  }

  const customGpus = (merged.customGpus ?? []).filter(
    (gpu) => attempt('customGpus', gpu.name, !!user.customGpus?.includes(gpu), () => gpuFromCustom(gpu)).length > 0,
  );
  const gpuByUser = gpuNames(user).length > 0;
  const named = gpuNames(merged).flatMap((name) =>
    attempt('gpu', name, gpuByUser, () => resolveTarget(name, customGpus)),
  );
  const detected = detectedGpu === undefined ? undefined : findTarget(detectedGpu, customGpus);
  const targets =
    named.length > 0 ? [...new Map(named.map((target) => [target.name, target])).values()] : [detected ?? ANY_TARGET];
  const namedSource = gpuByUser ? 'setting' : 'settings-file';
  const fallbackSource = detected ? 'nvidia-smi' : 'default';

  const databaseByFile = user.compileCommands === undefined && merged.compileCommands !== undefined;
  const [commands] = attempt('compileCommands', undefined, !databaseByFile, () =>
    loadCommands(merged.compileCommands, { root, system, read }),
  );

  const warnings = [...(file?.warnings ?? [])];
  for (const written of [...(user.includePaths ?? []), ...(file?.settings.includePaths ?? [])]) {
    const folder = resolvePath(root, written);
    const status = system.status(folder);
    if (status?.kind === 'folder') continue;
    // A build may yet make it, so this stops nothing.
    inputs.set(folder, status?.stamp);
    const message = `The include folder ${displayPath(root, folder)} ${status ? 'is no folder' : 'does not exist'}.`;
    const isInFile = file && !user.includePaths?.includes(written);
    warnings.push(isInFile ? file.problemAt('includePaths', written, message) : { message });
  }

  return {
    configuration: {
      settings: { ...merged, customGpus },
      targets,
      targetSource: named.length > 0 ? namedSource : fallbackSource,
      buildArchitectures: commands?.architectures() ?? [],
      problems,
      warnings,
    },
    commands,
    inputs,
  };
}

function loadCommands(named: string | undefined, context: DatabaseContext): CompileCommands | undefined {
  const { root, system } = context;
  const candidates =
    named === undefined
      ? DATABASE_PLACES.map((place) => path.join(root, place))
      : [system.status(named)?.kind === 'folder' ? path.join(named, DATABASE) : named];
  for (const candidate of candidates) {
    const failure = (why: string) => new CannotRunError(`${displayPath(root, candidate)} was not read: ${why}.`);
    const content = context.read(candidate);
    if (isReadable(content)) {
      try {
        return new CompileCommands(content, context);
      } catch (error) {
        throw error instanceof CannotRunError ? failure(error.message) : error;
      }
    }
    // A link into a build folder that has been cleaned is as good as no file.
    const absent = content.missing || system.status(candidate)?.kind === 'broken';
    if (named !== undefined || !absent) throw failure(content.why);
  }
  return undefined;
}
