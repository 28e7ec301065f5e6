// C++ cannot be parsed without knowing which names are types, and headers are often missing. These functions choose a
// reading from the names in scope and from what follows. With no evidence they choose the one that claims least.
import { BUILTIN_TYPE_WORDS, DECLTYPE_WORDS, TYPE_STARTERS, wordSet } from '../keywords';
import { isIdentifier, isUnseenMacro, isWord, opensGroup, textAt, type Context } from './context';
import { find, splitGroup } from './lists';
import { meaningOf, namesType, namesValue, scanName, type ScannedName } from './names';
import { skipQualifiers } from './qualifiers';
import { Meaning } from './scope';

const MAX_CASTS = 4;
const POINTER_WORDS = wordSet('* & && const');
const DECLARATION_WORDS = wordSet('typedef using template namespace static_assert');
const AFTER_DECLARED_NAME = wordSet('= , [ ( { :');
const PREFIX_OPERATORS = wordSet('+ - * & ++ -- ( ::');

/** The index after a run of `*`, `&` and qualifiers. */
export function skipPointers(cx: Context, from: number, to: number): number {
  let at = skipQualifiers(cx, from, to);
  while (POINTER_WORDS.has(textAt(cx, at, to))) at = skipQualifiers(cx, at + 1, to);
  return at;
}

/** `(*`, `(&`, `(Class::*` or `(CALLBACK *`, as in a pointer to a function or an array. */
export function opensPointerDeclarator(cx: Context, open: number, to: number): boolean {
  if (!opensGroup(cx, open, '(', to)) return false;
  const after = textAt(cx, cx.brackets.after(open), to);
  if (after !== '(' && after !== '[') return false;
  const first = skipQualifiers(cx, isUnseenMacro(cx, open + 1, to) ? open + 2 : open + 1, to);
  return ['*', '&', '&&'].includes(textAt(cx, first, to)) || memberPointerEnd(cx, open + 1, to) !== undefined;
}

/** The index after `Class::*`. */
export function memberPointerEnd(cx: Context, at: number, to: number): number | undefined {
  const end = scanName(cx, at, to, 'type')?.to;
  return end !== undefined && textAt(cx, end, to) === '::' && textAt(cx, end + 1, to) === '*' ? end + 2 : undefined;
}

/** `int(x)`, `decltype(a){}` and `typename T::U()` start like types, but are values. */
function startsConstruction(cx: Context, from: number, to: number): boolean {
  const first = textAt(cx, from, to);
  let end = from;
  if (DECLTYPE_WORDS.has(first)) end = cx.brackets.after(from + 1);
  else if (first === 'typename') end = scanName(cx, from + 1, to, 'type')?.to ?? from;
  else while (BUILTIN_TYPE_WORDS.has(textAt(cx, end, to))) end++;
  if (end === from) return false;
  const next = textAt(cx, end, to);
  if (next === '::') return scanName(cx, end, to, 'type')?.to === to && textAt(cx, to - 1) === 'value';
  return next === '{' || (next === '(' && !opensPointerDeclarator(cx, end, to) && !holdsParameters(cx, end));
}

function holdsParameters(cx: Context, open: number): boolean {
  const [from, to] = [open + 1, cx.brackets.innerEnd(open)];
  if (from === to) return textAt(cx, open - 1) === 'void';
  if (!TYPE_STARTERS.has(textAt(cx, from))) {
    const name = scanName(cx, from, to, 'type');
    return name !== undefined && namesType(cx, name) && !['(', '{'].includes(textAt(cx, name.to, to));
  }
  return !['(', '{'].includes(textAt(cx, from + 1, to));
}

/** Whether the tokens can be nothing but a type. A bare name never is. */
export function isCertainlyType(cx: Context, from: number, to: number): boolean {
  const start = skipQualifiers(cx, from, to);
  if (TYPE_STARTERS.has(textAt(cx, start, to))) return !startsConstruction(cx, start, to);
  const name = scanName(cx, start, to, 'type');
  if (!name || name.to === to) return name !== undefined && start > from;
  const end = skipPointers(cx, name.to, to);
  if (end === to || (end > name.to && isUnseenMacro(cx, end) && end + 1 === to && namesType(cx, name))) return true;
  if (textAt(cx, end) === '[') return end > name.to || namesType(cx, name);
  if (opensPointerDeclarator(cx, end, to)) return namesType(cx, name) || cx.brackets.after(end) === end + 3;
  return namesType(cx, name) && opensGroup(cx, end, '(') && holdsParameters(cx, end);
}

