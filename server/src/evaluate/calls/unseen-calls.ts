import { memoised } from '../../common/collections';
import { BOOL } from '../../domain/integers';
import type { Origin } from '../../domain/terms';
import type { Trace } from '../../domain/trace';
import type { Call, FunctionDeclaration, TypeSyntax } from '../../frontend/cpp/ast';
import { textOf } from '../../frontend/cpp/locate';
import { hasMutableField } from '../../frontend/cpp/semantics/records';
import { isConstType, lastName, looksLikeMacro } from '../../frontend/cpp/semantics/syntax-queries';
import { LONG, type Type, UNKNOWN, withoutReference } from '../../frontend/cpp/semantics/types';
import { namesCapability } from '../../library/capabilities';
import { constructsInPlace, isMallocName, namesPlainType } from '../../library/names';
import {
  copiesBytes,
  describeLibraryCall,
  dividesRoundingUp,
  isAlgorithm,
  isAllocatorName,
  isCheckName,
  isSizeAccessor,
  loadsData,
  mayFillLocals,
  takesByValue,
  writesRun,
} from '../../library/signatures';
import type { TokenRange } from '../../source/token';
import type { UnitIndex } from '../../survey/unit-index';
import { isMutableReference, parameterAt, typeNamedBy, writesArgument } from '../../survey/written-parameters';
import { roundedUpTrace } from '../expressions/idioms';
import { observeGuessedLaunch } from '../launching/api-launches';
import type { Machine } from '../machine';
import { clobber, escape, escapeContents, forgetHeap, forgetShared } from '../memory/forgetting';
import { addressOf, decay, originOfValue, peek, pointee } from '../memory/memory';
import { doubtingSourcesOf } from '../memory/placeholders';
import { withDoubt } from '../paths/assumptions';
import { withKnowledge } from '../paths/state';
import { asNumber } from '../values/arithmetic';
import { collectTraces, dependingOn, tracesOf, tracesOfAll } from '../values/provenance';
import { signature } from '../values/signature';
import { isIndex, lost, type Passed, type Value, valueOfUnknown } from '../values/values';
import { escapeAfterRun, forgetLaterWrites, runCallback } from './callbacks';
import { doubtInitialValues } from './give-up';
import { launcherInstanceIn } from './passed-launchers';

export interface UnseenCall {
  readonly name: string;
  /** The namespace of the function, or of the object's type. */
  readonly qualifier: string | undefined;
  readonly args: readonly Passed[];
  /** The numbers among its template arguments. */
  readonly constants?: readonly Value[];
  readonly node: TokenRange | undefined;
  readonly result: Type;
  /** Why the result is unknown. */
  readonly why: string;
  /** The object of a method. */
  readonly self?: Value;
  /** The prototypes that it may have. */
  readonly candidates?: readonly FunctionDeclaration[];
  /** Set if it has a body: one that could not be followed, has no bearing on any launch, or has run like this before. */
  readonly body?: 'missed' | 'irrelevant' | 'repeated';
}

const MAX_NAME_LENGTH = 40;

export const isCall = (node: TokenRange | undefined): node is Call => !!node && 'kind' in node && node.kind === 'call';

const textOfCall = memoised(textOf);

function nameOfResult({ name, node }: UnseenCall): string {
  if (!node || node.to - node.from >= MAX_NAME_LENGTH) return `${name}(…)`;
  const text = textOfCall(node);
  return text.length <= MAX_NAME_LENGTH ? text : `${name}(…)`;
}

/** `x.size(0)` of an object that is not followed: the same number each time. */
function sizeOfObject(m: Machine, call: UnseenCall): Value | undefined {
  const object = call.self && isSizeAccessor(call.name) ? peek(m, pointee(m, call.self)) : undefined;
  const term =
    object?.kind === 'opaque'
      ? object.term
      : object?.kind === 'aggregate' && object.rest !== 'zero'
        ? object.rest
        : undefined;
  if (!term || call.candidates?.some(({ body }) => body)) return undefined;
  const name = nameOfResult(call);
  const type = call.result.kind === 'int' ? call.result : LONG;
  const key = `${term.id}.${call.name}(${call.args.map(({ value }) => signature(value, true)).join()})`;
  const origin = () =>
    ({
      name,
      why: `\`${name}\` is known only at run time`,
      source: term.origin.source === 'data' ? 'data' : 'lost',
      isUnseen: true,
    }) as const;
  return valueOfUnknown(
    m.namedTerm(key, type, origin, { min: 0n, max: type.max }),
    type,
    object ? tracesOf(object) : [],
  );
}

/** `ceil_div(n, 256)` from a header out of sight. It is a guess from the name, so it gives a formula but no value. */
function roundedUpQuotient(m: Machine, { name, args, self, body, why }: UnseenCall): Value | undefined {
  if (body || self || args.length !== 2 || !dividesRoundingUp(name)) return undefined;
  const [count, size] = args.map(({ value }) => asNumber(value));
  if (count?.kind !== 'int' || size?.kind !== 'int' || typeof count.operand === 'bigint') return undefined;
  return { ...m.unknownInt(lost(`${name}(…)`, why), count.type), trace: roundedUpTrace(m, count, size) };
}

