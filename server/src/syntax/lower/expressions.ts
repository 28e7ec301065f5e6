import type { BinaryOperator, Expression, Initializer } from '../ast';
import { limitText, MAX_CHAIN } from '../limits';
import { ASSIGNMENT, PRECEDENCE } from '../operators';
import { lowerBraces } from './braces';
import { deeper, isTooDeep, isWord, noteOnce, opensGroup, textAt, type Context, type Read } from './context';
import { lowerLaunch, unparsed } from './launches';
import { splitGroup } from './lists';
import { lowerPart } from './names';
import { piecesOf } from './pieces';
import { type Tree, treeOf } from './precedence';
import { lowerType } from './types';

/** `a + b + c` nests to the left, but is no nesting to the reader. Each step counts for this much of a level. */
const CHAIN_STEP = 0.2;

export function lowerExpression(cx: Context, from: number, to: number): Expression {
  return tryExpression(cx, from, to) ?? unparsed(cx, from, to);
}

/** Undefined where its outermost level does not parse. A fault inside brackets stays there. */
export function tryExpression(cx: Context, from: number, to: number): Expression | undefined {
  if (isTooDeep(cx, from)) return unparsed(cx, from, to);
  const pieces = piecesOf(cx, from, to);
  if (!pieces) return undefined;
  if (pieces.length === 1) return pieces[0]!.operand!.lower(cx);
  if (pieces.length > MAX_CHAIN && pieces.filter(({ operand }) => !operand).length > MAX_CHAIN) {
    noteOnce(cx, from, `An expression with more than the limit of ${limitText(MAX_CHAIN)} operators was not read.`);
    return unparsed(cx, from, to);
  }
  const tree = treeOf(pieces);
  return tree && lowerTree(cx, tree);
}

/** An item of a list, which may expand a pack. */
export function lowerItem(cx: Context, from: number, to: number): Expression {
  if (to <= from + 1 || textAt(cx, to - 1) !== '...') return lowerExpression(cx, from, to);
  return { kind: 'pack', tokens: cx.tokens, from, to, pattern: lowerExpression(deeper(cx), from, to - 1) };
}

export function lowerArguments(cx: Context, open: number): Expression[] {
  return splitGroup(cx, open, 'expression').map(([from, to]) => lowerItem(cx, from, to));
}

/** `(…)` or `{…}`. */
export function readBracketedInitializer(cx: Context, open: number, to: number): Read<Initializer> | undefined {
  const next = cx.brackets.after(open);
  if (opensGroup(cx, open, '{', to)) return { value: { kind: 'value', value: lowerBraces(cx, open) }, next };
  if (!opensGroup(cx, open, '(', to)) return undefined;
  return { value: { kind: 'arguments', args: lowerArguments(deeper(cx), open) }, next };
}

function lowerTree(cx: Context, tree: Tree): Expression {
  const { piece, from, to } = tree;
  if (isTooDeep(cx, from)) return unparsed(cx, from, to);
  switch (piece.role) {
    case 'operand':
      return piece.operand!.lower(cx);
    case 'prefix':
      return lowerPrefixed(deeper(cx), tree);
    case 'postfix':
      return lowerPostfixed(deeper(cx), tree);
    case 'infix':
      return lowerInfixed(cx, tree);
  }
}

function lowerPrefixed(cx: Context, { piece, operands, from, to }: Tree): Expression {
  const { tokens } = cx;
  const { text } = piece;
  const type = text === '(' ? lowerType(cx, from + 1, piece.to - 1) : undefined;
  const operand = lowerTree(cx, operands[0]!);
  if (type) return { kind: 'cast', tokens, from, to, type, operand };
  if (text === '++' || text === '--')
    return { kind: 'update', tokens, from, to, operator: text, prefix: true, operand };
  if (text === 'delete') return { kind: 'delete', tokens, from, to, operand };
  if (isWord(cx, from))
    return { kind: 'sizeof', tokens, from, to, operator: text === 'sizeof' ? text : 'alignof', operand };
  return { kind: 'unary', tokens, from, to, operator: text as '+' | '-' | '!' | '~' | '*' | '&', operand };
}

function lowerPostfixed(cx: Context, { piece, operands, from, to }: Tree): Expression {
  const { tokens } = cx;
  const { text, member } = piece;
  // `object.Base::member` has no node, and the member's name alone may mean another.
  if (member && member.parts.length > 1) return unparsed(cx, from, to);
  const object = lowerTree(cx, operands[0]!);
  if (member)
    return { kind: 'member', tokens, from, to, object, arrow: text === '->', member: lowerPart(cx, member.parts[0]!) };
  if (text === '++' || text === '--')
    return { kind: 'update', tokens, from, to, operator: text, prefix: false, operand: object };
  if (text === '(') return { kind: 'call', tokens, from, to, callee: object, args: lowerArguments(cx, piece.from) };
  if (text === '<<<') return lowerLaunch(cx, object, piece.from, cx.brackets.openerOf(to - 1)!);
  return { kind: 'index', tokens, from, to, object, index: lowerExpression(cx, piece.from + 1, to - 1) };
}

function lowerInfixed(cx: Context, { piece: { text }, operands, from, to }: Tree): Expression {
  const { tokens } = cx;
  const inner = deeper(cx);
  const left = lowerTree(deeper(cx, CHAIN_STEP), operands[0]!);
  const right = lowerTree(inner, operands[1]!);
  if (text === '?') {
    const otherwise = lowerTree(inner, operands[2]!);
    return { kind: 'conditional', tokens, from, to, condition: left, then: right, otherwise };
  }
  if (text === ',') return { kind: 'comma', tokens, from, to, left, right };
  if (text === '&&' || text === '||') return { kind: 'logical', tokens, from, to, operator: text, left, right };
  if (PRECEDENCE.get(text) !== ASSIGNMENT)
    return { kind: 'binary', tokens, from, to, operator: text as BinaryOperator, left, right };
  const operator = (text.slice(0, -1) || undefined) as BinaryOperator | undefined;
  return { kind: 'assign', tokens, from, to, operator, target: left, value: right };
}
