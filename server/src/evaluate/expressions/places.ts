import { serialOf } from '../../common/collections';
import type { Expression } from '../../frontend/cpp/ast';
import { textOf } from '../../frontend/cpp/locate';
import { applyArguments, resolveName, typeOfEntity } from '../../frontend/cpp/semantics/lookup';
import { soleInstance } from '../../frontend/cpp/semantics/overloads';
import { typeOfField } from '../../frontend/cpp/semantics/records';
import type { Entity, FieldEntity, Functions, Scope } from '../../frontend/cpp/semantics/scope';
import { isConstType, lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { LONG, type TemplateValue, UNKNOWN, withoutReference } from '../../frontend/cpp/semantics/types';
import { lookUpMember } from '../../frontend/cpp/semantics/visibility';
import { INDEX_NAMES } from '../../library/device-functions';
import { isConstant } from '../../survey/variables';
import { callMethod } from '../calls/calls';
import type { Machine } from '../machine';
import { errorCodeNamed } from '../memory/library-values';
import { decay, partPlace, passedPlace, peek, pointee, read, staticTypeAt } from '../memory/memory';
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
import { initialValue, labelOf } from './initialise';
import { offsetPointer } from './operators';

type Member = Extract<Expression, { kind: 'member' }>;

const MAX_ARROWS = 4;

/** The place that an expression names; for a value that has none, a temporary. */
export function locate(m: Machine, expression: Expression, scope: Scope): Place {
  m.step();
  m.nesting++;
  const place = placeOf(m, expression, scope);
  m.nesting--;
  return place;
}

export const asPlace = (value: Value): Place => (value.kind === 'reference' ? value.place : placeOfValue(value));

function placeOf(m: Machine, expression: Expression, scope: Scope): Place {
  switch (expression.kind) {
    case 'name': {
      const entity = resolveName(expression, scope);
      return entity ? placeOfEntity(m, entity, expression) : placeOfValue(unresolved(m, expression, scope));
    }
    case 'member':
      return memberPlace(m, expression, scope);
    case 'index':
      return elementPlace(m, expression, scope);
    case 'unary': {
      if (expression.operator !== '*') break;
      const operand = pass(m, expression.operand, scope);
      if (operand.value.type.kind === 'record')
        return asPlace(applyOwnOperator(m, 'operator*', operand, expression, scope));
      const pointer = decay(m, operand);
      if (pointer.kind === 'function' || pointer.kind === 'closure') return placeOfValue(pointer);
      return pointee(m, pointer);
    }
    default:
  }
  return asPlace(compute(m, expression, scope));
}

const applyOwnOperator = (m: Machine, name: string, { value, place }: Passed, node: Expression, scope: Scope): Value =>
  callMethod(m, place ?? placeOfValue(value), { name, args: undefined }, [], node, scope);

function pointerBefore(m: Machine, { object }: Member, scope: Scope): Value {
  let operand = pass(m, object, scope);
  // What a class's own `->` gives may have one in turn.
  for (let i = 0; i < MAX_ARROWS && operand.value.type.kind === 'record'; i++) {
    const place = asPlace(applyOwnOperator(m, 'operator->', operand, object, scope));
    operand = passedPlace(m, place, object);
  }
  return decay(m, operand);
}

export const objectOf = (m: Machine, expression: Member, scope: Scope): Place =>
  expression.arrow ? pointee(m, pointerBefore(m, expression, scope)) : locate(m, expression.object, scope);

function memberPlace(m: Machine, expression: Member, scope: Scope): Place {
  const { name } = expression.member;
  const object = objectOf(m, expression, scope);
  const type = staticTypeAt(m, object);
  const found = type.kind === 'record' ? lookUpMember(name, type.members) : undefined;
  const member = found && applyArguments(found, expression.member, scope);
  if (member?.kind === 'field') return fieldPlace(m, object, member);
  return member ? placeOfEntity(m, member, expression) : partPlace(object, name);
}

/** A const member's default, for an object that was not seen being made, if no constructor gives it another value. */
function fixedValue(m: Machine, object: Place, field: FieldEntity): Value | undefined {
  const { name, declaration, scope } = field;
  const whole = peek(m, object);
  const constructors = (scope.record && constructorsOf(scope.record)?.overloads) ?? [];
  const mayOverride = constructors.some(
    ({ declaration: { body, specifiers, memberInits } }) =>
      (!body && !specifiers.has('default') && !specifiers.has('delete')) ||
      memberInits.some((init) => lastName(init.name) === name),
  );
  if (mayOverride || whole.kind !== 'aggregate' || whole.parts.has(name) || object.root.kind !== 'heap')
    return undefined;
  return evaluateAlone(m, () =>
    labelled(initialValue(m, declaration, typeOfField(field), scope), labelOf(declaration)),
  );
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

function elementPlace(m: Machine, expression: Extract<Expression, { kind: 'index' }>, scope: Scope): Place {
  const object = locate(m, expression.object, scope);
  const subscript = pass(m, expression.index, scope);
  const whole = peek(m, object);
  if (whole.type.kind === 'record')
    return asPlace(callMethod(m, object, { name: 'operator[]', args: undefined }, [subscript], expression, scope));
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

function valueOfArgument(m: Machine, value: TemplateValue, node: Expression): Value {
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

export function placeOfEntity(m: Machine, entity: Entity, node: Expression): Place {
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
    case 'enumerator':
      return placeOfValue(enumeratorValue(m, entity));
    case 'argument':
      return placeOfValue(valueOfArgument(m, entity.value, node));
    case 'functions':
      return placeOfValue(valueOfFunctions(m, entity));
    default:
      return placeOfValue(unresolved(m, node));
  }
}

/** As `Traits<T>::size`, where the template is in sight and `T` is not. */
function isInUnknownInstance(node: Expression, scope: Scope): boolean {
  if (node.kind !== 'name' || node.parts.length < 2) return false;
  const owner = resolveName({ ...node, parts: node.parts.slice(0, -1) }, scope);
  return owner !== undefined && typeOfEntity(owner)?.kind === 'unknown';
}

function unresolved(m: Machine, node: Expression, scope?: Scope): Value {
  const name = textOf(node);
  if (INDEX_NAMES.has(name))
    return m.unknown(lost(name, `\`${name}\` is known only inside the running kernel`), m.index.dim3);
  if (node.kind === 'name') m.findings.coverage.reached.add(lastName(node));
  const code = errorCodeNamed(m, name);
  if (code) return code;
  // It may be a variable that is out of sight, so two readings need not agree.
  const why =
    scope && isInUnknownInstance(node, scope)
      ? `\`${name}\` is a member of a type that is not known`
      : m.survey.undeclared.why(name);
  const value = m.unknown(lost(name, why), UNKNOWN);
  const isTrait = node.kind === 'name' && node.parts.some(({ args }) => args);
  return isTrait ? asConstant(value) : value;
}
