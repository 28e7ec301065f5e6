import type { Operand } from '../domain/terms';
import { type Clause, type Expression, type Of, spanOf } from '../frontend/python/ast';
import { assign } from './assignments';
import { attributeOf } from './attributes';
import { evaluateCall } from './calls';
import { dictOf, evaluateDict, evaluateItems, evaluateSubscript, itemsOf, listOf, MAX_ITEMS } from './collections';
import { conditionOf, connected, evaluateComparison, not, truthOf } from './conditions';
import { closureOf } from './definitions';
import { forget } from './forgetting';
import { repeatOver } from './loops';
import { Machine } from './machine';
import { elementwise } from './models/arrays';
import {
  arithmetic,
  asAny,
  asNumber,
  bool,
  constant,
  float,
  literal,
  mayBeTuple,
  unknownFloat,
  whole,
} from './numbers';
import { innerScope, lookUp } from './scopes';
import { concatenated, evaluateString, joinedPath, printed, withPercent } from './strings';
import { integerOf, NONE, type Plain, tuple, type Tuple, type Value } from './values';

/** Deeper tuples could share their parts, and so be vast. */
const MAX_NESTING = 4;

const nestingOf = (value: Value): number =>
  value.kind === 'tuple'
    ? 1 + Math.max(0, ...value.items.map(nestingOf))
    : value.kind === 'choice'
      ? Math.max(nestingOf(value.then), nestingOf(value.otherwise))
      : 0;

export function evaluate(m: Machine, node: Expression): Value {
  m.step();
  switch (node.kind) {
    case 'name':
      return lookUp(m, node.name, node);
    case 'constant': {
      const { value } = node;
      if (typeof value === 'bigint') return constant(value, spanOf(node));
      if (typeof value === 'number')
        return Number.isFinite(value) ? float(value, literal(value, spanOf(node))) : unknownFloat(m);
      return value === null ? NONE : bool(BigInt(value));
    }
    case 'string':
      return evaluateString(m, node);
    case 'tuple':
    case 'list':
    case 'set': {
      const items = node.items.length > 4 * MAX_ITEMS ? undefined : evaluateItems(m, node.items);
      if (node.kind === 'list') return listOf(m, items, node);
      // A set's order is not known, and it may hold an item only once.
      if (!items || node.kind === 'set' || items.some((item) => nestingOf(item) >= MAX_NESTING)) return m.unknown(node);
      return tuple(items, node.items.some(({ kind }) => kind === '*') ? undefined : node.items);
    }
    case 'dict':
      return evaluateDict(m, node);
    case 'attribute':
      return m.split(evaluate(m, node.object), (object) => attributeOf(m, object, node.name, node));
    case 'subscript':
      return evaluateSubscript(m, node);
    case 'call':
      return evaluateCall(m, node);
    case 'unary':
      return m.split(evaluate(m, node.operand), (value) => unary(m, node, value));
    case 'binary':
      return m.splitAll([evaluate(m, node.left), evaluate(m, node.right)], ([a, b]) => binary(m, node, a!, b!));
    case 'not':
      return bool(not(m, conditionOf(m, node.operand)));
    case 'compare':
      return evaluateComparison(m, node);
    case 'and':
    case 'or': {
      const left = evaluate(m, node.left);
      const test = truthOf(m, left, node.left);
      const kept = (): Value =>
        left.kind === 'int' && left.type === 'bool' ? bool(BigInt(node.kind === 'or')) : m.resolve(left);
      return m.branch(node.kind === 'and' ? test : not(m, test), () => evaluate(m, node.right), kept);
    }
    case 'conditional':
      return m.branch(
        conditionOf(m, node.condition),
        () => evaluate(m, node.then),
        () => evaluate(m, node.otherwise),
      );
    case 'lambda':
      return closureOf(m, node.definition);
    case 'comprehension':
      return evaluateComprehension(m, node);
    case 'walrus': {
      const value = evaluate(m, node.value);
      let { scope } = m.context;
      while (scope.kind === 'comprehension') scope = scope.parent!;
      m.with({ scope }, () => assign(m, node.target, value, node.value));
      return value;
    }
    default:
      if ('operand' in node) forget(m, evaluate(m, node.operand));
      return m.unknown(node);
  }
}

