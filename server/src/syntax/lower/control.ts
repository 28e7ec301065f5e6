import type { Block, Expression, Parameter, Statement } from '../ast';
import { PARALLEL_MARK } from '../keywords';
import { startsLine } from '../layout';
import { isConditionDeclaration } from './ambiguity';
import { deeper, opensGroup, textAt, withScope, type Context, type Read } from './context';
import { lowerExpression } from './expressions';
import { unparsed } from './launches';
import { find } from './lists';
import { lowerParameter } from './signatures';
import { lowerBlock, lowerDeclarationStatement, lowerSimple, readSubstatement } from './statements';

/** What stands in the parentheses of an `if` or a `switch`. */
interface Test {
  readonly init: Statement | undefined;
  readonly condition: Expression;
  /** The context in which its declarations are visible. */
  readonly inside: Context;
  readonly next: number;
}

export function readControl(cx: Context, from: number, to: number): Read<Statement> | undefined {
  const keyword = textAt(cx, from);
  if (keyword === 'do') return readDo(cx, from, to);
  if (keyword === 'try' && opensGroup(cx, from + 1, '{', to)) return readTry(cx, from, to);
  if (keyword === PARALLEL_MARK) return readUnknownControl(cx, from, from + 1, to);
  if (!['if', 'for', 'while', 'switch', 'else', 'catch'].includes(keyword)) return undefined;
  if (keyword === 'else') return readUnknownControl(cx, from, from + 1, to);
  if (keyword === 'if' && testOpener(cx, from, to) !== undefined) return readIf(cx, from, to);
  if (!opensGroup(cx, from + 1, '(', to)) return readHalfTyped(cx, from, to);
  if (keyword === 'for') return readFor(cx, from, to);
  if (keyword === 'switch') return readSwitch(cx, from, to);
  if (keyword === 'catch') return readUnknownControl(cx, from, cx.brackets.after(from + 1), to);
  const { value: body, next } = readSubstatement(cx, cx.brackets.after(from + 1), to);
  return loop(cx, from, next, { condition: lowerContents(cx, from + 1), body });
}

/** A statement under a head that we cannot read may run any number of times, which is what a loop says. */
export function readUnknownControl(cx: Context, from: number, bodyFrom: number, to: number): Read<Statement> {
  const { value: body, next } = readSubstatement(cx, bodyFrom, to);
  return loop(cx, from, next, { condition: unparsed(cx, from, bodyFrom), body });
}

/** A head whose parenthesis is missing or unclosed ends at a brace or with its line. */
function readHalfTyped(cx: Context, from: number, to: number): Read<Statement> {
  let end = from + 1;
  while (end < to && textAt(cx, end) !== '{' && !startsLine(cx.tokens, end)) end = cx.brackets.after(end);
  if (opensGroup(cx, end, '{', to)) return readUnknownControl(cx, from, end, to);
  return { value: unparsed(cx, from, end), next: end };
}

type LoopParts = { body: Statement } & Partial<Extract<Statement, { kind: 'loop' }>>;

function loop({ tokens }: Context, from: number, to: number, parts: LoopParts): Read<Statement> {
  const { init, condition, step, body, bodyFirst = false } = parts;
  return { value: { kind: 'loop', tokens, from, to, init, condition, step, body, bodyFirst }, next: to };
}

function lowerContents(cx: Context, open: number): Expression {
  return lowerExpression(deeper(cx), open + 1, cx.brackets.innerEnd(open));
}

function lowerInit(cx: Context, from: number, to: number): Statement | undefined {
  return from < to ? (lowerSimple(deeper(cx), from, to) ?? unparsed(cx, from, to)) : undefined;
}

function testOpener(cx: Context, keyword: number, to: number): number | undefined {
  const open = keyword + (textAt(cx, keyword + 1, to) === 'constexpr' ? 2 : 1);
  return opensGroup(cx, open, '(', to) ? open : undefined;
}

function readTest(cx: Context, open: number): Test {
  const close = cx.brackets.innerEnd(open);
  const semicolon = find(cx, ';', open + 1, close, 'expression');
  const from = semicolon < close ? semicolon + 1 : open + 1;
  const next = close + 1;
  const declares = isConditionDeclaration(cx, from, close);
  const inside = declares || semicolon < close ? withScope(cx, 'block') : cx;
  const init = semicolon < close ? lowerInit(inside, open + 1, semicolon) : undefined;
  const declared = declares && !init ? lowerDeclarationStatement(deeper(inside), from, close, close) : undefined;
  const variable = declared?.kind === 'declarations' ? declared.declarations[0] : undefined;
  if (variable?.kind === 'variable') return { init: declared, condition: variable.name, inside, next };
  return { init, condition: lowerExpression(deeper(inside), from, close), inside, next };
}

