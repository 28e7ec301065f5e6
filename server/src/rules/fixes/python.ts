// What the fixes of a launch from Python may edit. They are judged on the text, in which a name that stands once
// beside its assignment has no other use.
import type { Named } from '../../domain/formula';
import type { Size } from '../../domain/launch';
import type { Span } from '../../source/source';
import { divisionRoundedDown } from '../division';
import { asOperation, namesAlong } from '../formulas';
import type { Edit, Subject } from '../rule';
import { contains, emptySpanAt, lineOf, overlap, textOf } from '../spans';

function isUsedOnce({ name, span }: Named): boolean {
  // A notebook's cells share their names.
  const { text } = span.file.cell ? span.file.pieces![0]!.from.file : span.file;
  const word = name.split('.').at(-1)!;
  return (
    text
      .replaceAll('\\n', ' ')
      .split(/\W+/)
      .filter((other) => other === word).length === 2
  );
}

const isPlain = (span: Span): boolean => /^[\w.]+(?:\[-?\d\])?$/.test(textOf(span));

/** `n // d` becomes `(n + d - 1) // d`, where it is written in the grid or in a variable that only the grid uses. */
export function roundUpInPython({ formula }: Size, { config: { grid } }: Subject): Edit[] {
  const division = divisionRoundedDown(formula);
  const [count, divisor] = division?.operation.operandSpans ?? [];
  const names = namesAlong(formula);
  const holder = names.length > 0 ? (names.at(-1)!.spelling ?? lineOf(names.at(-1)!.span)) : grid.editable;
  if (!division || !count || !divisor || !holder || !contains(holder, count) || !isPlain(divisor)) return [];
  const isWhole =
    !/^\d+[.e]/.test(textOf(divisor)) && (division.count.value ?? NaN) % (division.divisor.value ?? NaN) !== 0;
  const roundsDown = division.operation.operator === '/' || !asOperation(formula, 'ceil');
  if (!isWhole || !roundsDown || !names.every((named) => named.role === 'variable' && isUsedOnce(named))) return [];
  const written = textOf(divisor);
  return [
    { span: emptySpanAt(count, count.start), text: '(' },
    {
      span: emptySpanAt(count, count.end),
      text: ` + ${/^\d+$/.test(written) ? Number(written) - 1 : `${written} - 1`})`,
    },
  ];
}

/** Each is an argument of this call, and of a form that the other's place takes. */
export function mayExchange({ launch, config: { grid, block, library } }: Subject): boolean {
  const [first, second] = [grid.editable, block.editable];
  if (!first || !second || overlap(first, second) || ![first, second].every((span) => contains(launch.span, span)))
    return false;
  // PyCUDA's block needs three items.
  return (
    library?.name !== 'Triton' &&
    !launch.span.file.text.slice(launch.span.start, second.start).includes('forall') &&
    (library?.name !== 'PyCUDA' || /^\([^,()]*,[^,()]*,[^,()]+\)$/.test(textOf(first)))
  );
}
