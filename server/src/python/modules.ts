// Imports. A module of the workspace is run when one of its names is first used.
import { type Import, type Script, type Statement } from '../frontend/python/ast';
import { namesIn } from '../frontend/python/lexical';
import { scriptOf } from '../frontend/python/parse';
import { canonical, isKnownPackage } from '../library/python/modules';
import { memberOfModule } from '../library/python/text';
import { type SourceFile, type Span, textOf } from '../source/source';
import { deferCall } from './deferring';
import { blur, unsettle } from './forgetting';
import { type Context, Machine } from './machine';
import { whereBound } from './merge';
import { modelledValue } from './models/models';
import { cellIn, fromStars, type Scope, variable } from './scopes';
import { passOver, run } from './statements';
import { formulasIn } from './subjects';
import { Cells, lazy, type Modelled, UNBOUND, type Value } from './values';

const STATEMENT_STEPS = 200_000;
export const IMPORTED_STEPS = 5000;

export function moduleScope(file: SourceFile, scripts: readonly Script[], isMain: boolean): Scope {
  return {
    kind: 'module',
    cells: new Cells(0),
    parent: undefined,
    outline: undefined,
    module: { file, scripts, isMain, stars: [], libraries: new Set(), searchedFirst: [] },
  };
}

export const startIn = (scope: Scope): Context => ({
  scope,
  frame: { definition: undefined, call: undefined, caller: undefined, depth: 0 },
  repeats: 1,
});

function runAtTop(m: Machine, statement: Statement): void {
  if (deferCall(m, statement)) return;
  const { scope } = m.context;
  const giveUp = (): void => {
    const names = namesIn(textOf(statement));
    if (scope.module.isMain) m.session.cutShort(statement);
    passOver(m, names, 'is set by code that is too long to follow');
    unsettle(m, scope);
  };
  m.within(m.session.budgetOf(scope.module.isMain ? STATEMENT_STEPS : IMPORTED_STEPS), () => run(m, statement), giveUp);
}

/** A cell that raises does not keep the next from running. */
export function runModule(m: Machine): void {
  for (const { body, dropsNames } of m.context.scope.module.scripts) {
    const runCell = (): void => body.forEach((statement) => runAtTop(m, statement));
    if (dropsNames) m.attempt(runCell);
    else m.completes(runCell);
  }
}

function scopeOf(m: Machine, file: SourceFile): Scope {
  const { modules } = m.session;
  const known = modules.get(file);
  if (known) return known;
  const scope = moduleScope(file, [scriptOf(file)], false);
  modules.set(file, scope);
  m.apart(startIn(scope), () => {
    runModule(m);
    unsettle(m, scope);
  });
  scope.module.initial = new Map([...scope.cells].map(([name, { value }]) => [name, value]));
  return scope;
}

/** `name` has its leading dots. Undefined if the workspace has no such module or package. */
function ownModule(m: Machine, name: string, from: SourceFile, isCopied = false): Modelled | undefined {
  const found = isKnownPackage(name) ? undefined : m.session.request.findModule(name, from);
  if (!found) return undefined;
  const scope = (): Scope | undefined => (found === 'package' ? undefined : scopeOf(m, found));
  const asked = new Set<string>();
  // An import is evaluated late, and must not see what has been assigned since.
  const isFresh = isCopied && found !== 'package' && !m.session.modules.has(found);
  return {
    kind: 'modelled',
    attribute(member, node) {
      // Modules may import each other's names in a circle.
      if (asked.has(member)) return undefined;
      asked.add(member);
      try {
        const own = scope();
        const value = m.resolve(
          whereBound(
            (isFresh ? own?.module.initial?.get(member) : undefined) ?? own?.cells.get(member)?.value ?? UNBOUND,
          ),
        );
        const isMissing = value === UNBOUND || (value.kind === 'opaque' && value.path?.startsWith('.'));
        return isMissing
          ? (ownModule(m, memberOfModule(name, member), from) ?? (own && fromStars(m, own.module, member, node)))
          : value;
      } finally {
        asked.delete(member);
      }
    },
    store(member, { value }) {
      const own = scope();
      if (own) m.set(cellIn(m, own.cells, member), value);
    },
  };
}

/** What `from … import *` brings takes the place of the variables so far. */
function importAll(m: Machine, star: Value, module: string, node: Span): void {
  const { scope } = m.context;
  scope.module.stars.unshift(star);
  for (const cell of isKnownPackage(module) ? [] : scope.cells.values()) {
    if (formulasIn(cell.value).every(({ value }) => value === null)) continue;
    const source = m.resolve(star);
    if (source.kind === 'modelled') m.set(cell, source.attribute!(cell.name, node) ?? cell.value);
    else blur(m, cell, `may be replaced by the import from \`${module}\``);
  }
}

export function runImport(m: Machine, { module, member, alias }: Import, node: Span): void {
  const { file, libraries, searchedFirst } = m.context.scope.module;
  const external = (path: string): Value => modelledValue(m, m.unknowns.external(path));
  const own = (name: string, isCopied = false): Modelled | undefined =>
    [...searchedFirst.map((folder) => `${folder}.${name}`), name].reduce<Modelled | undefined>(
      (found, one) => found ?? ownModule(m, one, file, isCopied),
      undefined,
    );
  const imported = (name: string): Value => own(name) ?? external(name);
  const whole = member === undefined ? module : memberOfModule(module, member);
  libraries.add(canonical(whole).startsWith('numba.cuda') ? 'numba.cuda' : module.split('.')[0]!);
  if (member === '*')
    return importAll(
      m,
      lazy(
        () => imported(module),
        () => external(module),
      ),
      module,
      node,
    );
  const first = module.split('.')[0]!;
  const holder = member === undefined ? undefined : own(module, true);
  const compute = (): Value =>
    member === undefined ? imported(alias ? module : first) : (holder?.attribute!(member, node) ?? external(whole));
  const isLoaded =
    holder !== undefined && m.session.modules.has(m.session.request.findModule(module, file) as SourceFile);
  m.set(
    variable(m, alias ?? member ?? first),
    isKnownPackage(module) || isLoaded ? compute() : lazy(compute, () => external(whole)),
  );
}
