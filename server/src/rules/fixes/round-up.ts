import { distinctBy } from '../../common/collections';
import { type Span, textOf } from '../../source/source';
import type { TokenRange } from '../../source/token';
import type { Size } from '../../domain/launch';
import { divisionRoundedDown } from '../division';
import type { Edit, Fix, Subject } from '../rule';
import { contains, emptySpanAt, spanKey } from '../spans';
import { argumentText, flowFrom } from './flow';
import { definitionsOf, resultOf, variableAt } from './text/definitions';
import { isRepeatable } from './text/purity';
import { itemsIn, placeAt, rangeOf, spanOfRange, tokensIn, topLevelOf } from './text/tokens';
import { type Holder, titleWith } from './titles';
import { elementGuardsOf } from '../fit/element-guards';
import { roundUpInPython } from './python';

/** The two sides of a division as they are written. */
interface Operands {
  readonly count: Span;
  readonly divisor: Span;
  /** They are the arguments of a helper that divides, and so need no parentheses of their own. */
  readonly arePassed: boolean;
}

/** The calls in the code of a macro or a function that is just `a / b`. */
function quotientCalls({ tokens, from, to }: TokenRange, { surroundings }: Subject): Operands[] {
  return tokens.slice(from, to).flatMap(({ text }, offset) => {
    const args = tokens[from + offset + 1]?.text === '(' ? itemsIn(tokens, from + offset + 1) : [];
    const definitions = args.length === 2 ? definitionsOf(text, surroundings.files()) : [];
    const divides = definitions.every((definition) => {
      const result = resultOf(definition);
      const words = result ? tokensIn(result).filter((token) => !/^[()]$/.test(token.text)) : [];
      return words.map((token) => token.text).join(' ') === definition.parameters.join(' / ');
    });
    const [count, divisor] = args.map(spanOfRange);
    const isFunction = definitions.every(({ kind }) => kind === 'function');
    return definitions.length > 0 && divides && count && divisor ? { count, divisor, arePassed: isFunction } : [];
  });
}

/** The call that an axis is, in the launch or in the variable that it comes through last. */
function callBehind({ formula }: Size, subject: Subject): Operands | undefined {
  let code = argumentText(subject, 'grid');
  for (let node = formula; node.kind === 'named'; node = node.inner) {
    const place = node.role === 'variable' ? placeAt(node.span) : undefined;
    code = place ? variableAt(place)?.value : node.spelling && rangeOf(node.spelling);
  }
  const [only, ...others] = code ? quotientCalls(code, subject) : [];
  const hasOwnDivision = code && tokensIn(code).some(({ text }) => text === '/' || text === '>>');
  return others.length === 0 && !hasOwnDivision ? only : undefined;
}

function padding({ count, divisor, arePassed }: Operands, { surroundings }: Subject): Edit[] | undefined {
  const [counted, by] = [rangeOf(count), rangeOf(divisor)];
  if (!counted || !by || !isRepeatable(by, surroundings.files()) || /\/[/*]|[\r\n]/.test(textOf(divisor)))
    return undefined;
  const bindsLoosely = (code: TokenRange): boolean =>
    topLevelOf(code).some((at) => /^(<<|>>|[&|^?])$/.test(code.tokens[at]!.text));
  if (bindsLoosely(counted) || bindsLoosely(by)) return undefined;
  const written = textOf(divisor);
  const added = ` + ${/^[1-9]\d*$/.test(written) ? Number(written) - 1 : `${written} - 1`}`;
  const end = emptySpanAt(count, count.end);
  if (arePassed) return [{ span: end, text: added }];
  return [
    { span: emptySpanAt(count, count.start), text: '(' },
    { span: end, text: `${added})` },
  ];
}

function roundUp(axis: Size, subject: Subject): { edits: Edit[]; holder: Holder | undefined }[] {
  if (subject.config.library) return [{ edits: roundUpInPython(axis, subject), holder: undefined }];
  const division = divisionRoundedDown(axis.formula);
  if (!division || (division.count.value ?? NaN) % (division.divisor.value ?? NaN) === 0) return [];
  const [count, divisor] = division.operation.operandSpans ?? [];
  const isWrittenOut = count && divisor && count.file === divisor.file && count.end <= divisor.start;
  const between = isWrittenOut && rangeOf({ ...count, end: divisor.end });
  const own = between && tokensIn(between).filter((token) => !contains(count, token) && !contains(divisor, token));
  const inPlace = own && own.length === 1 && own[0]!.text === '/' ? { count, divisor, arePassed: false } : undefined;

  for (const operands of [inPlace, callBehind(axis, subject)]) {
    const flow = operands && flowFrom(operands.count, subject);
    const edits = flow && !flow.sides.has('block') && padding(operands, subject);
    if (edits) return [{ edits, holder: flow.holder }];
  }
  return [];
}

/** The last block gets threads past the end of the data, which the kernel must ignore. */
function isGuarded(size: Size, { config: { grid, kernel } }: Subject): boolean {
  const axis = grid.axes.indexOf(size);
  return (
    !!kernel &&
    ((!!kernel.facts && elementGuardsOf(kernel.facts).some((guard) => guard.axis === axis && guard.by === 'block')) ||
      !!kernel.freedom?.[axis]?.bound)
  );
}

/** Turns the `n / d` behind each of these grid axes into `(n + d - 1) / d`, where nothing else takes its value. */
export function roundUpFixes(subject: Subject, axes: readonly Size[]): Fix[] {
  const parts = axes.filter((axis) => isGuarded(axis, subject)).flatMap((axis) => roundUp(axis, subject));
  const edits = distinctBy(
    parts.flatMap((part) => part.edits),
    (edit) => spanKey(edit.span),
  );
  const holders = parts.map(({ holder }) => holder);
  return edits.length > 0 ? [{ title: titleWith('Round the grid up', holders), safe: false, edits }] : [];
}
