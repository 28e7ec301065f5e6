import { INT, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { errorCodeKindOf } from '../../library/assertions';
import type { Machine } from '../machine';
import { type Value, valueOfUnknown } from '../values/values';

/** What an undeclared name stands for, if it reads like a library's error code. */
export function errorCodeNamed(m: Machine, name: string): Value | undefined {
  const kind = errorCodeKindOf(name);
  if (!kind) return undefined;
  const origin = { name, why: `\`${name}\` is an error code`, source: 'status' } as const;
  if (kind === 'unknown') return m.unknown(origin, UNKNOWN);
  const bounds = kind === 'success' ? { min: 0n, max: 0n } : { min: 1n, max: INT.max };
  const term = m.namedTerm(`code ${name}`, UNKNOWN, () => origin, bounds);
  return valueOfUnknown(term, UNKNOWN);
}
