import { INT, type IntType, type Type } from '../../frontend/cpp/semantics/types';
import { answersTo } from '../../gpu/queries';
import type { Machine } from '../machine';
import { constant, type Int, type Value } from '../values/values';

/** A constant if the target's GPUs agree, else a range over them. Undefined for what the table does not hold. */
export function deviceAnswer(m: Machine, name: string, type: IntType = INT): Int | undefined {
  const answers = answersTo(name, m.request.target.candidates);
  if (!answers) return undefined;
  const { field, min, max } = answers;
  if (min === max) return constant(BigInt(min), type);
  const origin = () => ({ name: field, why: `\`${field}\` depends on the GPU`, source: 'device' }) as const;
  const term = m.namedTerm(`device ${field}`, type, origin, {
    min: BigInt(min),
    max: BigInt(max),
  });
  return { kind: 'int', type, operand: term, trace: { kind: 'input', value: null, term, from: [] } };
}

/** A field of any `cudaDeviceProp` that the program has not assigned itself. */
export function deviceProperty(m: Machine, field: string, type: Type): Value {
  // Of the fields that the table lacks, only the name tells what the GPU can launch.
  const unknown = (): Value =>
    m.unknown(
      { name: field, why: `\`${field}\` depends on the GPU`, source: field === 'name' ? 'device' : 'lost' },
      type,
    );
  if (type.kind !== 'array') return (type.kind === 'int' ? deviceAnswer(m, field, type) : undefined) ?? unknown();
  const parts = new Map([0, 1, 2].map((i) => [`${i}`, deviceAnswer(m, `${field}[${i}]`) ?? unknown()]));
  return { kind: 'aggregate', type, parts, rest: 'zero' };
}
