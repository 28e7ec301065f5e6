import type { Trace } from '../../domain/trace';
import type { Expression } from '../../frontend/cpp/ast';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { sameTokens } from '../../frontend/cpp/semantics/syntax-queries';
import { promoted } from '../../frontend/cpp/semantics/types';
import { isPlain } from '../../frontend/cpp/semantics/walk';
import type { Machine } from '../machine';
import { knownTruth } from '../paths/assumptions';
import { applyOperator, asNumber, commonType, toCondition, toInt } from '../values/arithmetic';
import { type Passed, reference, type Value, valueOfUnknown } from '../values/values';
import { test } from './conditions';
import { decidedBy } from './decisions';
import { evaluateNumber, pass } from './expressions';
import { convert } from './initialise';
import { asChoiceOfQuotients } from './rounding';
import { staticType } from './static-types';

export type Conditional = Extract<Expression, { kind: 'conditional' }>;

/** `a < b ? a : b` is one value, the smaller, rather than two paths. */
function asMinOrMax(m: Machine, { condition, then, otherwise }: Conditional, scope: Scope): Value | undefined {
  if (condition.kind !== 'binary' || !/^[<>]=?$/.test(condition.operator)) return undefined;
  if (m.frame?.resultType.kind === 'reference' && !m.frame.resultType.constant) return undefined;
  const { left, right, operator } = condition;
  const keepsLeft = sameTokens(left, then) && sameTokens(right, otherwise);
  if (!keepsLeft && !(sameTokens(left, otherwise) && sameTokens(right, then))) return undefined;
  if (condition.tokens.slice(condition.from, condition.to).some(({ text }) => /^(\+\+|--|[-+*/%&|^]?=)$/.test(text)))
    return undefined;
  if ([left, right].some((side) => !['int', 'float', 'unknown'].includes(staticType(m, side, scope).kind)))
    return undefined;
  const [a, b] = [asNumber(evaluateNumber(m, left, scope)), asNumber(evaluateNumber(m, right, scope))];
  return a && b && applyOperator(m, operator.startsWith('<') === keepsLeft ? 'min' : 'max', a, b);
}

/** `p ? p->n : 0` is one run-time number. Its 0 is a guard against null, and no size that anyone means to launch with. */
function asNullGuarded(m: Machine, { condition, then, otherwise }: Conditional, scope: Scope): Value | undefined {
  if (otherwise.kind !== 'number' || otherwise.text !== '0' || !isPlain(condition) || !isPlain(then)) return undefined;
  const pointer = evaluateNumber(m, condition, scope);
  const value =
    pointer.kind === 'opaque' && pointer.type.kind === 'pointer' ? evaluateNumber(m, then, scope) : undefined;
  if (value?.kind !== 'int' || typeof value.operand === 'bigint' || value.operand.operator !== 'unknown')
    return undefined;
  if (knownTruth(m, toCondition(m, pointer))) return toInt(m, value, promoted(value.type));
  const type = promoted(value.type);
  return valueOfUnknown(m.derivedTerm(value.operand, 'or 0', type, ''), type);
}

/** For a conditional that is written to, which no idiom may turn into a mere value. */
export const passArm = (m: Machine, { condition, then, otherwise }: Conditional, scope: Scope): Passed => {
  const arm = test(m, condition, scope) ? then : otherwise;
  return arm.kind === 'conditional' ? passArm(m, arm, scope) : pass(m, arm, scope);
};

export function evaluateConditional(m: Machine, expression: Conditional, scope: Scope): Value {
  const idiom =
    asMinOrMax(m, expression, scope) ??
    asChoiceOfQuotients(m, expression, scope) ??
    asNullGuarded(m, expression, scope);
  if (idiom) return idiom;
  const { condition, then, otherwise } = expression;
  const tests: Trace[] = [];
  const [taken, skipped] = test(m, condition, scope, tests) ? [then, otherwise] : [otherwise, then];
  const result = pass(m, taken, scope);
  const { type } = result.value;
  const other = type.kind === 'int' || type.kind === 'float' ? staticType(m, skipped, scope) : type;
  const common = other === type ? undefined : commonType(type, other);
  if (!common && result.place) return reference(result.place);
  return decidedBy(common ? convert(m, result, common) : result.value, tests);
}
