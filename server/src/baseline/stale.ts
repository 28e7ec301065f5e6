import { ANY_TARGET } from '../gpu/table';
import { findRule } from '../rules/index';
import type { Configuration } from '../workspace/configuration';
import type { Entry } from './format';

/** Whether a check of the entry's file with these settings would have found it, had it still been there. */
export function wasSought(entry: Entry, { settings, targets }: Configuration): boolean {
  const level = settings.rules?.[entry.code] ?? findRule(entry.code)?.defaultLevel;
  // Under `any`, a finding that holds for only some GPUs is `may-exceed`.
  const holdsEverywhere = entry.gpus.includes(ANY_TARGET.name) && entry.code !== 'may-exceed';
  return (
    level !== 'off' &&
    (!entry.nvcc || settings.nvcc?.enable === true) &&
    (holdsEverywhere || targets.some(({ name }) => entry.gpus.includes(name)))
  );
}