function parameterTypes({ candidates }: UnseenCall, position: number): (TypeSyntax | undefined)[] | undefined {
  if (!candidates?.length) return undefined;
  return candidates.map((one) => parameterAt(one, position)?.type);
}

function pointsAtConst(type: TypeSyntax | undefined): boolean {
  const plain = type?.kind === 'const-type' ? type.inner : type;
  return (plain?.kind === 'pointer-type' || plain?.kind === 'array-type') && isConstType(plain.inner);
}

/** An object that has the parameter's class already is not converted. */
function isWrittenAs(parameter: TypeSyntax, { type }: Value, index: UnitIndex): boolean {
  const own = type.kind === 'record' && type.declaration.name && lastName(type.declaration.name);
  return (own === typeNamedBy(parameter) ? isMutableReference : writesArgument)(parameter, index);
}

/** A class that nothing declares may be made from a reference, as `Output<int>` is. */
function isOutOfSight(parameter: TypeSyntax, index: UnitIndex): boolean {
  const name = typeNamedBy(parameter);
  return name !== undefined && !namesPlainType(name) && !index.isTypeName(name);
}

/** A pointer to an object or to something constant may instead be what a search found, or its reason for a refusal. */
function allocates({ name, result }: UnseenCall): boolean {
  if (result.kind !== 'pointer') return isMallocName(name);
  return (
    isAllocatorName(name) || !(result.constant || result.inner.kind === 'record' || result.inner.kind === 'unknown')
  );
}

/** What went into the arguments, the object, the variables that they point at, and a predicate's captures. */
function tracesOfInputs(m: Machine, { args, self, constants }: UnseenCall): Trace[] {
  const traces: Trace[] = [];
  const add = (input: Value): void => {
    const place = input.kind === 'pointer' || input.kind === 'reference' ? input.place : undefined;
    collectTraces(place ? peek(m, place) : input, traces);
  };
  for (const { value } of args)
    if (value.kind === 'closure' && !m.index.launches(value.lambda)) value.captures.forEach(add);
    else add(value);
  constants?.forEach(add);
  if (self) add(self);
  return traces;
}

const holdsClosure = (value: Value): boolean =>
  value.kind === 'closure' || (value.kind === 'list' && value.items.some((item) => holdsClosure(item.value)));

/** For what an unseen constructor gets, as in `options.add({"threads", threads})`. It seldom copies an initial 0. */
function mayBindReferences(m: Machine, value: Value): void {
  if (value.kind === 'list') for (const item of value.items) mayBindReferences(m, item.value);
  else m.state = doubtingSourcesOf(m.state, value);
}

/** For a lambda, or a list with one, as in `cases.push_back({"wide", [&] { … }})`. */
function passCallbacks(m: Machine, value: Value, call: UnseenCall): void {
  if (value.kind === 'list') return value.items.forEach((item) => passCallbacks(m, item.value, call));
  if (value.kind !== 'closure') return escape(m, value);
  const { name, qualifier, self, body } = call;
  const callsAtOnce = body || looksLikeMacro(name) || (!self && isAlgorithm(name, qualifier));
  if (!callsAtOnce) forgetLaterWrites(m, value, name);
  // Whether it is called may depend on the other arguments.
  const { assumptions } = m.state;
  m.state = withDoubt(m.state, body ? [] : tracesOfAll(call.args.map((argument) => argument.value)));
  runCallback(m, value);
  m.state = withKnowledge(m.state, m.state.facts, assumptions);
  escapeAfterRun(m, value);
}

/** What a function that is not followed may test before it lets the program go on. */
function testedBy(m: Machine, { name, args, body, why }: UnseenCall, inputs: readonly Trace[]): readonly Trace[] {
  if (isCheckName(name))
    return namesCapability(name) ? [...inputs, ...tracesOf(m.unknown(lost(name, why), BOOL))] : inputs;
  const conditions = tracesOfAll(args.map(({ value }) => value).filter(({ type }) => type === BOOL));
  return body === 'missed' ? [...conditions, ...inputs.filter(({ value }) => value !== null)] : conditions;
}

