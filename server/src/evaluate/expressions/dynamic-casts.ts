import { textOf } from '../../frontend/cpp/locate';
import { derivesFrom } from '../../frontend/cpp/semantics/records';
import { type Type, typeName } from '../../frontend/cpp/semantics/types';
import type { TokenRange } from '../../source/token';
import type { Machine } from '../machine';
import { escape } from '../memory/forgetting';
import { decay, peek, pointee } from '../memory/memory';
import { lost, type Passed, type Value, valueOfUnknown } from '../values/values';
import { convert } from './initialise';

/** `dynamic_cast<T *>`, which is null unless the object is a `T`. */
export function castIfDerived(m: Machine, operand: Passed, type: Type, node: TokenRange): Value {
  const pointer = decay(m, operand);
  const own = peek(m, pointee(m, pointer)).type;
  const wanted = type.kind === 'pointer' ? type.inner : type;
  if (own.kind === 'record' && wanted.kind === 'record' && derivesFrom(own, wanted)) return convert(m, operand, type);
  escape(m, pointer);
  const origin = () => lost(textOf(node), 'the class of an object is known only at run time');
  if (pointer.kind !== 'opaque') return m.unknown(origin(), type);
  return valueOfUnknown(m.namedTerm(`${pointer.term.id} as ${typeName(type)}`, type, origin), type);
}
