import { distinctBy } from '../../common/collections';
import type { Size } from '../../evaluate/launch';
import { divisionRoundedDown } from '../division';
import type { Edit, Fix } from '../rule';
import { emptySpanAt, isInUserFile, spanKey, textOf } from '../spans';

function roundUp(axis: Size): Edit[] {
  const division = divisionRoundedDown(axis.formula);
  const [count, divisor] = division?.operation.operandSpans ?? [];
  if (!division || !count || !divisor || !isInUserFile(count)) return [];
  if ((division.count.value ?? NaN) % (division.divisor.value ?? NaN) === 0) return [];

  const written = textOf(divisor);
  const padding = /^[1-9]\d*$/.test(written) ? String(Number(written) - 1) : `${written} - 1`;
  return [
    { span: emptySpanAt(count, count.start), text: '(' },
    { span: emptySpanAt(count, count.end), text: ` + ${padding})` },
  ];
}

/** Turns the `n / d` behind each of these grid axes into `(n + d - 1) / d`, where it drops a remainder. */
export function roundUpFixes(axes: readonly Size[]): Fix[] {
  const edits = distinctBy(axes.flatMap(roundUp), (edit) => spanKey(edit.span));
  return edits.length > 0 ? [{ title: 'Round the grid up', safe: false, edits }] : [];
}
