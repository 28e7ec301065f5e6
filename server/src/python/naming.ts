// Marks the numbers in a value with the name that they pass through, for messages and related locations.
import type { Named } from '../domain/formula';
import { spanOf } from '../frontend/python/ast';
import { Machine } from './machine';
import { bounded } from './numbers';
import { tuple, type Value } from './values';

export type Naming = Pick<Named, 'name' | 'role' | 'span' | 'spelling'>;

/** A longer tuple holds data, not a shape. */
const MAX_ITEMS = 8;

export function named(m: Machine, value: Value, naming: Naming, member = ''): Value {
  if (value.kind === 'choice')
    return {
      ...value,
      then: named(m, value.then, naming, member),
      otherwise: named(m, value.otherwise, naming, member),
    };
  if (value.kind === 'tuple' && value.items.length <= MAX_ITEMS && member.length < 6) {
    return tuple(value.items.map((item, i) => named(m, item, { ...naming, spelling: undefined }, `${member}[${i}]`)));
  }
  if (!('formula' in value) || (value.kind === 'opaque' && value.path)) return value;
  const inner = value.formula;
  const { name, role, span, spelling } = naming;
  const formula: Named = {
    kind: 'named',
    value: inner.value,
    name,
    member,
    role,
    span: spanOf(span),
    spelling: spelling && spanOf(spelling),
    inner,
  };
  return { ...value, formula: bounded(m, formula) };
}
