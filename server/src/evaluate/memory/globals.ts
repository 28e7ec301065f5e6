import { appendTo, copyOf, memoised, serialOf } from '../../common/collections';
import type { TokenRange } from '../../source/token';
import type { Origin } from '../../domain/terms';
import type { VariableDeclaration } from '../../frontend/cpp/ast';
import { siteOf } from '../../frontend/cpp/locate';
import { resolveType } from '../../frontend/cpp/semantics/lookup';
import { hasMutableField } from '../../frontend/cpp/semantics/records';
import type { Enumerator, FieldEntity, Scope, VariableEntity } from '../../frontend/cpp/semantics/scope';
import { lastName, mentionsOf, nameToken, occurrencesOf } from '../../frontend/cpp/semantics/syntax-queries';
import { INT, isFullyKnown, LONG, SIZE, type Type, UNSIGNED } from '../../frontend/cpp/semantics/types';
import type { SyntaxNode } from '../../frontend/cpp/semantics/walk';
import { describeLibraryCall } from '../../library/signatures';
import { isHandedOutIn } from '../../survey/handed-out';
import { meansOnlyLocals } from '../../survey/namesakes';
import { isConstant, isOnDevice } from '../../survey/variables';
import { HELPER_STEPS } from '../budgets';
import { evaluate } from '../expressions/expressions';
import { initialValue, labelOf } from '../expressions/initialise';
import { lost, type Machine } from '../machine';
import { markedAsFallback } from '../marks/fallbacks';
import { toInt } from '../values/arithmetic';
import { asConstant, constant, labelled, type Value, valueOfUnknown } from '../values/values';

/** An initialiser that reads another takes this much more of the stack than a nested expression does. */
const INITIALISER_NESTING = 8;
const DEFINED_ELSEWHERE = 'is defined in another file';

/** Whether an assignment to it holds until the next unfollowed call. */
export const isTracked = ({ declaration }: VariableEntity): boolean => !isOnDevice(declaration);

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

/** The values that globals and enumerators start with, each worked out once. */
export class Globals {
  private values = new Map<VariableEntity | Enumerator | FieldEntity, Value | string>();

  private readonly addressed = new Map<string, boolean>();
  private readonly askedWritten = new Map<string, Set<Type>>();
  /** The initialisers and the unparsed declarations that mention each name. */
  private outsideFunctions: Map<string, SyntaxNode[]> | undefined;

  /** A string says why there is no value. */
  once(entity: VariableEntity | Enumerator | FieldEntity, compute: () => Value | string): Value | string {
    let value = this.values.get(entity);
    if (value !== undefined) return value;
    this.values.set(entity, 'is defined in terms of itself');
    try {
      return (value = compute());
    } finally {
      if (value === undefined) this.values.delete(entity);
      else this.values.set(entity, value);
    }
  }

  /** Does some work while variables have other declarations. No value that is worked out meanwhile is kept. */
  withDeclarations<Result>(declarations: ReadonlyMap<VariableEntity, VariableDeclaration>, work: () => Result): Result {
    if (declarations.size === 0) return work();
    const { values } = this;
    const originals = new Map([...declarations.keys()].map((entity) => [entity, entity.declaration]));
    this.values = copyOf(values);
    for (const [entity, declaration] of declarations) {
      entity.declaration = declaration;
      this.values.delete(entity);
    }
    try {
      return work();
    } finally {
      this.values = values;
      for (const [entity, declaration] of originals) entity.declaration = declaration;
    }
  }

  private usersOf({ session: { index } }: Machine, name: string): SyntaxNode[] {
    if (!this.outsideFunctions) {
      this.outsideFunctions = new Map();
      for (const code of [...index.initialised, ...index.unparsed])
        for (const mentioned of mentionsOf(code)) appendTo(this.outsideFunctions, mentioned, code);
    }
    return [
      ...index.mentioning(name).map(({ declaration }) => declaration),
      ...(this.outsideFunctions.get(name) ?? []),
    ];
  }

  isWritten(m: Machine, name: string, type: Type): boolean {
    this.askedWritten.set(name, (this.askedWritten.get(name) ?? new Set<Type>()).add(type));
    return this.usersOf(m, name).some((user) => isWrittenBy(m, user, name, type));
  }

  /** Whether it has mattered who writes a variable of this name, or takes its address. */
  wasAskedAbout(name: string): boolean {
    return this.askedWritten.has(name) || this.addressed.has(name);
  }

