import { findRule } from '../rules/index';
import type { Configuration } from '../workspace/configuration';
import type { Entry } from './format';

/** Whether a check of the entry's file with these settings would have found it, had it still been there. */
export function wasSought(entry: Entry, { settings, targets }: Configuration): boolean {
  const level = settings.rules?.[entry.code] ?? findRule(entry.code)?.defaultLevel;
  return (
    level !== 'off' &&
    (!entry.nvcc || settings.nvcc?.enable === true) &&
    targets.some(({ name }) => entry.gpus.includes(name))
  );
}
