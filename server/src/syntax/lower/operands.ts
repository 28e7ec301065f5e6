import type { Expression } from '../ast';
import { BUILTIN_TYPE_WORDS, DECLTYPE_WORDS, NAMED_CASTS, SIZE_OPERATORS, wordSet } from '../keywords';
import { startsLine } from '../layout';
import { isCast, skipPointers } from './ambiguity';
import { argumentsEnd } from './angles';
import { lowerBraces } from './braces';
import { deeper, isIdentifier, opensGroup, textAt, type Context } from './context';
import { lowerExpression, readBracketedInitializer, tryExpression } from './expressions';
import { lowerFold } from './folds';
import { lambdaEnd, lowerLambda } from './lambdas';
import { unparsed } from './launches';
import { find } from './lists';
import { lowerName, lowerPart, scanName, simpleName } from './names';
import { lowerBlock } from './statements';
import { lowerType, lowerTypeOrExpression } from './types';

/** A primary expression. Its node is built only once the expression around it has parsed. */
export interface Operand {
  readonly to: number;
  lower(cx: Context): Expression;
}

const TYPE_PREFIXES = wordSet('const volatile struct class typename');

export function operandAt(cx: Context, from: number, limit: number): Operand | undefined {
  const { tokens } = cx;
  const { kind, text } = tokens[from]!;
  const to = from + 1;
  if (kind === 'number' || kind === 'character') return { to, lower: () => ({ kind, tokens, from, to, text }) };
  if (kind === 'string') return stringAt(cx, from, limit);
  if (cx.brackets.opens(from)) return groupAt(cx, from, limit);
  return nameAt(cx, from, limit) ?? keywordAt(cx, from, limit);
}

/** Adjacent strings are one, also around a format macro such as `PRIu64`. */
function stringAt(cx: Context, from: number, limit: number): Operand {
  const { tokens } = cx;
  let to = from + 1;
  const continues = (at: number): boolean =>
    tokens[at]!.kind === 'string' ||
    (isIdentifier(cx, at) && tokens[at - 1]!.kind === 'string' && !startsLine(tokens, at));
  while (to < limit && continues(to)) to++;
  return { to, lower: () => ({ kind: 'string', tokens, from, to }) };
}

function nameAt(cx: Context, from: number, limit: number): Operand | undefined {
  const start = textAt(cx, from) === 'typename' ? from + 1 : from;
  const name = scanName(cx, start, limit, 'expression');
  if (!name) return undefined;
  if (name.to < limit && cx.tokens[name.to]!.kind === 'string') return stringAt(cx, from, limit);
  if (opensGroup(cx, name.to, '{', limit)) return constructionAt(cx, from, from, name.to, name.to);
  return { to: name.to, lower: (inner) => lowerName(inner, name) };
}

function groupAt(cx: Context, from: number, limit: number): Operand | undefined {
  const { tokens } = cx;
  const to = cx.brackets.after(from);
  if (textAt(cx, from) === '{') return { to, lower: (inner) => lowerBraces(inner, from) };
  if (textAt(cx, from) === '[') {
    const end = lambdaEnd(cx, from, limit);
    return end === undefined ? undefined : { to: end, lower: (inner) => lowerLambda(inner, from, end) };
  }
  if (opensGroup(cx, to, '{', limit) && isCast(cx, from, limit)) return constructionAt(cx, from, from + 1, to - 1, to);
  if (opensGroup(cx, from + 1, '{') && cx.brackets.after(from + 1) === to - 1) {
    return {
      to,
      lower: (inner) => ({ kind: 'statements', tokens, from, to, block: lowerBlock(deeper(inner), from + 1) }),
    };
  }
  return { to, lower: (inner) => lowerParenthesised(inner, from, to) };
}

function lowerParenthesised(cx: Context, from: number, to: number): Expression {
  const inside = tryExpression(deeper(cx), from + 1, to - 1) ?? lowerFold(cx, from + 1, to - 1);
  return { ...(inside ?? unparsed(deeper(cx), from + 1, to - 1)), from, to };
}

function constructionAt(cx: Context, from: number, typeFrom: number, typeTo: number, open: number): Operand {
  const to = cx.brackets.after(open);
  return {
    to,
    lower: (inner) => {
      const type = lowerType(deeper(inner), typeFrom, typeTo);
      return {
        kind: 'construct',
        tokens: cx.tokens,
        from,
        to,
        type,
        init: readBracketedInitializer(inner, open, to)!.value,
      };
    },
  };
}

