import { labelOfMacro } from '../../domain/trace';
import type { Expression } from '../../frontend/cpp/ast';
import { textOf } from '../../frontend/cpp/locate';
import { layoutOf } from '../../frontend/cpp/semantics/layout';
import { resolveName, resolveType, typeOfEntity } from '../../frontend/cpp/semantics/lookup';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { isTypeSyntax, namesPlace, plainName } from '../../frontend/cpp/semantics/syntax-queries';
import { CHAR, innermost, pointerTo, SIZE, typeName, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { lookUp } from '../../frontend/cpp/semantics/visibility';
import { isPlain } from '../../frontend/cpp/semantics/walk';
import { type Expansion, LEFT_OUT } from '../../source/token';
import { passAll } from '../calls/arguments';
import { callFunctions, evaluateCall } from '../calls/calls';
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
import { characterLiteral, numberLiteral } from '../values/literals';
import { asConstant, labelled, retraced, tracesOf } from '../values/provenance';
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
  type Place,
  reference,
  truthValue,
  type Value,
} from '../values/values';
import { evaluateAssignment } from './assignments';
import { fromOpenPack, notFollowed } from './braces';
import { evaluateConditional } from './conditional';
import { allocate, construct } from './constructors';
import { castIfDerived } from './dynamic-casts';
import { convert, initialise, toArithmetic } from './initialise';
import { applyBinary } from './operators';
import { applyOverloaded } from './overloaded-operators';
import { evaluateFold } from './packs';
import { locate } from './places';
import { asQuotientPlusCarry } from './rounding';
import { staticType } from './static-types';

type Of<Kind> = Extract<Expression, { kind: Kind }>;

/** Names the value after the object-like macro whose whole body the expression is. */
function withMacroName(value: Value, expression: Expression, expansion: Expansion): Value {
  const { definition } = expansion;
  const { tokens, from, to } = expression;
  const isWholeBody =
    definition.file.text[definition.end] !== '(' &&
    tokens[to - 1]!.expansion?.definition === definition &&
    tokens[from - 1]?.expansion?.definition !== definition &&
    tokens[to]?.expansion?.definition !== definition;
  return isWholeBody ? labelled(value, labelOfMacro(expansion, expression)) : value;
}

export function pass(m: Machine, node: Expression, scope: Scope): Passed {
  let place: Place | undefined;
  let value: Value | undefined;
  if (namesPlace(node)) place = locate(m, node, scope);
  else {
    m.step();
    m.nesting++;
    value = compute(m, node, scope);
    m.nesting--;
    if (value.kind === 'reference') place = value.place;
  }
  value = place ? read(m, place) : (value ?? NOTHING);
  const compiled = m.services.improve?.(value, node, scope);
  if (compiled) [value, place] = [compiled, undefined];
  const expansion = node.tokens[node.from]?.expansion;
  if (expansion) value = withMacroName(value, node, expansion);
  return { value, place: place?.root.kind === 'value' ? undefined : place, node };
}

export const evaluate = (m: Machine, expression: Expression, scope: Scope): Value =>
  decay(m, pass(m, expression, scope));

/** As `evaluate`, through a class's conversion to a number if it has one. */
export const evaluateNumber = (m: Machine, expression: Expression, scope: Scope): Value =>
  toArithmetic(m, evaluate(m, expression, scope), expression);

/** The integer that an expression is on every path from a state. What it writes is dropped. */
export function constantOn(m: Machine, state: State, expression: Expression, scope: Scope): KnownInt | undefined {
  const values = m.explore(state, () => evaluateNumber(m, expression, scope)).map(({ value }) => value);
  const [first] = values;
  return first && isKnownInt(first) && values.every((value) => value.kind === 'int' && value.operand === first.operand)
    ? first
    : undefined;
}

