// Multiplies or divides the axes of a grid or a block in the launch's own argument.
import { type SourceFile, textOf } from '../../source/source';
import type { TokenRange } from '../../source/token';
import type { Formula } from '../../domain/formula';
import type { Shape } from '../../domain/launch';
import { namesAlong } from '../formulas';
import type { Edit } from '../rule';
import { emptySpanAt } from '../spans';
import { numberEdit } from './numbers';
import { definitionsOf } from './text/definitions';
import { bracketsOf, itemsIn, placesOf, spanOfRange, textNear, tokensIn, topLevelOf } from './text/tokens';

type Operator = '*' | '/';

/** Whether a `*` after it applies to all of it, once its macros are expanded. */
function bindsTightly(code: TokenRange, files: readonly SourceFile[], depth = 0): boolean {
  return topLevelOf(code).every((at) => {
    const { kind, text } = code.tokens[at]!;
    if (kind === 'punctuator') return /^([(*/%.[]|::|->)$/.test(text);
    const macros = definitionsOf(text, files).filter((one) => one.kind === 'macro');
    return macros.every(({ parameters, body }) => {
      const hasBareParameter = topLevelOf(body).some((index) => parameters.includes(body.tokens[index]!.text));
      return depth < 4 && !hasBareParameter && bindsTightly(body, files, depth + 1);
    });
  });
}

function mayBeDim3(code: TokenRange, files: readonly SourceFile[], depth = 0): boolean {
  return tokensIn(code).some(({ kind, text }) => {
    if (/^(u?(dim|int)3|make_uint3|\{)$/.test(text)) return true;
    return (kind === 'identifier' ? definitionsOf(text, files) : []).some((definition) =>
      definition.kind === 'macro'
        ? depth >= 4 || mayBeDim3(definition.body, files, depth + 1)
        : !/^(int|unsigned|long|uint|float|double|\w+_t|T)$/.test(definition.result),
    );
  });
}

/** `n / 2.0 * 2` is not twice the grid that `n / 2.0` gives. */
const hasFraction = (formula: Formula): boolean =>
  formula.kind === 'operation' &&
  formula.operator === 'truncate' &&
  formula.operands.some((float) => float.kind !== 'operation' || !['ceil', 'floor'].includes(float.operator));

function scaleNumber(code: TokenRange, operator: Operator, factor: number, files: readonly SourceFile[]): Edit[] {
  if (factor === 1) return [];
  const span = spanOfRange(code);
  const digits = /^([1-9]\d*)[ul]*$/i.exec(textOf(span))?.[1];
  if (digits)
    return [numberEdit({ span, value: operator === '*' ? Number(digits) * factor : Number(digits) / factor })];
  const end = emptySpanAt(span, span.end);
  if (bindsTightly(code, files)) return [{ span: end, text: ` ${operator} ${factor}` }];
  return [
    { span: emptySpanAt(span, span.start), text: '(' },
    { span: end, text: `) ${operator} ${factor}` },
  ];
}

/** The axes of `dim3(x, y)`; undefined for any other text. */
function listedAxes({ tokens, from, to }: TokenRange): TokenRange[] | undefined {
  const open = tokens[from]!.text === 'dim3' ? from + 1 : tokens[from]!.text === '{' ? from : -1;
  return open >= 0 && bracketsOf(tokens).partner[open] === to - 1 ? itemsIn(tokens, open) : undefined;
}

/** Undefined where the text is neither a number, a list of numbers nor the name of a `dim3`. */
export function scaleShape(
  { axes }: Shape,
  code: TokenRange,
  operator: Operator,
  factors: readonly number[],
  files: readonly SourceFile[],
): Edit[] | undefined {
  if (factors.every((factor) => factor === 1)) return [];
  if (axes.some(({ formula }) => hasFraction(formula))) return undefined;
  const listed = listedAxes(code);
  const parts = listed ?? [code];
  const [outermost] = namesAlong(axes[0].formula);
  const isOneNumber = axes[1].value === 1 && axes[2].value === 1 && !outermost?.member.endsWith('.x');
  const span = spanOfRange(code);

  if (parts.length === 1 && !isOneNumber) {
    const name = textOf(span);
    if (!/^\w+((\.|->|::)\w+)*$/.test(name) || name.endsWith('.x')) return undefined;
    const scaled = factors.map((factor, axis) => `${name}.${'xyz'[axis]}${factor > 1 ? ` ${operator} ${factor}` : ''}`);
    return [{ span, text: `dim3(${scaled.join(', ')})` }];
  }
  // A formula loses the name of a size that is known only from a test.
  const mayBeUnnamedDim3 = !outermost && placesOf(textOf(span), files).some((use) => textNear(use, -1) === 'dim3');
  if (parts.length === 0 || mayBeUnnamedDim3 || (parts.length === 1 && mayBeDim3(parts[0]!, files))) return undefined;
  const edits = parts.flatMap((part, axis) => scaleNumber(part, operator, factors[axis] ?? 1, files));
  const added = factors.slice(parts.length, factors.findLastIndex((factor) => factor > 1) + 1);
  if (added.length === 0) return edits;
  return joined(listed ? '' : 'dim3(', spanOfRange(parts.at(-1)!), edits, `, ${added.join(', ')}${listed ? '' : ')'}`);
}

/** Puts text around the last axis. Two insertions at one offset have no order, so those that meet become one. */
function joined(before: string, last: Edit['span'], edits: readonly Edit[], after: string): Edit[] {
  const inside = edits.filter(({ span }) => span.start >= last.start);
  const text = inside.reduceRight(
    (sum, edit) => sum.slice(0, edit.span.start - last.start) + edit.text + sum.slice(edit.span.end - last.start),
    textOf(last),
  );
  return [...edits.filter((edit) => !inside.includes(edit)), { span: last, text: before + text + after }];
}
