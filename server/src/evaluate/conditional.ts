import type { Scope } from '../semantics/scope';
import { INT, promoted } from '../semantics/types';
import { isPlain } from '../semantics/walk';
import type { Expression } from '../syntax/ast';
import { applyOperator, asNumber, commonType, originFrom, toCondition, toInt } from './arithmetic';
import { knownTruth, test } from './conditions';
import { evaluateNumber, pass } from './expressions';
import { convert } from './initialise';
import type { Machine } from './machine';
import { hull, rangeOf } from './ranges';
import { staticType } from './static-types';
import { constant, type Passed, reference, type Value, valueOfUnknown } from './values';

type Conditional = Extract<Expression, { kind: 'conditional' }>;

function sameTokens(a: Expression, b: Expression): boolean {
  const spell = ({ tokens, from, to }: Expression): string => {
    while (tokens[from]?.text === '(' && tokens[to - 1]?.text === ')') [from, to] = [from + 1, to - 1];
    return tokens
      .slice(from, to)
      .map(({ text }) => text)
      .join(' ');
  };
  return a.kind === b.kind && spell(a) === spell(b);
}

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

/** `n % b ? n / b + 1 : n / b` of a run-time `n` is one value too, the quotient rounded up. */
function asRoundedUp(m: Machine, expression: Conditional, scope: Scope): Value | undefined {
  const { condition, then, otherwise } = expression;
  const remainder = condition.kind === 'binary' && /^[!=]=$|^>$/.test(condition.operator) ? condition.left : condition;
  if (remainder.kind !== 'binary' || remainder.operator !== '%' || ![condition, then, otherwise].every(isPlain))
    return undefined;
  const isZero =
    condition === remainder ||
    (condition.kind === 'binary' && condition.right.kind === 'number' && condition.right.text === '0');
  const [down, up] = condition.kind === 'binary' && condition.operator === '==' ? [then, otherwise] : [otherwise, then];
  const divides =
    down.kind === 'binary' &&
    down.operator === '/' &&
    sameTokens(down.left, remainder.left) &&
    sameTokens(down.right, remainder.right);
  const addsOne =
    up.kind === 'binary' &&
    up.operator === '+' &&
    sameTokens(up.left, down) &&
    up.right.kind === 'number' &&
    up.right.text === '1';
  if (!isZero || !divides || !addsOne) return undefined;
  const [count, size, floor, ceiling] = [down.left, down.right, down, up].map((part) => evaluateNumber(m, part, scope));
  if (
    count?.kind !== 'int' ||
    size?.kind !== 'int' ||
    floor?.kind !== 'int' ||
    ceiling?.kind !== 'int' ||
    typeof floor.operand === 'bigint'
  )
    return undefined;
  const { trace } = applyOperator(
    m,
    '/',
    applyOperator(m, '-', applyOperator(m, '+', count, size), constant(1n, INT)),
    size,
  );
  const bounds = hull(rangeOf(floor.operand, m.state.facts), rangeOf(ceiling.operand, m.state.facts));
  return { ...m.unknownInt(originFrom([trace], 'it is computed at run time'), ceiling.type, [], bounds), trace };
}

/** `p ? p->n : 0` is one run-time number. Its 0 is a guard against null, and no size that anyone means to launch with. */
function asNullGuarded(m: Machine, { condition, then, otherwise }: Conditional, scope: Scope): Value | undefined {
  if (otherwise.kind !== 'number' || otherwise.text !== '0' || !isPlain(condition) || !isPlain(then) || m.kernel)
    return undefined;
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
    asMinOrMax(m, expression, scope) ?? asRoundedUp(m, expression, scope) ?? asNullGuarded(m, expression, scope);
  if (idiom) return idiom;
  const { condition, then, otherwise } = expression;
  const [taken, skipped] = test(m, condition, scope) ? [then, otherwise] : [otherwise, then];
  const result = pass(m, taken, scope);
  const { type } = result.value;
  const other = type.kind === 'int' || type.kind === 'float' ? staticType(m, skipped, scope) : type;
  const common = other === type ? undefined : commonType(type, other);
  if (common) return convert(m, result, common);
  return result.place ? reference(result.place) : result.value;
}