/** Evaluates what names no place. The result may be a reference. */
export function compute(m: Machine, expression: Expression, scope: Scope): Value {
  switch (expression.kind) {
    case 'number':
    case 'character':
      return (
        (expression.kind === 'number' ? numberLiteral(expression) : characterLiteral(expression.text)) ??
        callLiteralOperator(m, expression, scope) ??
        m.unknown(lost(expression.text, `the literal \`${expression.text}\` is not followed`), UNKNOWN)
      );
    case 'boolean':
      return truthValue(expression.value);
    case 'null':
      return NULL;
    case 'string': {
      const term = m.namedTerm(
        `string ${textOf(expression)}`,
        pointerTo(CHAR),
        () => lost('"…"', 'strings are not followed'),
        {
          min: 1n,
          max: SIZE.max,
        },
      );
      return {
        kind: 'opaque',
        type: pointerTo(CHAR, true),
        term,
        trace: { kind: 'input', value: null, term, from: [] },
      };
    }
    case 'this':
      return evaluateThis(m, scope);
    case 'unary':
      return evaluateUnary(m, expression, scope);
    case 'binary': {
      const rounded = asQuotientPlusCarry(m, expression, scope);
      if (rounded) return rounded;
      const left = pass(m, expression.left, scope);
      const right = pass(m, expression.right, scope);
      return (
        applyOverloaded(m, expression.operator, [left, right], expression, scope) ??
        applyBinary(m, expression.operator, asOperand(left), asOperand(right), expression)
      );
    }
    case 'logical':
      return evaluateLogical(m, expression, scope);
    case 'conditional':
      return evaluateConditional(m, expression, scope);
    case 'comma':
      return evaluateComma(m, expression, scope);
    case 'fold':
      return evaluateFold(m, expression, scope);
    case 'assign':
    case 'update':
      return evaluateAssignment(m, expression, scope);
    case 'cast': {
      const operand = pass(m, expression.operand, scope);
      const type = resolveType(expression.type, scope);
      // A reference is never null: where the cast fails, it throws.
      if (expression.dynamic && type.kind !== 'reference') return castIfDerived(m, operand, type, expression);
      const constructs = type.kind === 'record' && operand.value.kind !== 'list';
      return constructs ? construct(m, type, [operand], expression, true) : convert(m, operand, type);
    }
    case 'construct':
      return asTemporary(m, initialise(m, resolveType(expression.type, scope), expression.init, scope, expression));
    case 'new':
      return allocate(m, resolveType(expression.type, scope), expression.init, scope, expression);
    case 'braces':
      return evaluateBraces(m, expression, scope);
    case 'sizeof':
      return evaluateSizeof(m, expression, scope);
    case 'call':
      return evaluateCall(m, expression, scope);
    case 'launch':
      return evaluateChevrons(m, expression, scope);
    case 'lambda':
      return createClosure(m, expression, scope);
    case 'statements':
      return m.services.runStatementExpression(expression.block, scope);
    case 'throw':
      // With no handler in sight the path ends here, and wording the message would be most of its work.
      if (expression.operand && (m.thrown || m.index.launches(expression)))
        escape(m, evaluate(m, expression.operand, scope));
      m.thrown?.push(m.state);
      return m.endPath();
    case 'delete':
      destroy(m, evaluate(m, expression.operand, scope));
      return NOTHING;
    case 'unparsed':
    case 'pack':
      giveUp(m, expression, scope, 'is named in code that is not understood');
      if (expression.kind === 'unparsed') for (const launch of expression.launches) evaluateChevrons(m, launch, scope);
      return m.unknown(lost('?', 'part of the expression is not understood'), UNKNOWN);
    case 'name':
    case 'member':
    case 'index':
      return reference(locate(m, expression, scope));
  }
}

/** An object that the compiler has found to be a number counts as that number. */
const asOperand = (operand: Passed): Passed =>
  operand.value.kind === 'opaque' && operand.value.number ? passed(operand.value.number, operand.node) : operand;

const hasGap = ({ kind, tokens, from, to }: Expression): boolean =>
  kind === 'unparsed' && tokens.slice(from, to).some(({ text }) => text === LEFT_OUT);

function evaluateBraces(m: Machine, braces: Of<'braces'>, scope: Scope): Value {
  const items = braces.items.flatMap(({ designator, value }) =>
    passAll(m, [value], scope).map((item) => ({ ...item, designator })),
  );
  if (items.some(({ open }) => open)) return fromOpenPack(m, items, UNKNOWN);
  if (!braces.items.some(({ value }) => hasGap(value))) return list(items);
  return notFollowed(m, items, UNKNOWN, lost('{…}', 'part of a list is in a header that was not found'));
}

