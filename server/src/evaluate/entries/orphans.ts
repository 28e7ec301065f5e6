// A launch that no path was followed to. What its function declares before it, and never writes again, still holds there.
import type { Declaration, VariableDeclaration } from '../../frontend/cpp/ast';
import { resolveType } from '../../frontend/cpp/semantics/lookup';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { isConstant, lastName, mentionsOf, outlastsCall } from '../../frontend/cpp/semantics/syntax-queries';
import { UNKNOWN } from '../../frontend/cpp/semantics/types';
import { childrenOf, type SyntaxNode } from '../../frontend/cpp/semantics/walk';
import { contains } from '../../source/token';
import { namesDeclaredIn } from '../../survey/namesakes';
import type { Site } from '../../survey/sites';
import { SPARE_ENTRY_STEPS } from '../budgets';
import type { Machine } from '../machine';
import { introduce } from '../memory/introduce';
import { INITIAL_STATE, newLocal } from '../paths/state';
import { runLooseDeclaration } from '../statements/loose';
import { runExpression, type States } from '../statements/statements';
import { lost } from '../values/values';

type Fixed = VariableDeclaration | Extract<Declaration, { kind: 'alias' }>;

const nameOf = (fixed: Fixed): string => (fixed.kind === 'alias' ? fixed.name : lastName(fixed.name));

/** What a statement or an expression declares for one of its parts, in a way that gives no value to go by. */
function namesBoundBy(node: SyntaxNode): readonly string[] {
  if (node.kind === 'function') return node.parameters.flatMap(({ name }) => name?.text ?? []);
  if (node.kind === 'lambda') return node.captures.flatMap(({ name, init }) => (init ? name : []));
  if (node.kind === 'try') return node.handlers.flatMap(({ parameter }) => parameter?.name?.text ?? []);
  return node.kind === 'range-loop' ? namesOf(node.variable) : [];
}

const namesOf = (one: Declaration): string[] => [
  ...namesDeclaredIn(one),
  ...(one.kind === 'variable' ? [lastName(one.name)] : []),
];

/** In order: the declarations that are in scope at the launch, and the names that are bound in other ways. */
function declaredBefore({ node: launch, owner }: Site): (Declaration | string)[] {
  const declared: (Declaration | string)[] = [];
  for (let outer: SyntaxNode | undefined = owner; outer && outer !== launch;) {
    const parts: readonly SyntaxNode[] = childrenOf(outer);
    const holder = parts.findIndex((part) => contains(part, launch));
    declared.push(...namesBoundBy(outer));
    // An arm of an `if` has a scope of its own.
    for (const part of parts.slice(0, outer.kind === 'if' ? Math.min(holder, 1) : holder)) {
      if (part.kind === 'declarations') declared.push(...part.declarations);
      else if (outer.kind === 'declarations') declared.push(part as Declaration);
    }
    outer = parts[holder];
  }
  return declared;
}

function isFixed(m: Machine, one: Declaration, owner: Declaration, scope: Scope): one is Fixed {
  const { index, survey } = m;
  const { dim3 } = m.index;
  if (one.kind !== 'variable') return one.kind === 'alias';
  if (!one.init || index.launches(one) || one.type.kind === 'reference-type') return false;
  if (isConstant(one)) return true;
  const type = resolveType(one.type, scope);
  const isWritten = outlastsCall(one) || survey.writesOf(owner).has(lastName(one.name));
  return (type === dim3 || type.kind === 'int') && !isWritten;
}

/** The code that leads to the launch's sizes, in order, each with the names in it whose values are not known. */
function planFor(m: Machine, site: Site, scope: Scope): { code: Fixed | undefined; unknown: string[] }[] {
  const own = namesDeclaredIn(site.owner);
  const inScope = new Map<string, Fixed | undefined>();
  const sources = new Map<Fixed | undefined, { fixed: Fixed[]; unknown: string[] }>();
  const noteSources = (code: Fixed | undefined): void => {
    const names = [...mentionsOf(code ?? site.node)].filter((name) => own.has(name));
    sources.set(code, {
      fixed: names.flatMap((name) => inScope.get(name) ?? []),
      unknown: names.filter((name) => !inScope.get(name)),
    });
  };
  for (const one of declaredBefore(site)) {
    if (typeof one === 'string') inScope.set(one, undefined);
    else if (isFixed(m, one, site.owner, scope)) {
      noteSources(one);
      inScope.set(nameOf(one), one);
    } else for (const name of namesOf(one)) inScope.set(name, undefined);
  }
  noteSources(undefined);

  const needed = new Set<Fixed | undefined>([undefined]);
  for (const code of needed) for (const source of sources.get(code)!.fixed) needed.add(source);
  return [...sources].flatMap(([code, { unknown }]) => (needed.has(code) ? { code, unknown } : []));
}

/** A variable may have changed between any two uses, so each gets an unknown of its own. */
function withUnknown(m: Machine, names: readonly string[], scope: Scope, start: States): States {
  return names.reduce((states, name) => {
    const local = newLocal(name, undefined, states[0]?.cells.length ?? 0);
    scope.names.set(name, local);
    const origin = lost(name, `the code that sets \`${name}\` is not followed`);
    return introduce(m, local, states, () => m.unknown(origin, UNKNOWN));
  }, start);
}

export function runOrphan(m: Machine, site: Site, outer: Scope): void {
  const { observations } = m.findings;
  const { length } = observations;
  const withFixed = (): void => {
    const scope = outer.child();
    let states: States = [INITIAL_STATE];
    for (const { code, unknown } of planFor(m, site, outer)) {
      states = withUnknown(m, unknown, scope, states);
      states = code
        ? runLooseDeclaration(m, code, scope, states)
        : runExpression(m, ...m.code.expression(site.node).in(scope), states);
    }
  };
  const byItself = (): void => {
    const scope = outer.child();
    const names = [...namesDeclaredIn(site.owner)].filter((name) => mentionsOf(site.node).has(name));
    runExpression(m, ...m.code.expression(site.node).in(scope), withUnknown(m, names, scope, [INITIAL_STATE]));
  };
  for (const run of [withFixed, byItself])
    if (observations.length === length) m.within(SPARE_ENTRY_STEPS, run, () => void observations.splice(length));
}
