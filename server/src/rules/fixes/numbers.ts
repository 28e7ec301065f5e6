// The written numbers behind a size, and what the size becomes when they are rewritten.
import { type Span, textOf } from '../../source/source';
import type { Formula } from '../../domain/formula';
import { nodesOf, valueWithLiterals } from '../formulas';
import type { Edit } from '../rule';
import { isInUserFile, spanKey } from '../spans';

export interface WrittenNumber {
  readonly span: Span;
  readonly value: number;
}

/** New values for some of them. */
export type Setting = readonly WrittenNumber[];

export const writtenNumbersOf = (formulas: readonly Formula[]): WrittenNumber[] =>
  nodesOf(formulas).flatMap((node) =>
    node.kind === 'literal' && node.span && isInUserFile(node.span) ? { span: node.span, value: node.value } : [],
  );

export const numberAt = (numbers: Setting, span: Span | undefined): WrittenNumber | undefined =>
  span && numbers.find((number) => number.span.start === span.start && spanKey(number.span) === spanKey(span));

/** The very same formula if it holds none of the setting's numbers. */
export function formulaWith(formula: Formula, setting: Setting): Formula {
  if (formula.kind === 'input') return formula;
  if (formula.kind === 'literal') {
    const number = numberAt(setting, formula.span);
    return number ? { ...formula, value: number.value } : formula;
  }
  if (formula.kind === 'named') {
    const inner = formulaWith(formula.inner, setting);
    return inner === formula.inner ? formula : { ...formula, inner, value: inner.value };
  }
  const operands = formula.operands.map((operand) => formulaWith(operand, setting));
  if (operands.every((operand, index) => operand === formula.operands[index])) return formula;
  const value = valueWithLiterals({ ...formula, operands }, (literal) => literal.value);
  return { ...formula, operands, value: Number.isNaN(value) ? null : value };
}

/** Keeps the suffix of `64u` and `64.0f`. */
export const numberEdit = ({ span, value }: WrittenNumber): Edit => ({
  span,
  text: value + (/[ul]+$|\.0*f?$/i.exec(textOf(span))?.[0] ?? ''),
});