/** `48_KiB`, where the operator takes the number rather than its digits. */
function callLiteralOperator(m: Machine, node: Of<'number' | 'character'>, scope: Scope): Value | undefined {
  const [, digits, suffix] = /^(\d[\d']*)(_\w+)$/.exec(node.text) ?? [];
  const functions = suffix && lookUp(`operator""${suffix}`, scope);
  const number = digits && numberLiteral({ ...node, text: `${digits}ull` });
  if (!number || !functions || functions.kind !== 'functions') return undefined;
  return callFunctions(m, functions, [passed(number)], node, undefined);
}

/** In a base class's method it points at the base. */
function evaluateThis(m: Machine, scope: Scope): Value {
  const { self } = m;
  if (self?.type.kind !== 'pointer') return self ?? m.unknown(lost('this', '`this` is not followed'), UNKNOWN);
  const base = baseView(self.type.inner, scope.enclosingRecord ?? UNKNOWN);
  return base ? convert(m, passed(self), pointerTo(base, self.type.constant)) : self;
}

function evaluateUnary(m: Machine, expression: Of<'unary'>, scope: Scope): Value {
  const { operator, operand } = expression;
  if (operator === '*') return reference(locate(m, expression, scope));
  if (operator === '&') {
    const place = locate(m, operand, scope);
    const target = peek(m, place);
    return target.kind === 'function' ? target : addressOf(m, place, place.viewedAs ?? target.type);
  }
  const given = pass(m, operand, scope);
  const overloaded = applyOverloaded(m, operator, [given], expression, scope);
  if (overloaded) return overloaded;
  const value = toArithmetic(m, decay(m, given), operand);
  if (operator === '!') return not(m, toCondition(m, value));
  const number = value.type.kind === 'pointer' ? undefined : asNumber(value);
  if (number) return applyUnary(m, operator, number);
  return operator === '+'
    ? value
    : m.unknown(originFrom(tracesOf(value), 'an overloaded operator is not followed'), UNKNOWN);
}

function evaluateLogical(m: Machine, { operator, left, right }: Of<'logical'>, scope: Scope): Value {
  const first = toCondition(m, evaluateNumber(m, left, scope));
  const second = () => toCondition(m, evaluateNumber(m, right, scope));
  if (knownTruth(m, first) === undefined && isPlain(right)) return connect(m, operator, first, second());
  return decide(m, first) === (operator === '||') ? truthValue(operator === '||') : second();
}

function evaluateComma(m: Machine, expression: Of<'comma'>, scope: Scope): Value {
  const { left, right } = expression;
  const discarded = evaluate(m, left, scope);
  const { value, place } = pass(m, right, scope);
  const isNumber =
    ['int', 'float', 'opaque'].includes(discarded.kind) && left.kind !== 'assign' && left.kind !== 'update';
  if (!isNumber || value.kind === 'aggregate') return place ? reference(place) : value;
  const earlier =
    'trace' in discarded && left.kind === 'comma' && discarded.trace.kind === 'comma' ? discarded.trace.count : 1;
  return retraced(value, (inner) => ({
    kind: 'comma',
    value: inner.value,
    inner,
    node: expression,
    count: earlier + 1,
    shaped: false,
  }));
}

function evaluateSizeof(m: Machine, expression: Of<'sizeof'>, scope: Scope): Value {
  const { operator, operand } = expression;
  const entity = operand.kind === 'name' ? resolveName(operand, scope) : undefined;
  let size: number | undefined;
  if (operator === 'sizeof...') {
    const local = entity?.kind === 'local' ? m.state.cells[entity.slot]?.value : undefined;
    const pack = entity?.kind === 'argument' ? entity.value : local;
    size = pack?.kind === 'pack' || pack?.kind === 'list' ? pack.items.length : undefined;
  } else if (operand.kind !== 'string') {
    const named = isTypeSyntax(operand) ? resolveType(operand, scope) : entity && typeOfEntity(entity);
    // A variable may ask for more alignment than its type does.
    const type = named ?? (operator === 'sizeof' && !isTypeSyntax(operand) ? staticType(m, operand, scope) : UNKNOWN);
    const bytes = layoutOf(type)?.[operator === 'sizeof' ? 'size' : 'alignment'];
    if (bytes !== undefined) {
      const measured = { node: expression, name: typeName(innermost(type)) };
      const trace = { kind: 'literal', value: bytes, node: undefined, measured } as const;
      return { kind: 'int', type: SIZE, operand: BigInt(bytes), trace };
    }
  }
  if (size !== undefined) return constant(BigInt(size), SIZE);
  const text = textOf(expression);
  const undeclared = operand.kind === 'name' && !entity ? plainName(operand) : undefined;
  const why = undeclared ? m.survey.undeclared.why(undeclared) : `the type in \`${text}\` is not fully known`;
  return asConstant(m.unknownInt(lost(text, why), SIZE, [], { min: 0n, max: BigInt(Number.MAX_SAFE_INTEGER) }));
}
