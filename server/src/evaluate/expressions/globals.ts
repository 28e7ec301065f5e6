import { attached, serialOf } from '../../common/attached';
import { kept } from '../../common/collections';
import type { Origin } from '../../domain/terms';
import { siteOf } from '../../frontend/cpp/locate';
import type { Definition } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { keyOfInstance } from '../../frontend/cpp/semantics/identity';
import { resolveType } from '../../frontend/cpp/semantics/lookup';
import { hasMutableField } from '../../frontend/cpp/semantics/records';
import type { Enumerator, VariableEntity } from '../../frontend/cpp/semantics/scope';
import { isConstant, lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { INT, isFullyKnown, LONG, SIZE, type Type, UNSIGNED } from '../../frontend/cpp/semantics/types';
import { isOnDevice } from '../../survey/variables';
import { HELPER_STEPS } from '../budgets';
import type { Machine } from '../machine';
import { markedAsFallback } from '../memory/fallbacks';
import { toInt } from '../values/arithmetic';
import { asConstant, labelled } from '../values/provenance';
import { constant, lost, type Value, valueOfUnknown } from '../values/values';
import { evaluate } from './expressions';
import { initialValueOf } from './initialise';

/** An initialiser that reads another takes this much more of the stack than a nested expression does. */
const INITIALISER_NESTING = 8;
const DEFINED_ELSEWHERE = 'is defined in another file';

/** Whether an assignment to it holds until the next unfollowed call. */
const isTracked = ({ declaration }: VariableEntity): boolean => !isOnDevice(declaration);

/** Evaluates apart from any path. Undefined unless there is just one result. */
export function evaluateAlone(m: Machine, run: () => Value): Value | undefined {
  m.nesting += INITIALISER_NESTING;
  const outcomes = m.apart(() =>
    m.within(
      HELPER_STEPS,
      () => m.explore(m.state, run),
      () => [],
    ),
  );
  m.nesting -= INITIALISER_NESTING;
  return outcomes.length === 1 ? outcomes[0]?.value : undefined;
}

const holdsZeroOrLess = (value: Value): boolean =>
  value.kind === 'aggregate'
    ? value.parts.size === 0 || [...value.parts.values()].some(holdsZeroOrLess)
    : !('trace' in value) || (value.trace.value ?? 0) <= 0;

function lastingValue(m: Machine, entity: VariableEntity, type: Type): Value | string {
  const { declaration, scope } = entity;
  const name = lastName(declaration.name);
  const external = scope.kind === 'record' || (scope.kind === 'namespace' && !declaration.specifiers.has('static'));
  const fixed = isConstant(declaration);
  if (declaration.specifiers.has('weak')) return 'is weak, so another file may replace it';
  if (!declaration.init && (declaration.specifiers.has('extern') || scope.kind === 'record')) return DEFINED_ELSEWHERE;
  if (!fixed && !isTracked(entity)) return 'can change at any time';
  if (!fixed && !declaration.init && (type.kind !== 'record' || type.name !== 'dim3'))
    return 'is a global that is set at run time';
  if (type.kind === 'record' && hasMutableField(type)) return 'has a mutable member';
  if (!fixed && m.survey.globals.isWritten(name, type)) return 'is assigned elsewhere in the program';
  const value = evaluateAlone(m, () => initialValueOf(m, entity, type));
  if (!value) return 'is computed at run time';
  // Whoever instantiates a template may specialise it first.
  if (fixed && !isFullyKnown(scope.record?.name ?? '')) return markedAsFallback(value);
  if (fixed || !external) return value;
  const inHeader = entity.firstDeclared && siteOf(entity.firstDeclared).file !== m.request.unit.main;
  const shared =
    entity.announced ||
    inHeader ||
    declaration.specifiers.has('inline') ||
    holdsZeroOrLess(value) ||
    scope.kind === 'record' ||
    m.request.otherFiles.declareExtern(name);
  return shared ? 'may be set by another file' : value;
}

const typeOfGlobal = attached(({ declaration, scope }: VariableEntity): Type => resolveType(declaration.type, scope));

export function globalValue(m: Machine, entity: VariableEntity): Value {
  const assigned = m.state.globals.get(entity);
  if (assigned) return assigned;
  const type = typeOfGlobal(entity);
  const value = m.initialValues.once(entity, () => lastingValue(m, entity, type));
  const marked = (read: Value): Value => (entity.declaration.specifiers.has('constexpr') ? asConstant(read) : read);
  if (typeof value !== 'string') return marked(value);
  if (!isConstant(entity.declaration)) m.globalReads++;
  const name = lastName(entity.declaration.name);
  const isWanted = value === DEFINED_ELSEWHERE && isConstant(entity.declaration);
  const origin = (): Origin => lost(name, `\`${name}\` ${value}`, isWanted ? { kind: 'definition', name } : undefined);
  if (!isTracked(entity)) return m.unknown(origin(), type);
  const epoch = isConstant(entity.declaration) ? '' : m.state.globalEpoch;
  return marked(valueOfUnknown(m.namedTerm(`global ${serialOf(entity)} ${epoch}`, type, origin), type));
}

/** A static local, which is a global that only its function can name. */
export function staticLocal(m: Machine, definition: Definition, env: Environment): VariableEntity {
  const { source: declaration, token } = definition;
  const owner = m.frame ? keyOfInstance(m.frame.instance) : '';
  return kept(m.initialValues.staticLocalsOf(declaration), owner, () => ({
    kind: 'variable',
    declaration,
    firstDeclared: token,
    scope: env.scopeAt(definition),
    specialisations: [],
    instances: new Map(),
  }));
}

export function enumeratorValue(m: Machine, enumerator: Enumerator): Value {
  const { declaration, index, type } = enumerator;
  const token = declaration.enumerators[index]?.name;
  const name = token?.text ?? '?';
  const value = m.initialValues.once(enumerator, () => {
    let written = index;
    while (written > 0 && !declaration.enumerators[written]?.value) written--;
    const expression = declaration.enumerators[written]?.value;
    const base = expression
      ? evaluateAlone(m, () => evaluate(m, ...m.code.expression(expression).in(type.enumerators)))
      : constant(0n, INT);
    if (base?.kind !== 'int' || typeof base.operand !== 'bigint' || !token) return 'has a value that is not followed';
    const number = base.operand + BigInt(index - written);
    // An enumeration with no fixed type is as wide as its values need.
    const own = [type, UNSIGNED, LONG].find(({ min, max }) => number >= min && number <= max) ?? SIZE;
    const result = index === written ? toInt(m, base, own) : constant(number, own);
    return labelled(result, {
      name,
      role: 'variable',
      identity: token,
      at: token,
      expression: index === written ? expression : undefined,
    });
  });
  if (typeof value !== 'string') return value;
  return valueOfUnknown(
    m.namedTerm(`global ${serialOf(enumerator)}`, type, () => lost(name, `\`${name}\` ${value}`)),
    type,
  );
}