function unary(m: Machine, node: Of<'unary'>, value: Plain): Value {
  if (value.kind === 'array') return value;
  const number = asNumber(m, value);
  if (!number || node.operator === '+') return number ?? m.unknown(node);
  const isWritten = node.operand.kind === 'constant' && number.kind === 'int' && typeof number.operand === 'bigint';
  if (isWritten && node.operator === '-') return constant(-(number.operand as bigint), spanOf(node));
  return arithmetic(m, '-', constant(node.operator === '-' ? 0 : -1), number);
}

function onSequences(m: Machine, { operator, ...node }: Of<'binary'>, a: Plain, b: Plain): Value | undefined {
  const [sequence, other] = a.kind === 'tuple' || a.kind === 'list' ? [a, b] : [b, a];
  const items = sequence.kind === 'tuple' || sequence.kind === 'list' ? itemsOf(m, sequence) : undefined;
  const made = (all: readonly Value[]): Value => (sequence.kind === 'list' ? listOf(m, all, node) : tuple(all));
  const [times = NaN, more] = [integerOf(other), other.kind === sequence.kind && itemsOf(m, other)];
  if (items && operator === '*' && times * items.length <= MAX_ITEMS && times <= MAX_ITEMS)
    return made(Array.from({ length: times }, () => items).flat());
  return items && operator === '+' && more && items.length + more.length <= MAX_ITEMS
    ? made([...items, ...more])
    : undefined;
}

function onTexts(m: Machine, node: Of<'binary'>, a: Plain, b: Plain): Value | undefined {
  if (node.operator === '%' && a.kind === 'text') return withPercent(m, a, b, node);
  if (node.operator === '/') return joinedPath(m, [a, b], node);
  return node.operator === '+' ? concatenated([printed(m, a, node.left), printed(m, b, node.right)], node) : undefined;
}

function binary(m: Machine, node: Of<'binary'>, a: Plain, b: Plain): Value {
  if (a.kind === 'text' || b.kind === 'text') return onTexts(m, node, a, b) ?? m.unknown(node);
  if (a.kind === 'array' || b.kind === 'array')
    return (node.operator === '@' ? undefined : elementwise(a, b)) ?? m.unknown(node);
  if (!('formula' in a && 'formula' in b) || node.operator === '@')
    return onSequences(m, node, a, b) ?? m.unknown(node);
  if (node.operator === '+' && mayBeTuple(m, a) && mayBeTuple(m, b))
    return { ...whole(m, '+', asAny(a), asAny(b)), type: 'any' };
  const [x, y] = [asNumber(m, a)!, asNumber(m, b)!];
  const isWholeDivision =
    node.operator === '/' && x.kind === 'int' && y.kind === 'int' && m.context.scope.module.scripts[0]!.isPython2;
  return arithmetic(m, isWholeDivision ? '//' : node.operator, x, y, [spanOf(node.left), spanOf(node.right)]);
}

function evaluateComprehension(m: Machine, node: Of<'comprehension'>): Value {
  const items: Value[] = [];
  let isKnown = true;

  function run([clause, ...rest]: readonly Clause[]): void {
    if (!clause) return void items.push(evaluate(m, node.item));
    const body = (): void => {
      const test = clause.conditions.reduce<Operand>((all, one) => connected(m, '&&', all, conditionOf(m, one)), 1n);
      isKnown &&= m.outcomeOf(test) !== undefined;
      m.branch(
        test,
        () => run(rest),
        () => undefined,
      );
    };
    if (!repeatOver(m, evaluate(m, clause.iterable), clause.target, body)) isKnown = false;
  }

  m.with({ scope: innerScope(m, m.context.scope, 'comprehension') }, () => run(node.clauses));
  if (!isKnown || node.makes === 'set') return m.unknown(node);
  return node.makes === 'dict'
    ? dictOf(
        m,
        items.map((pair) => (pair as Tuple).items as [Value, Value]),
      )
    : listOf(m, items, node);
}