/** Applies what a function whose body is not run may do, and gives its unknown result. */
export function callUnseen(m: Machine, call: UnseenCall): Value {
  const size = sizeOfObject(m, call) ?? roundedUpQuotient(m, call);
  if (size) return size;
  const { name, qualifier, args, self, candidates } = call;
  const library = candidates?.some(({ body }) => body)
    ? undefined
    : describeLibraryCall(name, qualifier, self !== undefined);
  const writer = `may be written by \`${name}\``;
  const traces = tracesOfInputs(m, call);
  const opaque = !library && (call.body ?? 'missed') === 'missed';
  if (opaque) m.findings.coverage.unfollowed(name);
  if (opaque && !call.body && isCall(call.node)) observeGuessedLaunch(m, call.node, name, args);

  args.forEach((argument, position) => {
    const { place } = argument;
    if (!place && (argument.value.kind === 'int' || argument.value.kind === 'float')) return;
    const declared = parameterTypes(call, position);
    const value = decay(m, argument);
    if (value.kind === 'function' && call.body === 'repeated') return;
    if (value.kind === 'function' && call.body === 'missed') m.findings.coverage.unfollowed(value.functions.name);
    // A macro may well choose between those that it is given.
    const launcher = call.body || looksLikeMacro(name) ? undefined : launcherInstanceIn(m.index, value);
    if (launcher && m.findings.coverage.handOver(launcher)) return;
    if (!library && (value.kind === 'list' || constructsInPlace(name))) mayBindReferences(m, value);
    if (declared?.some((type) => type && isOutOfSight(type, m.index))) mayBindReferences(m, value);
    if (holdsClosure(value)) return passCallbacks(m, value, call);
    const byReference = declared
      ? declared.some((type) => type && isWrittenAs(type, value, m.index))
      : !takesByValue(name, qualifier, self ? undefined : args.length) ||
        (value.type.kind === 'record' && library?.source === 'status');
    if (byReference && place && !place.constant) {
      clobber(m, place, writer, library?.writes, library ? [] : traces);
      if (!library) escape(m, addressOf(m, place, UNKNOWN));
    }
    const readOnly =
      (value.type.kind === 'pointer' && value.type.constant) ||
      library?.reads?.(position) ||
      declared?.every(pointsAtConst);
    // What is only read may still hold the addresses of things that can be written.
    if (readOnly && !library && value.kind === 'pointer' && value.place) escapeContents(m, value.place);
    // `const void *` is how a kernel is passed to whatever sets its attributes.
    if (value.kind === 'function' ? library && (readOnly || library.source === 'status') : readOnly) return;
    if (value.kind === 'pointer' && value.place) {
      const { place: target } = value;
      const last = target.path.at(-1);
      const spills = writesRun(name) && last !== undefined && !isIndex(last);
      const written = spills ? { ...target, path: target.path.slice(0, -1) } : target;
      const why = library?.writes === 'data' ? `is read by \`${name}\`` : writer;
      clobber(m, written, why, library?.writes, !library || library.writes === 'device' ? traces : []);
    }
    if (!library || library.keepsPointers || value.kind !== 'pointer') escape(m, value);
    // The driver's copies take an address as a number.
    const mayBeAddress =
      value.kind === 'opaque' && (value.type.kind === 'pointer' || (position === 0 && copiesBytes(name)));
    if (mayBeAddress && library?.writesThroughPointers) forgetHeap(m, `\`${name}\``);
  });

  const object = self && pointee(m, self);
  const receiver = object && peek(m, object);
  const isConstMethod = candidates?.length
    ? candidates.every(({ specifiers }) => specifiers.has('const'))
    : library?.keepsObject;
  const hasMutable = receiver?.type.kind === 'record' && hasMutableField(receiver.type);
  if (self && object && (hasMutable || (!object.constant && !isConstMethod)) && object.root.kind !== 'heap') {
    clobber(m, object, writer, receiver && originOfValue(receiver).source === 'data' ? 'data' : 'lost');
    if (receiver?.kind === 'aggregate') escape(m, self);
  }
  if (!library || library.yields || (object?.root.kind === 'heap' && !isConstMethod)) forgetShared(m, `\`${name}\``);
  m.unseenCalls++;
  if (opaque) m.unfollowedCalls++;
  if (opaque && !candidates && !self && mayFillLocals(name)) doubtInitialValues(m);
  if (opaque) m.state = withDoubt(m.state, testedBy(m, call, traces));

  const text = nameOfResult(call);
  if (library?.source)
    return m.unknown(
      { name: text, why: `\`${text}\` is known only at run time`, source: library.source },
      library.result ?? UNKNOWN,
      library.source === 'status' || library.writes === 'data' ? [] : traces,
    );
  if (receiver?.kind === 'opaque' && library?.keepsObject && args.length === 0)
    return valueOfUnknown(
      m.derivedTerm(m.freshTerm(receiver.term.origin, UNKNOWN), name, UNKNOWN, `.${name}()`),
      UNKNOWN,
      traces,
    );
  // A test of an allocation for null is no test of its size.
  return dependingOn(
    m.unknown(originOfResult(call, text), withoutReference(call.result)),
    allocates(call) ? [] : traces,
  );
}

function originOfResult({ name, why, args, self, result, candidates, body }: UnseenCall, text: string): Origin {
  const isElsewhere = body === undefined && candidates?.length === 1 && !self;
  if (isElsewhere && result.kind === 'record' && loadsData(name)) return { name: text, why, source: 'data' };
  const givesSetting = isElsewhere && result.kind === 'int' && args.length === 0;
  return lost(text, why, givesSetting ? { kind: 'definition', name } : undefined, body === undefined);
}
