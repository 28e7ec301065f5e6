import { isComparison } from '../../domain/comparisons';
import { BOOL } from '../../domain/integers';
import type { Expression } from '../../frontend/cpp/lower/host/code';
import { UNKNOWN } from '../../frontend/cpp/semantics/types';
import type { BinaryOperator } from '../../ir/host/operators';
import type { Machine } from '../machine';
import { clobber, escape } from '../memory/forgetting';
import { addressOf, decay } from '../memory/memory';
import { applyToPointers, isPointer } from '../memory/pointers';
import { applyOperator, asNumber, originFrom } from '../values/arithmetic';
import { tracesOf } from '../values/provenance';
import { remaindersIn } from '../values/remainders';
import type { Passed, Value } from '../values/values';
import { toArithmetic } from './initialise';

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
