// Where a declaration or a statement ends, judged from brackets and keywords alone. A fault inside one cannot then
// disturb the next.
import { DECLTYPE_WORDS, STATEMENT_STARTERS, wordSet } from '../keywords';
import { isUnseenMacro, isWord, opensGroup, textAt, type Context } from './context';
import { skip } from './lists';
import { skipQualifiers } from './qualifiers';

const DECLARATION_STARTERS = wordSet('namespace using template static_assert');
const BEFORE_INNER_KEYWORD = wordSet(':: . -> using extern');
const ACCESS_LABELS = wordSet('public private protected');
const TAG_WORDS = wordSet('struct class union enum');

export function isAccessLabel(cx: Context, at: number, to: number): boolean {
  return ACCESS_LABELS.has(textAt(cx, at, to)) && textAt(cx, at + 1, to) === ':';
}

/** The index of the semicolon, or that after a function's body, or that of what must start another declaration. */
export function declarationEnd(cx: Context, from: number, to: number): number {
  let isFunction = false;
  let inMemberInits = false;
  let inInitializer = false;
  for (let at = from; at < to;) {
    const text = textAt(cx, at);
    const before = textAt(cx, at - 1);
    if (text === ';' || (at > from && (text === '}' || startsAnother(cx, at, to)))) return at;
    if (text === '{' && isFunction && !(inMemberInits && (isWord(cx, at - 1) || before === '>'))) {
      return bodyEnd(cx, at, to);
    }
    if (text === '=') inInitializer = true;
    else if (text === ',' && !inMemberInits && isFunction && before === ')') isFunction = false;
    else if (text === ':' && isFunction) inMemberInits = true;
    else if (text === '(' && !inInitializer && !DECLTYPE_WORDS.has(before)) isFunction = !isMacroInHead(cx, at - 1);
    at = Math.max(skip(cx, at, to, 'type'), skipQualifiers(cx, at, to));
  }
  return to;
}

/** The index after a function's body and, if a `try` stands before it, its handlers. */
export function bodyEnd(cx: Context, open: number, to: number): number {
  let end = cx.brackets.after(open);
  while (textAt(cx, open - 1) === 'try' && textAt(cx, end, to) === 'catch' && opensGroup(cx, end + 1, '(', to)) {
    const handler = cx.brackets.after(end + 1);
    if (!opensGroup(cx, handler, '{', to)) break;
    end = cx.brackets.after(handler);
  }
  return Math.min(end, to);
}

function startsAnother(cx: Context, at: number, to: number): boolean {
  if (isAccessLabel(cx, at, to)) return true;
  return DECLARATION_STARTERS.has(textAt(cx, at)) && !BEFORE_INNER_KEYWORD.has(textAt(cx, at - 1));
}

/** `struct ALIGN(16) Name {`. */
function isMacroInHead(cx: Context, name: number): boolean {
  return TAG_WORDS.has(textAt(cx, name - 1)) && isUnseenMacro(cx, name);
}

/** The index of the semicolon, or that of what must start another statement. */
export function statementEnd(cx: Context, from: number, to: number): number {
  for (let at = from; at < to; at = cx.brackets.after(at)) {
    const text = textAt(cx, at);
    if (text === ';') return at;
    if (at > from && (text === '}' || STATEMENT_STARTERS.has(text))) return at;
  }
  return to;
}

/** The index after `NAME(…)` or `NAME`. */
export function macroUseEnd(cx: Context, at: number, to: number): number {
  return opensGroup(cx, at + 1, '(', to) ? cx.brackets.after(at + 1) : at + 1;
}
