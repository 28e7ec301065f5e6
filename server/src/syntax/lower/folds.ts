import type { Expression, Fold } from '../ast';
import { wordSet } from '../keywords';
import { deeper, textAt, type Context } from './context';
import { lowerExpression } from './expressions';
import { find } from './lists';

const OPERATORS = wordSet(', && || + - * / % & | ^ <<');

/** Reads what stands between the parentheses of `(a + ... + 0)`. Undefined if that is no fold that we know. */
export function lowerFold(outer: Context, from: number, to: number): Fold | undefined {
  const cx = deeper(outer);
  let dots = find(cx, '...', from, to, 'expression');
  while (dots < to && textAt(cx, dots - 1) === 'sizeof') dots = find(cx, '...', dots + 1, to, 'expression');
  const operator = textAt(cx, dots > from ? dots - 1 : dots + 1);
  if (dots >= to || !OPERATORS.has(operator)) return undefined;
  const hasLeft = dots > from + 1;
  const hasRight = dots + 2 < to;
  if (dots + 1 < to && (!hasRight || textAt(cx, dots + 1) !== operator)) return undefined;
  const side = (start: number, end: number): Expression => lowerExpression(cx, start, end);
  return {
    kind: 'fold',
    tokens: cx.tokens,
    from: from - 1,
    to: to + 1,
    operator: operator as Fold['operator'],
    left: hasLeft ? side(from, dots - 1) : undefined,
    right: hasRight ? side(dots + 2, to) : undefined,
  };
}
