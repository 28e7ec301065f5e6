// Writes tokens as C++ that tree-sitter-cpp reads in one way only. Braces are left empty: the tree tells what each pair
// holds, and that is parsed in turn, with the names that are in scope by then.
import { KEYWORDS, wordSet } from '../../keywords';
import { startsLine } from '../../layout';
import { limitText, MAX_NESTING, MAX_PARSED_TOKENS } from '../../limits';
import { isIdentifier, isShift, isUnseenMacro, isWord, noteOnce, textAt, type Context } from '../context';
import { UNPARSED } from '../node';
import { Angles, endsCaptures, opensListForCertain, opensTemplateHead } from './angles';
import { maskKeyword } from './keywords';
import { configEnd } from './launch-tokens';
import { qualifierEnd, skipQualifiers, useEnd } from './lifted';
import { AS_VALUE, LITERAL, type Mask, PLACEHOLDER, type Words } from './words';

/** How recovery asks for a range to be read. */
export interface Reading {
  /** In the order of the text. */
  readonly masks?: readonly Mask[];
  /** Takes `a < b, c > d` for two comparisons, where it need not be the declaration of `d`. */
  readonly prefersComparisons?: boolean;
}

/** A range as it is being written. */
export interface Rendering {
  readonly cx: Context;
  readonly words: Words;
  readonly from: number;
  readonly to: number;
  readonly reading: Reading;
  readonly angles: Angles;
  /** Each `>` that closes a list of template arguments. */
  readonly closers: Set<number>;
  /** Where the `>>>` of each open launch starts. */
  readonly launches: number[];
  parentheses: number;
}

const CONTEXTUAL_KEYWORDS = wordSet('requires export import module');
const VIRTUAL_SPECIFIERS = wordSet('override final');
const BEFORE_VIRTUAL_SPECIFIER = wordSet(') const noexcept & && override final');
const AFTER_VIRTUAL_SPECIFIER = wordSet('{ ; = override final');
const AFTER_REFERENCE_QUALIFIER = new Set(['', ...wordSet('{ ; = , > ) -> noexcept override final requires')]);
const NEVER_PARSED = wordSet('# ## } ->* <=>');

/** False where the tokens cannot be C++, so that no parse is needed to tell. */
export function render(cx: Context, words: Words, from: number, to: number, reading: Reading): boolean {
  const angles = new Angles(cx, to);
  const rendering: Rendering = {
    cx,
    words,
    from,
    to,
    reading,
    angles,
    closers: new Set(),
    launches: [],
    parentheses: 0,
  };
  const { masks = [] } = reading;
  const { hints } = cx.chunk;
  for (let at: number | undefined = from, masked = 0; ;) {
    for (let mask = masks[masked]; mask && mask.from <= at; mask = masks[++masked]) {
      if (mask.from === at) at = addMask(words, mask);
    }
    if (at >= to) return at === to && rendering.parentheses === 0;
    const hint = hints.get(at);
    if (hint) words.add(hint, at, at);
    at = renderToken(rendering, at);
    if (at === undefined) return false;
    if (words.texts.length > MAX_PARSED_TOKENS) return false;
  }
}

export function noteIfTooLong(cx: Context, from: number, to: number): void {
  if (to - from <= MAX_PARSED_TOKENS) return;
  noteOnce(cx, from, `A statement with more than the limit of ${limitText(MAX_PARSED_TOKENS)} tokens was not read.`);
}

function addMask(words: Words, { from, to, words: texts, standIn }: Mask): number {
  if (texts)
    texts.split(' ').forEach((text, index) => words.add(text, index ? to : from, to, index ? undefined : standIn));
  return to;
}

/** Returns the index after what it wrote. */
function renderToken(rendering: Rendering, at: number): number | undefined {
  const { cx, words, to } = rendering;
  const { kind, text } = cx.tokens[at]!;
  if (kind === 'punctuator') return renderPunctuator(rendering, text, at);
  if (kind === 'other') return undefined;
  if (kind === 'identifier' && KEYWORDS.has(text)) {
    const mask = maskKeyword(rendering, text, at);
    if (mask) return addMask(words, mask);
    words.add(text, at, at + 1);
    return at + 1;
  }
  const end = stringsEnd(cx, at, to);
  if (kind === 'identifier' && end === at + 1) return renderName(rendering, text, at);
  words.add(kind === 'string' && textAt(cx, end, to) === '=' ? PLACEHOLDER : LITERAL, at, end);
  return end;
}