/** `(T)x`, as against `(N) - 32` and `(f)(x)`. */
export function isCast(cx: Context, open: number, to: number, castsBefore = 0): boolean {
  const close = cx.brackets.innerEnd(open);
  if (close + 1 >= to) return false;
  if (isCertainlyType(cx, open + 1, close)) return true;
  const name = scanName(cx, open + 1, close, 'type');
  if (name?.to !== close) return false;
  const { kind, text } = cx.tokens[close + 1]!;
  if (kind !== 'punctuator' || text === '!' || text === '~' || text === '{') return true;
  if (castsBefore < MAX_CASTS && opensGroup(cx, close + 1, '(') && !namesValue(cx, name)) {
    // In `(A)(B)x` the second pair is no argument list.
    const after = cx.tokens[cx.brackets.after(close + 1)];
    if (after?.text !== '{' && isCast(cx, close + 1, to, castsBefore + 1)) return true;
  }
  // To read `(Unknown)&x` as a bitwise and would hide that x escapes.
  return PREFIX_OPERATORS.has(text) && (namesType(cx, name) || (text === '&' && meaningOf(cx, name) === Meaning.none));
}

/** Whether a statement declares something, as `T * p;` does and `a * b;` does not. */
export function isDeclaration(cx: Context, from: number, to: number): boolean {
  const first = textAt(cx, from, to);
  if (DECLARATION_WORDS.has(first)) return true;
  if (skipQualifiers(cx, from, to) > from) return true;
  if (TYPE_STARTERS.has(first)) return !startsConstruction(cx, from, to);
  const type = scanName(cx, from, to, 'type');
  if (!type) return false;
  if (isWord(cx, type.to, to)) return true;
  if (namesValue(cx, type)) return false;
  const at = skipPointers(cx, type.to, to);
  if (namesType(cx, type) && (at > type.to || opensPointerDeclarator(cx, at, to))) return true;
  if (at === type.to || !isIdentifier(cx, at, to)) return false;
  const next = textAt(cx, at + 1, to);
  if (textAt(cx, type.to) !== '*') return next === '=' || next === '{' || next === ':';
  return next === '' || AFTER_DECLARED_NAME.has(next) || isWord(cx, at + 1, to);
}

/** In `if (…)`, only an initialiser makes a declaration. */
export function isConditionDeclaration(cx: Context, from: number, to: number): boolean {
  return isDeclaration(cx, from, to) && (find(cx, '=', from, to, 'type') < to || textAt(cx, to - 1) === '}');
}

/** `T f(A, B);` as against `dim3 b(BX, BY);`. */
export function opensParameters(cx: Context, open: number, to: number, mayBeVariable: boolean): boolean {
  const { kind } = cx.scope.home;
  const next = textAt(cx, cx.brackets.after(open), to);
  const items = splitGroup(cx, open, 'type');
  if (!mayBeVariable || kind === 'record' || items.length === 0 || (next !== '' && next !== ',')) return true;
  const readings = items.map(([from, end]) => readingOf(cx, from, end));
  if (readings.includes('argument')) return false;
  if (readings.includes('parameter')) return true;
  if (kind === 'block' || textAt(cx, open - 2) === 'dim3') return false;
  return !items.every(([from]) => isUnseenMacro(cx, from));
}

function readingOf(cx: Context, from: number, to: number): 'parameter' | 'argument' | 'either' {
  const first = textAt(cx, from, to);
  if (first === '...' || skipQualifiers(cx, from, to) > from) return 'parameter';
  if (TYPE_STARTERS.has(first)) return startsConstruction(cx, from, to) ? 'argument' : 'parameter';
  const name = first === '~' ? undefined : scanName(cx, from, to, 'type');
  return name ? readingAfter(cx, name, to) : 'argument';
}

function readingAfter(cx: Context, name: ScannedName, to: number): 'parameter' | 'argument' | 'either' {
  if (isWord(cx, name.to, to) || textAt(cx, name.to, to) === '...') return 'parameter';
  const at = skipPointers(cx, name.to, to);
  if (at === to && at > name.to) return 'parameter';
  if (namesValue(cx, name)) return 'argument';
  if (opensPointerDeclarator(cx, at, to) || textAt(cx, at, to) === '...') return 'parameter';
  const rest = textAt(cx, at > name.to && isIdentifier(cx, at, to) ? at + 1 : at, to);
  if (rest === '=' || (isWord(cx, at + 1, to) && isIdentifier(cx, at, to))) return 'parameter';
  if (rest !== '' && rest !== '[') return 'argument';
  // In a body, a field of the same name that we cannot see is likelier than a prototype.
  return namesType(cx, name) && cx.scope.home.kind !== 'block' ? 'parameter' : 'either';
}
