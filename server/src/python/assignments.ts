import { dottedName, type Expression, type StatementOf } from '../frontend/python/ast';
import type { Span } from '../source/source';
import { storeAttribute } from './attributes';
import { itemOf, itemsOf, listOf, storeItem } from './collections';
import { evaluate } from './expressions';
import { forget } from './forgetting';
import { Machine } from './machine';
import { leavesOf } from './merge';
import { named } from './naming';
import { constant } from './numbers';
import { variable } from './scopes';
import { formulasIn } from './subjects';
import type { Plain, Value } from './values';

function unpack(m: Machine, targets: readonly Expression[], value: Plain, node: Span): void {
  const star = targets.findIndex(({ kind }) => kind === '*');
  const items = itemsOf(m, value);
  const fits = items && (star < 0 ? items.length === targets.length : items.length >= targets.length - 1);
  targets.forEach((target, i) => {
    const position = star >= 0 && i > star ? i - targets.length : i;
    if (target.kind === '*')
      return assign(
        m,
        target.operand,
        listOf(m, fits ? items.slice(i, items.length + i + 1 - targets.length) : undefined, target),
      );
    const item = fits ? items.at(position) : items ? undefined : itemOf(m, value, constant(position), node);
    assign(
      m,
      target,
      item ?? m.unknown(target),
      fits && value.kind === 'tuple' ? value.spans?.at(position) : undefined,
      true,
    );
  });
}

/** `spelling` is the text that gave the value. */
export function assign(m: Machine, target: Expression, given: Value, spelling?: Span, isUnpacked = false): void {
  if (target.kind === 'tuple' || target.kind === 'list')
    return void m.split(given, (value) => unpack(m, target.items, value, target));
  if (target.kind === 'subscript') {
    const index = target.index.kind === 'slice' ? m.unknown(target) : evaluate(m, target.index);
    return void m.split(evaluate(m, target.object), (whole) => storeItem(m, whole, index, given));
  }
  if (target.kind !== 'name' && target.kind !== 'attribute') return;
  const name = dottedName(target) ?? target.name;
  const value = named(m, given, {
    name,
    role: 'variable',
    span: target,
    spelling: spelling ?? (isUnpacked ? target : undefined),
  });
  if (target.kind === 'attribute' || m.context.scope.kind !== 'function') noteLasting(m, value);
  if (given.kind === 'modelled' && given.kernel) m.session.kernelNames.add(target.name);
  if (target.kind === 'name') return m.set(variable(m, target.name), value);
  if (target.name === 'shape' && forgetShape(m, target.object)) return;
  m.split(evaluate(m, target.object), (object) =>
    storeAttribute(m, object, target.name, { value, node: spelling ?? target }),
  );
}

/** A 0 in a module, an attribute or a default may be there until someone else sets it. */
export function noteLasting({ session }: Machine, value: Value): void {
  for (const formula of formulasIn(value))
    if (formula.value !== null && formula.value <= 0) session.placeholders.add(formula);
}

/** An array's shape is part of its value, so one that is reshaped in place is another. */
export function forgetShape(m: Machine, array: Expression): boolean {
  const isPlace = array.kind === 'name' || array.kind === 'attribute';
  const mayBeArray = isPlace && leavesOf(evaluate(m, array)).some(({ kind }) => kind === 'array' || kind === 'opaque');
  if (mayBeArray) assign(m, array, m.unknown(array));
  return mayBeArray;
}

export function update(m: Machine, { target, value }: StatementOf<'update'>): void {
  const before = m.resolve(evaluate(m, target));
  const after = m.resolve(evaluate(m, value));
  // A list grows in place, which its other names see.
  if (before.kind === 'list' && after.kind === 'list') return m.set(before.cell, after.cell.value);
  if (before.kind === 'array') return;
  if (before.kind !== 'opaque' && before.kind !== 'tuple') forget(m, before);
  assign(m, target, after, value);
}
