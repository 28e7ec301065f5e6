import type { BinaryOperator, Expression, Initializer } from '../ast';
import type { Shape } from '../grammar';
import { limitText, MAX_CHAIN } from '../limits';
import { lowerBraces } from './braces';
import { deeper, isTooDeep, noteOnce, opensGroup, textAt, type Context, type Read } from './context';
import { lowerLaunch, unparsed } from './launches';
import { splitGroup } from './lists';
import { maskExpression, type Piece } from './mask';
import { lowerPart } from './names';

import { lowerType } from './types';

/** `a + b + c` nests to the left, but is no nesting to the reader. Each step counts for this much of a level. */
const CHAIN_STEP = 0.2;

export function lowerExpression(cx: Context, from: number, to: number): Expression {
  return tryExpression(cx, from, to) ?? unparsed(cx, from, to);
}

/** Undefined where its outermost level does not parse. A fault inside brackets stays there. */
export function tryExpression(cx: Context, from: number, to: number): Expression | undefined {
  if (isTooDeep(cx, from)) return unparsed(cx, from, to);
  const pieces = maskExpression(cx, from, to);
  if (!pieces) return undefined;
  if (pieces.length === 1) return pieces[0]!.operand!.lower(cx);
  if (pieces.length - pieces.filter((piece) => piece.operand).length > MAX_CHAIN) {
    noteOnce(cx, from, `An expression with more than the limit of ${limitText(MAX_CHAIN)} operators was not read.`);
    return unparsed(cx, from, to);
  }
  const shape = cx.chunk.grammar.parse('expression', pieces);
  return shape && lowerShape(cx, shape, pieces);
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

function lowerShape(cx: Context, shape: Shape, pieces: readonly Piece[]): Expression {
  const { tokens } = cx;
  const first = pieces[shape.from]!;
  const last = pieces[shape.to - 1]!;
  const { from } = first;
  const { to } = last;
  if (isTooDeep(cx, from)) return unparsed(cx, from, to);
  if (shape.type === 'identifier') return first.operand!.lower(cx);
  const inner = deeper(cx);
  const child = (index: number): Expression => lowerShape(inner, shape.children.at(index)!, pieces);

  switch (shape.type) {
    case 'binary_expression':
      return lowerBinary(cx, shape, pieces);
    case 'comma_expression':
      return lowerCommas(cx, shape, pieces);
    case 'assignment_expression': {
      const operator = (pieces[shape.children[0]!.to]!.text.slice(0, -1) || undefined) as BinaryOperator | undefined;
      return { kind: 'assign', tokens, from, to, operator, target: child(0), value: child(1) };
    }
    case 'conditional_expression':
      return { kind: 'conditional', tokens, from, to, condition: child(0), then: child(1), otherwise: child(2) };
    case 'unary_expression':
    case 'pointer_expression':
    case 'update_expression':
      return lowerPrefixed(cx, from, child(0));

    case 'cast_expression':
      return { kind: 'cast', tokens, from, to, type: lowerType(inner, from + 1, first.to - 1), operand: child(-1) };
    case 'call_expression':
      if (textAt(cx, last.from) === '<<<')
        return lowerLaunch(inner, child(0), last.from, cx.brackets.openerOf(to - 1)!);
      return { kind: 'call', tokens, from, to, callee: child(0), args: lowerArguments(inner, last.from) };
    case 'subscript_expression': {
      const operator = textAt(cx, last.from);
      if (operator === '++' || operator === '--')
        return { kind: 'update', tokens, from, to, operator, prefix: false, operand: child(0) };
      return {
        kind: 'index',
        tokens,
        from,
        to,
        object: child(0),
        index: lowerExpression(inner, last.from + 1, to - 1),
      };
    }
    case 'field_expression': {
      // `object.Base::member` has no node, and the member's name alone may mean another.
      if (last.member!.parts.length > 1) return unparsed(cx, from, to);
      const member = lowerPart(inner, last.member!.parts[0]!);
      return { kind: 'member', tokens, from, to, object: child(0), arrow: textAt(cx, last.from) === '->', member };
    }
    default:
      return unparsed(cx, from, to);
  }
}

function lowerPrefixed(cx: Context, from: number, operand: Expression): Expression {
  const { tokens } = cx;
  const { to } = operand;
  const { kind, text } = tokens[from]!;
  if (text === '++' || text === '--')
    return { kind: 'update', tokens, from, to, operator: text, prefix: true, operand };
  if (text === 'delete') return { kind: 'delete', tokens, from, to, operand };
  if (kind === 'identifier') {
    return { kind: 'sizeof', tokens, from, to, operator: text === 'sizeof' ? text : 'alignof', operand };
  }
  return { kind: 'unary', tokens, from, to, operator: text as '+' | '-' | '!' | '~' | '*' | '&', operand };
}

function lowerBinary(cx: Context, { children }: Shape, pieces: readonly Piece[]): Expression {
  const { tokens } = cx;
  const left = lowerShape(deeper(cx, CHAIN_STEP), children[0]!, pieces);
  const right = lowerShape(deeper(cx), children[1]!, pieces);
  const piece = pieces[children[0]!.to]!;
  const operator = piece.text === '>>' ? '>>' : textAt(cx, piece.from);
  const { from } = pieces[children[0]!.from]!;
  const { to } = right;
  if (operator === '&&' || operator === '||') return { kind: 'logical', tokens, from, to, operator, left, right };
  return { kind: 'binary', tokens, from, to, operator: operator as BinaryOperator, left, right };
}

/** The grammar nests commas to the right. */
function lowerCommas(cx: Context, root: Shape, pieces: readonly Piece[]): Expression {
  const shapes: Shape[] = [];
  let rest = root;
  for (; rest.type === 'comma_expression'; rest = rest.children[1]!) shapes.push(rest.children[0]!);
  const inner = deeper(cx, 1 + shapes.length * CHAIN_STEP);
  return [...shapes, rest]
    .map((shape) => lowerShape(inner, shape, pieces))
    .reduce((left, right) => ({ kind: 'comma', tokens: cx.tokens, from: left.from, to: right.to, left, right }));
}
