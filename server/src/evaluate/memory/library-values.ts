// The unknowns that libraries give: error codes and addresses.
import { INT, type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { errorCodeKindOf } from '../../library/assertions';
import type { Paths } from '../paths/paths';
import { type Allocation, type Int, lost, type Value, valueOfUnknown } from '../values/values';

/** What an undeclared name stands for, if it reads like a library's error code. */
export function errorCodeNamed(m: Paths, name: string): Value | undefined {
  const kind = errorCodeKindOf(name);
  if (!kind) return undefined;
  const origin = { name, why: `\`${name}\` is an error code`, source: 'status' } as const;
  if (kind === 'unknown') return m.unknown(origin, UNKNOWN);
  const bounds = kind === 'success' ? { min: 0n, max: 0n } : { min: 1n, max: INT.max };
  const term = m.namedTerm(`code ${name}`, UNKNOWN, () => origin, bounds);
  return valueOfUnknown(term, UNKNOWN);
}

export const statusOf = (m: Paths, name: string): Int =>
  m.unknownInt({ name, why: `the result of \`${name}\` is known only at run time`, source: 'status' }, INT);

export function allocated(m: Paths, name: string, type: Type, allocation: Allocation): Value {
  const pointer = m.unknown(lost(name, `\`${name}\` is allocated at run time`), type);
  return pointer.kind === 'opaque' ? { ...pointer, allocation } : pointer;
}
