// Which calls are run, and what stands in for the others.
import { memoised } from '../common/collections';
import { type Call, dottedName, type FunctionDefinition, lastName, type Of } from '../frontend/python/ast';
import { textOf } from '../source/source';
import { namesExtent } from '../library/names';
import {
  expectsException,
  namesCheck,
  onlyCompares,
  readsData,
  SET_UP_METHODS,
  setsAttribute,
} from '../library/python/guesses';
import {
  changesArguments,
  endsProgram,
  isInputSource,
  isKnownPackage,
  RESHAPES_IN_PLACE,
} from '../library/python/modules';
import { argumentOf, bindArguments, evaluateArguments } from './arguments';
import { forgetShape } from './assignments';
import { attributeOf, callSpecial, classAttribute, seenThrough } from './attributes';
import { methodOfContainer } from './collections';
import { excusesOf, runWithAnyArguments } from './entries';
import { evaluate } from './expressions';
import { attributesStoredIn, forget, unsettleAround } from './forgetting';
import { guessedCall, guessedConfiguration, guessedMethod } from './launching/guesses';
import type { Frame, Machine } from './machine';
import { leavesOf } from './merge';
import { methodOfArray } from './models/arrays';
import { noteOption } from './models/builtins';
import { bitLength } from './models/math';
import { callModel } from './models/models';
import { noteHandedText } from './models/sources';
import { named } from './naming';
import { innerScope } from './scopes';
import { runBlock } from './statements';
import { methodOfText } from './strings';
import { formulasIn } from './subjects';
import { data, lost, shortText } from './unknowns';
import {
  type Arguments,
  Cells,
  type ClassValue,
  type Closure,
  type Instance,
  NONE,
  type Plain,
  type Value,
  valuesOf,
} from './values';

const MAX_DEPTH = 12;
/** For a function that leads to no launch. */
const HELPER_STEPS = 3000;
/** One that takes this long does other work than sizes, and is followed only a few times from each entry. */
const COSTLY_STEPS = 300;
/** The same, for one that gives nothing known. */
const WASTED_STEPS = 60;
const MAX_COSTLY_CALLS = 4;

export function evaluateCall(m: Machine, call: Call): Value {
  const { callee } = call;
  // Only a call that is reached with its arguments, where launches are noted, counts as seen.
  const reached = (): Arguments => {
    const args = evaluateArguments(m, call);
    if (!m.context.forced && !m.context.isMuted) m.session.visited.add(call);
    return args;
  };
  if (callee.kind === 'attribute')
    return m.split(evaluate(m, callee.object), (object) => callMethod(m, object, callee, reached()));
  const guessed = callee.kind === 'subscript' ? guessedConfiguration(m, callee) : undefined;
  return callValue(m, guessed ?? evaluate(m, callee), reached());
}

function methodOf(m: Machine, object: Plain, name: string, args: Arguments): Value | undefined {
  if (object.kind === 'text') return methodOfText(m, object, name, args);
  if (object.kind === 'list' || object.kind === 'dict') return methodOfContainer(m, object, name, args);
  if (object.kind === 'int' && name === 'bit_length') return bitLength(m, object);
  if (object.kind === 'opaque' && object.path && isKnownPackage(object.path)) return undefined;
  return methodOfArray(m, object, name, args) ?? (object.kind === 'opaque' ? guessedMethod(m, name, args) : undefined);
}

function callMethod(m: Machine, object: Plain, callee: Of<'attribute'>, args: Arguments): Value {
  const { name } = callee;
  if (RESHAPES_IN_PLACE.has(name)) forgetShape(m, callee.object);
  if (name === 'add_argument') noteOption(m, args);
  const known = methodOf(m, object, name, args);
  if (known) return known;
  return m.split(attributeOf(m, object, name, callee), (method) => {
    if (method.kind === 'opaque' && object.kind !== 'modelled')
      forget(
        m,
        object,
        object.kind === 'instance' || object.kind === 'class'
          ? attributesStoredIn(m.context.scope.module.scripts)
          : undefined,
      );
    return callPlain(m, method, args, object);
  });
}

