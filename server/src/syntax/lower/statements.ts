import type { Block, Statement } from '../ast';
import { ASM_WORDS } from '../keywords';
import { indentOf, startsLine } from '../layout';
import { isDeclaration } from './ambiguity';
import {
  deeper,
  isIdentifier,
  isTooDeep,
  isUnseenMacro,
  isWord,
  opensGroup,
  textAt,
  withScope,
  type Context,
  type Read,
} from './context';
import { readControl, readUnknownControl } from './control';
import { lowerDeclaration } from './declarations';
import { lowerExpression, tryExpression } from './expressions';
import { macroUseEnd, statementEnd } from './extents';
import { unparsed } from './launches';
import { find } from './lists';
import { opensAttributeList } from './qualifiers';
import { isContinuation, mayRetry, readUnterminated, restartPoints } from './recovery';
import { Meaning } from './scope';

export function lowerBlock(outer: Context, open: number): Block {
  const cx = withScope(outer, 'block');
  const end = cx.brackets.innerEnd(open);
  const statements: Statement[] = [];
  for (let at = open + 1; at < end;) {
    const { value, next } = readStatement(cx, at, end);
    if (value) statements.push(value);
    at = next;
  }
  return { kind: 'block', tokens: cx.tokens, from: open, to: cx.brackets.after(open), statements };
}

/** The statement under an `if` or a loop, with its labels. An empty or missing one is an empty block. */
export function readSubstatement(outer: Context, from: number, to: number): Read<Statement> {
  // Its braces are part of the same level.
  const cx = opensGroup(outer, from, '{', to) ? outer : withScope(deeper(outer), 'block');
  const statements: Statement[] = [];
  let at = from;
  while (at < to && textAt(cx, at) !== 'else') {
    const start = at;
    const { value, next } = readStatement(cx, at, to);
    at = next;
    if (value) statements.push(value);
    if (!precedesStatement(cx, start, next, value)) break;
  }
  const value =
    statements.length === 1
      ? statements[0]!
      : ({ kind: 'block', tokens: cx.tokens, from, to: at, statements } as const);
  return { value, next: at };
}

/** Labels, attributes and bare macros such as `UNROLL` belong to the statement that follows. */
function precedesStatement(cx: Context, from: number, next: number, statement: Statement | undefined): boolean {
  if (!statement) return textAt(cx, from) === '[';
  if (statement.kind === 'unparsed') return next === from + 1 && isUnseenMacro(cx, from);
  return statement.kind === 'label' || statement.kind === 'case';
}

/** Always moves on by at least one token. */
function readStatement(cx: Context, from: number, to: number): Read<Statement | undefined> {
  const text = textAt(cx, from);
  if (text === ';' || text === '}') return { value: undefined, next: from + 1 };
  if (isTooDeep(cx, from)) return { value: unparsed(cx, from, to), next: to };
  if (opensGroup(cx, from, '{')) return { value: lowerBlock(deeper(cx), from), next: cx.brackets.after(from) };
  if (opensAttributeList(cx, from, to)) return { value: undefined, next: cx.brackets.after(from) };
  return readControl(cx, from, to) ?? readLabel(cx, from, to) ?? readMacroUse(cx, from, to) ?? readSimple(cx, from, to);
}

function readLabel(cx: Context, from: number, to: number): Read<Statement> | undefined {
  const { tokens } = cx;
  const text = textAt(cx, from);
  if (text === 'case') {
    const colon = find(cx, ':', from, statementEnd(cx, from, to), 'expression');
    if (textAt(cx, colon, to) !== ':') return undefined;
    const value = lowerExpression(deeper(cx), from + 1, colon);
    return { value: { kind: 'case', tokens, from, to: colon + 1, value }, next: colon + 1 };
  }
  if (textAt(cx, from + 1, to) !== ':') return undefined;
  const next = from + 2;
  if (text === 'default') return { value: { kind: 'case', tokens, from, to: next, value: undefined }, next };
  return isIdentifier(cx, from) ? { value: { kind: 'label', tokens, from, to: next, label: text }, next } : undefined;
}

