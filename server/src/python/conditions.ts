// Truth and comparison, as terms on which a path can branch.
import { BOOL } from '../domain/integers';
import { rangeOf } from '../domain/ranges';
import type { Operand, Range, Term } from '../domain/terms';
import type { Expression, Of } from '../frontend/python/ast';
import { namesOtherDevice } from '../library/python/guesses';
import type { Span } from '../source/source';
import { itemsOf } from './collections';
import { evaluate } from './expressions';
import { Machine } from './machine';
import { asAny, asFloat, asNumber, bool, constant, type Numeric, rounded } from './numbers';
import { formulasIn } from './subjects';
import { lost, shortText } from './unknowns';
import { type Float, type Int, keyOf, type Opaque, type Plain, stringOf, type Value } from './values';

export function not({ unknowns }: Machine, test: Operand): Operand {
  if (typeof test === 'bigint') return BigInt(test === 0n);
  return test.operator === 'not' ? test.left : unknowns.terms.compound('not', BOOL, test);
}

export function connected({ unknowns }: Machine, operator: '&&' | '||', a: Operand, b: Operand): Operand {
  const decisive = BigInt(operator === '||');
  if (typeof a === 'bigint') return a === decisive ? a : b;
  if (typeof b === 'bigint') return b === decisive ? b : a;
  return unknowns.terms.compound(operator, BOOL, a, b);
}

/** A test that is not understood, but for what goes into it. */
export const unknownTest = (m: Machine, node: Span, values: readonly Value[]): Term =>
  m.unknowns.flag(
    lost(shortText(node)),
    values.flatMap((value) => formulasIn(value)),
  );

function ordered(m: Machine, operator: '<' | '==', a: Int, b: Int): Operand {
  const [x, y] = [a.operand, b.operand];
  if (typeof x === 'bigint' && typeof y === 'bigint') return BigInt(operator === '<' ? x < y : x === y);
  if (x === y) return BigInt(operator === '==');
  const { terms, behind } = m.unknowns;
  const term =
    operator === '==' && typeof x === 'bigint'
      ? terms.compound('==', BOOL, y, x)
      : terms.compound(operator, BOOL, x, y);
  behind.set(term, [a.formula, b.formula, ...(behind.get(term) ?? []).slice(0, 6)]);
  return term;
}

/** What may be a float can lie between two whole numbers, as in `0 < p < 1`. */
function mayLieBetween(m: Machine, a: Int, b: Int): boolean {
  const [x, y] = [a, b].map(({ operand }) => rangeOf(operand, m.path.facts)) as [Range, Range];
  return x.min === y.max && (x.min === 0n || x.min === 1n) && (a.type === 'number' || b.type === 'number');
}

function compareNumbers(m: Machine, operator: '<' | '==', a: Numeric, b: Numeric, node: Span): Operand {
  if (a.kind === 'int' && b.kind === 'int') {
    const test = ordered(m, operator, a, b);
    return operator === '<' && typeof test !== 'bigint' && !m.path.facts.get(test) && mayLieBetween(m, a, b)
      ? unknownTest(m, node, [a, b])
      : test;
  }
  const [x, y] = [asFloat(a), asFloat(b)];
  if (x.value !== null && y.value !== null) return BigInt(operator === '<' ? x.value < y.value : x.value === y.value);
  const isWhole = (number: Numeric, { ratio }: Float): boolean =>
    ratio?.[1] === 1n && (number.kind === 'float' || number.type === 'int');
  return isWhole(a, x) && isWhole(b, y)
    ? ordered(m, operator, rounded(m, 'floor', a), rounded(m, 'floor', b))
    : unknownTest(m, node, [a, b]);
}

/** Each string, and `None`, gets a number, so that a value cannot equal two of them. */
function equalsConstant(m: Machine, { term }: Opaque, key: string): Operand {
  if (namesOtherDevice(term.origin.name, key)) return 0n;
  const { unknowns } = m;
  const code = unknowns.once(`code ${key}`, () => constant(unknowns.terms.count++));
  const own = unknowns.once(`code of ${term.id}`, () => {
    const number = unknowns.int(term.origin);
    unknowns.passOn(term, number.operand as Term);
    return number;
  });
  return ordered(m, '==', own, code);
}

function compareItems(m: Machine, operator: '<' | '==', a: readonly Value[], b: readonly Value[], node: Span): Operand {
  if (operator === '==' && a.length !== b.length) return 0n;
  let rest: Operand = BigInt(operator === '==' || a.length < b.length);
  for (let i = Math.min(a.length, b.length) - 1; i >= 0; i--) {
    rest = connected(m, '&&', compare(m, '==', a[i]!, b[i]!, node), rest);
    if (operator === '<') rest = connected(m, '||', compare(m, '<', a[i]!, b[i]!, node), rest);
  }
  return rest;
}

const MAX_COMPARED_ITEMS = 16;