export const callValue = (m: Machine, callee: Value, args: Arguments): Value =>
  m.split(callee, (plain) => callPlain(m, plain, args));

function callPlain(m: Machine, callee: Plain, args: Arguments, object?: Plain): Value {
  if (callee.kind === 'function') return callClosure(m, callee, args);
  if (callee.kind === 'class') return instantiate(m, callee, args);
  if (callee.kind === 'opaque') forget(m, m.session.wrapped.get(callee.term) ?? NONE);
  const method = callee.kind === 'instance' ? classAttribute(m, callee.of, '__call__') : undefined;
  if (method) return callValue(m, seenThrough(m, method, callee as Instance, args.call), args);
  const known =
    callee.kind === 'modelled'
      ? callee.call?.(args)
      : callee.kind === 'opaque'
        ? (callModel(m, callee, args) ?? guessedCall(m, callee, args))
        : undefined;
  return known ?? callUnseen(m, callee.kind === 'opaque' ? (callee.path ?? '') : '', args, object);
}

/** Code out of sight may call a function that it is given, at once or later. */
function handOver(m: Machine, closure: Closure, expectsFailure: boolean): void {
  const isLocal = closure.scope.kind !== 'module' || closure.definition.name === 'lambda';
  if ((isLocal || expectsFailure) && m.session.mayLaunch(closure.definition) && !isRunning(m, closure.definition))
    m.with({ expectsFailure: expectsFailure || m.context.expectsFailure === true }, () =>
      m.attempt(() => runWithAnyArguments(m, closure)),
    );
  if (changesOthers(closure.definition)) unsettleAround(m, closure.scope);
}

const changesOthers = ({ outline: { outer, stored, calls, changed } }: FunctionDefinition): boolean =>
  outer.size + stored.size + calls.length + changed.size > 0;

function callUnseen(m: Machine, path: string, args: Arguments, object?: Plain): Value {
  const { call } = args;
  const name = lastName(call.callee);
  const owner = object?.kind === 'opaque' ? object.term.origin.name : '';
  if (endsProgram(path, owner.includes('ArgumentParser') ? `parser.${name}` : (dottedName(call.callee) ?? '')))
    m.endPath();
  const values = valuesOf(args);
  const isPure = isKnownPackage(path) && !changesArguments(path) && !setsAttribute(name);
  const behind = [...values, ...(object ? [object] : [])].flatMap((value) => formulasIn(value));
  for (const value of values) {
    if (value.kind === 'function') handOver(m, value, expectsException(name));
    else if (value.kind === 'text') noteHandedText(m, value);
    else if (!isPure) forget(m, value);
  }
  const text = shortText(call);
  const isInput = isInputSource(path) || name === 'parse_args' || readsData(name) || (!isPure && namesExtent(text));
  const result = m.unknowns.opaque(
    isInput ? data(name === 'parse_args' ? 'args' : text) : lost(text, `\`${text}\` is not in sight`),
  );
  if (behind.length === 0) return result;
  m.unknowns.behind.set(result.term, behind);
  // It returns only if it accepts them.
  if (namesCheck(name) && behind.some(({ value }) => value !== null && value > 1) && !onlyCompares(name))
    m.assume(m.unknowns.flag(lost(text), behind), true, true);
  return result;
}

function isRunning({ context }: Machine, definition: FunctionDefinition): boolean {
  let frame: Frame | undefined = context.frame;
  while (frame && frame.definition !== definition) frame = frame.caller;
  return frame !== undefined || context.frame.depth >= MAX_DEPTH;
}

