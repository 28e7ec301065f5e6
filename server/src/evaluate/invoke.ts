import { resolveName, resolveType, typeOfEntity } from '../semantics/lookup';
import { defaultArgument, type FunctionInstance, hasSpecifier } from '../semantics/overloads';
import { basesOf, ownFields, typeOfField } from '../semantics/records';
import type { Scope } from '../semantics/scope';
import { isConstType, lastName } from '../semantics/syntax-queries';
import { AUTO, BOOL, decayed, type RecordType, type Type, UNKNOWN, VOID } from '../semantics/types';
import type { Body, FunctionDeclaration, Parameter } from '../syntax/ast';
import type { Token, TokenRange } from '../syntax/token';
import { escapeAliases } from './aliases';
import { HELPER_STEPS, LAUNCHING_STEPS, MAX_CALL_DEPTH, STEPS_FOR_ALL_CALLS, STEPS_PER_TOKEN } from './budgets';
import { construct, initialiseFields, runConstructor } from './constructors';
import { pass, passAll } from './expressions';
import { convert, initialise } from './initialise';
import { EVERYTHING } from './interest';
import { type Frame, lost, type Machine, newLocal, type Outcome } from './machine';
import { partPlace, peek, pointee, write } from './memory';
import { mergeStates } from './merge';
import { isSmall } from './relevance';
import { ALL_WANTED, type Slice } from './slice/slice';
import { type State, truncated, withCells } from './state';
import { afterDestructors, runSequence } from './statements';
import { chainOf, isNonPositive, type Label } from './trace';
import { callUnseen, type UnseenCall } from './unseen-calls';
import { labelled, list, NOTHING, type Passed, passed, type Place, reference, type Value } from './values';

/** A parameter or a capture, ready for its slot. */
export interface Binding {
  readonly name: string;
  readonly token: Token | undefined;
  readonly value: Value;
  readonly constant: boolean;
}

function bindParameter(
  m: Machine,
  parameter: Parameter,
  source: Passed,
  scope: Scope,
  call: TokenRange | undefined,
  named: boolean,
): Value {
  const declared = resolveType(parameter.type, scope);
  const generic =
    declared.kind === 'unknown' && !['int', 'float'].includes(source.value.kind) && source.value.kind !== 'list';
  const value = convert(m, source, generic ? AUTO : decayed(declared));
  if (!named || !parameter.name || !source.node) return value;
  const label: Label = {
    name: parameter.name.text,
    role: 'argument',
    identity: parameter.name,
    at: source.node,
    expression: source.node,
    call,
  };
  if (value.kind !== 'reference') return labelled(value, label);
  return reference({ ...value.place, labels: [...(value.place.labels ?? []), label] });
}

/** Converts the arguments in the caller, where a conversion may still fork. */
export function bindArguments(
  m: Machine,
  instance: FunctionInstance,
  args: readonly Passed[],
  call: TokenRange | undefined,
): Binding[] {
  const { declaration, entity, scope } = instance;
  const named = declaration.body !== undefined && m.session.index.launches(declaration.body);
  const bindings = declaration.parameters.map((parameter, i): Binding | undefined => {
    const { name, type, pack } = parameter;
    const fallback = args[i] || pack ? undefined : defaultArgument(entity, i);
    const source = args[i] ?? (fallback && pass(m, fallback, scope));
    if (!name) return undefined;
    const keep = (item: Passed): Passed =>
      passed(
        convert(
          m,
          item,
          type.kind === 'reference-type' ? { kind: 'reference', inner: AUTO, constant: isConstType(type.inner) } : AUTO,
        ),
      );
    const value = pack
      ? list(args.slice(i).map(keep))
      : source
        ? bindParameter(m, parameter, source, scope, call, named)
        : m.unknown(lost(name.text, `\`${name.text}\` is a parameter`), resolveType(type, scope));
    return {
      name: name.text,
      token: name,
      value,
      constant: type.kind === 'const-type' || (type.kind === 'reference-type' && isConstType(type.inner)),
    };
  });
  return bindings.filter((binding) => binding !== undefined);
}

function isRunaway(m: Machine, declaration: FunctionDeclaration): boolean {
  if ((m.frame?.depth ?? 0) >= MAX_CALL_DEPTH) return true;
  // Recursion is followed only as long as every branch on the way down is known.
  for (let frame = m.frame; frame; frame = frame.caller)
    if (frame.instance.declaration === declaration) return frame.assumed !== m.state.assumptions.length;
  return false;
}

