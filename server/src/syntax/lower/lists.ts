import { wordSet } from '../keywords';
import { argumentsEnd, type Place } from './angles';
import { textAt, type Context } from './context';
import { lambdaEnd } from './lambdas';
import { configEnd } from './launch-tokens';
import { operatorEnd } from './names';

export type Range = readonly [from: number, to: number];

const BEFORE_OPERAND = wordSet('= ( { , ; ? : return');

/** The index after one token or, if it opens one, after a group, template arguments or a launch's configuration. */
export function skip(cx: Context, at: number, to: number, place: Place): number {
  switch (cx.tokens[at]!.text) {
    case '<':
      return argumentsEnd(cx, at, to, place) ?? at + 1;
    case '<<<':
      return configEnd(cx, at, to) ?? at + 1;
    case 'operator':
      return operatorEnd(cx, at, to);
    case '[':
      return templateLambdaEnd(cx, at, to) ?? Math.min(cx.brackets.after(at), to);
    default:
      return Math.min(cx.brackets.after(at), to);
  }
}

/** The commas in `[&]<int A, int B>() { … }` stand in no brackets of their own. */
function templateLambdaEnd(cx: Context, at: number, to: number): number | undefined {
  const hasHead = textAt(cx, cx.brackets.after(at), to) === '<' && BEFORE_OPERAND.has(textAt(cx, at - 1));
  const end = hasHead ? lambdaEnd(cx, at, to) : undefined;
  return end && Math.min(end, to);
}

/** The first `text` outside all brackets, or else `to`. */
export function find(cx: Context, text: string, from: number, to: number, place: Place): number {
  let at = from;
  while (at < to && textAt(cx, at) !== text) at = skip(cx, at, to, place);
  return at;
}

/** The items between commas. A trailing comma adds none. */
export function splitList(cx: Context, from: number, to: number, place: Place): Range[] {
  const items: Range[] = [];
  for (let start = from; start < to;) {
    const end = find(cx, ',', start, to, place);
    items.push([start, end]);
    start = end + 1;
  }
  return items;
}

export function splitGroup(cx: Context, open: number, place: Place): Range[] {
  return splitList(cx, open + 1, cx.brackets.innerEnd(open), place);
}