/** A method that only says what its overrides are to do. */
const isAbstract = ({ body }: FunctionDefinition): boolean =>
  body.every(
    (one) =>
      (one.kind === 'raise' && textOf(one).includes('NotImplemented')) ||
      (one.kind === 'expression' && ['string', 'other'].includes(one.value.kind)),
  );

export function runBody(
  m: Machine,
  closure: Closure,
  values: ReadonlyMap<string, Value>,
  call: Call | undefined,
): Value {
  const { definition, defaults } = closure;
  const scope = innerScope(m, closure.scope, 'function', definition.outline);
  for (const { name, span } of definition.parameters)
    scope.cells.set(name, m.cell(name, values.get(name) ?? defaults.get(name) ?? m.unknown(span)));
  const { frame: caller, forced } = m.context;
  const frame = { definition, call, caller, depth: caller.depth + 1 };
  if (!m.context.isMuted && !(forced && call)) m.session.entered.add(definition);
  return m.region((returnTo) =>
    m.with(
      {
        scope,
        frame,
        returnTo,
        breakTo: undefined,
        continueTo: undefined,
        forced: call ? undefined : forced,
        isMuted: m.context.isMuted === true || (!!forced && !!call),
        ...excusesOf(m, closure),
      },
      () => runBlock(m, definition.body),
    ),
  );
}

const mayRefuse = memoised(({ span }: FunctionDefinition): boolean => /\b(?:raise|assert|exit)\b/.test(textOf(span)));

export function callClosure(m: Machine, closure: Closure, args: Arguments): Value {
  const { definition, scope } = closure;
  const skipped = (): Value => {
    for (const value of valuesOf(args))
      forget(m, value, value.kind === 'instance' ? attributesStoredIn(scope.module.scripts) : undefined);
    if (changesOthers(definition)) unsettleAround(m, scope);
    const result = m.unknown(args.call);
    const behind = valuesOf(args).flatMap((value) => formulasIn(value));
    m.unknowns.behind.set(result.term, behind);
    if (behind.length > 0 && mayRefuse(definition)) m.assume(m.unknowns.flag(result.term.origin, behind), true, true);
    return result;
  };
  if (scope.kind === 'class' && isAbstract(definition)) return m.unknown(args.call);
  if (definition.outline.isGenerator || isRunning(m, definition)) {
    m.session.skipped.add(definition);
    return skipped();
  }
  const run = (): Value => runBody(m, closure, bindArguments(m, definition.parameters, args), args.call);
  if (m.session.mayLaunch(definition)) return run();
  const { costlyCalls } = m.session;
  const [before, count] = [m.steps, costlyCalls.get(definition) ?? 0];
  if (count >= MAX_COSTLY_CALLS) return skipped();
  const result = m.within(HELPER_STEPS, run, skipped);
  const isTelling =
    leavesOf(result).some(({ kind }) => kind !== 'opaque' && kind !== 'none') ||
    SET_UP_METHODS.includes(definition.name);
  if (m.steps - before > (isTelling ? COSTLY_STEPS : WASTED_STEPS))
    costlyCalls.set(definition, count + (isTelling ? 1 : MAX_COSTLY_CALLS / 2));
  return result;
}

export function instantiate(m: Machine, type: ClassValue, args: Arguments): Value {
  if (classAttribute(m, type, '__new__')) return callUnseen(m, '', args);
  const self: Instance = { kind: 'instance', of: type, fields: new Cells(m.now()) };
  const constructor = classAttribute(m, type, '__init__');
  if (constructor) callValue(m, seenThrough(m, constructor, self, args.call), args);
  else if (!type.fields) callUnseen(m, '', args);
  else {
    type.fields.forEach((name, position) => {
      const given = argumentOf(m, args, position, name);
      if (given)
        self.fields.set(
          name,
          m.cell(name, named(m, given.value, { name, role: 'argument', span: given.node, spelling: given.node })),
        );
    });
    callSpecial(m, self, '__post_init__');
  }
  return self;
}
