import type { Want } from '../../domain/launch';
import type { Origin } from '../../domain/terms';
import { argumentText } from '../../frontend/cpp/semantics/identity';
import { resolveType } from '../../frontend/cpp/semantics/lookup';
import { type FunctionInstance, hasSpecifier } from '../../frontend/cpp/semantics/overloads';
import { fieldsOf, typeOfField } from '../../frontend/cpp/semantics/records';
import { isConstType, lastName } from '../../frontend/cpp/semantics/syntax-queries';
import {
  AUTO,
  decayed,
  isFullyKnown,
  pointerTo,
  type Type,
  typeName,
  UNKNOWN,
  withoutReference,
} from '../../frontend/cpp/semantics/types';
import { isExported, wantOf } from '../../survey/linkage';
import { NOTHING_WANTED } from '../../survey/slice/slice';
import { ENTRY_STEPS, JOINED_STEPS, SPARE_ENTRY_STEPS, stepsFor, UNIT_STEPS } from '../budgets';
import { runCallback } from '../calls/callbacks';
import { canBeSliced, hasOuterNames } from '../calls/invoke';
import type { Entry } from '../entry';
import type { Binding } from '../frame';
import type { Machine } from '../machine';
import { escape, forgetShared } from '../memory/forgetting';
import type { Outcome } from '../paths/journal';
import { INITIAL_STATE } from '../paths/state';
import { runFunction } from '../statements/bodies';
import { reference, type Value } from '../values/values';

const holdsShape = (type: Type): boolean =>
  type.kind === 'record' &&
  (type.name === 'dim3' || fieldsOf(type).some((field) => typeName(typeOfField(field)) === 'dim3'));

function unknownParameters(
  m: Machine,
  { declaration, scope }: FunctionInstance,
  source: Origin['source'],
  want: Want | undefined,
): Binding[] {
  return declaration.parameters.flatMap(({ name, type: syntax, pack }) => {
    if (!name) return [];
    const written = pack ? UNKNOWN : decayed(resolveType(syntax, scope));
    const type = withoutReference(written) === AUTO ? UNKNOWN : withoutReference(written);
    // A ready-made shape is no raw input: whoever made it may well have bounded it.
    const origin = {
      name: name.text,
      why: `\`${name.text}\` is a parameter`,
      source: holdsShape(type) ? 'lost' : source,
      isUnseen: source === 'lost',
      // What lies behind a pointer is data, which a caller is no likelier to know.
      want: type.kind === 'pointer' ? undefined : want,
    };
    const constant = syntax.kind === 'const-type' || (syntax.kind === 'reference-type' && isConstType(syntax.inner));
    // What a mutable reference leads to is shared with the caller, and so with anything else that is called.
    const value: Value =
      written.kind === 'reference' && !constant && type.kind !== 'unknown'
        ? reference({ root: { kind: 'heap', pointer: m.freshTerm(origin, pointerTo(type)), type }, path: [], constant })
        : m.unknown(origin, type);
    return [{ name: name.text, token: name, value, constant, isReference: syntax.kind === 'reference-type' }];
  });
}

/** The program goes on after an entry point, and its unseen caller may call what it returns. */
export function leaveEntry(m: Machine, outcomes: readonly Outcome<Value>[]): void {
  for (const { state, value } of outcomes) {
    m.findings.noteSurvival(state);
    m.explore(state, () => {
      if (value.kind !== 'closure') return escape(m, value);
      forgetShared(m, 'the caller');
      runCallback(m, value);
    });
  }
}

/** Runs a function as if it were called from outside, with parameters that are not known. */
export function runEntry(m: Machine, instance: FunctionInstance, entry: Entry): void {
  const { coverage } = m.findings;
  const { body } = instance.declaration;
  if (!body) return;
  const [ofUnit, ofEntry] = m.request.caller ? [JOINED_STEPS, JOINED_STEPS] : [UNIT_STEPS, ENTRY_STEPS];
  const budget = stepsFor(body, m.steps < ofUnit ? ofEntry : SPARE_ENTRY_STEPS);
  const owner = hasSpecifier(instance.entity, 'static') ? undefined : instance.entity.scope.enclosingRecord;
  // Callers that were not followed may well bound what they pass.
  const source = entry.kind === 'root' ? 'data' : 'lost';
  const want = isExported(m.request.unit, instance) ? wantOf('callers', instance) : undefined;
  m.entry = {
    ...entry,
    instance,
    firstStep: m.steps,
    generic: !isFullyKnown(argumentText(instance.args) + instance.scope.path.join()),
  };
  coverage.entered.add(instance.declaration);
  m.state = INITIAL_STATE;
  const slice = canBeSliced(m, instance)
    ? m.survey.slicer.sliceOf(instance.declaration, body, NOTHING_WANTED, hasOuterNames(instance))
    : undefined;
  const run = (): void => {
    const self =
      owner &&
      m.unknown(
        { name: 'this', why: 'it is a member of an object that is not in sight', source, want },
        pointerTo(owner),
      );
    const bindings = unknownParameters(m, instance, source, want);
    leaveEntry(m, runFunction(m, { instance, body, slice, bindings, self, call: undefined }).outcomes);
    // This run stands for any call that was not followed.
    coverage.lostCode.delete(body);
  };
  m.within(budget, run, () => {
    m.noteOutOfBudget(body, `\`${lastName(instance.declaration.name)}\``, budget);
    coverage.lose(body);
  });
}
