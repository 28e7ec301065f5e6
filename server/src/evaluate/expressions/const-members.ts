import type { FunctionDeclaration, Initializer } from '../../frontend/cpp/ast';
import { typeOfField } from '../../frontend/cpp/semantics/records';
import type { FieldEntity } from '../../frontend/cpp/semantics/scope';
import {
  argumentsOf,
  isConstType,
  lastName,
  mentionsAny,
  mentionsOf,
} from '../../frontend/cpp/semantics/syntax-queries';
import type { Machine } from '../machine';
import { labelled, tracesOf } from '../values/provenance';
import { sameValue } from '../values/signature';
import type { Value } from '../values/values';
import { constructorsOf } from './constructors';
import { evaluateAlone } from './globals';
import { initialise } from './initialise';

const VARIES = 'is not the same in every object';

/** The member's initialiser, if it names no parameter. */
function initialiserIn(
  { body, memberInits, parameters, name }: FunctionDeclaration,
  field: FieldEntity,
): Initializer | undefined {
  if (!body || memberInits.some((init) => lastName(init.name) === lastName(name))) return undefined;
  const init = memberInits.find((one) => lastName(one.name) === field.name)?.init ?? field.declaration.init;
  const names = new Set(parameters.map((parameter) => parameter.name?.text ?? '')).add('this');
  return argumentsOf(init).some((argument) => mentionsAny(argument, names)) ? undefined : init;
}

/** It gives the member no value that another constructor did not. */
function onlyCopies(constructor: FunctionDeclaration): boolean {
  const { specifiers, parameters } = constructor;
  return specifiers.has('delete') || (specifiers.has('default') && parameters.length === 1);
}

function valueInAll(m: Machine, field: FieldEntity): Value | string {
  const { scope, declaration } = field;
  const record = scope.record?.declaration;
  const constructors = scope.record && constructorsOf(scope.record);
  const mayHideMore = record?.members?.some(({ kind }) => kind === 'using' || kind === 'unparsed');
  if (!constructors || mayHideMore) return VARIES;
  const values = constructors.overloads
    .filter((one) => !onlyCopies(one.declaration))
    .map((one) => {
      const init = initialiserIn(one.declaration, field);
      const readsMember = argumentsOf(init).some((part) =>
        [...mentionsOf(part)].some((name) => scope.names.get(name)?.kind === 'field'),
      );
      return init && !readsMember
        ? evaluateAlone(m, () => initialise(m, typeOfField(field), ...m.code.initialiser(init).in(scope), declaration))
        : undefined;
    });
  const [first] = values;
  const traces = first ? tracesOf(first) : [];
  const isFixed = first && traces.length > 0 && traces.every(({ value }) => value !== null);
  return isFixed && values.every((value) => value && sameValue(value, first))
    ? labelled(first, m.code.definition(declaration).code.label)
    : VARIES;
}

/** The constant that every constructor gives a `const` member, and that an object out of sight therefore has too. */
export function fixedValueOf(m: Machine, field: FieldEntity): Value | undefined {
  if (field.irregular || !isConstType(field.declaration.type)) return undefined;
  const value = m.initialValues.once(field, () => valueInAll(m, field));
  return typeof value === 'string' ? undefined : value;
}