/** Adjacent strings are one, also around a format macro such as `PRIu64`. */
function stringsEnd(cx: Context, from: number, to: number): number {
  const isString = (at: number): boolean => at < to && cx.tokens[at]!.kind === 'string';
  let end = from + 1;
  if (!isString(from) && !(isString(end) && isIdentifier(cx, from))) return end;
  while (isString(end) || (isString(end - 1) && isIdentifier(cx, end, to) && !startsLine(cx.tokens, end))) end++;
  return end;
}

function renderName(rendering: Rendering, text: string, at: number): number {
  const { cx, words, to } = rendering;
  const lifted = cx.chunk.liftedMacros.get(at);
  if (lifted !== undefined) return lifted;
  const [before, next] = [words.texts.at(-1)!, textAt(cx, at + 1, to)];
  if (VIRTUAL_SPECIFIERS.has(text)) {
    const endsHead = next === '{' || next === ':' ? isIdentifier(cx, at - 1) || before === '>' : false;
    const endsSignature = BEFORE_VIRTUAL_SPECIFIER.has(before) && (next === '' || AFTER_VIRTUAL_SPECIFIER.has(next));
    if ((endsHead && text === 'final' && isInRecordHead(words)) || endsSignature) return at + 1;
    words.add(PLACEHOLDER, at, at + 1);
  } else if (precedesConstructor(cx, at, to)) {
    cx.chunk.liftedMacros.set(at, at + 1);
  } else if (isMacroInLambdaHead(cx, words, at, to)) {
    return at + 1;
  } else {
    const isKeyword = text === 'concept' ? textAt(cx, at + 2, to) === '=' : CONTEXTUAL_KEYWORDS.has(text);
    // The grammar needs no name, and reserves some that C++ does not.
    words.add(isKeyword ? text : PLACEHOLDER, at, at + 1);
  }
  return at + 1;
}

function isInRecordHead({ texts }: Words): boolean {
  const start = texts.findLast((text) => text === 'struct' || text === 'class' || text === ';' || text === '}');
  return start === 'struct' || start === 'class' || texts.at(-1) === '>' || texts.at(-2) === '->';
}

/** `HOST_DEVICE Tile(int n) : size(n) {};` would parse, as a bit-field. */
function precedesConstructor(cx: Context, at: number, to: number): boolean {
  if (cx.scope.kind !== 'record') return false;
  const name = skipQualifiers(cx, at + 1, to);
  return cx.scope.isConstructorName(textAt(cx, name, to)) && textAt(cx, name + 1, to) === '(' && isUnseenMacro(cx, at);
}

/** `[=] HOST_DEVICE (int i) {` and `[=](int i) HOST_DEVICE {`. */
function isMacroInLambdaHead(cx: Context, { texts, starts }: Words, at: number, to: number): boolean {
  const before = texts.at(-1);
  if ((before !== ']' && before !== ')') || !isUnseenMacro(cx, at, to)) return false;
  if (before === ']') return endsCaptures(cx, starts.at(-1)!);
  const parameters = cx.brackets.openerOf(starts.at(-1)!);
  return parameters !== undefined && useEnd(cx, at, to) === at + 1 && endsCaptures(cx, parameters - 1);
}

