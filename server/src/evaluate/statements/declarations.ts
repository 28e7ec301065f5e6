import type { Origin } from '../../domain/terms';
import { hasAncestor, type Trace } from '../../domain/trace';
import type { BindingsDeclaration, Declaration, VariableDeclaration } from '../../frontend/cpp/ast';
import { declare } from '../../frontend/cpp/semantics/declare';
import { resolveType, typeOfEntity } from '../../frontend/cpp/semantics/lookup';
import type { Local, Scope } from '../../frontend/cpp/semantics/scope';
import {
  argumentsOf,
  isConstType,
  lastName,
  mentionsOf,
  nameToken,
  outlastsCall,
} from '../../frontend/cpp/semantics/syntax-queries';
import { AUTO, type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { lookUp, namespaceAround } from '../../frontend/cpp/semantics/visibility';
import { isPlain } from '../../frontend/cpp/semantics/walk';
import { isConstant } from '../../survey/variables';
import { afterGivingUp, escapeKernelsIn } from '../calls/give-up';
import { escapeTemplateArguments } from '../calls/unseen-calls';
import { elementOf } from '../expressions/braces';
import { pass } from '../expressions/expressions';
import { staticLocal } from '../expressions/globals';
import { convert, initialValue, labelOf } from '../expressions/initialise';
import type { Machine } from '../machine';
import { copyOfObject, hasDestructor } from '../memory/copies';
import { escape } from '../memory/forgetting';
import { introduce } from '../memory/introduce';
import { read } from '../memory/memory';
import { markedAsInitial } from '../memory/placeholders';
import { markAsDecided } from '../paths/assumptions';
import { hasEscaped, newLocal, type State } from '../paths/state';
import { asConstant, labelled, tracesOf } from '../values/provenance';
import { lost, NOTHING, type Passed, type Value } from '../values/values';

/** Nothing can assign to such a variable, and only a mutable lambda changes it. */
const holdsFixedLambda = ({ type, init }: VariableDeclaration): boolean =>
  type.kind === 'builtin-type' &&
  init?.kind === 'value' &&
  init.value.kind === 'lambda' &&
  !init.value.function.specifiers.has('mutable');

export const localFor = (declaration: VariableDeclaration, slot: number): Local => {
  const { type } = declaration;
  const constant =
    isConstant(declaration) ||
    holdsFixedLambda(declaration) ||
    (type.kind === 'reference-type' && isConstType(type.inner));
  return newLocal(lastName(declaration.name), nameToken(declaration.name), slot, constant);
};

/** An object of a class out of sight that was given a variable may write it when it is destroyed. */
function mayGuardVariable(m: Machine, declaration: VariableDeclaration, { type }: Value, scope: Scope): boolean {
  if (type.kind !== 'unknown' || !m.state.reaches) return false;
  return [...mentionsOf(declaration)].some((name) => {
    const entity = lookUp(name, scope);
    return entity?.kind === 'local' && hasEscaped(m.state, entity);
  });
}

/** Whether an initialiser reads a parameter, a member or a variable, which may hold another value next time. */
function mayDifferByCall(m: Machine, declaration: VariableDeclaration, value: Value, scope: Scope): boolean {
  const varies = (name: string): boolean => {
    const entity = lookUp(name, scope);
    if (entity?.kind === 'variable') return !isConstant(entity.declaration);
    if (entity?.kind !== 'local') return entity?.kind === 'field' || name === 'this';
    return (
      !entity.constant || !!m.frame?.instance.declaration.parameters.some(({ name: token }) => token === entity.token)
    );
  };
  const isArgument = (part: Trace): boolean => part.kind === 'named' && part.label.role === 'argument';
  const names = argumentsOf(declaration.init).flatMap((argument) => [...mentionsOf(argument)]);
  return names.some(varies) || tracesOf(value).some((trace) => hasAncestor(trace, isArgument));
}

const keptFromFirstCall = (name: string, isKept: boolean): Origin => ({
  ...lost(name, `\`${name}\` keeps its value from the first call`),
  isKept,
});

/** It comes from what the running function was given, or from the program's input. */
function readsArgument(value: Value): boolean {
  const isGiven = (part: Trace): boolean =>
    part.kind === 'input'
      ? part.term.origin.source === 'data'
      : part.kind === 'named' && part.label.role === 'argument';
  return tracesOf(value).some((trace) => hasAncestor(trace, isGiven));
}

/** As `static size_t bytes = n * 4;`, which nothing assigns again and so is as good as const. */
function isSetOnce(m: Machine, declaration: VariableDeclaration, scope: Scope): boolean {
  const { init, type } = declaration;
  if (!m.frame || init?.kind !== 'value' || !isPlain(init.value) || resolveType(type, scope).kind !== 'int')
    return false;
  const readsLocal = [...mentionsOf(init.value)].some((name) => lookUp(name, scope)?.kind === 'local');
  return readsLocal && !m.survey.writesOf(m.frame.instance.declaration).has(lastName(declaration.name));
}

function valueOfLocal(m: Machine, declaration: VariableDeclaration, scope: Scope): Value {
  const { specifiers } = declaration;
  const name = lastName(declaration.name);
  const type = resolveType(declaration.type, scope);
  if (specifiers.has('__shared__')) return m.unknown(lost(name, `\`${name}\` is in shared memory`), type);
  if (type.kind === 'unknown' && declaration.type.kind === 'named-type')
    escapeTemplateArguments(m, declaration.type.name.parts, scope);
  const value = labelled(initialValue(m, declaration, type, scope), labelOf(declaration));
  if (m.frame && (hasDestructor(value.type) || mayGuardVariable(m, declaration, value, scope))) {
    m.frame.destructors++;
    m.unseenCalls++;
    escape(m, value);
  }
  if (specifiers.has('volatile') || specifiers.has('unseen-macro'))
    return m.unknown(lost(name, `\`${name}\` can change at any time`), value.type);
  if (!isConstant(declaration) && !outlastsCall(declaration)) return markedAsInitial(value);
  if (specifiers.has('constexpr')) asConstant(value);
  const firstCallOnly =
    outlastsCall(declaration) && !specifiers.has('constexpr') && mayDifferByCall(m, declaration, value, scope);
  return firstCallOnly ? m.unknown(keptFromFirstCall(name, readsArgument(value)), value.type) : value;
}

function declareVariable(
  m: Machine,
  declaration: VariableDeclaration,
  scope: Scope,
  states: readonly State[],
  slot: number,
): readonly State[] {
  const { specifiers } = declaration;
  const name = lastName(declaration.name);
  if (specifiers.has('extern') && !specifiers.has('__shared__')) {
    const [home] = namespaceAround(scope);
    const global = home?.names.get(name);
    if (global) scope.names.set(name, global);
    return states;
  }
  if (
    (specifiers.has('static') || specifiers.has('thread_local')) &&
    !isConstant(declaration) &&
    !specifiers.has('__shared__') &&
    !isSetOnce(m, declaration, scope)
  ) {
    scope.names.set(name, staticLocal(m, declaration, scope));
    if (m.index.launches(declaration)) m.findings.coverage.lose(declaration);
    escapeKernelsIn(m, declaration, scope);
    return states;
  }
  const local = localFor(declaration, slot);
  const next = introduce(m, local, states, () => valueOfLocal(m, declaration, scope));
  if (specifiers.has('constexpr')) markAsDecided(states, next);
  scope.names.set(name, local);
  return next;
}

/** Binds `auto [a, b]` to the parts of what `source` gives. */
export function declareBindings(
  m: Machine,
  declaration: BindingsDeclaration,
  scope: Scope,
  states: readonly State[],
  source: () => Passed,
): State[] {
  const slot = states[0]?.cells.length ?? 0;
  const whole = newLocal('', undefined, slot);
  const byReference = declaration.type.kind === 'reference-type';
  const type: Type = byReference ? { kind: 'reference', inner: AUTO, constant: false } : AUTO;
  let current = introduce(m, whole, states, () => {
    const item = source();
    if (item.value.kind !== 'aggregate' || byReference) return convert(m, item, type);
    return item.place ? copyOfObject(m, item.value) : item.value;
  });
  declaration.names.forEach((token, i) => {
    const local = newLocal(token.text, token, slot + 1 + i);
    current = introduce(m, local, current, () => {
      const held = m.state.cells[slot]?.value ?? NOTHING;
      const place = held.kind === 'reference' ? held.place : undefined;
      const part = elementOf(m, place ? read(m, place) : held, place, i);
      if (!part)
        return m.unknown(
          lost(token.text, `\`${token.text}\` is part of an object whose type is not known`),
          UNKNOWN,
          tracesOf(held),
        );
      return labelled(part, { name: token.text, role: 'variable', identity: token, at: token, expression: undefined });
    });
    scope.names.set(token.text, local);
  });
  return current;
}

export function runDeclaration(
  m: Machine,
  declaration: Declaration,
  scope: Scope,
  states: readonly State[],
): readonly State[] {
  const [first] = states;
  if (!first) return states;
  switch (declaration.kind) {
    case 'variable':
      return declareVariable(m, declaration, scope, states, first.cells.length);
    case 'bindings': {
      const { value } = declaration;
      return value ? declareBindings(m, declaration, scope, states, () => pass(m, value, scope)) : states;
    }
    case 'unparsed':
      m.findings.coverage.lose(declaration);
      return afterGivingUp(m, states, declaration, scope, 'is named in code that is not understood');
    case 'function':
      // With a brace out of place, one function seems to stand inside another.
      if (m.index.launches(declaration)) m.findings.coverage.lose(declaration);
      return states;
    default:
      // An alias may name local constants, so it is resolved while they are at hand.
      m.explore(first, () => {
        declare(declaration, scope);
        const entity = declaration.kind === 'alias' ? scope.names.get(declaration.name) : undefined;
        if (entity) typeOfEntity(entity);
      });
      if (declaration.kind === 'record' && m.index.launches(declaration)) m.findings.coverage.lose(declaration);
      return states;
  }
}
