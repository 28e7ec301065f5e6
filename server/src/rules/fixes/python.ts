// What the fixes of a launch from Python may edit. They are judged on the text, in which a name that stands once
// beside its assignment has no other use.
import { distinctBy } from '../../common/collections';
import type { Formula, Named } from '../../domain/formula';
import type { Launch, Size } from '../../domain/launch';
import { isSimpleOperand } from '../../frontend/python/lexical';
import { formatCount } from '../../gpu/format';
import { type Span, textOf } from '../../source/source';
import { divisionRoundedDown } from '../division';
import { asOperation, namesAlong, nodesOf } from '../formulas';
import type { Edit, Fix, Subject } from '../rule';
import { contains, emptySpanAt, indentOf, lineEndAt, lineOf, overlap, spanKey } from '../spans';
import type { Flow } from './flow';
import { numberAt, writtenNumbersOf } from './numbers';

const mentionsIn = (text: string, name: string): number => {
  const word = name.split('.').at(-1)!;
  return text
    .replaceAll('\\n', ' ')
    .split(/\W+/)
    .filter((other) => other === word).length;
};

/** A notebook's cells share their names. */
const allMentions = ({ name, span: { file } }: Named): number =>
  mentionsIn((file.cell ? file.pieces![0]!.from.file : file).text, name);

const isUsedOnce = (named: Named): boolean => allMentions(named) === 2;

/** A global of a module that is no script. */
const mayBeImported = ({ span }: Named, launch: Launch): boolean =>
  !span.file.cell && indentOf(span) === '' && indentOf(launch.span) !== '' && !span.file.text.includes('__main__');

/** Undefined unless the number reaches nothing but this launch's grid and block. */
export function flowInPython(number: Span, { launch, config }: Subject): Flow | undefined {
  const holds = (formula: Formula): boolean => numberAt(writtenNumbersOf([formula]), number) !== undefined;
  const sides = (['grid', 'block'] as const).filter((side) => config[side].axes.some(({ formula }) => holds(formula)));
  const formulas = sides.flatMap((side) => config[side].axes.map(({ formula }) => formula));
  const names = nodesOf(formulas)
    .filter((node) => node.kind === 'named')
    .filter(holds);
  const ends = sides.flatMap((side) => config[side].editable ?? []).filter((span) => contains(launch.span, span));
  const texts = distinctBy([...ends, ...names.map(({ span }) => lineOf(span))], spanKey);
  const isOwn = (named: Named): boolean =>
    named.role === 'variable' &&
    !mayBeImported(named, launch) &&
    allMentions(named) === texts.reduce((sum, span) => sum + mentionsIn(textOf(span), named.name), 0);
  const isApart = texts.every(
    (span) => !textOf(span).includes(';') && (ends.includes(span) || !overlap(span, launch.span)),
  );
  if (ends.length < sides.length || !isApart || !names.every(isOwn) || !texts.some((span) => contains(span, number)))
    return undefined;
  const holder = names.find(({ span }) => contains(lineOf(span), number));
  return {
    sides: new Set(sides),
    holder: holder && { ...holder.span, text: holder.name },
    call: undefined,
    isDefault: false,
  };
}

/** Before a launch that is a statement of its own, with one size and a kernel that a name holds. */
export function optInInPython(
  { launch, config: { library, optIn, sharedArgument, shared } }: Subject,
  bytes: number,
): Fix[] {
  const line = lineOf(launch.at);
  const size = sharedArgument?.editable;
  const isAlone = launch.configs.every(
    (config) => config.shared.value === shared.value && config.optIn.kind === 'none',
  );
  const startsLine =
    line.start + indentOf(line).length === launch.span.start &&
    !/[\\(,[]\s*$/.test(line.file.text.slice(Math.max(line.start - 80, 0), line.start));
  if (!library?.optInCode || optIn.kind !== 'none' || !size || !isAlone || !startsLine) return [];
  if (!/^[\w.]+$/.test(launch.kernelText) || !/^[\w. *+<-]+$/.test(textOf(size)) || !contains(launch.span, size))
    return [];
  const code = library.optInCode.replace('KERNEL', launch.kernelText).replace('BYTES', textOf(size));
  const edits = [{ span: emptySpanAt(line, line.start), text: indentOf(line) + code + lineEndAt(line) }];
  return [{ title: `Opt in to ${formatCount(bytes)} bytes of dynamic shared memory`, safe: false, edits }];
}

/** `n // d` becomes `(n + d - 1) // d`, where it is written in the grid or in a variable that only the grid uses. */
export function roundUpInPython({ formula }: Size, { config: { grid } }: Subject): Edit[] {
  const division = divisionRoundedDown(formula);
  const [count, divisor] = division?.operation.operandSpans ?? [];
  const names = namesAlong(formula);
  const holder = names.length > 0 ? (names.at(-1)!.spelling ?? lineOf(names.at(-1)!.span)) : grid.editable;
  if (!division || !count || !divisor || !holder || !contains(holder, count) || !isSimpleOperand(textOf(divisor)))
    return [];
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
