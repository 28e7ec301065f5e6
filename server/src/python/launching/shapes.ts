// A size as its library reads it, and what that would refuse.
import { serialOf } from '../../common/attached';
import type { Argument, Misfit, Size } from '../../domain/launch';
import { isSimpleOperand } from '../../frontend/python/lexical';
import { formatPlural } from '../../gpu/format';
import { SHARED_WITHOUT_OPT_IN } from '../../gpu/gpu';
import type { Launcher, ShapeRule } from '../../library/python/launchers';
import { type Span, textOf } from '../../source/source';
import type { Machine } from '../machine';
import { asAny, constant, rounded, whole } from '../numbers';
import { nodesWithin } from '../subjects';
import { COUNT, lost, shortText } from '../unknowns';
import { type Float, type Int, integerOf, type Passed, type Value } from '../values';

export interface ReadShape {
  readonly axes: readonly [Int, Int, Int];
  readonly misfit: (Pick<Misfit, 'message' | 'mended' | 'doubt'> & { readonly isWholeFloat?: boolean }) | undefined;
}

const ONE = constant(1);

function axisOf(m: Machine, value: Value, node: Span): Int {
  if (value.kind === 'int') return value;
  if (value.kind === 'float') return rounded(m, 'truncate', value);
  return asAny(value.kind === 'opaque' ? value : m.unknown(node));
}

/** The text that gives an integer, where the float is computed in the argument itself. */
function asInteger({ formula }: Float, node: Span): string | undefined {
  const [count, divisor] =
    (formula.kind === 'operation' && formula.operator === 'divide' && formula.operandSpans) || [];
  if (formula.kind === 'operation' && formula.operator === 'ceil') return `int(${textOf(node)})`;
  if (
    count?.start !== node.start ||
    divisor?.end !== node.end ||
    ![count, divisor].map(textOf).every((text) => isSimpleOperand(text) && !/^\d+[.e]/.test(text))
  )
    return undefined;
  const isExact = Number.isInteger(formula.value) && formula.kind === 'operation';
  return isExact ? `${textOf(count)} // ${textOf(divisor)}` : undefined;
}

function misfitOf(
  what: string,
  { value, node }: Passed,
  items: readonly Value[],
  rule: ShapeRule,
  library: string,
): ReadShape['misfit'] {
  const raising = (name: string): string => `and raises \`${name}\``;
  const raises = raising(rule.raises);
  const text = textOf(node);
  const isBare = value.kind === 'float' || (value.kind === 'int' && value.type === 'int');
  const padding = ', 1'.repeat(Math.max(rule.fewest - items.length, 0));
  if (isBare && !rule.takesNumber) {
    const inner = /^\([^()]*\)$/.test(text) ? text.slice(1, -1) : text;
    return {
      message: `The ${what} is a number; ${library} takes a tuple, ${raises}.`,
      mended: value.kind === 'int' ? `(${inner}${padding || ','})` : undefined,
    };
  }
  if (value.kind === 'list' && !rule.takesList)
    return { message: `The ${what} is a list; ${library} takes a tuple, ${raises}.`, mended: `tuple(${text})` };
  if (value.kind === 'tuple' || value.kind === 'list') {
    const wanted =
      rule.fewest === 3 ? '3' : items.length > rule.most ? `at most ${rule.most}` : `at least ${rule.fewest}`;
    const mended =
      padding && value.kind === 'tuple' && value.spans && /^\([^#]*\)$/.test(text) && items.length > 0
        ? text.replace(/,?\s*\)$/, `${padding})`)
        : undefined;
    if (items.length < rule.fewest || items.length > rule.most)
      return {
        message: `The ${what} has ${formatPlural(items.length, 'item')}; ${library} takes ${wanted}, ${raising(rule.raisesForCount ?? rule.raises)}.`,
        mended: mended || undefined,
      };
  }
  const axis = rule.floats === 'taken' ? -1 : items.findIndex(({ kind }) => kind === 'float');
  const float = items[axis];
  if (float?.kind !== 'float') return undefined;
  const shown =
    float.value === null
      ? 'a float'
      : `the float ${Number.isInteger(float.value) ? float.value.toFixed(1) : Number(float.value.toPrecision(6))}`;
  const why =
    float.formula.kind !== 'literal' &&
    nodesWithin([float.formula]).some((part) => part.kind === 'operation' && part.operator === 'divide')
      ? ' `/` and `np.ceil` give floats; `//` and `math.ceil` give integers.'
      : '';
  const release = typeof rule.floats === 'object' ? rule.floats.refusedBy : undefined;
  const message = `The ${what}'s ${'xyz'[axis]} is ${shown}; ${release ?? library} takes integers, ${raising(rule.raisesForFloat ?? rule.raises)}.${why}`;
  return {
    message,
    doubt: release && 'older releases round it down',
    mended: isBare ? asInteger(float, node) : undefined,
    isWholeFloat: items.every((item) => item.kind !== 'float' || Number.isInteger(item.value)),
  };
}

export function readShape(m: Machine, what: 'grid' | 'block', given: Passed, launcher: Launcher): ReadShape {
  const { value, node } = given;
  const rule = launcher[what];
  const contents = value.kind === 'list' ? value.cell.value : value;
  const isNumber =
    value.kind === 'float' ||
    (value.kind === 'int' && value.type !== 'any') ||
    (value.kind === 'opaque' && rule.takesNumber && m.unknowns.numbers.has(value.term));
  const items = contents.kind === 'tuple' ? contents.items : isNumber ? [value] : undefined;
  if (!items) {
    const message = `The ${what} is a string; ${launcher.library.name} takes integers, and raises an exception.`;
    const { why } = value.kind === 'opaque' ? value.term.origin : lost(shortText(node));
    const key = value.kind === 'opaque' ? value.term.id : `${serialOf(node)}.`;
    const axis = (i: number): Int =>
      m.unknowns.once(`axis ${key} ${i}`, () => m.unknowns.int(lost(`${shortText(node)}[${i}]`, why), COUNT));
    return {
      axes: [axis(0), axis(1), axis(2)],
      misfit: value.kind === 'text' ? { message, mended: undefined } : undefined,
    };
  }
  const [x = ONE, y = ONE, z = ONE] = items.map((item) => {
    const axis = axisOf(m, item, node);
    return launcher.onZero === 'takes 1' && (integerOf(axis) ?? 1) < 1 ? whole(m, 'max', ONE, axis) : axis;
  });
  const misfit = misfitOf(what, given, items, rule, launcher.library.name);
  return { axes: [x, y, z], misfit: misfit && given.isResult ? { ...misfit, mended: undefined } : misfit };
}

export function fullDefaultMisfits(
  { fullDefaultRefusedBy, library }: Launcher,
  shared: Size,
  { span }: Argument,
): Misfit[] {
  if (!fullDefaultRefusedBy || shared.doubt || shared.value !== SHARED_WITHOUT_OPT_IN) return [];
  const message = `The launch asks for exactly 48 KiB of shared memory; ${fullDefaultRefusedBy} wants \`${library.optIn}\` for that too, and raises \`${library.raises}\`.`;
  return [{ span, message, sizes: [shared], mended: undefined, doubt: 'other releases may take it' }];
}
