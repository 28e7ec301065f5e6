import { attached } from '../../common/attached';
import { operandKey } from '../../domain/terms';
import { basesOf, fieldNamed, fieldsOf, typeOfField } from '../../frontend/cpp/semantics/records';
import { type ArrayType, type RecordType, type Type, UNKNOWN, UNSIGNED } from '../../frontend/cpp/semantics/types';
import type { Triple } from '../../gpu/gpu';
import { isDeviceProperties } from '../../library/launch-api';
import { EMPTY } from '../paths/state';
import { toInt } from '../values/arithmetic';
import { tracesOf } from '../values/provenance';
import { constant, type Int, lost, NULL, type Step, suffixOf, type Value, valueOfUnknown } from '../values/values';
import type { Memory } from './context';
import { escape } from './forgetting';

export const isWithin = ({ length = 0 }: ArrayType, index: Step): boolean =>
  typeof index === 'string' && Number(index) >= 0 && Number(index) < length;

export function typeOfPart(type: Type, step: Step): Type {
  if (type.kind === 'array') return type.inner;
  const field = typeof step === 'string' ? fieldNamed(type, step) : undefined;
  return field ? typeOfField(field) : UNKNOWN;
}

const repeatedFieldsOf = attached((type: RecordType): readonly string[] =>
  fieldsOf(type)
    .map(({ name }) => name)
    .filter((name, i, names) => names.indexOf(name) < i),
);

export function isIrregular(type: Type, name: string): boolean {
  if (type.kind !== 'record') return false;
  const hides = type.declaration.bases.length > 0 && repeatedFieldsOf(type).includes(name);
  return hides || fieldNamed(type, name)?.irregular === true;
}

export function zeroOf(type: Type): Value | undefined {
  switch (type.kind) {
    case 'int':
      return constant(0n, type);
    case 'float':
      return { kind: 'float', type, trace: { kind: 'literal', value: 0, node: undefined } };
    case 'pointer':
      return { ...NULL, type };
    case 'array':
      return { kind: 'aggregate', type, parts: EMPTY, rest: 'zero' };
    case 'record': {
      const runsCode = type.declaration.members?.some((member) => member.kind === 'function' && !member.result);
      if (runsCode !== false || fieldsOf(type).some(({ declaration }) => declaration.init)) return undefined;
      if (basesOf(type).some((base) => base.kind === 'record' && !zeroOf(base))) return undefined;
      return { kind: 'aggregate', type, parts: EMPTY, rest: 'zero' };
    }
    default:
      return undefined;
  }
}

function untrackedPart(m: Memory, whole: Value, step: Step, why: string): Value {
  return m.unknown(lost(suffixOf(step).replace('.', ''), why), typeOfPart(whole.type, step), tracesOf(whole));
}

export function partOf(m: Memory, whole: Value, step: Step): Value {
  const key = typeof step === 'string' ? step : operandKey(step);
  if (whole.kind === 'aggregate') {
    if (typeof step !== 'string' && (whole.parts.size > 0 || whole.rest === 'zero')) {
      escape(m, whole);
      return untrackedPart(m, whole, step, 'a table is read at a run-time index');
    }
    if (isIrregular(whole.type, key))
      return untrackedPart(m, whole, step, `\`${key}\` is a bit-field, lies in a union or hides another member`);
    const stored = whole.parts.get(key);
    if (stored) return stored;
  } else if (whole.kind !== 'opaque') return untrackedPart(m, whole, step, 'a member is not followed');

  const field = typeof step === 'string' ? fieldNamed(whole.type, step) : undefined;
  const fixed = field && m.statics.fixedValueOf(field);
  if (fixed) return fixed;
  const type = field ? typeOfField(field) : whole.type.kind === 'array' ? whole.type.inner : UNKNOWN;
  const isDevice = whole.kind === 'aggregate' && isDeviceProperties(whole.type);
  const property = isDevice ? m.statics.deviceProperty(key, type) : undefined;
  if (property) return property;
  const rest = whole.kind === 'opaque' ? whole.term : whole.rest;
  if (rest !== 'zero') return valueOfUnknown(m.derivedTerm(rest, key, type, suffixOf(step)), type);
  const outside = whole.type.kind === 'array' && !isWithin(whole.type, step);
  return (outside ? undefined : zeroOf(type)) ?? untrackedPart(m, whole, step, 'an element is not followed');
}

export function axesOf(m: Memory, shape: Value): Triple<Int> {
  const axis = (name: string): Int => toInt(m, partOf(m, shape, name), UNSIGNED);
  return [axis('x'), axis('y'), axis('z')];
}
