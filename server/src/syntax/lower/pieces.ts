import { SIZE_OPERATORS, wordSet } from '../keywords';
import { PRECEDENCE } from '../operators';
import { isCast } from './ambiguity';
import { isShift, opensGroup, textAt, type Context } from './context';
import { configEnd } from './launch-tokens';
import { scanName, type ScannedName } from './names';
import { operandAt, type Operand } from './operands';

/** An operand or an operator, with the brackets that belong to it. A cast is the prefix `(`, and a call the postfix. */
export interface Piece {
  readonly role: 'operand' | 'prefix' | 'postfix' | 'infix';
  /** Its first token's, or `>>`. */
  readonly text: string;
  readonly from: number;
  readonly to: number;
  readonly operand?: Operand;
  /** The name after `.` or `->`. */
  readonly member?: ScannedName;
}

const PREFIX_OPERATORS = wordSet('+ - ! ~ * & ++ --');

/** Cuts one level of an expression into pieces. The contents of brackets are left for later. */
export function piecesOf(cx: Context, from: number, to: number): Piece[] | undefined {
  const pieces: Piece[] = [];
  let afterOperand = false;
  for (let at = from; at < to;) {
    const piece: Piece | undefined = afterOperand ? pieceAfterOperand(cx, at, to) : pieceBeforeOperand(cx, at, to);
    if (!piece || piece.to > to) return undefined;
    pieces.push(piece);
    afterOperand = piece.role === 'operand' || piece.role === 'postfix';
    at = piece.to;
  }
  return afterOperand ? pieces : undefined;
}

function pieceBeforeOperand(cx: Context, from: number, to: number): Piece | undefined {
  const text = textAt(cx, from);
  const end = prefixEnd(cx, text, from, to);
  if (end !== undefined) return { role: 'prefix', text, from, to: end };
  const operand = operandAt(cx, from, to);
  return operand && { role: 'operand', text, from, to: operand.to, operand };
}

function prefixEnd(cx: Context, text: string, from: number, to: number): number | undefined {
  if (PREFIX_OPERATORS.has(text)) return from + 1;
  if (text === 'delete') return textAt(cx, from + 1, to) === '[' ? from + 3 : from + 1;
  if (SIZE_OPERATORS.has(text)) return takesParentheses(cx, from, to) ? undefined : from + 1;
  if (!opensGroup(cx, from, '(') || !isCast(cx, from, to)) return undefined;
  const end = cx.brackets.after(from);
  return textAt(cx, end) === '{' ? undefined : end;
}

/** In `sizeof(a)[0]` the parentheses are part of the operand. */
function takesParentheses(cx: Context, keyword: number, to: number): boolean {
  if (textAt(cx, keyword + 1, to) === '...') return true;
  return (
    opensGroup(cx, keyword + 1, '(', to) && !['[', '.', '->'].includes(textAt(cx, cx.brackets.after(keyword + 1), to))
  );
}

function pieceAfterOperand(cx: Context, from: number, to: number): Piece | undefined {
  const text = textAt(cx, from);
  if (text === '>' && isShift(cx, from, to)) return { role: 'infix', text: '>>', from, to: from + 2 };
  if (text === ':' || PRECEDENCE.has(text)) return { role: 'infix', text, from, to: from + 1 };
  if (text === '++' || text === '--' || opensGroup(cx, from, '(') || opensGroup(cx, from, '['))
    return { role: 'postfix', text, from, to: cx.brackets.after(from) };
  if (text === '<<<') {
    const args = configEnd(cx, from, to);
    return args === undefined ? undefined : { role: 'postfix', text, from, to: cx.brackets.after(args) };
  }
  if (text !== '.' && text !== '->') return undefined;
  const member = scanName(cx, textAt(cx, from + 1, to) === 'template' ? from + 2 : from + 1, to, 'expression');
  return member && { role: 'postfix', text, from, to: member.to, member };
}
