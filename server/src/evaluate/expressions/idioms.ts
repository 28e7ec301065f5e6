// Where its operands are numbers, an idiom is one value rather than two paths.
import { hull, rangeOf } from '../../domain/ranges';
import type { Trace } from '../../domain/trace';
import type { Expression, ExpressionOf, Idiom } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { INT, promoted } from '../../frontend/cpp/semantics/types';
import { Machine } from '../machine';
import { knownTruth } from '../paths/assumptions';
import { applyOperator, asNumber, originFrom, toCondition, toInt } from '../values/arithmetic';
import { constant, type Int, type Value, valueOfUnknown } from '../values/values';
import { evaluateNumber } from './expressions';
import { staticType } from './static-types';

function extreme(
  m: Machine,
  operator: 'min' | 'max',
  sides: readonly Expression[],
  env: Environment,
): Value | undefined {
  if (m.frame?.resultType.kind === 'reference' && !m.frame.resultType.constant) return undefined;
  if (sides.some((side) => !['int', 'float', 'unknown'].includes(staticType(m, side, env).kind))) return undefined;
  const [a, b] = sides.map((side) => asNumber(evaluateNumber(m, side, env)));
  return a && b && applyOperator(m, operator, a, b);
}

export const roundedUpTrace = (m: Machine, count: Int, size: Int): Trace =>
  applyOperator(m, '/', applyOperator(m, '-', applyOperator(m, '+', count, size), constant(1n, INT)), size).trace;

function roundedUp(m: Machine, quotient: ExpressionOf<'binary'>, env: Environment): Value | undefined {
  const [count, size, floor] = [quotient.left, quotient.right, quotient].map((part) => evaluateNumber(m, part, env));
  if (count?.kind !== 'int' || size?.kind !== 'int' || floor?.kind !== 'int' || typeof floor.operand === 'bigint')
    return undefined;
  const ceiling = toInt(m, applyOperator(m, '+', floor, constant(1n, INT)), floor.type);
  const trace = roundedUpTrace(m, count, size);
  const bounds = hull(rangeOf(floor.operand, m.state.facts), rangeOf(ceiling.operand, m.state.facts));
  return { ...m.unknownInt(originFrom([trace], 'it is computed at run time'), floor.type, [], bounds), trace };
}

/** The 0 of `p ? p->n : 0` is a guard against null, and no size that anyone means to launch with. */
function orZero(m: Machine, tested: Expression, read: Expression, env: Environment): Value | undefined {
  const pointer = evaluateNumber(m, tested, env);
  const value = pointer.kind === 'opaque' && pointer.type.kind === 'pointer' ? evaluateNumber(m, read, env) : undefined;
  if (value?.kind !== 'int' || typeof value.operand === 'bigint' || value.operand.operator !== 'unknown')
    return undefined;
  const type = promoted(value.type);
  if (knownTruth(m, toCondition(m, pointer))) return toInt(m, value, type);
  return valueOfUnknown(m.derivedTerm(value.operand, 'or 0', type, ''), type);
}

/** Undefined where the expression has to be evaluated as it is written. */
export function evaluateIdiom(m: Machine, idiom: Idiom, env: Environment): Value | undefined {
  switch (idiom.kind) {
    case 'round-up':
      return roundedUp(m, idiom.quotient, env);
    case 'or-zero':
      return orZero(m, idiom.pointer, idiom.value, env);
    default:
      return extreme(m, idiom.kind, [idiom.left, idiom.right], env);
  }
}
