// Reading, writing and copying operands.
import type { Access } from '../../../../ir/device/statements';
import { constant, FALSE, not, operation, unknown, UNKNOWN, wrap, type Term } from '../../../../ir/device/terms';
import { BOOL } from '../../../../domain/integers';
import type { TokenRange } from '../../../../source/token';
import { sharedSpanOf } from '../../locate';
import { layoutOf } from '../../semantics/layout';
import { fieldsOf, typeOfField } from '../../semantics/records';
import { AUTO, decayed, UNKNOWN as UNKNOWN_TYPE, type Type } from '../../semantics/types';
import type { Lowering, Operand } from './lowering';

export type Value = Operand & { kind: 'value' };
export type Memory = Operand & { kind: 'memory' };

const MAX_OBJECT_DEPTH = 3;

export const value = (type: Type, term: Term): Value => ({ kind: 'value', type, term });
export const data = (type: Type = UNKNOWN_TYPE): Value => value(type === AUTO ? UNKNOWN_TYPE : type, UNKNOWN);

/** What is of a type out of sight is followed too, in case it is a number. */
export const isScalar = ({ kind }: Type): boolean => kind === 'int' || kind === 'pointer' || kind === 'unknown';

/** How far apart two elements are. */
export function strideOf(type: Type): number {
  return layoutOf(type)?.size ?? (type.kind === 'array' ? (type.length ?? NaN) * strideOf(type.inner) : 1);
}

export const advanced = (address: Term, count: Term, element: Type, operator: '+' | '-' = '+'): Term =>
  operation(operator, address, operation('*', count, constant(strideOf(element))));

export function access(l: Lowering, mode: Access['mode'], { address, subscripts, type, node }: Memory): void {
  if (mode === 'read' && address.kind === 'unknown') return;
  l.emit({ kind: 'access', mode, address, bytes: layoutOf(type)?.size, subscripts, span: sharedSpanOf(node) });
}

/** An array gives its address. Of an object there is nothing to read. */
export function read(l: Lowering, operand: Operand): Value {
  const { type } = operand;
  switch (operand.kind) {
    case 'value':
      return type.kind === 'array' ? value(decayed(type), operand.term) : operand;
    case 'variable':
      return value(type, l.exposed.has(operand.variable) ? UNKNOWN : operand.variable);
    case 'memory':
      if (type.kind === 'array') return value(decayed(type), operand.address);
      if (type.kind !== 'record' || fieldsOf(type).length > 0) access(l, 'read', operand);
      return type.kind === 'int' && !type.signed && type.bytes === 1
        ? value(type, unknown(0, Number(type.max)))
        : data(type);
    default:
      return data(type);
  }
}

export const truthOf = ({ type, term }: Value): Term => (type === BOOL ? term : not(operation('==', term, FALSE)));

/** 64 bits are kept as the number that is meant, and wrap only where they are compared or divided. */
export function converted(source: Value, type: Type): Term {
  const { type: from, term } = source;
  if (type === BOOL) return truthOf(source);
  if (!isScalar(type) || !isScalar(from)) return UNKNOWN;
  if (type.kind === 'pointer') return from.kind === 'pointer' ? term : UNKNOWN;
  if (type.kind !== 'int') return term;
  if (from.kind === 'pointer') return UNKNOWN;
  const fits = type.bytes === 8 || (from.kind === 'int' && from.min >= type.min && from.max <= type.max);
  return fits ? term : wrap(term, type.bytes * 8, type.signed);
}

/** An object with a field for each scalar in it. `leaf` gets the names that lead to one. */
export function objectOf(
  type: Type,
  leaf: (type: Type, path: readonly string[]) => Operand,
  path: readonly string[] = [],
): Operand {
  if (isScalar(type)) return leaf(type, path);
  if (type.kind !== 'record' || path.length >= MAX_OBJECT_DEPTH) return data(type);
  const fields = new Map<string, Operand>();
  for (const field of fieldsOf(type)) {
    const own = typeOfField(field);
    if (!field.irregular && (isScalar(own) || own.kind === 'record'))
      fields.set(field.name, objectOf(own, leaf, [...path, field.name]));
  }
  return { kind: 'object', type, fields };
}

export const allocate = (l: Lowering, type: Type, name: string): Operand =>
  objectOf(type, (own, path) => ({ kind: 'variable', type: own, variable: l.newVariable(path.at(-1) ?? name) }));

/** Code out of sight may now read and write what the operand leads to. */
export function lend(l: Lowering, operand: Operand, node: TokenRange): void {
  if (operand.kind === 'object') return operand.fields.forEach((field) => lend(l, field, node));
  if (operand.kind === 'memory') return access(l, 'lend', { ...operand, subscripts: [] });
  const { type, term } = read(l, operand);
  if (type.kind === 'pointer' && term.kind !== 'unknown')
    access(l, 'lend', { kind: 'memory', type: type.inner, address: term, subscripts: [], node });
}

export function forget(l: Lowering, operand: Operand, isForGood = false): void {
  if (operand.kind === 'object') operand.fields.forEach((field) => forget(l, field, isForGood));
  if (operand.kind !== 'variable') return;
  l.emit({ kind: 'assign', variable: operand.variable, value: UNKNOWN });
  if (isForGood) l.exposed.add(operand.variable);
}

export function store(l: Lowering, target: Operand, source: Operand, node: TokenRange): void {
  if (target.kind === 'object' && source.kind === 'object')
    return target.fields.forEach((field, name) => store(l, field, source.fields.get(name) ?? data(), node));
  const given = read(l, source);
  const isKept = target.kind === 'variable' && target.type.kind === given.type.kind;
  if (!isKept) lend(l, source.kind === 'object' ? source : given, node);
  if (target.kind === 'variable')
    l.emit({ kind: 'assign', variable: target.variable, value: converted(given, target.type) });
  else if (target.kind === 'memory') access(l, 'write', target);
  else forget(l, target);
}

/** What a reference to the operand stands for from here on. */
export function referenceTo(l: Lowering, operand: Operand): Operand {
  if (operand.kind === 'value') return value(operand.type, l.pinned(operand.term));
  if (operand.kind !== 'memory') return operand;
  const subscripts = operand.subscripts.map(({ index, length }) => ({ index: l.pinned(index), length }));
  return { ...operand, address: l.pinned(operand.address), subscripts };
}