function renderPunctuator(rendering: Rendering, text: string, at: number): number | undefined {
  const { cx, words, to } = rendering;
  switch (text) {
    case '{':
      return renderBraces(rendering, at);
    case '(':
    case '[': {
      if (!cx.brackets.opens(at)) return undefined;
      if (text === '[' && qualifierEnd(cx, at, to) > at) return skipQualifiers(cx, at, to);
      if (rendering.parentheses > MAX_NESTING) {
        return addMask(words, { from: at, to: cx.brackets.after(at), words: PLACEHOLDER, standIn: UNPARSED });
      }
      rendering.parentheses++;
      if (text === '(' && precedesLogicalAnd(rendering, at))
        return addMask(words, { from: at, to: at + 1, words: `( ${AS_VALUE}` });
      break;
    }
    case ')':
    case ']':
      if (rendering.parentheses-- === 0) return undefined;
      break;
    case '<<<': {
      const args = configEnd(cx, at, to);
      if (args === undefined) return undefined;
      rendering.launches.push(args - 3);
      return addMask(words, { from: at, to: at + 1, words: '. __launch (' });
    }
    case '<':
      return renderLessThan(rendering, at);
    case '>':
      return renderGreaterThan(rendering, at);
    // The grammar's lexer would take a `>` off these. Operators are read from the tokens.
    case '>=':
      return addMask(words, { from: at, to: at + 1, words: '<=' });
    case '>>=':
      return addMask(words, { from: at, to: at + 1, words: '<<=' });
    case '~': {
      // `Tile<N>::~Tile<N>`, whose arguments say nothing new.
      const end = words.texts.at(-1) === '::' ? rendering.angles.end(at + 2) : undefined;
      if (end) return addMask(words, { from: at, to: end, words: `~ ${PLACEHOLDER}` });
      break;
    }
    case '::':
      if (textAt(cx, at + 1, to) === '*') return renderMemberPointer(rendering, at);
      break;
    default:
      if (NEVER_PARSED.has(text)) return undefined;
  }
  words.add(text, at, at + 1);
  return at + 1;
}

/** The grammar would read `(E) && x` as a cast of `& &x`. */
function precedesLogicalAnd({ cx, words, to }: Rendering, open: number): boolean {
  const end = cx.brackets.after(open);
  if (textAt(cx, end, to) !== '&&' || AFTER_REFERENCE_QUALIFIER.has(textAt(cx, end + 1, to))) return false;
  return (
    !['sizeof', '...'].includes(words.texts.at(-1)!) && (isIdentifier(cx, open + 1) || textAt(cx, open + 1) === '::')
  );
}

function renderBraces({ cx, words, from, to }: Rendering, open: number): number | undefined {
  const end = cx.brackets.after(open);
  if (end > to) return undefined;
  const isDesignated = textAt(cx, open - 2) === '.' && (open - 2 === from || textAt(cx, open - 3) === ',');
  if (isDesignated) words.add('=', open, open);
  words.add('{', open, open + 1);
  words.add('}', end, end);
  return end;
}

/** Every comparison is written `<=`, and template arguments start with an added `int`, which no comparison could. */
function renderLessThan({ cx, words, reading, angles, closers, launches, parentheses }: Rendering, at: number): number {
  const end = angles.end(at);
  const isInExpression = parentheses > 0 || words.texts[0] === 'return';
  const isDoubted =
    end && reading.prefersComparisons && isInExpression && isWord(cx, end) && !opensListForCertain(cx, at);
  if (!end || isDoubted || end > (launches.at(-1) ?? end)) return addMask(words, { from: at, to: at + 1, words: '<=' });
  closers.add(end - 1);
  return addMask(words, { from: at, to: at + 1, words: end === at + 2 || opensTemplateHead(cx, at) ? '<' : '< int ,' });
}

function renderGreaterThan({ cx, words, to, closers, launches }: Rendering, at: number): number {
  if (at === launches.at(-1)) return addMask(words, { from: launches.pop()!, to: at + 3, words: ')' });
  if (closers.has(at)) return addMask(words, { from: at, to: at + 1, words: '>' });
  const isPair = isShift(cx, at, to) && !closers.has(at + 1) && at + 1 !== launches.at(-1);
  return addMask(words, { from: at, to: at + (isPair ? 2 : 1), words: isPair ? '<<' : '<=' });
}

/** `Class::*` becomes one `*`, which the grammar takes wherever a declarator may stand. */
function renderMemberPointer({ words }: Rendering, at: number): number {
  let [from, depth] = [at, 0];
  for (let more = true; more && words.texts.length > 0;) {
    const last = words.texts.at(-1)!;
    depth += Number(last === '>') - Number(last === '<');
    from = words.removeLast();
    more = depth > 0 || last === '<' || last === '::' || words.texts.at(-1) === '::';
  }
  return addMask(words, { from, to: at + 2, words: '*' });
}
