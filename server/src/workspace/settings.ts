import { homedir } from 'node:os';
import path from 'node:path';
import type * as v from 'valibot';
import type { Problem } from './errors';
import { mergeDefines } from './flags';
import { USER_SCHEMA } from './settings-schema';
import { isObject, validate } from './validation';

export const SETTINGS_FILE = '.cuda-launch-lint.json';

const NVCC_KEYS = Object.keys(USER_SCHEMA.entries.nvcc.wrapped.entries);

export type Settings = v.InferOutput<typeof USER_SCHEMA>;

/** Checks the editor's `cudaLaunchLint` section. Null, empty values and other keys are ignored; a bad value is dropped. */
export function readEditorSettings(section: unknown): { settings: Settings; problems: Problem[] } {
  const given: Record<string, unknown> = withoutBlanks(section);
  // Some clients keep a dotted name as one key.
  const dotted = withoutBlanks(Object.fromEntries(NVCC_KEYS.map((key) => [key, given[`nvcc.${key}`]])));
  const nvcc = { ...dotted, ...withoutBlanks(given.nvcc) };
  const ours = Object.entries({ ...given, nvcc: Object.keys(nvcc).length > 0 ? nvcc : undefined }).filter(
    ([key, value]) => Object.hasOwn(USER_SCHEMA.entries, key) && value !== undefined,
  );
  return checkSettings(Object.fromEntries(ours));
}

export function checkSettings(given: object): { settings: Settings; problems: Problem[] } {
  const { value, mistakes } = validate(USER_SCHEMA, given);
  return { settings: value, problems: mistakes.map(({ message }) => ({ message: `The setting ${message}` })) };
}

/** The user's settings win over the file's; lists are joined. Only the user's can speak of nvcc. */
export function mergeSettings(root: string, file: Omit<Settings, 'nvcc'>, user: Settings): Settings {
  const compileCommands = user.compileCommands ?? file.compileCommands;
  const baseline = user.baseline ?? file.baseline;
  const profiles = [...(user.profiles ?? []), ...(file.profiles ?? [])].map((entry) => resolvePath(root, entry));
  return {
    gpu: gpuNames(user).length > 0 ? user.gpu : file.gpu,
    customGpus: [...(user.customGpus ?? []), ...(file.customGpus ?? [])],
    includePaths: [...(user.includePaths ?? []), ...(file.includePaths ?? [])].map((entry) => resolvePath(root, entry)),
    defines: mergeDefines(file.defines ?? [], user.defines ?? []),
    compileCommands: compileCommands && resolvePath(root, compileCommands),
    exclude: [...(file.exclude ?? []), ...(user.exclude ?? [])],
    profiles: [...new Set(profiles)],
    baseline: baseline && resolvePath(root, baseline),
    rules: { ...file.rules, ...user.rules },
    nvcc: user.nvcc,
  };
}

export function gpuNames({ gpu = [] }: Settings): string[] {
  return [gpu].flat();
}

export function expandHome(written: string): string {
  return written.replace(/^~(?=$|[\\/])/, () => homedir());
}

export function resolvePath(root: string, written: string): string {
  return path.resolve(
    root,
    expandHome(written.replaceAll('\\', '/')).replaceAll('${workspaceFolder}', () => root),
  );
}

function withoutBlanks(value: unknown): Record<string, unknown> {
  const isBlank = (entry: unknown): boolean =>
    entry === null || entry === undefined || entry === '' || (isObject(entry) && Object.keys(entry).length === 0);
  return isObject(value) ? Object.fromEntries(Object.entries(value).filter(([, entry]) => !isBlank(entry))) : {};
}