/** Inside a kernel, only calls that give an index or touch shared memory matter. */
function mattersToKernel(m: Machine, { declaration, scope }: FunctionInstance, args: readonly Passed[]): boolean {
  if (
    args.some(({ value }) => value.kind === 'opaque' && value.shared) ||
    (declaration.body && m.session.kernels.touchesShared(declaration.body))
  )
    return true;
  const result = declaration.result ? resolveType(declaration.result, scope) : VOID;
  return result.kind === 'int' || result === AUTO;
}

function sliceFor(
  m: Machine,
  instance: FunctionInstance,
  body: Body,
  isMethod: boolean,
  call: TokenRange | undefined,
): Slice | undefined {
  if (m.kernel) return undefined;
  const planned =
    call && !isMethod ? m.frame?.slice?.callees.get(call)?.find((slice) => slice.body === body) : undefined;
  if (planned || isSmall(instance.declaration)) return planned;
  return m.session.slicer.sliceOf(instance.declaration, body, ALL_WANTED, isMethod || hasOuterNames(instance));
}

/** A method sees its class's members, and a lambda the variables around it. */
export const hasOuterNames = ({ entity }: FunctionInstance): boolean =>
  entity.scope.kind !== 'namespace' && entity.scope.kind !== 'prelude';

export function invoke(
  m: Machine,
  instance: FunctionInstance,
  args: readonly Passed[],
  self: Value | undefined,
  call: TokenRange | undefined,
  captures: readonly Binding[] = [],
): Value {
  const { declaration, entity, scope } = instance;
  const { body } = declaration;
  const name = lastName(declaration.name);
  const skip = (why: string, reason: UnseenCall['body']): Value => {
    if (body && reason === 'missed' && !m.kernel) m.session.coverage.lose(body);
    const written = declaration.result && resolveType(declaration.result, scope);
    const captured = captures.map(({ value }): Passed => ({
      value,
      place: value.kind === 'reference' ? value.place : undefined,
      node: undefined,
    }));
    const result = callUnseen(m, {
      name,
      qualifier: undefined,
      args: [...args, ...captured],
      node: call,
      self,
      candidates: captures.length > 0 ? undefined : [declaration],
      why,
      result: !written || written === AUTO ? UNKNOWN : written,
      body: reason,
    });
    return hasSpecifier(entity, 'noreturn') ? m.endPath() : result;
  };
  if (!body || isRunaway(m, declaration)) return skip(`\`${name}\` recurses further than is followed`, 'missed');
  const { calls, index, relevance } = m.session;
  const launches = index.launches(body);
  const hasObject = self !== undefined && (self.kind !== 'opaque' || self === m.self || m.state.heap.size > 0);
  const isHelper = !launches && !hasObject && captures.length === 0;
  const matters = m.kernel
    ? mattersToKernel(m, instance, args)
    : !isHelper || relevance.isWorthFollowing(m, instance, body, args, call);
  if (!matters) return skip(`\`${name}\` computes it at run time`, 'irrelevant');
  const slice = sliceFor(m, instance, body, self !== undefined, call);
  // What has been recorded may change between two runs of one expression, so it is asked once.
  const recalled = isHelper && !self && m.fork(() => m.explore(m.state, () => calls.recall(m, instance, slice, args)));
  if (recalled) return recalled;
  const context = [...args.map(({ value }) => value), ...(self ? [self] : [])];
  if (
    launches &&
    captures.length === 0 &&
    m.fork(() => [{ state: m.state, value: calls.repeatsCostlyRun(m, instance, context, call) }])
  )
    return skip(`\`${name}\` is not followed again`, 'repeated');
  const bindings = [...captures, ...bindArguments(m, instance, args, call)];
  const budget = (launches ? LAUNCHING_STEPS : HELPER_STEPS) + (body.to - body.from) * STEPS_PER_TOKEN;
  const giveUp = (subject: string, steps: number): Outcome<Value>[] => {
    m.session.outOfBudget(body, subject, steps);
    calls.charge(declaration, steps);
    return m.explore(m.state, () => skip(`\`${name}\` takes more than ${steps} steps to follow`, 'missed'));
  };
  return m.fork(() => {
    if (calls.isExhausted(declaration, launches))
      return giveUp(`\`${name}\`, over all its calls,`, STEPS_FOR_ALL_CALLS);
    if (slice) escapeAliases(m, body, bindings.map(({ value }) => value).concat(self ?? []));
    const run = () => runFunction(m, instance, body, slice, bindings, self, call);
    return m.within(
      budget,
      () => calls.record(m, instance, slice, args, self, call, run),
      () => giveUp(`\`${name}\``, budget),
    );
  });
}

