import { SIZE_OPERATORS, wordSet } from '../keywords';
import { isCast } from './ambiguity';
import { isShift, opensGroup, textAt, type Context } from './context';
import { configEnd } from './launch-tokens';
import { scanName, type ScannedName } from './names';
import { operandAt, type Operand } from './operands';

/** What the grammar sees in place of the tokens `from` to `to`. */
export interface Piece {
  readonly text: string;
  readonly from: number;
  readonly to: number;
  readonly operand?: Operand;
  /** The name after `.` or `->`. */
  readonly member?: ScannedName;
}

const PREFIX_OPERATORS = wordSet('+ - ! ~ * & ++ --');
const INFIX_OPERATORS = wordSet('+ - * / % << & | ^ <= >= == != && || ? : , = += -= *= /= %= <<= >>= &= |= ^=');

/**
 * Masks one level of an expression as plain C++ with a single reading: operands become `a`, the contents of brackets are
 * left for later, a cast becomes `(int)`, a launch becomes a call, and a comparison cannot be taken for a template.
 */
export function maskExpression(cx: Context, from: number, to: number): Piece[] | undefined {
  const pieces: Piece[] = [];
  let afterOperand = false;
  for (let at = from; at < to;) {
    const piece: Piece | undefined = afterOperand ? pieceAfterOperand(cx, at, to) : pieceBeforeOperand(cx, at, to);
    if (!piece || piece.to > to) return undefined;
    pieces.push(piece);
    afterOperand = afterOperand ? !INFIX_OPERATORS.has(piece.text) && piece.text !== '>>' : piece.operand !== undefined;
    at = piece.to;
  }
  return afterOperand ? pieces : undefined;
}

function pieceBeforeOperand(cx: Context, from: number, to: number): Piece | undefined {
  const text = textAt(cx, from);
  if (PREFIX_OPERATORS.has(text)) return { text, from, to: from + 1 };
  // These bind like any prefix operator.
  if (text === 'delete') return { text: '!', from, to: textAt(cx, from + 1, to) === '[' ? from + 3 : from + 1 };
  if (SIZE_OPERATORS.has(text) && !takesParentheses(cx, from, to)) return { text: '!', from, to: from + 1 };
  if (opensGroup(cx, from, '(') && isCast(cx, from, to) && textAt(cx, cx.brackets.after(from)) !== '{') {
    return { text: '(int)', from, to: cx.brackets.after(from) };
  }
  const operand = operandAt(cx, from, to);
  return operand && { text: 'a', from, to: operand.to, operand };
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
  if (INFIX_OPERATORS.has(text)) return { text, from, to: from + 1 };
  // The grammar reads `-a++` as `(-a)++`. A subscript binds as `++` should.
  if (text === '++' || text === '--') return { text: '[0]', from, to: from + 1 };
  if (isShift(cx, from, to)) return { text: '>>', from, to: from + 2 };
  if (text === '<' || text === '>') return { text: '<=', from, to: from + 1 };
  if (opensGroup(cx, from, '(')) return { text: '()', from, to: cx.brackets.after(from) };
  if (opensGroup(cx, from, '[')) return { text: '[0]', from, to: cx.brackets.after(from) };
  if (text === '<<<') {
    const args = configEnd(cx, from, to);
    return args === undefined ? undefined : { text: '()', from, to: cx.brackets.after(args) };
  }
  if (text !== '.' && text !== '->') return undefined;
  const member = scanName(cx, textAt(cx, from + 1, to) === 'template' ? from + 2 : from + 1, to, 'expression');
  return member && { text: '.a', from, to: member.to, member };
}
