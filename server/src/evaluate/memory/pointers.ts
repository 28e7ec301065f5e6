// Arithmetic on addresses.
import { isComparison } from '../../domain/comparisons';
import { BOOL } from '../../domain/integers';
import { operandKey } from '../../domain/terms';
import { layoutOf } from '../../frontend/cpp/semantics/layout';
import { LONG, type Type } from '../../frontend/cpp/semantics/types';
import type { BinaryOperator } from '../../ir/host/operators';
import { applyOperator, applyUnary, asNumber, not, originFrom, toCondition, toInt } from '../values/arithmetic';
import { tracesOfAll } from '../values/provenance';
import { signature } from '../values/signature';
import { type Allocation, constant, type Int, isIndex, truthValue, type Value, valueOfUnknown } from '../values/values';
import type { Memory } from './context';
import { escape } from './forgetting';
import { originOfValue, pointee } from './memory';

function movedBy(allocation: Allocation, { operand }: Int, pointer: Type): Allocation {
  const element = pointer.kind === 'pointer' ? layoutOf(pointer.inner)?.size : undefined;
  return element === undefined || typeof operand !== 'bigint'
    ? { ...allocation, bytes: undefined }
    : { ...allocation, offset: allocation.offset + Number(operand) * element };
}

export function offsetPointer(m: Memory, pointer: Value, offset: Int): Value {
  if (offset.operand === 0n) return pointer;
  if (pointer.kind === 'opaque') {
    const suffix = typeof offset.operand === 'bigint' ? `[${offset.operand}]` : '[…]';
    const { type, trace, allocation } = pointer;
    return {
      kind: 'opaque',
      type,
      term: m.derivedTerm(pointer.term, `+${operandKey(offset.operand)}`, type, suffix),
      trace,
      allocation: allocation && movedBy(allocation, offset, type),
    };
  }
  const last = pointer.kind === 'pointer' ? pointer.place?.path.at(-1) : undefined;
  if (
    pointer.kind !== 'pointer' ||
    !pointer.place ||
    last === undefined ||
    !isIndex(last) ||
    pointee(m, pointer).punnedAs
  ) {
    escape(m, pointer);
    return m.unknown(originOfValue(pointer), pointer.type);
  }
  const { operand } = offset;
  const step =
    typeof last === 'string' && typeof operand === 'bigint'
      ? `${BigInt(last) + operand}`
      : m.freshTerm(originFrom([offset.trace], 'an index'), LONG);
  return { ...pointer, place: { ...pointer.place, path: [...pointer.place.path.slice(0, -1), step] } };
}

export const isPointer = (value: Value): boolean => value.type.kind === 'pointer' || value.kind === 'function';

/** Where both point into the same array, at known positions. */
function indexesInOneArray(m: Memory, left: Value, right: Value): [Int, Int] | undefined {
  const [a, b] = [left, right].map((value) => (value.kind === 'pointer' ? pointee(m, value) : undefined));
  if (!a || a.root !== b?.root || a.punnedAs || b.punnedAs || a.path.length !== b.path.length) return undefined;
  const [i, j] = [a.path.at(-1), b.path.at(-1)];
  if (typeof i !== 'string' || typeof j !== 'string' || !isIndex(i) || !isIndex(j)) return undefined;
  const isOneArray = a.path.slice(0, -1).every((step, at) => step === b.path[at]);
  return isOneArray ? [constant(BigInt(i), LONG), constant(BigInt(j), LONG)] : undefined;
}

export function applyToPointers(m: Memory, operator: BinaryOperator, left: Value, right: Value): Value {
  const offset = asNumber(isPointer(left) ? right : left);
  if ((operator === '+' || operator === '-') && isPointer(left) !== isPointer(right) && offset) {
    const signed = operator === '-' ? applyUnary(m, '-', toInt(m, offset, LONG)) : offset;
    return offsetPointer(m, isPointer(left) ? left : right, toInt(m, signed, LONG));
  }
  const isNull = (value: Value): boolean =>
    (value.kind === 'pointer' && !value.place) || (value.kind === 'int' && value.operand === 0n);
  const [one, other] = isNull(left) ? [right, left] : [left, right];
  if ((operator === '==' || operator === '!=') && isNull(other)) {
    const address = one.kind === 'opaque' ? asNumber(one) : toInt(m, one, BOOL);
    if (address) return applyOperator(m, operator, address, constant(0n, LONG));
  }
  if (
    left.kind === 'function' &&
    right.kind === 'function' &&
    left.instance &&
    right.instance &&
    (operator === '==' || operator === '!=')
  )
    return truthValue((signature(left, true) === signature(right, true)) === (operator === '=='));
  const indexes = indexesInOneArray(m, left, right);
  if (indexes) return applyOperator(m, operator, ...indexes);
  const type = isComparison(operator) ? BOOL : LONG;
  if (left.kind !== 'opaque' || right.kind !== 'opaque')
    return m.unknown(originOfValue(left), type, tracesOfAll([left, right]));
  // A test and its opposite share a term.
  if (operator === '!=') return not(m, toCondition(m, applyToPointers(m, '==', left, right)));
  return valueOfUnknown(
    m.derivedTerm(left.term, `${operator}${right.term.id}`, type, ` ${operator} ${right.term.origin.name}`),
    type,
    [left.trace, right.trace],
  );
}
