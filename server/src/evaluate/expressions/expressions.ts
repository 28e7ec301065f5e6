import { textOf } from '../../frontend/cpp/locate';
import type { Expression, ExpressionOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { CHAR, pointerTo, SIZE, UNKNOWN, UNSIGNED_LONG_LONG } from '../../frontend/cpp/semantics/types';
import { evaluateJoined, passAll } from '../calls/arguments';
import { callFunctions, callName, callThrough } from '../calls/calls';
import { createClosure } from '../calls/closures';
import { giveUp } from '../calls/give-up';
import { evaluateChevrons } from '../launching/observations';
import type { Machine } from '../machine';
import { asTemporary, destroy } from '../memory/copies';
import { escape } from '../memory/forgetting';
import { addressOf, baseView, decay, peek, read } from '../memory/memory';
import { decide, knownTruth } from '../paths/assumptions';
import type { State } from '../paths/state';
import { applyUnary, asNumber, connect, not, originFrom, toCondition } from '../values/arithmetic';
import { labelled, retraced, tracesOf } from '../values/provenance';
import {
  constant,
  isKnownInt,
  type KnownInt,
  list,
  lost,
  NOTHING,
  NULL,
  passed,
  type Passed,
  reference,
  truthValue,
  type Value,
  valueOfUnknown,
} from '../values/values';
import { evaluateAssignment } from './assignments';
import { fromOpenPack, notFollowed } from './braces';
import { evaluateChoice } from './conditional';
import { allocate, construct } from './constructors';
import { castIfDerived } from './dynamic-casts';
import { evaluateIdiom } from './idioms';
import { convert, initialise, toArithmetic } from './initialise';
import { measure } from './measures';
import { applyBinary } from './operators';
import { applyOverloaded } from './overloaded-operators';
import { evaluateFold } from './packs';
import { locate, placeNamedBy } from './places';

export function pass(m: Machine, node: Expression, env: Environment): Passed {
  m.step();
  m.nesting++;
  let place = placeNamedBy(m, node, env);
  let value = place ? undefined : compute(m, node, env);
  m.nesting--;
  if (value?.kind === 'reference') place = value.place;
  value = place ? read(m, place) : value!;
  const compiled = m.services.improve?.(value, node, env);
  if (compiled) [value, place] = [compiled, undefined];
  if (node.macro) value = labelled(value, node.macro);
  return { value, place: place?.root.kind === 'value' ? undefined : place, node: node.source };
}

export const evaluate = (m: Machine, node: Expression, env: Environment): Value => decay(m, pass(m, node, env));

/** As `evaluate`, through a class's conversion to a number if it has one. */
export const evaluateNumber = (m: Machine, node: Expression, env: Environment): Value =>
  toArithmetic(m, evaluate(m, node, env), node.source);

/** The integer that an expression is on every path from a state. What it writes is dropped. */
export function constantOn(m: Machine, state: State, node: Expression, env: Environment): KnownInt | undefined {
  const values = m.explore(state, () => evaluateNumber(m, node, env)).map(({ value }) => value);
  const [first] = values;
  return first && isKnownInt(first) && values.every((value) => value.kind === 'int' && value.operand === first.operand)
    ? first
    : undefined;
}

/** The result may be a reference. */
export function compute(m: Machine, node: Expression, env: Environment): Value {
  switch (node.kind) {
    case 'integer':
      return constant(node.value, node.type, node.isSpelled ? node.source : undefined);
    case 'binary':
      return evaluateBinary(m, node, env);
    case 'call':
      return callName(m, node, env);
    case 'method-call':
    case 'indirect-call':
      return callThrough(m, node, env);
    case 'assign':
    case 'update':
      return evaluateAssignment(m, node, env);
    case 'convert':
      return evaluateConversion(m, node, env);
    case 'unary':
      return evaluateUnary(m, node, env);
    case 'logical':
      return evaluateLogical(m, node, env);
    case 'choice':
      return evaluateChoice(m, node, env);
    case 'address': {
      const place = locate(m, node.operand, env);
      const target = peek(m, place);
      return target.kind === 'function' ? target : addressOf(m, place, place.viewedAs ?? target.type);
    }
    case 'float':
      return { kind: 'float', type: node.type, trace: { kind: 'literal', value: node.value, node: node.source } };
    case 'literal':
      return evaluateLiteral(m, node, env);
    case 'null':
      return NULL;
    case 'string':
      return evaluateString(m, node);
    case 'self':
      return evaluateSelf(m, env);
    case 'sequence':
      return evaluateSequence(m, node, env);
    case 'fold':
      return evaluateFold(m, node, env);
    case 'construct':
      return asTemporary(m, initialise(m, env.typeOf(node.type), node.init, env, node.source));
    case 'allocate':
      return allocate(m, node, env);
    case 'release':
      destroy(m, evaluate(m, node.operand, env));
      return NOTHING;
    case 'list':
      return evaluateList(m, node, env);
    case 'measure':
      return measure(m, node, env);
    case 'launch':
      return evaluateChevrons(m, node, env);
    case 'closure':
      return createClosure(m, node, env);
    case 'joined':
      return evaluateJoined(m, node.operand, env);
    case 'statements':
      return m.services.runStatementExpression(node, env);
    case 'throw':
      // With no handler in sight the path ends here, and wording the message would be most of its work.
      if (node.operand && (m.thrown || m.index.launches(node.source))) escape(m, evaluate(m, node.operand, env));
      m.thrown?.push(m.state);
      return m.endPath();
    case 'unseen':
    case 'spread':
      giveUp(m, node, env, 'is named in code that is not understood');
      if (node.kind === 'unseen') for (const launch of node.launches) evaluateChevrons(m, launch, env);
      return m.unknown(lost('?', 'part of the expression is not understood'), UNKNOWN);
    case 'variable':
    case 'name':
    case 'member':
    case 'element':
    case 'pointee':
      return reference(locate(m, node, env));
  }
}

/** An object that the compiler has found to be a number counts as that number. */
const asOperand = (operand: Passed): Passed =>
  operand.value.kind === 'opaque' && operand.value.number ? passed(operand.value.number, operand.node) : operand;

function evaluateBinary(m: Machine, node: ExpressionOf<'binary'>, env: Environment): Value {
  const meant = node.idiom && evaluateIdiom(m, node.idiom, env);
  if (meant) return meant;
  const left = pass(m, node.left, env);
  const right = pass(m, node.right, env);
  return (
    applyOverloaded(m, node.operator, [left, right], node, env) ??
    applyBinary(m, node.operator, asOperand(left), asOperand(right), node)
  );
}

function evaluateConversion(m: Machine, node: ExpressionOf<'convert'>, env: Environment): Value {
  const operand = pass(m, node.operand, env);
  const type = env.typeOf(node.type);
  // A reference is never null: where the cast fails, it throws.
  if (node.isChecked && type.kind !== 'reference') return castIfDerived(m, operand, type, node.source);
  const constructs = type.kind === 'record' && operand.value.kind !== 'list';
  return constructs ? construct(m, type, [operand], node.source, true) : convert(m, operand, type);
}

function evaluateList(m: Machine, node: ExpressionOf<'list'>, env: Environment): Value {
  const items = node.items.flatMap(({ designator, value }) =>
    passAll(m, [value], env).map((item) => ({ ...item, designator })),
  );
  if (items.some(({ open }) => open)) return fromOpenPack(m, items, UNKNOWN);
  if (!node.hasGap) return list(items);
  return notFollowed(m, items, UNKNOWN, lost('{…}', 'part of a list is in a header that was not found'));
}

function evaluateLiteral(m: Machine, node: ExpressionOf<'literal'>, env: Environment): Value {
  const { text, converter, source } = node;
  const functions = converter && env.lookUp(converter.name, node);
  const converted =
    converter &&
    functions?.kind === 'functions' &&
    callFunctions(m, functions, [passed(constant(converter.value, UNSIGNED_LONG_LONG, source))], source, undefined);
  return converted || m.unknown(lost(text, `the literal \`${text}\` is not followed`), UNKNOWN);
}

const TEXT = pointerTo(CHAR, true);
const NOT_NULL = { min: 1n, max: SIZE.max };

function evaluateString(m: Machine, { source }: Expression): Value {
  const term = m.namedTerm(`string ${textOf(source)}`, TEXT, () => lost('"…"', 'strings are not followed'), NOT_NULL);
  return valueOfUnknown(term, TEXT);
}

/** In a base class's method it points at the base. */
function evaluateSelf(m: Machine, { scope }: Environment): Value {
  const { self } = m;
  if (self?.type.kind !== 'pointer') return self ?? m.unknown(lost('this', '`this` is not followed'), UNKNOWN);
  const base = baseView(self.type.inner, scope.enclosingRecord ?? UNKNOWN);
  return base ? convert(m, passed(self), pointerTo(base, self.type.constant)) : self;
}

function evaluateUnary(m: Machine, node: ExpressionOf<'unary'>, env: Environment): Value {
  const { operator, operand } = node;
  const given = pass(m, operand, env);
  const overloaded = applyOverloaded(m, operator, [given], node, env);
  if (overloaded) return overloaded;
  const value = toArithmetic(m, decay(m, given), operand.source);
  if (operator === '!') return not(m, toCondition(m, value));
  const number = value.type.kind === 'pointer' ? undefined : asNumber(value);
  if (number) return applyUnary(m, operator, number);
  return operator === '+'
    ? value
    : m.unknown(originFrom(tracesOf(value), 'an overloaded operator is not followed'), UNKNOWN);
}

function evaluateLogical(m: Machine, { operator, left, right }: ExpressionOf<'logical'>, env: Environment): Value {
  const first = toCondition(m, evaluateNumber(m, left, env));
  const second = () => toCondition(m, evaluateNumber(m, right, env));
  if (knownTruth(m, first) === undefined && right.isPlain) return connect(m, operator, first, second());
  return decide(m, first) === (operator === '||') ? truthValue(operator === '||') : second();
}

function evaluateSequence(m: Machine, { left, right, source }: ExpressionOf<'sequence'>, env: Environment): Value {
  const discarded = evaluate(m, left, env);
  const { value, place } = pass(m, right, env);
  const isNumber =
    ['int', 'float', 'opaque'].includes(discarded.kind) && left.kind !== 'assign' && left.kind !== 'update';
  if (!isNumber || value.kind === 'aggregate') return place ? reference(place) : value;
  const earlier =
    'trace' in discarded && left.kind === 'sequence' && discarded.trace.kind === 'comma' ? discarded.trace.count : 1;
  return retraced(value, (inner) => ({
    kind: 'comma',
    value: inner.value,
    inner,
    node: source,
    count: earlier + 1,
    shaped: false,
  }));
}
