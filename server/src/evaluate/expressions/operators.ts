import { isComparison } from '../../domain/comparisons';
import { BOOL } from '../../domain/integers';
import { operandKey } from '../../domain/terms';
import type { Expression } from '../../frontend/cpp/lower/host/code';
import { layoutOf } from '../../frontend/cpp/semantics/layout';
import { LONG, UNKNOWN, type Type } from '../../frontend/cpp/semantics/types';
import type { BinaryOperator } from '../../ir/host/expressions';
import type { Machine } from '../machine';
import { clobber, escape } from '../memory/forgetting';
import { addressOf, decay, originOfValue, pointee } from '../memory/memory';
import { applyOperator, applyUnary, asNumber, not, originFrom, toCondition, toInt } from '../values/arithmetic';
import { tracesOf, tracesOfAll } from '../values/provenance';
import { remaindersIn } from '../values/remainders';
import { signature } from '../values/signature';
import {
  type Allocation,
  constant,
  type Int,
  isIndex,
  type Passed,
  truthValue,
  type Value,
  valueOfUnknown,
} from '../values/values';
import { toArithmetic } from './initialise';

function movedBy(allocation: Allocation, { operand }: Int, pointer: Type): Allocation {
  const element = pointer.kind === 'pointer' ? layoutOf(pointer.inner)?.size : undefined;
  return element === undefined || typeof operand !== 'bigint'
    ? { ...allocation, bytes: undefined }
    : { ...allocation, offset: allocation.offset + Number(operand) * element };
}

export function offsetPointer(m: Machine, pointer: Value, offset: Int): Value {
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

const isPointer = (value: Value): boolean => value.type.kind === 'pointer' || value.kind === 'function';

/** Where both point into the same array, at known positions. */
function indexesInOneArray(m: Machine, left: Value, right: Value): [Int, Int] | undefined {
  const [a, b] = [left, right].map((value) => (value.kind === 'pointer' ? pointee(m, value) : undefined));
  if (!a || a.root !== b?.root || a.punnedAs || b.punnedAs || a.path.length !== b.path.length) return undefined;
  const [i, j] = [a.path.at(-1), b.path.at(-1)];
  if (typeof i !== 'string' || typeof j !== 'string' || !isIndex(i) || !isIndex(j)) return undefined;
  const isOneArray = a.path.slice(0, -1).every((step, at) => step === b.path[at]);
  return isOneArray ? [constant(BigInt(i), LONG), constant(BigInt(j), LONG)] : undefined;
}

function applyToPointers(m: Machine, operator: BinaryOperator, left: Value, right: Value): Value {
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

export function applyBinary(
  m: Machine,
  operator: BinaryOperator,
  left: Passed,
  right: Passed,
  node: Expression,
): Value {
  if (node.kind === 'binary' && node.makesView && left.place && !left.place.constant) {
    clobber(m, left.place, 'may be written through a view');
    escape(m, addressOf(m, left.place, UNKNOWN));
  }
  const a = toArithmetic(m, decay(m, left), node.source);
  const b = toArithmetic(m, decay(m, right), node.source);
  if ((operator === '<<' || operator === '>>') && a.kind !== 'int') {
    if (operator === '>>' && right.place && !right.place.constant)
      clobber(m, right.place, 'is read from a stream', 'data');
    if (b.kind === 'function') escape(m, b);
    return m.unknown(originFrom(tracesOf(a), 'a stream is not followed'), UNKNOWN, [...tracesOf(a), ...tracesOf(b)]);
  }
  if (isPointer(a) || isPointer(b)) return applyToPointers(m, operator, a, b);
  const x = asNumber(a);
  const y = asNumber(b);
  const traces = 'trace' in a && 'trace' in b ? [a.trace, b.trace] : [...tracesOf(a), ...tracesOf(b)];
  if (!x || !y)
    return m.unknown(
      originFrom(traces, 'an overloaded operator is not followed'),
      isComparison(operator) ? BOOL : UNKNOWN,
      traces,
    );
  if (x.kind === 'int' && y.kind === 'int')
    for (const source of remaindersIn(operator, x, y)) m.findings.remainders.add(source);
  const result = applyOperator(
    m,
    operator,
    x,
    y,
    node.kind === 'binary' ? [node.left.source, node.right.source] : undefined,
  );
  // With an operand of an unknown type, the result's type is unknown too.
  return result.kind === 'float' && (a.kind === 'opaque' || b.kind === 'opaque')
    ? m.unknown(originFrom(traces, ''), UNKNOWN, traces)
    : result;
}
