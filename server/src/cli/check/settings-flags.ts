import { statSync } from 'node:fs';
import path from 'node:path';

import type { RuleLevel } from '../../rules/rule';
import { CannotRunError } from '../../workspace/errors';
import { isInside, relativePath } from '../../workspace/paths';
import type { Settings } from '../../workspace/settings';
import { requireRule } from '../require-rule';
import { printDiagnosis } from '../terminal';

export interface SettingFlags {
  readonly gpu?: string[];
  readonly rule?: string[];
  readonly include?: string[];
  readonly define?: string[];
  readonly exclude?: string[];
  readonly compileCommands?: string;
  readonly nvcc?: boolean;
  readonly nvccPath?: string;
  readonly nvccHostCompiler?: string;
}

const LEVELS: readonly RuleLevel[] = ['off', 'hint', 'info', 'warning', 'error'];
const DEFINE = /^[\p{ID_Start}_$][\p{ID_Continue}$]*(\([^()]*\))?(=.*)?$/u;

/** Paths in flags start at the working folder, unlike those in settings. */
export function settingsFromFlags(flags: SettingFlags, root: string): Settings {
  const { gpu, rule, include, define, exclude, compileCommands, nvcc } = flags;
  const programOf = (flag: string, given: string | undefined): string | undefined => {
    if (given !== undefined && !nvcc) printDiagnosis(`warning: ${flag} has no effect without --nvcc.`);
    // A bare name is looked up on PATH.
    return given && (path.basename(given) === given ? given : existingPath(flag, given));
  };
  const program = programOf('--nvcc-path', flags.nvccPath);
  const hostCompiler = programOf('--nvcc-host-compiler', flags.nvccHostCompiler);
  return {
    ...(gpu && { gpu }),
    ...(rule && { rules: Object.fromEntries(rule.map(readRuleLevel)) }),
    ...(include && { includePaths: include.map(includeFolder) }),
    ...(define && { defines: define.map(checkedDefine) }),
    ...(exclude && { exclude: exclude.map((pattern) => excludePattern(pattern, root)) }),
    ...(compileCommands !== undefined && { compileCommands: existingPath('-p', compileCommands) }),
    ...(nvcc && { nvcc: { enable: true, ...(program && { path: program }), ...(hostCompiler && { hostCompiler }) } }),
  };
}

export function existingPath(flag: string, given: string): string {
  try {
    statSync(given);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const reason = code === 'ENOENT' || code === 'ENOTDIR' ? 'does not exist' : `cannot be read (${message})`;
    throw new CannotRunError(`The path "${given}" given to ${flag} ${reason}.`);
  }
  return path.resolve(given);
}

/** Compilers accept a folder that is not there, and so build scripts name such folders. */
function includeFolder(given: string): string {
  try {
    existingPath('-I', given);
  } catch (error) {
    printDiagnosis(`warning: ${(error as CannotRunError).message}`);
  }
  return path.resolve(given);
}

/** A pattern with a slash before its end is a path, which the setting would take from the root. */
function excludePattern(given: string, root: string): string {
  const [, negation = '', pattern = ''] = /^(!?)(.*)$/s.exec(given.replaceAll(path.sep, '/')) ?? [];
  if (pattern.trim() === '') throw new CannotRunError('--exclude takes a pattern such as "third_party/".');
  const target = path.resolve(pattern);
  if (!/\/./.test(pattern) || pattern.startsWith('**/') || !isInside(root, target)) return negation + pattern;
  return `${negation}/${relativePath(root, target)}${pattern.endsWith('/') ? '/' : ''}`;
}

function checkedDefine(define: string): string {
  if (!DEFINE.test(define)) throw new CannotRunError(`-D takes NAME or NAME=VALUE, not "${define}".`);
  return define;
}

function readRuleLevel(setting: string): [string, RuleLevel] {
  const [, code = '', given] = /^([^=]*)=(.*)$/.exec(setting) ?? [];
  const level = LEVELS.find((candidate) => candidate === given);
  if (!level) throw new CannotRunError(`--rule takes CODE=${LEVELS.join('|')}, not "${setting}".`);
  return [requireRule(code).code, level];
}
