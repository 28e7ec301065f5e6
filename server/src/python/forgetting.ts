// What code that is not run may have changed.
import { memoised } from '../common/collections';
import type { Outline, Script } from '../frontend/python/ast';
import { SET_UP_METHODS } from '../library/python/guesses';
import { classAttribute, lineageOf } from './attributes';
import { Machine } from './machine';
import { leavesOf } from './merge';
import { cellIn, cellNamed, type Scope } from './scopes';
import { lost } from './unknowns';
import type { Cell, ClassValue, Value } from './values';

export function blur(m: Machine, cell: Cell, why: string): void {
  const value = m.unknowns.opaque(lost(cell.name, `\`${cell.name}\` ${why}`));
  m.unknowns.blurred.add(value.term);
  m.set(cell, value);
}

/** The object that the cell holds may still be changed through it, unseen by the object's other names. */
export function loseTrack(m: Machine, cell: Cell, why: string): void {
  for (const value of leavesOf(cell.value)) if (['list', 'dict', 'instance'].includes(value.kind)) forget(m, value);
  blur(m, cell, why);
}

const isCode = (value: Value): boolean => ['function', 'class', 'modelled', 'lazy'].includes(value.kind);

/** Code, and what a library gives by name, outlast whatever is not followed. */
export const holdsData = ({ value }: Cell): boolean => !isCode(value) && !(value.kind === 'opaque' && value.path);

/** Those that are named as constants are taken to stay. */
const dataOfClass = (m: Machine, type: ClassValue): string[] =>
  lineageOf(m, [type]).flatMap(({ scope }) =>
    [...scope.cells].flatMap(([name, { value }]) => (isCode(value) || name === name.toUpperCase() ? [] : name)),
  );

const CHANGED = 'may be changed by code that is not followed';

/** What is done with the object is not seen. With `names`, it only assigns those attributes. */
export function forget(m: Machine, value: Value, names?: ReadonlySet<string>, seen = new Set<Value>()): void {
  if ('formula' in value && value.kind !== 'opaque') return;
  if (seen.size === seen.add(value).size) return;
  const inner = (part: Value): void => forget(m, part, names, seen);
  const fields = (cells: Iterable<Cell> = []): void => {
    for (const cell of cells) {
      if (names && !names.has(cell.name.slice(cell.name.lastIndexOf('.') + 1))) {
        if (cell.value.kind === 'instance') inner(cell.value);
        continue;
      }
      forget(m, cell.value, undefined, seen);
      if (names || !isCode(cell.value)) blur(m, cell, CHANGED);
    }
  };
  switch (value.kind) {
    case 'choice':
      return [value.then, value.otherwise].forEach(inner);
    case 'tuple':
      return value.items.forEach(inner);
    case 'entries':
      return value.pairs.forEach(([, item]) => inner(item));
    case 'list':
    case 'dict':
      inner(value.cell.value);
      return names ? undefined : blur(m, value.cell, CHANGED);
    case 'instance':
      // What is not assigned yet may be, and would then hide the class's value.
      for (const name of names ?? dataOfClass(m, value.of))
        if (classAttribute(m, value.of, name)) cellIn(m, value.fields, name);
      return fields(value.fields.values());
    case 'class':
      return names && fields(value.scope.cells.values());
    case 'opaque':
      return fields(m.session.assignedParts.get(value.term));
    case 'function': {
      const { outer, changed } = value.definition.outline;
      for (const name of names ? [] : [...outer.keys(), ...changed]) {
        const cell = value.definition.outline.bound.has(name) ? undefined : cellNamed(value.scope, name);
        if (cell) inner(cell.value);
        if (cell && outer.has(name)) blur(m, cell, CHANGED);
      }
      return;
    }
    case 'modelled':
      if (names) return;
      return value.owner
        ? forget(m, value.owner, attributesStoredIn(m.context.scope.module.scripts), seen)
        : value.forget?.();
  }
}

/** What some functions may do to the variables around them. */
interface Effects {
  readonly assigned: Set<string>;
  readonly changed: Set<string>;
  readonly stored: Set<string>;
  /** `globals()` or `exec` may set any variable. */
  isWild: boolean;
}

const effectsIn = memoised(({ functions }: Pick<Outline, 'functions'>): Effects => {
  const all: Effects = { assigned: new Set(), changed: new Set(), stored: new Set(), isWild: false };
  for (const { name, outline } of functions) {
    const inner = effectsIn(outline);
    for (const one of [...outline.outer.keys(), ...inner.assigned]) all.assigned.add(one);
    for (const one of [...outline.changed, ...inner.changed]) if (!outline.bound.has(one)) all.changed.add(one);
    for (const one of [...(SET_UP_METHODS.includes(name) ? [] : outline.stored), ...inner.stored]) all.stored.add(one);
    all.isWild ||= outline.mentioned.has('globals') || outline.mentioned.has('exec');
  }
  return all;
});

/** The attributes that a function other than a constructor assigns. */
export const attributesStoredIn = memoised(
  (scripts: readonly Script[]): ReadonlySet<string> =>
    new Set(scripts.flatMap(({ outline }) => [...effectsIn(outline).stored])),
);

export function forgetVariables(m: Machine, { cells }: Scope): void {
  for (const cell of cells.values()) if (holdsData(cell)) blur(m, cell, CHANGED);
}

/** The functions of the scope, and of those around it, may have run any number of times. */
export function unsettle(m: Machine, scope: Scope): void {
  const outlines = scope.parent
    ? scope.outline
      ? [scope.outline]
      : []
    : scope.module.scripts.map(({ outline }) => outline);
  for (const { assigned, changed, stored, isWild } of outlines.map(effectsIn)) {
    if (isWild && !scope.parent) forgetVariables(m, scope);
    for (const name of changed) {
      const value = scope.cells.get(name)?.value;
      if (value && value.kind !== 'modelled' && value.kind !== 'instance') forget(m, value);
    }
    for (const name of assigned) blur(m, cellIn(m, scope.cells, name), 'is assigned by a function');
    if (stored.size > 0) for (const { value } of scope.cells.values()) forget(m, value, stored);
  }
}

export function unsettleAround(
  m: Machine,
  scope: Scope | undefined,
  isWanted: (scope: Scope) => boolean = () => true,
): void {
  for (; scope; scope = scope.parent) if (isWanted(scope)) unsettle(m, scope);
}
