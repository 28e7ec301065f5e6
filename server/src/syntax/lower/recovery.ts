import { indentOf, startsLine } from '../layout';
import { isWord, textAt, type Context, type Read } from './context';
import { configEnd } from './launch-tokens';

/** Where a statement or declaration could start after one that lacks its end: at a word that starts a line. */
export function restartPoints(cx: Context, from: number, to: number): number[] {
  const points: number[] = [];
  const after = (at: number): number =>
    (textAt(cx, at) === '<<<' ? configEnd(cx, at, to) : undefined) ?? cx.brackets.after(at);
  for (let at = after(from); at < to; at = after(at)) {
    if (isWord(cx, at) && startsLine(cx.tokens, at)) points.push(at);
  }
  return points;
}

/** A line that is indented further than the first continues it, and would be misread alone. */
export function isContinuation({ tokens }: Context, from: number, point: number): boolean {
  return startsLine(tokens, from) && indentOf(tokens, point) > indentOf(tokens, from);
}

/** Tries to read the start of a faulty range as something whole that only lacks its semicolon. */
export function readUnterminated<Value>(
  cx: Context,
  from: number,
  points: readonly number[],
  lower: (to: number) => Value | undefined,
): Read<Value> | undefined {
  for (const next of points) {
    const canEnd =
      cx.tokens[next - 1]!.kind !== 'punctuator' || [')', ']', '}', '++', '--'].includes(textAt(cx, next - 1));
    const value = canEnd && mayRetry(cx, next - from) ? lower(next) : undefined;
    if (value !== undefined) return { value, next };
  }
  return undefined;
}

/** Recovery reads text again, so it has a budget that keeps the whole linear. */
export function mayRetry({ chunk }: Context, tokens: number): boolean {
  return (chunk.retryBudget -= tokens) >= 0;
}