function keywordAt(cx: Context, from: number, limit: number): Operand | undefined {
  const { tokens } = cx;
  const text = textAt(cx, from);
  const to = from + 1;
  if (text === 'true' || text === 'false') {
    return { to, lower: () => ({ kind: 'boolean', tokens, from, to, value: text === 'true' }) };
  }
  if (text === 'nullptr') return { to, lower: () => ({ kind: 'null', tokens, from, to }) };
  if (text === 'this') return { to, lower: () => ({ kind: 'this', tokens, from, to }) };
  if (text === 'throw') return throwAt(cx, from, limit);
  if (text === 'new' || (text === '::' && textAt(cx, to, limit) === 'new')) return newAt(cx, from, limit);
  if (NAMED_CASTS.has(text)) return namedCastAt(cx, from, limit);
  if (SIZE_OPERATORS.has(text)) return sizeAt(cx, from, limit);

  if (DECLTYPE_WORDS.has(text) && opensGroup(cx, to, '(', limit)) return decltypeAt(cx, from, limit);
  if ((text === 'typeid' || text === 'noexcept') && opensGroup(cx, to, '(', limit)) {
    return opaque(from, cx.brackets.after(to));
  }
  let end = from;
  while (BUILTIN_TYPE_WORDS.has(textAt(cx, end, limit))) end++;
  return end > from && opensInitializer(cx, end, limit) ? constructionAt(cx, from, from, end, end) : undefined;
}

function opaque(from: number, to: number): Operand {
  return { to, lower: (cx) => unparsed(cx, from, to) };
}

function opensInitializer(cx: Context, at: number, limit: number): boolean {
  return opensGroup(cx, at, '(', limit) || opensGroup(cx, at, '{', limit);
}

/** `decltype(tag)::value` names the same static member as `tag.value`. */
function decltypeAt(cx: Context, from: number, limit: number): Operand | undefined {
  const end = cx.brackets.after(from + 1);
  if (opensInitializer(cx, end, limit)) return constructionAt(cx, from, from, end, end);
  const name = textAt(cx, end, limit) === '::' ? scanName(cx, end, limit, 'expression') : undefined;
  if (!name) return undefined;
  const { to, parts } = name;
  if (end !== from + 4 || !isIdentifier(cx, from + 2) || parts.length > 1) return opaque(from, to);
  const object = simpleName(cx, from + 2);
  return {
    to,
    lower: (inner) => ({
      kind: 'member',
      tokens: cx.tokens,
      from,
      to,
      object,
      arrow: false,
      member: lowerPart(inner, parts[0]!),
    }),
  };
}

function throwAt(cx: Context, from: number, limit: number): Operand {
  const isInConditional = textAt(cx, from - 1) === '?';
  const to = find(cx, isInConditional ? ':' : ',', from, limit, 'expression');
  const operand = (inner: Context): Expression | undefined =>
    to > from + 1 ? lowerExpression(deeper(inner), from + 1, to) : undefined;
  return { to, lower: (inner) => ({ kind: 'throw', tokens: cx.tokens, from, to, operand: operand(inner) }) };
}

function namedCastAt(cx: Context, from: number, limit: number): Operand | undefined {
  const open = argumentsEnd(cx, from + 1, limit, 'type');
  if (open === undefined || !opensGroup(cx, open, '(', limit)) return undefined;
  const to = cx.brackets.after(open);
  return {
    to,
    lower: (outer) => {
      const inner = deeper(outer);
      const type = lowerType(inner, from + 2, open - 1);
      const operand = lowerExpression(inner, open + 1, to - 1);
      return { kind: 'cast', tokens: cx.tokens, from, to, type, operand, dynamic: textAt(cx, from) === 'dynamic_cast' };
    },
  };
}

function sizeAt(cx: Context, from: number, limit: number): Operand | undefined {
  const ofPack = textAt(cx, from + 1, limit) === '...';
  const open = from + (ofPack ? 2 : 1);
  if (!opensGroup(cx, open, '(', limit)) return undefined;
  const to = cx.brackets.after(open);
  const operator = ofPack ? 'sizeof...' : textAt(cx, from) === 'sizeof' ? 'sizeof' : 'alignof';
  return {
    to,
    lower: (inner) => {
      const operand = lowerTypeOrExpression(deeper(inner), open + 1, to - 1);
      return { kind: 'sizeof', tokens: cx.tokens, from, to, operator, operand };
    },
  };
}

function newAt(cx: Context, from: number, limit: number): Operand | undefined {
  const afterKeyword = from + (textAt(cx, from) === '::' ? 2 : 1);
  const isPlaced = opensGroup(cx, afterKeyword, '(', limit);
  const typeFrom = isPlaced ? cx.brackets.after(afterKeyword) : afterKeyword;
  let typeTo = typeFrom;
  while (BUILTIN_TYPE_WORDS.has(textAt(cx, typeTo, limit)) || TYPE_PREFIXES.has(textAt(cx, typeTo, limit))) typeTo++;
  typeTo = skipPointers(cx, scanName(cx, typeTo, limit, 'type')?.to ?? typeTo, limit);
  while (opensGroup(cx, typeTo, '[', limit)) typeTo = cx.brackets.after(typeTo);
  const to = opensInitializer(cx, typeTo, limit) ? cx.brackets.after(typeTo) : typeTo;
  // A placement `new` writes to what it names.
  if (isPlaced) return opaque(from, to);
  if (typeTo === typeFrom) return undefined;
  return {
    to,
    lower: (inner) => {
      const type = lowerType(deeper(inner), typeFrom, typeTo);
      return {
        kind: 'new',
        tokens: cx.tokens,
        from,
        to,
        type,
        init: readBracketedInitializer(inner, typeTo, to)?.value,
      };
    },
  };
}
