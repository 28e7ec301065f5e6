import { distinctBy } from '../../common/collections';
import type { Formula } from '../../evaluate/formula';
import type { Config } from '../../evaluate/launch';
import type { Span } from '../../syntax/source';
import { divisionRoundedDown, divisionRoundedUp } from '../division';
import { nodesOf } from '../formulas';
import type { Edit } from '../rule';
import { isInUserFile, spanKey, textOf } from '../spans';

/** Keeps the suffix of `64u` and `64.0f`. */
export const numberEdit = (span: Span, value: number): Edit => ({
  span,
  text: value + (/[ul]+$|\.0*f?$/i.exec(textOf(span))?.[0] ?? ''),
});

const writtenNumbersOf = (formulas: readonly Formula[]): { span: Span; value: number }[] =>
  nodesOf(formulas).flatMap((node) =>
    node.kind === 'literal' && node.span && isInUserFile(node.span) ? { span: node.span, value: node.value } : [],
  );

/** A grid that spells the block's size again, as `(n + 2047) / 2048` does, must follow the block to reach every element. */
export function gridEditsFor({ grid, block }: Config, newBlock: readonly number[]): Edit[] {
  const edits = grid.axes.flatMap(({ formula }, axis) => {
    const [before, after] = [block.axes[axis]!.value, newBlock[axis]!];
    const division = divisionRoundedUp(formula) ?? divisionRoundedDown(formula);
    if (before === null || before === after || division?.divisor.value !== before) return [];
    if (!writtenNumbersOf([division.divisor]).some(({ value }) => value === before)) return [];
    const others = writtenNumbersOf([division.count, ...block.axes.map((size) => size.formula)]);
    const kept = new Set(others.map(({ span }) => spanKey(span)));
    return writtenNumbersOf([formula])
      .filter(({ span, value }) => value > 1 && (value === before || value === before - 1) && !kept.has(spanKey(span)))
      .map(({ span, value }) => numberEdit(span, value - before + after));
  });
  return distinctBy(edits, ({ span }) => spanKey(span));
}
