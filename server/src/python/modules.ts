// Imports. A module of the workspace is run when one of its names is first used.
import { type Import, type Script, sourceOf, type Statement } from '../frontend/python/ast';
import { scriptOf } from '../frontend/python/parse';
import { canonical, isKnownPackage } from '../library/python/modules';
import { memberOfModule } from '../library/python/text';
import type { SourceFile, Span } from '../source/source';
import { unsettle } from './forgetting';
import { type Context, Machine } from './machine';
import { whereBound } from './merge';
import { modelledValue } from './models/models';
import { cellIn, fromStars, type Scope, variable } from './scopes';
import { passOver, run } from './statements';
import { Cells, lazy, type Modelled, UNBOUND, type Value } from './values';

const STATEMENT_STEPS = 200_000;
const IMPORTED_STEPS = 5000;
const NAME = /[\p{ID_Start}_]\p{ID_Continue}*/gu;

export function moduleScope(file: SourceFile, scripts: readonly Script[], isMain: boolean): Scope {
  return {
    kind: 'module',
    cells: new Cells(0),
    parent: undefined,
    outline: undefined,
    module: { file, scripts, isMain, stars: [], libraries: new Set() },
  };
}

export const startIn = (scope: Scope): Context => ({
  scope,
  frame: { definition: undefined, call: undefined, caller: undefined, depth: 0 },
  repeats: 1,
});

function runAtTop(m: Machine, statement: Statement): void {
  const { scope } = m.context;
  const giveUp = (): void => {
    const names = sourceOf(statement).match(NAME) ?? [];
    if (scope.module.isMain) m.session.cutShort(statement);
    passOver(m, names, 'is set by code that is too long to follow');
    unsettle(m, scope);
  };
  m.within(m.session.budgetOf(scope.module.isMain ? STATEMENT_STEPS : IMPORTED_STEPS), () => run(m, statement), giveUp);
}

/** A cell that raises does not keep the next from running. */
export function runModule(m: Machine): void {
  for (const { body } of m.context.scope.module.scripts)
    m.completes(() => body.forEach((statement) => runAtTop(m, statement)));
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
  return scope;
}

/** `name` has its leading dots. Undefined if the workspace has no such module or package. */
function ownModule(m: Machine, name: string, from: SourceFile): Modelled | undefined {
  const found = isKnownPackage(name) ? undefined : m.session.request.findModule(name, from);
  if (!found) return undefined;
  const scope = (): Scope | undefined => (found === 'package' ? undefined : scopeOf(m, found));
  const asked = new Set<string>();
  return {
    kind: 'modelled',
    attribute(member, node) {
      // Modules may import each other's names in a circle.
      if (asked.has(member)) return undefined;
      asked.add(member);
      try {
        const own = scope();
        const value = m.resolve(whereBound(own?.cells.get(member)?.value ?? UNBOUND));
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

export function runImport(m: Machine, { module, member, alias }: Import, node: Span): void {
  const { file, stars, libraries } = m.context.scope.module;
  const external = (path: string): Value => modelledValue(m, m.unknowns.external(path));
  const imported = (name: string): Value => ownModule(m, name, file) ?? external(name);
  const whole = member === undefined ? module : memberOfModule(module, member);
  libraries.add(canonical(whole).startsWith('numba.cuda') ? 'numba.cuda' : module.split('.')[0]!);
  if (member === '*')
    return void stars.unshift(
      lazy(
        () => imported(module),
        () => external(module),
      ),
    );
  const first = module.split('.')[0]!;
  const compute = (): Value => {
    if (member === undefined) return imported(alias ? module : first);
    return ownModule(m, module, file)?.attribute!(member, node) ?? external(whole);
  };
  m.set(
    variable(m, alias ?? member ?? first),
    isKnownPackage(module) ? compute() : lazy(compute, () => external(whole)),
  );
}
