import { serialOf } from '../../common/attached';
import { textOf } from '../../frontend/cpp/locate';
import type { Expression, ExpressionOf, Member, Named } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { applyArguments } from '../../frontend/cpp/semantics/lookup';
import { soleInstance } from '../../frontend/cpp/semantics/overloads';
import { typeOfField } from '../../frontend/cpp/semantics/records';
import type { Entity, FieldEntity, Functions, Local, VariableEntity } from '../../frontend/cpp/semantics/scope';
import { isConstant, isConstType, lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { LONG, type TemplateValue, UNKNOWN, withoutReference } from '../../frontend/cpp/semantics/types';
import { lookUpMember } from '../../frontend/cpp/semantics/visibility';
import { INDEX_NAMES } from '../../library/device-functions';
import type { TokenRange } from '../../source/token';
import { callMethod } from '../calls/calls';
import type { Machine } from '../machine';
import { errorCodeNamed } from '../memory/library-values';
import { decay, partPlace, passedPlace, peek, pointee, read, staticTypeAt } from '../memory/memory';
import { offsetPointer } from '../memory/pointers';
import { asNumber, toInt } from '../values/arithmetic';
import { asConstant, labelled } from '../values/provenance';
import {
  constant,
  functionValue,
  type Int,
  lost,
  type Passed,
  type Place,
  placeOfValue,
  type Value,
  valueOfUnknown,
} from '../values/values';
import { constructorsOf } from './constructors';
import { compute, pass } from './expressions';
import { enumeratorValue, evaluateAlone } from './globals';
import { initialValueOf } from './initialise';

const MAX_ARROWS = 4;

/** The place that an expression names; for a value that has none, a temporary. */
export function locate(m: Machine, node: Expression, env: Environment): Place {
  m.step();
  m.nesting++;
  const place = placeNamedBy(m, node, env) ?? asPlace(compute(m, node, env));
  m.nesting--;
  return place;
}

export const asPlace = (value: Value): Place => (value.kind === 'reference' ? value.place : placeOfValue(value));

/** Undefined for an expression that computes a value. */
export function placeNamedBy(m: Machine, node: Expression, env: Environment): Place | undefined {
  switch (node.kind) {
    case 'variable':
    case 'name': {
      const entity = env.entityOf(node);
      return (entity && placeOfEntity(m, entity, node.source)) ?? placeOfValue(unresolved(m, node, env));
    }
    case 'member':
      return memberPlace(m, node, env);
    case 'element':
      return elementPlace(m, node, env);
    case 'pointee': {
      const operand = pass(m, node.pointer, env);
      if (operand.value.type.kind === 'record') return applyOwnOperator(m, 'operator*', operand, node.source);
      const pointer = decay(m, operand);
      return pointer.kind === 'function' || pointer.kind === 'closure' ? placeOfValue(pointer) : pointee(m, pointer);
    }
    default:
      return undefined;
  }
}

const applyOwnOperator = (m: Machine, name: string, { value, place }: Passed, node: TokenRange): Place =>
  asPlace(callMethod(m, place ?? placeOfValue(value), name, [], node));

function pointerBefore(m: Machine, object: Expression, env: Environment): Value {
  let operand = pass(m, object, env);
  // What a class's own `->` gives may have one in turn.
  for (let i = 0; i < MAX_ARROWS && operand.value.type.kind === 'record'; i++)
    operand = passedPlace(m, applyOwnOperator(m, 'operator->', operand, object.source), object.source);
  return decay(m, operand);
}

export const objectOf = (m: Machine, { object, isIndirect }: Member, env: Environment): Place =>
  isIndirect ? pointee(m, pointerBefore(m, object, env)) : locate(m, object, env);

function memberPlace(m: Machine, node: ExpressionOf<'member'>, env: Environment): Place {
  const { name, typeArguments } = node.member;
  const object = objectOf(m, node.member, env);
  const type = staticTypeAt(m, object);
  const found = type.kind === 'record' ? lookUpMember(name, type.members) : undefined;
  const member = found && applyArguments(found, env.argumentsOf(typeArguments));
  if (member?.kind === 'field') return fieldPlace(m, object, member);
  return (member && placeOfEntity(m, member, node.source)) ?? partPlace(object, name);
}

/** A const member's default, for an object that was not seen being made, if no constructor gives it another value. */
function fixedValue(m: Machine, object: Place, field: FieldEntity): Value | undefined {
  const { name, scope } = field;
  const whole = peek(m, object);
  const constructors = (scope.record && constructorsOf(scope.record)?.overloads) ?? [];
  const mayOverride = constructors.some(
    ({ declaration: { body, specifiers, memberInits } }) =>
      (!body && !specifiers.has('default') && !specifiers.has('delete')) ||
      memberInits.some((init) => lastName(init.name) === name),
  );
  if (mayOverride || whole.kind !== 'aggregate' || whole.parts.has(name) || object.root.kind !== 'heap')
    return undefined;
  return evaluateAlone(m, () => initialValueOf(m, field, typeOfField(field)));
}

export function fieldPlace(m: Machine, object: Place, field: FieldEntity): Place {
  const { declaration, name } = field;
  const part = partPlace(object, name);
  const place = declaration.specifiers.has('mutable') ? { ...part, constant: false } : part;
  const fixed = declaration.init && isConstType(declaration.type) ? fixedValue(m, object, field) : undefined;
  if (fixed) return placeOfValue(fixed);
  if (typeOfField(field).kind !== 'reference') return place;
  const stored = peek(m, place);
  if (stored.kind === 'reference') return stored.place;
  const type = withoutReference(typeOfField(field));
  return {
    root: { kind: 'heap', pointer: m.freshTerm(lost(name, `\`${name}\` is a reference`), UNKNOWN), type },
    path: [],
    constant: false,
  };
}

function elementPlace(m: Machine, node: ExpressionOf<'element'>, env: Environment): Place {
  const object = locate(m, node.object, env);
  const subscript = pass(m, node.index, env);
  const whole = peek(m, object);
  if (whole.type.kind === 'record') return asPlace(callMethod(m, object, 'operator[]', [subscript], node.source));
  const number = asNumber(subscript.value);
  const index = number?.kind === 'int' ? number : toInt(m, subscript.value, LONG);
  const step = typeof index.operand === 'bigint' ? `${index.operand}` : index.operand;
  if (whole.kind === 'aggregate' || (whole.kind === 'opaque' && whole.type.kind === 'unknown'))
    return pickedBy(index, partPlace(object, step));
  const start = decay(m, { value: read(m, object), place: object, node: undefined });
  return pickedBy(index, pointee(m, offsetPointer(m, start, index)));
}

/** A test of `allowed[i]` is one of `i`, and a test of `i` one of `sizes[i]`. That matters where `i` is a constant. */
const pickedBy = ({ trace }: Int, element: Place): Place =>
  trace.value === null || trace.kind === 'literal' ? element : { ...element, pickedBy: trace };

function valueOfFunctions(m: Machine, functions: Functions): Value {
  m.findings.coverage.reached.add(functions.name);
  return functionValue(functions, soleInstance(functions));
}

function valueOfArgument(m: Machine, value: TemplateValue, node: TokenRange): Value {
  const name = textOf(node);
  if (value.kind === 'constant')
    return labelled(constant(value.value, value.type), {
      name,
      role: 'variable',
      identity: value,
      at: node,
      expression: undefined,
      isTemplateParameter: true,
    });
  if (value.kind === 'entity' && value.entity.kind === 'functions') return valueOfFunctions(m, value.entity);
  const origin = () => lost(name, `\`${name}\` is a template parameter whose value is not in sight`);
  return asConstant(valueOfUnknown(m.namedTerm(`argument ${serialOf(value)}`, UNKNOWN, origin), UNKNOWN));
}

export function placeOfVariable(m: Machine, entity: Local | VariableEntity | FieldEntity): Place {
  switch (entity.kind) {
    case 'local': {
      const cell = m.state.cells[entity.slot];
      const bound = cell?.local === entity && cell.value.kind === 'reference' ? cell.value.place : undefined;
      return bound ?? { root: entity, path: [], constant: entity.constant };
    }
    case 'variable':
      m.findings.coverage.reached.add(lastName(entity.declaration.name));
      return { root: entity, path: [], constant: isConstant(entity.declaration) };
    case 'field':
      if (m.self) return fieldPlace(m, pointee(m, m.self), entity);
      return placeOfValue(m.unknown(lost(entity.name, `\`${entity.name}\` is a member`), typeOfField(entity)));
  }
}

/** Undefined for a type or a namespace. */
export function placeOfEntity(m: Machine, entity: Entity, node: TokenRange): Place | undefined {
  switch (entity.kind) {
    case 'local':
    case 'variable':
    case 'field':
      return placeOfVariable(m, entity);
    case 'enumerator':
      return placeOfValue(enumeratorValue(m, entity));
    case 'argument':
      return placeOfValue(valueOfArgument(m, entity.value, node));
    case 'functions':
      return placeOfValue(valueOfFunctions(m, entity));
    default:
      return undefined;
  }
}

function unresolved(m: Machine, node: Named, env: Environment): Value {
  const { source } = node;
  const name = textOf(source);
  if (INDEX_NAMES.has(name))
    return m.unknown(lost(name, `\`${name}\` is known only inside the running kernel`), m.index.dim3);
  m.findings.coverage.reached.add(lastName(source));
  const code = errorCodeNamed(m, name);
  if (code) return code;
  // It may be a variable that is out of sight, so two readings need not agree.
  const why = env.isInUnknownType(node)
    ? `\`${name}\` is a member of a type that is not known`
    : m.survey.undeclared.why(name);
  const value = m.unknown(lost(name, why), UNKNOWN);
  const isTrait = source.parts.some(({ args }) => args);
  return isTrait ? asConstant(value) : value;
}
