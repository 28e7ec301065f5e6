import type { Operator } from '../../../ir/device/arithmetic';
import {
  type Axis,
  choice,
  constant,
  FALSE,
  type Index,
  indexTerm,
  INDICES,
  not,
  operation,
  parameter,
  type Term,
  TRUE,
  UNKNOWN,
  valueOf,
} from '../../../ir/device/terms';
import type { Span } from '../../../source/source';
import { type Expression, type Of, spanOf } from '../ast';
import { accessElement, extentIn } from './arrays';
import { lowerCall } from './calls';
import { DATA, Lowering, type Operand, operandOf, value } from './lowering';
import type { Role } from './meanings';

/** `//` and `%` differ from C's only below 0, where an index is out of range anyway. */
const OPERATORS: Readonly<Record<string, Operator>> = {
  '+': '+',
  '-': '-',
  '*': '*',
  '//': '/',
  '%': '%',
  '<<': '<<',
  '>>': '>>',
  '&': '&',
  '|': '|',
  '^': '^',
};

export const termOf = (operand: Operand): Term =>
  operand.kind === 'value'
    ? operand.term
    : operand.kind === 'parameter'
      ? parameter(operand.buffer.path!, operand.buffer.name)
      : UNKNOWN;

const lowerTerm = (l: Lowering, node: Expression): Term => termOf(lower(l, node));

function isLocal(l: Lowering, node: Expression): boolean {
  return node.kind === 'attribute'
    ? isLocal(l, node.object)
    : node.kind !== 'name' || l.frame.definition.outline.bound.has(node.name);
}

function compared(operator: string, a: Term, b: Term, span: Span): Term {
  if (operator === '<' || operator === '<=') return operation(operator, a, b, span);
  if (operator === '>' || operator === '>=') return not(operation(operator === '>' ? '<=' : '<', a, b, span));
  return operator === '==' ? operation('==', a, b) : operator === '!=' ? not(operation('==', a, b)) : UNKNOWN;
}

/** Runs `write` only where the condition holds, as the right of an `and` does. */
function onlyIf(l: Lowering, condition: Term, write: () => Term): Term {
  let term = UNKNOWN;
  const then = l.collect(() => (term = write()));
  if (then.length > 0) l.emit({ kind: 'if', condition, then, otherwise: [] });
  return term;
}

export function lowerCondition(l: Lowering, node: Expression): Term {
  if (node.kind === 'not') return not(lowerCondition(l, node.operand));
  if (node.kind === 'and' || node.kind === 'or') {
    const left = lowerCondition(l, node.left);
    return operation(
      node.kind,
      left,
      onlyIf(l, node.kind === 'and' ? left : not(left), () => lowerCondition(l, node.right)),
    );
  }
  if (node.kind !== 'compare') return not(operation('==', lowerTerm(l, node), FALSE));
  const terms = node.operands.map((operand) => lowerTerm(l, operand));
  return node.operators
    .map((operator, i) => compared(operator, terms[i]!, terms[i + 1]!, spanOf(node)))
    .reduce((a, b) => operation('and', a, b));
}

const WITHIN_BLOCKS: readonly (Role | undefined)[] = [
  ...INDICES,
  'shared array',
  'shared memory',
  'shuffle',
  'collective',
];

function lowerGlobal(l: Lowering, node: Expression): Operand {
  const meaning = l.frame.globals(node);
  l.seesBlocks ||= meaning.kind === 'library' && WITHIN_BLOCKS.includes(meaning.role);
  return operandOf(meaning);
}

function lowerAttribute(l: Lowering, node: Of<'attribute'>): Operand {
  const axis = ['x', 'y', 'z'].indexOf(node.name);
  if (axis < 0 && !isLocal(l, node)) return lowerGlobal(l, node);
  const object = lower(l, node.object);
  if (object.kind === 'library' && axis >= 0 && INDICES.includes(object.role as Index))
    return value(indexTerm(object.role as Index, axis as Axis));
  if (object.kind === 'parameter' && node.name === 'shape') return { ...object, kind: 'shape' };
  if (object.kind === 'parameter' && node.name === 'size') return value(extentIn(object.buffer, 'size'));
  if (object.kind === 'array' && (node.name === 'shape' || node.name === 'size')) {
    const lengths = (object.lengths ?? []).map((length) => constant(length ?? NaN));
    return node.name === 'size'
      ? value(lengths.reduce((a, b) => operation('*', a, b), TRUE))
      : { kind: 'tuple', items: lengths.map(value) };
  }
  return ['dtype', 'ndim'].includes(node.name) ? DATA : l.lend(object, node);
}

/** One item of a tuple or of an array's shape. */
export function itemAt(whole: Operand, position: number | undefined): Operand {
  if (position === undefined) return DATA;
  if (whole.kind === 'shape') return position < 0 ? DATA : value(extentIn(whole.buffer, position));
  return (whole.kind === 'tuple' && whole.items.at(position)) || DATA;
}

/** `name` is that of the variable which gets the value. */
export function lower(l: Lowering, node: Expression, name = '?'): Operand {
  l.count();
  switch (node.kind) {
    case 'name':
      return isLocal(l, node) ? (l.frame.locals.get(node.name) ?? DATA) : lowerGlobal(l, node);
    case 'constant':
      return typeof node.value === 'bigint' || typeof node.value === 'boolean'
        ? operandOf({ kind: 'number', value: Number(node.value) })
        : DATA;
    case 'tuple':
      return node.items.some(({ kind }) => kind === '*')
        ? DATA
        : { kind: 'tuple', items: node.items.map((item) => lower(l, item)) };
    case 'attribute':
      return lowerAttribute(l, node);
    case 'subscript': {
      const whole = lower(l, node.object);
      return whole.kind === 'tuple' || whole.kind === 'shape'
        ? itemAt(whole, valueOf(lowerTerm(l, node.index)))
        : accessElement(l, whole, node.index, 'read', node);
    }
    case 'call':
      return lowerCall(l, node, name);
    case 'unary': {
      const term = lowerTerm(l, node.operand);
      return value(node.operator === '+' ? term : operation('-', constant(node.operator === '-' ? 0 : -1), term));
    }
    case 'binary': {
      const [a, b] = [lowerTerm(l, node.left), lowerTerm(l, node.right)];
      const operator = OPERATORS[node.operator];
      return operator
        ? value(operation(operator, a, b))
        : node.operator === '**'
          ? operandOf({ kind: 'number', value: (valueOf(a) ?? NaN) ** (valueOf(b) ?? NaN) })
          : DATA;
    }
    case 'not':
    case 'compare':
      return value(lowerCondition(l, node));
    case 'and':
    case 'or': {
      const test = lowerCondition(l, node);
      return [node.left, node.right].every(({ kind }) => ['compare', 'not', 'and', 'or'].includes(kind))
        ? value(test)
        : DATA;
    }
    case 'conditional': {
      const test = lowerCondition(l, node.condition);
      const side = (part: Expression) => (): Term => {
        const operand = lower(l, part);
        return termOf(operand.kind === 'array' ? l.lend(operand, part) : operand);
      };
      return value(choice(test, onlyIf(l, test, side(node.then)), onlyIf(l, not(test), side(node.otherwise))));
    }
    case 'string':
    case 'slice':
    case 'other':
      return DATA;
    default:
      l.emit({ kind: 'unseen' });
      return DATA;
  }
}
