import type { BinaryOperator } from '../../../../ir/host/operators';
import type { Expression, Fold } from '../../ast';
import { wordSet } from '../../keywords';
import { limitText, MAX_CHAIN } from '../../limits';
import { deeper, noteOnce, textAt, type Context } from '../context';
import { Angles, opensListForCertain } from '../mask/angles';
import { fieldOf, type Node } from '../node';
import { misread } from './ambiguity';
import { lowerExpression, lowerOperand } from './expressions';
import { unparsed } from './launches';

/** `a + b + c` nests to the left, but is no nesting to the reader. Each step counts for this much of a level. */
const CHAIN_STEP = 0.2;
const PREFIXED = wordSet('unary_expression pointer_expression cast_expression');
const FOLD_OPERATORS = wordSet(', && || + - * / % & | ^ <<');

export function lowerBinary(cx: Context, node: Node): Expression {
  const rights: Node[] = [];
  let first = node;
  for (; first.type === 'binary_expression'; first = first.children[0]!) rights.push(first.children[1]!);
  // `CHECK(e) *p = 1` is two statements, the first an unseen macro with no semicolon.
  if (rights.some(({ type }) => type === 'assignment_expression')) return unparsed(cx, node.from, node.to);
  return lowerChain(cx, node, first, rights.reverse());
}

/** The grammar nests commas to the right. */
export function lowerComma(cx: Context, node: Node): Expression {
  const operands: Node[] = [];
  let rest = node;
  for (; rest.type === 'comma_expression'; rest = rest.children[1]!) operands.push(rest.children[0]!);
  return lowerChain(cx, node, operands[0]!, [...operands.slice(1), rest]);
}

function lowerChain(cx: Context, { from, to: end }: Node, first: Node, rights: readonly Node[]): Expression {
  if (rights.length > MAX_CHAIN) {
    noteOnce(cx, from, `An expression with more than the limit of ${limitText(MAX_CHAIN)} operators was not read.`);
    return unparsed(cx, from, end);
  }
  const { tokens } = cx;
  let left = lowerOperand(deeper(cx, rights.length * CHAIN_STEP), first);
  let at = first.to;
  for (const [index, node] of rights.entries()) {
    const operator = textAt(cx, at) === '>' && node.lead === at + 2 ? '>>' : textAt(cx, at);
    // The name was declared, as a template, since its text was masked.
    if (operator === '<' && opensListForCertain(cx, at) && new Angles(cx, tokens.length).end(at)) misread(cx, at);
    const right = lowerOperand(deeper(cx, 1 + (rights.length - 1 - index) * CHAIN_STEP), node);
    const { to } = node;
    if (operator === ',') left = { kind: 'comma', tokens, from, to, left, right };
    else if (operator === '&&' || operator === '||')
      left = { kind: 'logical', tokens, from, to, operator, left, right };
    else left = { kind: 'binary', tokens, from, to, operator: operator as BinaryOperator, left, right };
    at = to;
  }
  return left;
}

export function lowerAssignment(cx: Context, node: Node): Expression {
  const { from, to } = node;
  const [left, right] = node.children;
  // In parentheses, the grammar reads `a ? b : c = d` as `(a ? b : c) = d`.
  if (left!.type === 'conditional_expression') return lowerOperand(cx, withinLastOperand(node));
  const operator = (textAt(cx, left!.to).slice(0, -1) || undefined) as BinaryOperator | undefined;
  const target = lowerOperand(cx, left!);
  return { kind: 'assign', tokens: cx.tokens, from, to, operator, target, value: lowerOperand(cx, right!) };
}

export function lowerConditional(cx: Context, { from, to, children }: Node): Expression {
  // GNU's `a ?: b`.
  if (children.length < 3) return unparsed(cx, from, to);
  const [condition, then, otherwise] = children.map((child) => lowerOperand(cx, child));
  return {
    kind: 'conditional',
    tokens: cx.tokens,
    from,
    to,
    condition: condition!,
    then: then!,
    otherwise: otherwise!,
  };
}

export function lowerUnary(cx: Context, { type, from, to, children: [argument] }: Node): Expression {
  const { tokens } = cx;
  const operand = lowerOperand(cx, argument!);
  // The operator is a hint.
  if (argument!.from === from) return operand;
  const operator = textAt(cx, from);
  if (type === 'delete_expression')
    return { kind: operator === 'throw' ? operator : 'delete', tokens, from, to, operand };
  return { kind: 'unary', tokens, from, to, operator: operator as '+' | '-' | '!' | '~' | '*' | '&', operand };
}

export function lowerUpdate(cx: Context, node: Node): Expression {
  const { from, to } = node;
  const argument = node.children[0]!;
  const prefix = argument.from > from;
  // The grammar reads `-a++` as `(-a)++`.
  if (!prefix && PREFIXED.has(argument.type)) return lowerOperand(cx, withinLastOperand(node));
  const operator = textAt(cx, prefix ? from : to - 1) as '++' | '--';
  return { kind: 'update', tokens: cx.tokens, from, to, operator, prefix, operand: lowerOperand(cx, argument) };
}

/** Applies the node's operator to the last operand of its first, in place of all of it. */
function withinLastOperand(node: Node): Node {
  const [first, ...others] = node.children;
  const last = first!.children.at(-1)!;
  const inner = { ...node, field: last.field, lead: last.lead, from: last.from, children: [last, ...others] };
  return { ...first!, to: node.to, children: first!.children.with(-1, inner) };
}

export function lowerFold(cx: Context, node: Node): Expression {
  const { from, to } = node;
  const [left, right] = [fieldOf(node, 'left'), fieldOf(node, 'right')];
  const operator = textAt(cx, left ? left.to : from + 2);
  if (!FOLD_OPERATORS.has(operator)) return unparsed(cx, from, to);
  return {
    kind: 'fold',
    tokens: cx.tokens,
    from,
    to,
    operator: operator as Fold['operator'],
    left: left && lowerExpression(cx, left),
    right: right && lowerExpression(cx, right),
  };
}
