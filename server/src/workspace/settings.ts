import type { Severity } from '../rules/rule';
import type { Problem } from './errors';

export const SETTINGS_FILE = '.cuda-launch-lint.json';

export interface Settings {
  gpu?: string | string[];
  customGpus?: { name: string; cc: string; sms?: number; memoryGB?: number; peakFp32Tflops?: number }[];
  includePaths?: string[];
  defines?: string[];
  compileCommands?: string;
  exclude?: string[];
  rules?: Record<string, Severity | 'off'>;
  nvcc?: { enable?: boolean; path?: string };
}

/** Checks the editor's `cudaLaunchLint` section. Null, empty values and other keys are ignored; a bad value is dropped. */
export declare function readEditorSettings(section: unknown): { settings: Settings; problems: Problem[] };
