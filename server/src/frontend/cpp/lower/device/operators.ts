// The built-in operators on values, with C's conversions.
import { isComparison, type Comparison } from '../../../../domain/comparisons';
import { BOOL } from '../../../../domain/integers';
import { constant, not, operation, unknown, wrap, type Term } from '../../../../ir/device/terms';
import type { BinaryOperator } from '../../../../ir/host/operators';
import type { Span } from '../../../../source/source';
import { commonIntType, LONG, promoted, type Type } from '../../semantics/types';
import { advanced, converted, data, isScalar, strideOf, value, type Value } from './operands';

export function commonType(a: Type, b: Type): Type {
  if (a.kind === 'int' && b.kind === 'int') return a === BOOL && b === BOOL ? a : commonIntType(a, b);
  if (a.kind === 'pointer' || b.kind === 'pointer') return a.kind === 'pointer' && a.inner.kind !== 'unknown' ? a : b;
  return !isScalar(a) || (a.kind === 'unknown' && isScalar(b)) ? a : b;
}

function compare(operator: Comparison, a: Term, b: Term, span: Span | undefined): Term {
  if (operator === '==') return operation('==', a, b);
  if (operator === '!=') return not(operation('==', a, b));
  if (operator === '<' || operator === '<=') return operation(operator, a, b, span);
  return operation(operator === '>' ? '<' : '<=', b, a, span);
}

function withPointer(operator: BinaryOperator, left: Value, right: Value): Value {
  const [pointer, other] = left.type.kind === 'pointer' ? [left, right] : [right, left];
  if (isComparison(operator)) {
    const isAlike = other.type.kind === 'pointer' || other.term.kind === 'constant';
    const [a, b] = left.term.kind === 'constant' ? [right, left] : [left, right];
    return isAlike ? value(BOOL, compare(operator, a.term, b.term, undefined)) : data(BOOL);
  }
  if (pointer.type.kind !== 'pointer' || (operator !== '+' && operator !== '-')) return data();
  const { inner } = pointer.type;
  if (other.type.kind !== 'pointer')
    return value(pointer.type, advanced(pointer.term, converted(other, LONG), inner, operator));
  return value(LONG, operation('/', operation('-', left.term, right.term), constant(strideOf(inner))));
}

const MAY_OVERFLOW: ReadonlySet<string> = new Set(['+', '-', '*', '<<']);
const IGNORES_SIGN: ReadonlySet<string> = new Set([...MAY_OVERFLOW, '&', '|', '^', '==', '!=']);

/** `span` is that of a comparison which may be a guard. */
export function applyBinary(operator: BinaryOperator | 'min' | 'max', left: Value, right: Value, span?: Span): Value {
  const isExtreme = operator === 'min' || operator === 'max';
  if (!isExtreme && (left.type.kind === 'pointer' || right.type.kind === 'pointer'))
    return withPointer(operator, left, right);
  if (left.type === BOOL && right.type === BOOL && (operator === '&' || operator === '|'))
    return value(BOOL, operation(operator === '&' ? 'and' : 'or', left.term, right.term));
  const shifts = operator === '<<' || operator === '>>';
  const common = shifts ? left.type : commonType(left.type, right.type);
  const type = common.kind === 'int' ? promoted(common) : common;
  if (!isScalar(type)) return value(isComparison(operator) ? BOOL : type, unknown(left.term.uses | right.term.uses));

  const isUnsigned = type.kind === 'int' && !type.signed;
  const operand = (side: Value): Term =>
    isUnsigned && type.bytes === 8 && !IGNORES_SIGN.has(operator)
      ? wrap(converted(side, type), 64, false)
      : converted(side, type);
  const [a, b] = [operand(left), shifts ? converted(right, LONG) : operand(right)];
  if (isComparison(operator)) return value(BOOL, compare(operator, a, b, span));
  const result = operation(operator, a, b);
  return value(type, isUnsigned && type.bytes < 8 && MAY_OVERFLOW.has(operator) ? wrap(result, 32, false) : result);
}
