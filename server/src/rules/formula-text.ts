import type { Formula, FormulaOperator, Operation } from '../domain/formula';
import { divisionRoundedUp } from './division';
import { asOperation, isQuery, namesOneNumber, nodesOf } from './formulas';

/** Past this length a name says more than the arithmetic behind it. */
const LONGEST_TEXT = 48;
const [BITWISE, SUM, PRODUCT, ATOM] = [1, 2, 3, 4] as const;

const INFIX: Partial<Record<FormulaOperator, readonly [text: string, precedence: number]>> = {
  '*': [' × ', PRODUCT],
  '/': ['/', PRODUCT],
  divide: ['/', PRODUCT],
  '%': [' % ', PRODUCT],
  '+': [' + ', SUM],
  '-': [' − ', SUM],
  '<<': [' << ', BITWISE],
  '>>': [' >> ', BITWISE],
  '&': [' & ', BITWISE],
  '^': [' ^ ', BITWISE],
  '|': [' | ', BITWISE],
};

interface Printed {
  readonly text: string;
  readonly precedence: number;
}

const atom = (text: string): Printed => ({ text, precedence: ATOM });

function operand(formula: Formula, least: number): string {
  const { text, precedence } = print(formula);
  return precedence < least ? `(${text})` : text;
}

function printTruncated(float: Formula, whole: number | null): Printed {
  if (whole === null || whole === float.value) return print(float);
  return atom(float.kind === 'literal' || whole < 0 ? String(whole) : `⌊${print(float).text}⌋`);
}

function printOperation(operation: Operation): Printed {
  const rounded = divisionRoundedUp(operation);
  if (rounded) return atom(`⌈${operand(rounded.count, PRODUCT)}/${operand(rounded.divisor, ATOM)}⌉`);

  const { operator, operands } = operation;
  const [first] = operands;
  if (operator === '^' && first && operands[1]?.value === -1) return atom(`~${operand(first, ATOM)}`);
  const infix = INFIX[operator];
  if (infix) {
    const [text, precedence] = infix;
    // Few readers know how shifts and bit operations bind, so their operands always get parentheses.
    const least = (index: number) => (precedence === BITWISE ? ATOM : precedence + Math.min(index, 1));
    const parts = operands.map((part, index) => operand(part, least(index)));
    return { text: parts.join(operation.symbol ?? text), precedence };
  }
  if (operator === 'truncate' && first) return printTruncated(first, operation.value);
  // An integer division has rounded down before `ceil` sees it.
  const quotient = operator === 'ceil' && first && asOperation(first, '/');
  if (quotient) return divisionRoundedUp(quotient) ? print(quotient) : atom(`⌊${print(quotient).text}⌋`);
  const list = operands.map((part) => print(part).text).join(', ');
  if (operator === 'ceil') return atom(`⌈${list}⌉`);
  return atom(operator === 'floor' ? `⌊${list}⌋` : `${operator}(${list})`);
}

function print(formula: Formula): Printed {
  if (formula.kind === 'literal') return atom(String(formula.value));
  if (formula.kind === 'input') return atom(formula.name);
  if (formula.kind === 'operation') return printOperation(formula);
  // The input behind a struct's member says more than the member.
  return formula.value === null && !formula.spelling ? print(formula.inner) : atom(formula.name + formula.member);
}

/** `grid` or `blocks` tells a reader of the launch nothing new, so the outermost names give way to what they hold. */
function describe(formula: Formula): string | undefined {
  if (formula.kind !== 'named') {
    const { text } = print(formula);
    return text === String(formula.value) ? undefined : text;
  }
  const { inner, name } = formula;
  const text = describe(inner);
  if (!namesOneNumber(formula)) return text;
  const isPlain = !nodesOf([inner]).some(({ kind }) => kind === 'named' || kind === 'input');
  const isCall = inner.kind === 'input' && isQuery(inner);
  return text === undefined || isPlain || isCall || text.length > LONGEST_TEXT ? name : text;
}

/** How a size came about, for people: `kThreads`, `⌈n/128⌉`. Undefined for a bare number. */
export function formulaText(formula: Formula): string | undefined {
  const text = describe(formula);
  return text !== undefined && text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text;
}
