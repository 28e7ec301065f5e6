import type { Local } from '../../frontend/cpp/semantics/scope';
import { hasEscaped } from '../paths/state';
import { type Place, reference, type Root, type Value } from '../values/values';
import type { Memory } from './context';
import { escape } from './forgetting';
import { read } from './memory';

// An object is built in a temporary and then moves on to its variable. A pointer that it has taken to itself does not
// follow, so the variable counts as one whose address got out.

function leadsTo(value: Value, root: Root): boolean {
  switch (value.kind) {
    case 'pointer':
    case 'reference':
      return value.place?.root === root;
    case 'closure':
      return [...value.captures.values(), value.self].some((held) => held && leadsTo(held, root));
    case 'aggregate':
      return [...value.parts.values()].some((part) => leadsTo(part, root));
    default:
      return false;
  }
}

/** The object that has just been built in a temporary. */
export function objectBuiltAt(m: Memory, temporary: Place): Value {
  const { root } = temporary;
  const object = read(m, temporary);
  const knowsAddress = (root.kind === 'local' && hasEscaped(m.state, root)) || leadsTo(object, root);
  return object.kind === 'aggregate' && knowsAddress ? { ...object, knowsAddress } : object;
}

function holdsOwnAddress(value: Value): boolean {
  if (value.kind !== 'aggregate') return false;
  if (value.knowsAddress) return true;
  for (const part of value.parts.values()) if (holdsOwnAddress(part)) return true;
  return false;
}

export function moveInto(m: Memory, local: Local, value: Value): void {
  if (holdsOwnAddress(value)) escape(m, reference({ root: local, path: [], constant: false }));
}