  /** Whether one declaration could take the other's place without changing an answer that was given. */
  areWrittenAlike(m: Machine, one: SyntaxNode, other: SyntaxNode): boolean {
    const agree = (name: string, question: (user: SyntaxNode) => boolean): boolean =>
      (mentionsOf(one).has(name) && question(one)) === (mentionsOf(other).has(name) && question(other));
    return (
      [...this.addressed.keys()].every((name) => agree(name, (user) => addressesKeptBy(user).has(name))) &&
      [...this.askedWritten].every(([name, types]) =>
        [...types].every((type) => agree(name, (user) => isWrittenBy(m, user, name, type))),
      )
    );
  }

  /** Whether the unit takes its address anywhere, so that a pointer which is not followed may lead to it. */
  isAddressTaken(m: Machine, { declaration }: VariableEntity): boolean {
    const name = lastName(declaration.name);
    const taken = this.addressed.get(name) ?? this.usersOf(m, name).some((user) => addressesKeptBy(user).has(name));
    this.addressed.set(name, taken);
    return taken;
  }
}

function isWrittenBy({ session }: Machine, user: SyntaxNode, name: string, type: Type): boolean {
  const { index } = session;
  const mayBeHandedOut = type.kind === 'array' || type.kind === 'record' || index.referenceFields.size > 0;
  const writesNamesake =
    session.survey.writesOf(user).has(name) || (mayBeHandedOut && isHandedOutIn(user, name, type, index));
  return writesNamesake && !meansOnlyLocals(user, name);
}

function mayKeepPointers(callee: string): boolean {
  const library = describeLibraryCall(callee, undefined, false);
  return !library || library.keepsPointers === true;
}

/** The names after an `&`, unless it stands among the arguments of a library function that keeps no pointer. */
const addressesKeptBy = memoised(({ tokens, from, to }: TokenRange): ReadonlySet<string> => {
  const operators = occurrencesOf('&', { tokens, from: from + 1, to: to - 1 });
  return new Set(operators.filter(({ callee }) => mayKeepPointers(callee)).map(({ at }) => tokens[at + 1]!.text));
});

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
  if (!fixed && m.session.globals.isWritten(m, name, type)) return 'is assigned elsewhere in the program';
  const value = evaluateAlone(m, () => labelled(initialValue(m, declaration, type, scope), labelOf(declaration)));
  if (!value) return 'is computed at run time';
  // Whoever instantiates a template may specialise it first.
  if (fixed && !isFullyKnown(scope.record?.name ?? '')) return markedAsFallback(value);
  if (fixed || !external) return value;
  const inHeader = entity.firstDeclared && siteOf(entity.firstDeclared).file !== m.session.request.unit.main;
  const shared =
    entity.announced ||
    inHeader ||
    declaration.specifiers.has('inline') ||
    holdsZeroOrLess(value) ||
    scope.kind === 'record' ||
    m.session.request.otherFiles.declareExtern(name);
  return shared ? 'may be set by another file' : value;
}

const typeOfGlobal = memoised(({ declaration, scope }: VariableEntity): Type => resolveType(declaration.type, scope));

export function globalValue(m: Machine, entity: VariableEntity): Value {
  const assigned = m.state.globals.get(entity);
  if (assigned) return assigned;
  const { globals } = m.session;
  const type = typeOfGlobal(entity);
  const value = globals.once(entity, () => lastingValue(m, entity, type));
  const marked = (read: Value): Value => (entity.declaration.specifiers.has('constexpr') ? asConstant(read) : read);
  if (typeof value !== 'string') return marked(value);
  const name = lastName(entity.declaration.name);
  const isWanted = value === DEFINED_ELSEWHERE && isConstant(entity.declaration);
  const origin = (): Origin => lost(name, `\`${name}\` ${value}`, isWanted ? { kind: 'definition', name } : undefined);
  if (!isTracked(entity)) return m.unknown(origin(), type);
  const epoch = isConstant(entity.declaration) ? '' : m.state.globalEpoch;
  return marked(valueOfUnknown(m.namedTerm(`global ${serialOf(entity)} ${epoch}`, type, origin), type));
}

/** A static local, which is a global that only its function can name. */
export function staticLocal(declaration: VariableDeclaration, scope: Scope): VariableEntity {
  return {
    kind: 'variable',
    declaration,
    firstDeclared: nameToken(declaration.name),
    scope,
    specialisations: [],
    instances: new Map(),
  };
}

export function enumeratorValue(m: Machine, enumerator: Enumerator): Value {
  const { declaration, index, type } = enumerator;
  const token = declaration.enumerators[index]?.name;
  const name = token?.text ?? '?';
  const value = m.session.globals.once(enumerator, () => {
    let written = index;
    while (written > 0 && !declaration.enumerators[written]?.value) written--;
    const expression = declaration.enumerators[written]?.value;
    const base = expression ? evaluateAlone(m, () => evaluate(m, expression, type.enumerators)) : constant(0n, INT);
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
