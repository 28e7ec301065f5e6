// Attributes of objects in sight, and the parts of those that are not.
import { serialOf } from '../common/attached';
import type { Unknown } from '../domain/terms';
import { asksForOtherDevice, namesOptions } from '../library/python/guesses';
import type { Span } from '../source/source';
import { argumentsAt } from './arguments';
import { callClosure, callValue } from './calls';
import { blur, forget } from './forgetting';
import type { Machine } from './machine';
import { whereBound } from './merge';
import { attributeOfArray } from './models/arrays';
import { modelledValue } from './models/models';
import { bool } from './numbers';
import { cellIn } from './scopes';
import { ANY_NUMBER, COUNT, data, FEW, lost, shortText } from './unknowns';
import {
  type Arguments,
  callable,
  type Cell,
  type ClassValue,
  type Instance,
  type Int,
  type Opaque,
  type Passed,
  type Plain,
  UNBOUND,
  type Value,
} from './values';

/** A number that is not known may as well be an array, with attributes of its own. */
export function opaqueBehind({ unknowns }: Machine, value: Plain): Opaque | undefined {
  if (value.kind === 'opaque') return value;
  if (value.kind !== 'int' || typeof value.operand === 'bigint') return undefined;
  const name = value.formula.kind === 'named' ? value.formula.name : '?';
  return unknowns.once(`behind ${value.operand.id}`, () => unknowns.opaque(lost(name)));
}

const isShape = (name: string): boolean => /\.(?:shape|size\(\))$/.test(name);

/** What code out of sight has made may well have been made to divide evenly. */
export function extent({ unknowns }: Machine, { term }: Opaque, name: string): Int {
  const result = unknowns.int(data(name), COUNT);
  const { id } = result.operand as Unknown;
  if (term.origin.source === 'lost') unknowns.remainders.add(id);
  unknowns.shapeOf.set(id, term.id);
  return result;
}

const isFew = (name: string): boolean => /\.(?:ndim|itemsize)$|\.shape\.shape\[0\]$/.test(name);

