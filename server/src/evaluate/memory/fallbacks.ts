import { BOOL } from '../../domain/integers';
import { chainOf, isNonPositive } from '../../domain/trace';
import { fieldsOf } from '../../frontend/cpp/semantics/records';
import { sameValue } from '../values/signature';
import { type Aggregate, type Value, withParts } from '../values/values';
import { typeOfPart, zeroOf } from './parts';

/** A 0 or -1 that is written out may only say that there is no answer. */
export function markedAsFallback(value: Value): Value {
  if (value.kind !== 'int' || value.type === BOOL) return value;
  const written = chainOf(value.trace).at(-1);
  const isSentinel = written?.kind === 'literal' && isNonPositive(written);
  return isSentinel ? { ...value, trace: { kind: 'fallback', value: value.trace.value, inner: value.trace } } : value;
}

function knownPart(whole: Value | undefined, key: string): Value | undefined {
  if (whole?.kind !== 'aggregate') return undefined;
  return whole.parts.get(key) ?? (whole.rest === 'zero' ? zeroOf(typeOfPart(whole.type, key)) : undefined);
}

/** Marks the members that not all of the `rivals` share. Those that `{}` leaves at 0 are spelled out for it. */
function withMarkedMembers(value: Aggregate, rivals: readonly (Value | undefined)[]): Aggregate {
  const keys = new Set(rivals.flatMap((rival) => (rival?.kind === 'aggregate' ? [...rival.parts.keys()] : [])));
  if (value.rest === 'zero' && value.type.kind === 'record')
    for (const { name } of fieldsOf(value.type)) keys.add(name);
  let parts: Map<string, Value> | undefined;
  for (const key of keys) {
    const part = knownPart(value, key);
    if (!part || (part.kind !== 'aggregate' && markedAsFallback(part) === part)) continue;
    const others = rivals.map((rival) => knownPart(rival, key));
    if (others.every((other) => other && sameValue(other, part))) continue;
    const marked = part.kind === 'aggregate' ? withMarkedMembers(part, others) : markedAsFallback(part);
    if (marked !== part) (parts ??= new Map(value.parts)).set(key, marked);
  }
  return parts ? withParts(value, parts) : value;
}

/** Of a function's results on all its paths, marks what one that failed would give: 0, -1 or an empty object. */
export const withFallbacksMarked = (results: readonly Value[]): readonly Value[] =>
  results.length > 1
    ? results.map((value) => (value.kind === 'aggregate' ? withMarkedMembers(value, results) : markedAsFallback(value)))
    : results;
