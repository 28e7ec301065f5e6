import type { BracedList, Expression } from '../ast';
import { isTableData } from '../lexer';
import { MAX_LIST_TOKENS } from '../limits';
import { deeper, textAt, type Context } from './context';
import { lowerItem } from './expressions';
import { unparsed } from './launches';
import { splitGroup, type Range } from './lists';

const SHORT_LIST_TOKENS = 64;

export function lowerBraces(cx: Context, from: number): Expression {
  const to = cx.brackets.after(from);
  if (to - from > MAX_LIST_TOKENS) return unparsed(cx, from, to);
  if (to - from > SHORT_LIST_TOKENS && isPlainData(cx, from, to)) return lazyBraces(cx, from, to);
  const ranges = splitGroup(cx, from, 'expression');
  if (ranges.some(([start, end]) => hasComplexDesignator(cx, start, end))) return unparsed(cx, from, to);
  return { kind: 'braces', tokens: cx.tokens, from, to, items: lowerItems(cx, ranges) };
}

/** A long list is a table, which a launch seldom reads, so its items wait until they are asked for. */
function lazyBraces(cx: Context, from: number, to: number): BracedList {
  let items: BracedList['items'] | undefined;
  return {
    kind: 'braces',
    tokens: cx.tokens,
    from,
    to,
    get items() {
      return (items ??= lowerItems(cx, splitGroup(cx, from, 'expression')));
    },
  };
}

function lowerItems(outer: Context, ranges: readonly Range[]): BracedList['items'] {
  const cx = deeper(outer);
  return ranges.map(([from, to]) => {
    if (textAt(cx, from) !== '.') return { designator: undefined, value: lowerItem(cx, from, to) };
    const valueFrom = from + (textAt(cx, from + 2) === '=' ? 3 : 2);
    return { designator: textAt(cx, from + 1), value: lowerItem(cx, valueFrom, to) };
  });
}

function isPlainData({ tokens }: Context, from: number, to: number): boolean {
  for (let at = from; at < to; at++) if (!isTableData(tokens[at]!.kind, tokens[at]!.text)) return false;
  return true;
}

/** `.a.b = 1` and `[2] = 1` have no node, and they move the items after them. */
function hasComplexDesignator(cx: Context, from: number, to: number): boolean {
  if (textAt(cx, from) === '.') return !['=', '{'].includes(textAt(cx, from + 2, to));
  return textAt(cx, from) === '[' && textAt(cx, cx.brackets.after(from), to) === '=';
}
