import { type Routine, itemsOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { resolveName, resolveType } from '../../frontend/cpp/semantics/lookup';
import { type FunctionInstance, hasSpecifier } from '../../frontend/cpp/semantics/overloads';
import { ownFields, typeOfField } from '../../frontend/cpp/semantics/records';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { AUTO, type RecordType, VOID } from '../../frontend/cpp/semantics/types';
import { passAll } from '../calls/arguments';
import { initialiseAs, initialiseBases, initialiseFields } from '../expressions/constructors';
import { fromArguments, initialise } from '../expressions/initialise';
import type { Frame, Invocation } from '../frame';
import type { Machine } from '../machine';
import { withFallbacksMarked } from '../memory/fallbacks';
import { partPlace, pointee, write } from '../memory/memory';
import { EVERYTHING, mergeStates } from '../memory/merge';
import type { Outcome } from '../paths/journal';
import { type Cell, newLocal, type State, truncated, withCells, withDecisions } from '../paths/state';
import type { Run } from '../summary-cache';
import { lost, NOTHING, type Passed, type Value } from '../values/values';
import { afterDestructors, runSequence } from './statements';

export interface Completion {
  readonly run: Run;
  /** They hold no cell of the function's own. */
  readonly outcomes: Outcome<Value>[];
}

/** Runs a body from the current state. */
export function runFunction(m: Machine, invocation: Invocation): Completion {
  const { instance, body, slice, bindings, self, call } = invocation;
  const { state, frame: caller, entry, steps, stepsLeft, nesting } = m;
  const inTry = m.thrown !== undefined;
  const run: Run = {
    instance,
    body,
    slice,
    bindings,
    self,
    call,
    state,
    caller,
    entry,
    steps,
    stepsLeft,
    nesting,
    inTry,
    found: undefined,
  };
  const { observations, optInRequests } = m.findings;
  const [observed, requested] = [observations.length, optInRequests.length];
  m.summaries.begin(run);
  const outcomes = runBody(m, run);
  run.found = { observations: observations.slice(observed), optInRequests: optInRequests.slice(requested) };
  return { run, outcomes };
}

function runBody(
  m: Machine,
  { instance, body, slice, bindings, self, call, state: start, caller }: Run,
): Outcome<Value>[] {
  const { declaration, entity } = instance;
  const base = start.cells.length;
  const [routine, env] = m.code.routine(declaration, body, slice, bindings).in(instance.scope);
  const result = newLocal('', undefined, base);
  const own: Cell[] = [{ local: result, value: NOTHING, exposed: undefined }];
  bindings.forEach(({ name, token, value, constant, isReference }, i) => {
    const local = newLocal(name, token, base + own.length, constant, isReference);
    env.bind(routine.parameters[i]!, local);
    own.push({ local, value, exposed: undefined });
  });
  const cells = start.cells.concat(own);
  const isDeduced = declaration.result !== undefined || lastName(declaration.name).startsWith('operator');
  const resultType = routine.result ? env.typeOf(routine.result) : isDeduced ? AUTO : VOID;
  const depth = (caller?.depth ?? 0) + 1;
  const frame: Frame = {
    instance,
    body,
    slice,
    caller,
    call,
    depth,
    result,
    resultType,
    assumed: start.assumptions.length,
    returns: [],
    gotos: [],
    passedLabels: [],
    destructors: 0,
    breaks: [],
    continues: [],
    loopStart: undefined,
  };
  m.findings.coverage.entered.add(declaration);
  m.step(bindings.length + 1);
  m.frame = frame;
  m.nesting += 4;
  let ends: readonly State[];
  try {
    ends = m.withSelf(self, () =>
      runSequence(
        m,
        routine.statements,
        env,
        initialiseMembers(m, instance, routine, env, withDecisions(withCells(start, cells), undefined)),
      ),
    );
  } finally {
    m.frame = caller;
  }
  m.nesting -= 4;
  if (frame.gotos.length > 0) m.abandon();
  if (hasSpecifier(entity, 'noreturn')) return [];
  const states = mergeStates(
    m,
    afterDestructors(
      m,
      frame.destructors > 0,
      // Launches keep their frames, and would keep these states too.
      [...ends, ...frame.returns.splice(0)].map((state) => truncated(state, base + 1)),
    ),
    EVERYTHING,
  );
  const results = withFallbacksMarked(states.map((state) => state.cells[base]?.value ?? NOTHING));
  return states.map((state, i) => {
    const value = results[i]!;
    const missing = value.kind === 'void' && resultType.kind !== 'void' && resultType !== AUTO;
    const name = lastName(declaration.name);
    return {
      state: withDecisions(truncated(state, base), start.decisions),
      value: missing ? m.unknown(lost(name, `\`${name}\` may end without returning a value`), resultType) : value,
    };
  });
}

/** A constructor's member initialisers, in the order in which the members are declared. */
function initialiseMembers(
  m: Machine,
  { declaration, entity }: FunctionInstance,
  { initialisers }: Routine,
  env: Environment,
  start: State,
): readonly State[] {
  const type = entity.scope.enclosingRecord;
  const { self } = m;
  if (
    declaration.result ||
    !self ||
    !type?.declaration.name ||
    lastName(declaration.name) !== lastName(type.declaration.name)
  )
    return [start];
  const outcomes = m.explore(start, () => {
    const object = pointee(m, self);
    const classInits = initialisers
      .filter(({ name }) => resolveName(name, type.members)?.kind !== 'field')
      .map(({ name, init }) => ({ name, init, target: resolveType({ kind: 'named-type', name }, type.members) }));
    const initOf = (record: RecordType) =>
      classInits.find(({ target }) => target.kind === 'record' && target.name === record.name)?.init;
    const argumentsFor = (target: RecordType): Passed[] => passAll(m, itemsOf(initOf(target)), env);
    for (const { name, init, target } of classInits)
      if (target.kind === 'unknown') fromArguments(m, target, passAll(m, itemsOf(init), env), name);
    if (initOf(type)) return initialiseAs(m, object, type, argumentsFor(type));
    initialiseBases(m, object, type, argumentsFor);
    for (const field of ownFields(type)) {
      const init = initialisers.find(({ name }) => lastName(name) === field.name)?.init;
      if (init) write(m, partPlace(object, field.name), initialise(m, typeOfField(field), init, env, declaration));
      else initialiseFields(m, object, type, [field], false);
    }
  });
  return outcomes.map(({ state }) => truncated(state, start.cells.length));
}