/** A chain of `else if` is read in a loop, however long it is. */
function readIf(cx: Context, first: number, limit: number): Read<Statement> {
  const arms: { from: number; test: Test; then: Statement }[] = [];
  let last: Statement | undefined;
  let at = first;
  for (let inside = cx; ;) {
    const test = readTest(inside, testOpener(cx, at, limit)!);
    const then = readSubstatement(test.inside, test.next, limit);
    arms.push({ from: at, test, then: then.value });
    ({ inside } = test);
    at = then.next;
    if (textAt(cx, at, limit) !== 'else') break;
    at++;
    if (textAt(cx, at, limit) === 'if' && testOpener(cx, at, limit) !== undefined) continue;
    ({ value: last, next: at } = readSubstatement(inside, at, limit));
    break;
  }
  const { tokens } = cx;
  for (const { from, test, then } of arms.reverse()) {
    const constexpr = textAt(cx, from + 1) === 'constexpr';
    last = {
      kind: 'if',
      tokens,
      from,
      to: at,
      constexpr,
      init: test.init,
      condition: test.condition,
      then,
      otherwise: last,
    };
  }
  return { value: last!, next: at };
}

function readSwitch(cx: Context, from: number, limit: number): Read<Statement> {
  const { init, condition, inside, next: bodyFrom } = readTest(cx, from + 1);
  const { value: body, next: to } = readSubstatement(inside, bodyFrom, limit);
  const statements = body.kind === 'block' ? body.statements : [body];
  return { value: { kind: 'switch', tokens: cx.tokens, from, to, init, condition, statements }, next: to };
}

function readDo(cx: Context, from: number, limit: number): Read<Statement> {
  const { value: body, next: keyword } = readSubstatement(cx, from + 1, limit);
  if (textAt(cx, keyword, limit) !== 'while' || !opensGroup(cx, keyword + 1, '(', limit)) {
    return loop(cx, from, keyword, { condition: unparsed(cx, from, from + 1), body, bodyFirst: true });
  }
  const end = cx.brackets.after(keyword + 1);
  const to = textAt(cx, end, limit) === ';' ? end + 1 : end;
  return loop(cx, from, to, { condition: lowerContents(cx, keyword + 1), body, bodyFirst: true });
}

function readFor(outer: Context, from: number, limit: number): Read<Statement> {
  const cx = withScope(outer, 'block');
  const close = cx.brackets.innerEnd(from + 1);
  const first = find(cx, ';', from + 2, close, 'expression');
  if (first === close) return readRangeLoop(cx, from, limit);
  const second = find(cx, ';', first + 1, close, 'expression');
  if (second === close) return readUnknownControl(cx, from, close + 1, limit);
  const optional = (start: number, end: number): Expression | undefined =>
    start < end ? lowerExpression(deeper(cx), start, end) : undefined;
  const init = lowerInit(cx, from + 2, first);
  const condition = optional(first + 1, second);
  const step = optional(second + 1, close);
  const { value: body, next } = readSubstatement(cx, close + 1, limit);
  return loop(cx, from, next, { init, condition, step, body });
}

function readRangeLoop(cx: Context, from: number, limit: number): Read<Statement> {
  const close = cx.brackets.innerEnd(from + 1);
  const colon = find(cx, ':', from + 2, close, 'type');
  const declared = colon < close ? lowerDeclarationStatement(deeper(cx), from + 2, colon, colon) : undefined;
  const variable = declared?.kind === 'declarations' ? declared.declarations[0] : undefined;
  if (variable?.kind !== 'variable' && variable?.kind !== 'bindings')
    return readUnknownControl(cx, from, close + 1, limit);
  const range = lowerExpression(deeper(cx), colon + 1, close);
  const { value: body, next: to } = readSubstatement(cx, close + 1, limit);
  return { value: { kind: 'range-loop', tokens: cx.tokens, from, to, variable, range, body }, next: to };
}

export function readTry(cx: Context, from: number, limit: number): Read<Statement> {
  const body = lowerBlock(deeper(cx), from + 1);
  const handlers: { parameter: Parameter | undefined; body: Block }[] = [];
  let { to } = body;
  while (textAt(cx, to, limit) === 'catch' && opensGroup(cx, to + 1, '(', limit)) {
    const open = cx.brackets.after(to + 1);
    if (!opensGroup(cx, open, '{', limit)) break;
    const inside = withScope(deeper(cx), 'block');
    const parameter = textAt(cx, to + 2) === '...' ? undefined : lowerParameter(inside, to + 2, open - 1);
    handlers.push({ parameter, body: lowerBlock(inside, open) });
    to = cx.brackets.after(open);
  }
  return { value: { kind: 'try', tokens: cx.tokens, from, to, body, handlers }, next: to };
}
