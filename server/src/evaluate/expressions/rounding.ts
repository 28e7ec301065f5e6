import { hull, rangeOf } from '../../domain/ranges';
import type { Trace } from '../../domain/trace';
import type { Expression } from '../../frontend/cpp/ast';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { sameTokens } from '../../frontend/cpp/semantics/syntax-queries';
import { INT } from '../../frontend/cpp/semantics/types';
import { isPlain } from '../../frontend/cpp/semantics/walk';
import type { Machine } from '../machine';
import { applyOperator, originFrom, toInt } from '../values/arithmetic';
import { constant, type Int, type Value } from '../values/values';
import type { Conditional } from './conditional';
import { evaluateNumber } from './expressions';

// A quotient of run-time numbers that a test of the remainder rounds up is one value, rather than two paths.

type Binary = Extract<Expression, { kind: 'binary' }>;

const isNumber = (expression: Expression, text: string): boolean =>
  expression.kind === 'number' && expression.text === text;

const isOperation = (expression: Expression, operator: string): expression is Binary =>
  expression.kind === 'binary' && expression.operator === operator;

/** Whether the condition holds where this division leaves a remainder, or where it leaves none. */
function truthWithRemainder(condition: Expression, quotient: Binary): boolean | undefined {
  if (condition.kind !== 'binary') return undefined;
  const { operator, left, right } = condition;
  if (operator === '%') return (sameTokens(left, quotient.left) && sameTokens(right, quotient.right)) || undefined;
  const testsRemainder = isOperation(left, '%') && isNumber(right, '0') && truthWithRemainder(left, quotient);
  return testsRemainder && ['!=', '>', '=='].includes(operator) ? operator !== '==' : undefined;
}

/** The arms for a division with a remainder and for one without. */
function armsOf({ condition, then, otherwise }: Conditional, quotient: Binary): readonly Expression[] {
  const truth = truthWithRemainder(condition, quotient);
  return truth === undefined ? [] : truth ? [then, otherwise] : [otherwise, then];
}

export const roundedUpTrace = (m: Machine, count: Int, size: Int): Trace =>
  applyOperator(m, '/', applyOperator(m, '-', applyOperator(m, '+', count, size), constant(1n, INT)), size).trace;

function roundedUp(m: Machine, quotient: Binary, scope: Scope): Value | undefined {
  if (!isPlain(quotient)) return undefined;
  const [count, size, floor] = [quotient.left, quotient.right, quotient].map((part) => evaluateNumber(m, part, scope));
  if (count?.kind !== 'int' || size?.kind !== 'int' || floor?.kind !== 'int' || typeof floor.operand === 'bigint')
    return undefined;
  const one = constant(1n, INT);
  const ceiling = toInt(m, applyOperator(m, '+', floor, one), floor.type);
  const trace = roundedUpTrace(m, count, size);
  const bounds = hull(rangeOf(floor.operand, m.state.facts), rangeOf(ceiling.operand, m.state.facts));
  return { ...m.unknownInt(originFrom([trace], 'it is computed at run time'), floor.type, [], bounds), trace };
}

/** `n % b ? n / b + 1 : n / b`. */
export function asChoiceOfQuotients(m: Machine, expression: Conditional, scope: Scope): Value | undefined {
  const quotient = [expression.then, expression.otherwise].find((arm) => isOperation(arm, '/'));
  if (!quotient) return undefined;
  const [up, down] = armsOf(expression, quotient);
  const addsOne = up && isOperation(up, '+') && sameTokens(up.left, quotient) && isNumber(up.right, '1');
  return addsOne && down === quotient ? roundedUp(m, quotient, scope) : undefined;
}

/** `n / b + (n % b != 0)` and `n / b + (n % b ? 1 : 0)`. */
export function asQuotientPlusCarry(m: Machine, { operator, left, right }: Binary, scope: Scope): Value | undefined {
  if (operator !== '+' || !isOperation(left, '/')) return undefined;
  const [up, down] = right.kind === 'conditional' ? armsOf(right, left) : [];
  const carries =
    up && down ? isNumber(up, '1') && isNumber(down, '0') : !isOperation(right, '%') && truthWithRemainder(right, left);
  return carries ? roundedUp(m, left, scope) : undefined;
}