function comparePlain(m: Machine, operator: '<' | '==', a: Plain, b: Plain, node: Span): Operand {
  if (operator === '==') {
    const [x, y] = [keyOf(a), keyOf(b)];
    if (x !== undefined && y !== undefined) return BigInt(x === y);
    if (a.kind === 'opaque' && y !== undefined && (b.kind === 'text' || b.kind === 'none'))
      return equalsConstant(m, a, y);
    if (b.kind === 'opaque' && x !== undefined && (a.kind === 'text' || a.kind === 'none'))
      return equalsConstant(m, b, x);
    if (a.kind === 'none' || b.kind === 'none') return 0n;
    if (a.kind === 'opaque' && b.kind === 'opaque') return ordered(m, '==', asAny(a), asAny(b));
  }
  if (a.kind === 'tuple' && b.kind === 'tuple' && a.items.length <= MAX_COMPARED_ITEMS)
    return compareItems(m, operator, a.items, b.items, node);
  const areNumbers = [a, b].every((value) => 'formula' in value);
  return areNumbers
    ? compareNumbers(m, operator, asNumber(m, a)!, asNumber(m, b)!, node)
    : unknownTest(m, node, [a, b]);
}

const compare = (m: Machine, operator: '<' | '==', a: Value, b: Value, node: Span): Operand =>
  truthOf(
    m,
    m.splitAll([a, b], ([x, y]) => bool(comparePlain(m, operator, x!, y!, node))),
    node,
  );

function contains(m: Machine, item: Plain, whole: Plain, node: Span): Operand {
  const [part, text] = [stringOf(item), stringOf(whole)];
  if (part !== undefined && text !== undefined) return BigInt(text.includes(part));
  const items = itemsOf(m, whole);
  if (!items || items.length > MAX_COMPARED_ITEMS) return unknownTest(m, node, [item, whole]);
  return items.reduce<Operand>((found, other) => connected(m, '||', found, compare(m, '==', item, other, node)), 0n);
}

export function relation(m: Machine, operator: string, a: Plain, b: Plain, node: Span): Operand {
  switch (operator) {
    case '<':
    case '==':
      return comparePlain(m, operator, a, b, node);
    case '>':
      return relation(m, '<', b, a, node);
    case '<=':
      return not(m, relation(m, '<', b, a, node));
    case '>=':
      return not(m, relation(m, '<', a, b, node));
    case 'is': {
      const isSingle = (value: Plain): boolean =>
        value.kind === 'none' || (value.kind === 'int' && value.type === 'bool');
      const isDecided = a.kind === 'none' || b.kind === 'none' || (isSingle(a) && isSingle(b));
      return isDecided ? relation(m, '==', a, b, node) : unknownTest(m, node, [a, b]);
    }
    case 'in':
      return contains(m, a, b, node);
    default:
      return not(m, relation(m, operator === 'not in' ? 'in' : operator === 'is not' ? 'is' : '==', a, b, node));
  }
}

export function truthOf(m: Machine, given: Value, node: Span): Operand {
  const value = m.resolve(given);
  switch (value.kind) {
    case 'choice': {
      const [then, otherwise] = [truthOf(m, value.then, node), truthOf(m, value.otherwise, node)];
      if (then === otherwise) return then;
      if (then === 1n) return connected(m, '||', value.test, otherwise);
      if (otherwise === 1n) return connected(m, '||', not(m, value.test), then);
      return connected(
        m,
        '||',
        connected(m, '&&', value.test, then),
        connected(m, '&&', not(m, value.test), otherwise),
      );
    }
    case 'int':
      return value.type === 'bool' ? value.operand : not(m, ordered(m, '==', value, constant(0)));
    case 'opaque':
      return not(m, ordered(m, '==', asAny(value), constant(0)));
    case 'none':
      return 0n;
    case 'function':
    case 'class':
      return 1n;
    default: {
      const size = value.kind === 'float' ? value.value : (stringOf(value) ?? itemsOf(m, value))?.length;
      return typeof size === 'number'
        ? BigInt(size !== 0)
        : value.kind === 'modelled' && value.kernel
          ? 1n
          : unknownTest(m, node, [value]);
    }
  }
}

export function evaluateComparison(m: Machine, node: Of<'compare'>): Value {
  const { operands, operators } = node;
  function from(i: number, left: Value): Value {
    const right = evaluate(m, operands[i + 1]!);
    // Between arrays it gives an array.
    if (left.kind === 'array' || right.kind === 'array') return m.unknown(node);
    const test = truthOf(
      m,
      m.splitAll([left, right], ([a, b]) => bool(relation(m, operators[i]!, a!, b!, node))),
      node,
    );
    return i + 1 === operators.length
      ? bool(test)
      : m.branch(
          test,
          () => from(i + 1, right),
          () => bool(0n),
        );
  }
  return from(0, evaluate(m, operands[0]!));
}

const MAX_CONDITION_SIZE = 200;

export function conditionOf(m: Machine, expression: Expression): Operand {
  const value = evaluate(m, expression);
  const test = truthOf(m, value, expression);
  if (typeof test === 'bigint' || test.size <= MAX_CONDITION_SIZE) return test;
  return m.unknowns.flag(lost(shortText(expression)), formulasIn(value));
}
