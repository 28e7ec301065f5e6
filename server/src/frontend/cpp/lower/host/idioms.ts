// Choices that programs write out, and that mean one number.
import { sameTokens } from '../../semantics/syntax-queries';
import type { Expression, ExpressionOf, Idiom } from './code';

type Binary = ExpressionOf<'binary'>;
type Choice = Pick<ExpressionOf<'choice'>, 'condition' | 'then' | 'otherwise'>;

const same = (a: Expression, b: Expression): boolean => sameTokens(a.source, b.source);
const isNumber = ({ source }: Expression, text: string): boolean => source.kind === 'number' && source.text === text;
const isOperation = (expression: Expression, operator: string): expression is Binary =>
  expression.kind === 'binary' && expression.operator === operator;

/** `a < b ? a : b`. */
function asExtreme({ condition, then, otherwise }: Choice): Idiom | undefined {
  if (condition.kind !== 'binary' || !/^[<>]=?$/.test(condition.operator)) return undefined;
  const { left, right, operator, source } = condition;
  const keepsLeft = same(left, then) && same(right, otherwise);
  if (!keepsLeft && !(same(left, otherwise) && same(right, then))) return undefined;
  const writes = source.tokens.slice(source.from, source.to).some(({ text }) => /^(\+\+|--|[-+*/%&|^]?=)$/.test(text));
  return writes ? undefined : { kind: operator.startsWith('<') === keepsLeft ? 'min' : 'max', left, right };
}

/** Whether the condition holds where this division leaves a remainder, or where it leaves none. */
function truthWithRemainder(condition: Expression, quotient: Binary): boolean | undefined {
  if (condition.kind !== 'binary') return undefined;
  const { operator, left, right } = condition;
  if (operator === '%') return (same(left, quotient.left) && same(right, quotient.right)) || undefined;
  const testsRemainder = isOperation(left, '%') && isNumber(right, '0') && truthWithRemainder(left, quotient);
  return testsRemainder && ['!=', '>', '=='].includes(operator) ? operator !== '==' : undefined;
}

/** The arms for a division with a remainder and for one without. */
function armsOf({ condition, then, otherwise }: Choice, quotient: Binary): readonly Expression[] {
  const truth = truthWithRemainder(condition, quotient);
  return truth === undefined ? [] : truth ? [then, otherwise] : [otherwise, then];
}

/** `n % b ? n / b + 1 : n / b`. */
function asChoiceOfQuotients(choice: Choice): Idiom | undefined {
  const quotient = [choice.then, choice.otherwise].find((arm) => isOperation(arm, '/'));
  if (!quotient?.isPlain) return undefined;
  const [up, down] = armsOf(choice, quotient);
  const addsOne = up && isOperation(up, '+') && same(up.left, quotient) && isNumber(up.right, '1');
  return addsOne && down === quotient ? { kind: 'round-up', quotient } : undefined;
}

const asGuardedByNull = ({ condition, then, otherwise }: Choice): Idiom | undefined =>
  isNumber(otherwise, '0') && condition.isPlain && then.isPlain
    ? { kind: 'or-zero', pointer: condition, value: then }
    : undefined;

export const idiomOfChoice = (choice: Choice): Idiom | undefined =>
  asExtreme(choice) ?? asChoiceOfQuotients(choice) ?? asGuardedByNull(choice);

/** `n / b + (n % b != 0)` and `n / b + (n % b ? 1 : 0)`. */
export function idiomOfSum(left: Expression, right: Expression): Idiom | undefined {
  if (!isOperation(left, '/') || !left.isPlain) return undefined;
  const [up, down] = right.kind === 'choice' ? armsOf(right, left) : [];
  const carries =
    up && down ? isNumber(up, '1') && isNumber(down, '0') : !isOperation(right, '%') && truthWithRemainder(right, left);
  return carries ? { kind: 'round-up', quotient: left } : undefined;
}
