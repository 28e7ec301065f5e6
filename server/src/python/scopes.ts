// Where names live.
import { serialOf } from '../common/attached';
import type { Outline, Script } from '../frontend/python/ast';
import { BUILTINS, canonical } from '../library/python/modules';
import type { SourceFile, Span } from '../source/source';
import { Machine } from './machine';
import { whereBound } from './merge';
import { isModelled } from './models/models';
import { textValue } from './strings';
import { lost } from './unknowns';
import { type Cell, Cells, type ClassValue, UNBOUND, type Value } from './values';

/** A file, or all the Python cells of a notebook. */
export interface Module {
  readonly file: SourceFile;
  readonly scripts: readonly Script[];
  readonly isMain: boolean;
  /** What `from … import *` has named, newest first. */
  readonly stars: Value[];
  readonly libraries: Set<string>;
  /** The folders that it has put on `sys.path`, as packages. */
  readonly searchedFirst: string[];
  /** Its variables once it has run, which is what `from … import` copies. */
  initial?: ReadonlyMap<string, Value>;
}

export interface Scope {
  readonly kind: 'module' | 'class' | 'function' | 'comprehension';
  readonly cells: Cells;
  readonly parent: Scope | undefined;
  readonly outline: Outline | undefined;
  readonly module: Module;
  /** Set on a class's scope once the class is made. */
  owner?: ClassValue;
}

export const innerScope = (m: Machine, parent: Scope, kind: Scope['kind'], outline?: Scope['outline']): Scope => ({
  kind,
  cells: new Cells(m.now()),
  parent,
  outline,
  module: parent.module,
});

export const outermost = (scope: Scope): Scope => (scope.parent ? outermost(scope.parent) : scope);

export function cellIn(m: Machine, cells: Cells, name: string): Cell {
  let cell = cells.get(name);
  if (!cell) cells.set(name, (cell = m.cell(name, UNBOUND, cells.age)));
  return cell;
}

function homeOf(start: Scope, name: string): Scope {
  let scope = start;
  for (; scope.parent; scope = scope.parent) {
    if (scope.outline?.outer.get(name) === 'global') return outermost(scope);
    const isOwn =
      scope.kind === 'function'
        ? scope.outline!.bound.has(name)
        : (scope === start || scope.kind !== 'class') && scope.cells.has(name);
    if (isOwn) break;
  }
  return scope;
}

/** The cell that an assignment to the name sets. */
export function variable(m: Machine, name: string, scope = m.context.scope): Cell {
  return cellIn(m, (scope.outline?.outer.has(name) ? homeOf(scope, name) : scope).cells, name);
}

/** The name's cell, if it has one yet. */
export const cellNamed = (scope: Scope, name: string): Cell | undefined => homeOf(scope, name).cells.get(name);

export function fromStars(m: Machine, { stars }: Module, name: string, node: Span): Value | undefined {
  for (const star of stars.map((value) => m.resolve(value))) {
    const found = star.kind === 'modelled' ? star.attribute?.(name, node) : undefined;
    if (found) return found;
    if (star.kind === 'opaque' && isModelled(canonical(`${star.path}.${name}`)))
      return m.unknowns.external(`${star.path}.${name}`);
  }
  return undefined;
}

export function lookUp(m: Machine, name: string, node: Span, scope = m.context.scope): Value {
  const home = homeOf(scope, name);
  const value = whereBound(m.resolve(home.cells.get(name)?.value ?? UNBOUND));
  if (value !== UNBOUND) return m.resolve(value);
  const { unknowns } = m;
  if (home.parent) return unknowns.once(`unbound ${serialOf(home)} ${name}`, () => unknowns.opaque(lost(name)));
  if (name === '__name__') return textValue(scope.module.isMain ? '__main__' : '', node);
  return fromStars(m, scope.module, name, node) ?? unknowns.external(BUILTINS.has(name) ? `builtins.${name}` : name);
}