/** A macro from a missing header that stands as a statement with no semicolon, or that heads one. */
function readMacroUse(cx: Context, from: number, to: number): Read<Statement> | undefined {
  const { tokens } = cx;
  if (!isIdentifier(cx, from)) return undefined;
  const next = macroUseEnd(cx, from, to);
  const isBare = next === from + 1;
  if (
    opensGroup(cx, next, '{', to) &&
    (!isBare || (isUnseenMacro(cx, from) && textAt(cx, cx.brackets.after(next) - 2) === ';'))
  ) {
    return readUnknownControl(cx, from, next, to);
  }
  if (!isWord(cx, next, to)) return undefined;
  if (isBare) {
    const isNoType = isUnseenMacro(cx, from) || cx.scope.lookup(textAt(cx, next)) === Meaning.value;
    return isNoType && startsLine(tokens, next) ? { value: unparsed(cx, from, next), next } : undefined;
  }
  const isOnOwnLine =
    startsLine(tokens, next) && (!startsLine(tokens, from) || indentOf(tokens, next) <= indentOf(tokens, from));
  if (isOnOwnLine || ['else', 'case', 'default', 'break'].includes(textAt(cx, next)) || isUnseenMacro(cx, next)) {
    return { value: lowerSimple(cx, from, next) ?? unparsed(cx, from, next), next };
  }
  const end = statementEnd(cx, next, to);
  return isDeclaration(cx, next, end) ? readSimple(cx, from, to, true) : readUnknownControl(cx, from, next, to);
}

function readSimple(cx: Context, from: number, to: number, declares = false): Read<Statement> {
  const end = statementEnd(cx, from, to);
  const next = textAt(cx, end, to) === ';' ? end + 1 : end;
  const value = declares ? lowerDeclarationStatement(cx, from, end, next) : lowerSimple(cx, from, end, next);
  if (value) return { value, next };
  const points = mayRetry(cx, end - from) ? restartPoints(cx, from, end) : [];
  const restart = points.find((point) => !isContinuation(cx, from, point) || isDeclaration(cx, point, end)) ?? next;
  const unterminated = readUnterminated(cx, from, points, (point) => lowerSimple(cx, from, point));
  return unterminated ?? { value: unparsed(cx, from, restart), next: restart };
}

/** A statement that holds no other. Its semicolon, if it has one, lies between `end` and `to`. */
export function lowerSimple(cx: Context, from: number, end: number, to = end): Statement | undefined {
  const { tokens } = cx;
  const text = textAt(cx, from);
  if (text === 'break' || text === 'continue') return end === from + 1 ? { kind: text, tokens, from, to } : undefined;
  if (text === 'goto') {
    return end === from + 2 ? { kind: 'goto', tokens, from, to, label: textAt(cx, from + 1) } : undefined;
  }
  if (text === 'return') {
    const value = end > from + 1 ? tryExpression(cx, from + 1, end) : undefined;
    if (value || end === from + 1) return { kind: 'return', tokens, from, to, value };
    return restartPoints(cx, from, end).length > 0
      ? undefined
      : { kind: 'return', tokens, from, to, value: unparsed(cx, from + 1, end) };
  }
  if (ASM_WORDS.has(text)) return unparsed(cx, from, to);
  if (isDeclaration(cx, from, end)) return lowerDeclarationStatement(cx, from, end, to);
  const expression = tryExpression(cx, from, end);
  // `FAIL;` can do all that `FAIL();` can.
  if (expression && end === from + 1 && isUnseenMacro(cx, from))
    return {
      kind: 'expression',
      tokens,
      from,
      to,
      expression: { kind: 'call', tokens, from, to: end, callee: expression, args: [] },
    };
  return expression && { kind: 'expression', tokens, from, to, expression };
}

export function lowerDeclarationStatement(cx: Context, from: number, end: number, to: number): Statement | undefined {
  const declarations = lowerDeclaration(cx, from, end, []);
  return declarations && { kind: 'declarations', tokens: cx.tokens, from, to, declarations };
}