function markedAsFallback(value: Value): Value {
  if (value.kind !== 'int' || value.type === BOOL) return value;
  const written = chainOf(value.trace).at(-1);
  const isSentinel = written?.kind === 'literal' && isNonPositive(written);
  return isSentinel ? { ...value, trace: { kind: 'fallback', value: value.trace.value, inner: value.trace } } : value;
}

/** Runs a body from the current state. The outcomes hold no cell of its own. */
export function runFunction(
  m: Machine,
  instance: FunctionInstance,
  body: Body,
  slice: Slice | undefined,
  bindings: readonly Binding[],
  self: Value | undefined,
  call: TokenRange | undefined,
): Outcome<Value>[] {
  const { declaration, entity } = instance;
  const { state: start, frame: caller } = m;
  const base = start.cells.length;
  const scope = instance.scope.child();
  const result = newLocal('result', undefined, base);
  const cells = start.cells.slice();
  cells.push({ local: result, value: NOTHING });
  for (const { name, token, value, constant } of bindings) {
    const local = newLocal(name, token, cells.length, constant);
    scope.names.set(name, local);
    cells.push({ local, value });
  }
  const resultType: Type = declaration.result
    ? declaration.result.kind === 'decltype'
      ? AUTO
      : resolveType(declaration.result, scope)
    : lastName(declaration.name).startsWith('operator')
      ? AUTO
      : VOID;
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
    passedLabels: new Set(),
    destructors: 0,
    breaks: [],
    continues: [],
    loopStart: undefined,
  };
  m.session.coverage.entered.add(declaration);
  m.step(bindings.length + 1);
  m.frame = frame;
  m.nesting += 4;
  let ends: readonly State[];
  try {
    ends = m.withSelf(self, () =>
      runSequence(m, body.block().statements, scope, initialiseMembers(m, instance, scope, withCells(start, cells))),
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
      [...ends, ...frame.returns].map((state) => truncated(state, base + 1)),
    ),
    EVERYTHING,
  );
  return states.map((state) => {
    const returned = state.cells[base]?.value ?? NOTHING;
    const value = states.length > 1 ? markedAsFallback(returned) : returned;
    const missing = value.kind === 'void' && resultType.kind !== 'void' && resultType !== AUTO;
    const name = lastName(declaration.name);
    return {
      state: truncated(state, base),
      value: missing ? m.unknown(lost(name, `\`${name}\` may end without returning a value`), resultType) : value,
    };
  });
}

/** A constructor's member initialisers, in the order in which the members are declared. */
function initialiseMembers(
  m: Machine,
  { declaration, entity }: FunctionInstance,
  scope: Scope,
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
    const classInits = declaration.memberInits.flatMap(({ name, init }) => {
      const named = resolveName(name, type.members);
      const target = named && typeOfEntity(named);
      return target?.kind === 'record' ? [{ target, init }] : [];
    });
    const argumentsFor = (target: RecordType): Passed[] => {
      const init = classInits.find((one) => one.target.name === target.name)?.init;
      const expressions = !init
        ? []
        : init.kind === 'arguments'
          ? init.args
          : init.value.kind === 'braces'
            ? init.value.items.map(({ value }) => value)
            : [init.value];
      return passAll(m, expressions, scope);
    };
    if (classInits.some(({ target }) => target.name === type.name))
      return initialiseBase(m, object, type, argumentsFor(type));
    for (const base of basesOf(type)) if (base.kind === 'record') initialiseBase(m, object, base, argumentsFor(base));
    for (const field of ownFields(type)) {
      const init = declaration.memberInits.find(({ name }) => lastName(name) === field.name)?.init;
      if (init) write(m, partPlace(object, field.name), initialise(m, typeOfField(field), init, scope, declaration));
      else initialiseFields(m, object, type, [field], false);
    }
  });
  return outcomes.map(({ state }) => truncated(state, start.cells.length));
}

function initialiseBase(m: Machine, object: Place, base: RecordType, args: readonly Passed[]): void {
  if (runConstructor(m, object, base, args, undefined)) return;
  const built = construct(m, base, args, undefined, false);
  const whole = peek(m, object);
  if (built.kind === 'aggregate' && whole.kind === 'aggregate')
    write(m, object, { ...whole, parts: new Map([...whole.parts, ...built.parts]) });
}
