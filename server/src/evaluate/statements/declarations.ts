import type { Origin } from '../../domain/terms';
import { hasAncestor, type Trace } from '../../domain/trace';
import { type Declaration, type Definition, itemsOf, type Unpacking } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import type { Local } from '../../frontend/cpp/semantics/scope';
import { isConstant, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { AUTO, type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { namespaceAround } from '../../frontend/cpp/semantics/visibility';
import type { Slot } from '../../ir/host/statements';
import { afterGivingUp, escapeKernelsIn } from '../calls/give-up';
import { elementOf } from '../expressions/braces';
import { pass } from '../expressions/expressions';
import { staticLocal } from '../expressions/globals';
import { convert, initialValue } from '../expressions/initialise';
import type { Machine } from '../machine';
import { copyOfObject, hasDestructor } from '../memory/copies';
import { escape, escapeFunctionsAmong } from '../memory/forgetting';
import { introduce } from '../memory/introduce';
import { read } from '../memory/memory';
import { markedAsInitial } from '../memory/placeholders';
import { markAsDecided } from '../paths/assumptions';
import { hasEscaped, newLocal, type State } from '../paths/state';
import { asConstant, labelled, tracesOf } from '../values/provenance';
import { lost, NOTHING, type Passed, type Value } from '../values/values';
import type { States } from './statements';

export const localFor = ({ variable, token, isReadOnly }: Slot, slot: number): Local =>
  newLocal(variable.name, token, slot, isReadOnly);

/** An object of a class out of sight that was given a variable may write it when it is destroyed. */
function mayGuardVariable(m: Machine, definition: Definition, { type }: Value, env: Environment): boolean {
  if (type.kind !== 'unknown' || !m.state.reaches) return false;
  return [...mentionsOf(definition.source)].some((name) => {
    const entity = env.lookUp(name, definition);
    return entity?.kind === 'local' && hasEscaped(m.state, entity);
  });
}

/** Whether an initialiser reads a parameter, a member or a variable, which may hold another value next time. */
function mayDifferByCall(m: Machine, definition: Definition, value: Value, env: Environment): boolean {
  const varies = (name: string): boolean => {
    const entity = env.lookUp(name, definition);
    if (entity?.kind === 'variable') return !isConstant(entity.declaration);
    if (entity?.kind !== 'local') return entity?.kind === 'field' || name === 'this';
    return (
      !entity.constant || !!m.frame?.instance.declaration.parameters.some(({ name: token }) => token === entity.token)
    );
  };
  const isArgument = (part: Trace): boolean => part.kind === 'named' && part.label.role === 'argument';
  const names = itemsOf(definition.init).flatMap(({ source }) => [...mentionsOf(source)]);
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
function isSetOnce(m: Machine, definition: Definition, env: Environment): boolean {
  const { init, type, variable } = definition;
  if (!m.frame || init?.kind !== 'value' || !init.value.isPlain || env.typeOf(type).kind !== 'int') return false;
  const readsLocal = [...mentionsOf(init.value.source)].some((name) => env.lookUp(name, definition)?.kind === 'local');
  return readsLocal && !m.survey.writesOf(m.frame.instance.declaration).has(variable.name);
}

function valueOfLocal(m: Machine, definition: Definition, env: Environment): Value {
  const { storage, isCompileTime } = definition;
  const { name } = definition.variable;
  const type = env.typeOf(definition.type);
  if (storage === 'shared') return m.unknown(lost(name, `\`${name}\` is in shared memory`), type);
  if (type.kind === 'unknown') escapeFunctionsAmong(m, env.argumentsOf(definition.typeArguments) ?? []);
  const value = initialValue(m, type, definition, env);
  if (m.frame && (hasDestructor(value.type) || mayGuardVariable(m, definition, value, env))) {
    m.frame.destructors++;
    m.unseenCalls++;
    escape(m, value);
  }
  if (definition.isVolatile) return m.unknown(lost(name, `\`${name}\` can change at any time`), value.type);
  if (isCompileTime) return asConstant(value);
  if (storage === 'automatic') return definition.isConstant ? value : markedAsInitial(value);
  const firstCallOnly = mayDifferByCall(m, definition, value, env);
  return firstCallOnly ? m.unknown(keptFromFirstCall(name, readsArgument(value)), value.type) : value;
}

function defineVariable(m: Machine, definition: Definition, env: Environment, states: States, slot: number): States {
  const { storage, variable, source } = definition;
  if (storage === 'external') {
    env.bind(variable, namespaceAround(env.scope)[0]?.names.get(variable.name));
    return states;
  }
  if (storage === 'static' && !definition.isConstant && !isSetOnce(m, definition, env)) {
    env.bind(variable, staticLocal(m, definition, env));
    if (m.index.launches(source)) m.findings.coverage.lose(source);
    escapeKernelsIn(m, definition, env);
    return states;
  }
  const local = localFor(definition, slot);
  const next = introduce(m, local, states, () => valueOfLocal(m, definition, env));
  if (definition.isCompileTime) markAsDecided(states, next);
  env.bind(variable, local);
  return next;
}

/** Gives each variable its part of what `source` gives. */
export function unpack(
  m: Machine,
  { parts, byReference }: Unpacking,
  env: Environment,
  states: States,
  source: () => Passed,
): State[] {
  const slot = states[0]?.cells.length ?? 0;
  const type: Type = byReference ? { kind: 'reference', inner: AUTO, constant: false } : AUTO;
  let current = introduce(m, newLocal('', undefined, slot), states, () => {
    const item = source();
    if (item.value.kind !== 'aggregate' || byReference) return convert(m, item, type);
    return item.place ? copyOfObject(m, item.value) : item.value;
  });
  parts.forEach((one, i) => {
    const local = localFor(one, slot + 1 + i);
    const { name } = local;
    current = introduce(m, local, current, () => {
      const held = m.state.cells[slot]?.value ?? NOTHING;
      const place = held.kind === 'reference' ? held.place : undefined;
      const part = elementOf(m, place ? read(m, place) : held, place, i);
      if (!part)
        return m.unknown(
          lost(name, `\`${name}\` is part of an object whose type is not known`),
          UNKNOWN,
          tracesOf(held),
        );
      return labelled(part, { name, role: 'variable', identity: one.token, at: one.token, expression: undefined });
    });
    env.bind(one.variable, local);
  });
  return current;
}

export function runDeclaration(m: Machine, declaration: Declaration, env: Environment, states: States): States {
  const [first] = states;
  if (!first) return states;
  const { source } = declaration;
  switch (declaration.kind) {
    case 'variable':
      return defineVariable(m, declaration, env, states, first.cells.length);
    case 'unpack': {
      const { value } = declaration;
      return value ? unpack(m, declaration, env, states, () => pass(m, value, env)) : states;
    }
    case 'unseen':
      m.findings.coverage.lose(source);
      return afterGivingUp(m, states, declaration, env, 'is named in code that is not understood');
    case 'define':
      m.explore(first, () => env.define(declaration));
      if (declaration.holdsCode && m.index.launches(source)) m.findings.coverage.lose(source);
      return states;
  }
}