function unknownPart(m: Machine, whole: Opaque, suffix: string): Value {
  const { unknowns, session } = m;
  const { origin } = whole.term;
  const holder =
    origin.source === 'lost' && whole.formula.kind === 'named' && !whole.formula.member
      ? whole.formula.name
      : origin.name;
  const name = (/^[\w.]+(?:[([].*[)\]…])?$/.test(holder) ? holder : `(${holder})`) + suffix;
  if (asksForOtherDevice(suffix)) return bool(0n);
  if (suffix === '.is_cuda') return unknowns.opaque(lost(name));
  if (isFew(name)) return unknowns.int(lost(name), FEW);
  if (suffix === '.size' || (isShape(origin.name) && /^\[-?\d/.test(suffix))) return extent(m, whole, name);
  const why = origin.source === 'data' ? undefined : origin.why;
  const part = unknowns.opaque(origin.source === 'data' ? data(name) : lost(name, why));
  unknowns.passOn(whole.term, part.term);
  const bounds = namesOptions(holder) ? session.integerOptions.get(suffix) : undefined;
  if (bounds && bounds !== ANY_NUMBER) return unknowns.int(lost(name, part.term.origin.why), bounds);
  if (bounds) unknowns.numbers.add(part.term);
  return part;
}

/** `suffix` is as `.rows` or `[0]`. */
export function partOf(m: Machine, whole: Opaque, suffix: string): Cell {
  const { parts } = m.session;
  if (!parts.has(whole.term)) parts.set(whole.term, new Map());
  const own = parts.get(whole.term)!;
  if (!own.has(suffix))
    own.set(suffix, m.cell(whole.term.origin.name + suffix, unknownPart(m, whole, suffix), whole.term.id));
  return own.get(suffix)!;
}

export function forgetItems(m: Machine, whole: Opaque): void {
  for (const [suffix, cell] of m.session.parts.get(whole.term) ?? [])
    if (suffix[0] === '[') blur(m, cell, 'is assigned');
}

/** The length of one axis of an array that is out of sight. */
export function extentOf(m: Machine, array: Opaque, axis: number): Value {
  const shape = partOf(m, array, '.shape').value;
  return shape.kind === 'opaque' ? partOf(m, shape, `[${axis}]`).value : m.unknowns.int(lost('?'), COUNT);
}

/** The classes and their bases in sight, as Python searches them: each before all of its own bases. */
export function lineageOf(m: Machine, types: readonly Value[]): ClassValue[] {
  const all = types
    .map((type) => m.resolve(type))
    .flatMap((type) => (type.kind === 'class' ? [type, ...lineageOf(m, type.bases)] : []));
  return all.filter((type, i) => all.lastIndexOf(type) === i);
}

function ownAttribute({ scope }: ClassValue, name: string): Value | undefined {
  const own = whereBound(scope.cells.get(name)?.value ?? UNBOUND);
  return own === UNBOUND ? undefined : own;
}

/** Undefined if no class in sight has it. */
export const classAttribute = (m: Machine, type: ClassValue, name: string): Value | undefined =>
  ownAttribute(type, name) ?? inheritedAttribute(m, type.bases, name);

export const inheritedAttribute = (m: Machine, bases: readonly Value[], name: string): Value | undefined =>
  lineageOf(m, bases).reduce<Value | undefined>((found, type) => found ?? ownAttribute(type, name), undefined);

/** What a class holds, as it is seen through the class or one of its objects. */
export function seenThrough(m: Machine, found: Value, owner: Instance | ClassValue, node: Span): Value {
  return m.split(found, (value) => {
    if (value.kind !== 'function' || value.binding === 'staticmethod') return value;
    const self = value.binding === 'classmethod' && owner.kind === 'instance' ? owner.of : owner;
    if (self.kind === 'class' && value.binding !== 'classmethod') return value;
    const bound = (args: Arguments): Value =>
      callClosure(m, value, { ...args, positional: [{ value: self, node }, ...args.positional] });
    if (value.binding === 'property') return bound(argumentsAt(node));
    return { ...callable(bound), owner: self };
  });
}

/** Undefined if the class has no such method. */
export function callSpecial(m: Machine, self: Instance, name: string, ...given: Passed[]): Value | undefined {
  const method = classAttribute(m, self.of, name);
  const node = given[0]?.node ?? self.of.span;
  return method && callValue(m, seenThrough(m, method, self, node), argumentsAt(node, given));
}

function fieldOf(m: Machine, self: Instance, name: string, node: Span): Value {
  return m.split(self.fields.get(name)?.value ?? UNBOUND, (own) => {
    if (own !== UNBOUND) return own;
    const shared = classAttribute(m, self.of, name);
    if (shared) return seenThrough(m, shared, self, node);
    return m.unknowns.once(`field ${serialOf(self)} ${name}`, () => m.unknowns.opaque(data(shortText(node))));
  });
}

export function attributeOf(m: Machine, object: Plain, name: string, node: Span): Value {
  // Through either, the object can be changed unseen.
  if (name === '__dict__' || object.kind === 'list' || object.kind === 'dict') forget(m, object);
  switch (object.kind) {
    case 'instance':
      return fieldOf(m, object, name, node);
    case 'class': {
      const found = classAttribute(m, object, name);
      return found ? seenThrough(m, found, object, node) : m.unknown(node);
    }
    case 'modelled':
      return object.attribute?.(name, node) ?? m.unknown(node);
    case 'array':
      return attributeOfArray(m, object, name) ?? m.unknown(node);
    default: {
      if (object.kind === 'opaque' && object.path)
        return modelledValue(m, m.unknowns.external(`${object.path}.${name}`));
      const whole = opaqueBehind(m, object);
      return whole ? partOf(m, whole, `.${name}`).value : m.unknown(node);
    }
  }
}

export function storeAttribute(m: Machine, object: Plain, name: string, given: Passed): void {
  const { value } = given;
  if (object.kind === 'instance') {
    const shared = classAttribute(m, object.of, name);
    // A property's setter may do anything to the object.
    if (shared?.kind === 'function' && shared.binding === 'property') return forget(m, object);
    return m.set(Object.assign(cellIn(m, object.fields, name), { hidesDefault: shared !== undefined }), value);
  }
  if (object.kind === 'class') return m.set(cellIn(m, object.scope.cells, name), value);
  if (object.kind === 'modelled') return object.store?.(name, given);
  if (object.kind !== 'opaque' || object.path) return forget(m, value);
  const cell = partOf(m, object, `.${name}`);
  if (m.unknowns.blurred.has(object.term)) {
    forget(m, value);
    return blur(m, cell, 'may be changed through another name');
  }
  const { assignedParts } = m.session;
  assignedParts.set(object.term, (assignedParts.get(object.term) ?? new Set<Cell>()).add(cell));
  m.set(cell, value);
}
