import { isComparison } from '../../domain/comparisons';
import type { Expression } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { resolveType } from '../../frontend/cpp/semantics/lookup';
import type { FunctionEntity } from '../../frontend/cpp/semantics/scope';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { sameType, type Type, UNKNOWN, withoutReference } from '../../frontend/cpp/semantics/types';
import { lookUpMember } from '../../frontend/cpp/semantics/visibility';
import { callFunctions, callMethod, withAssociated } from '../calls/calls';
import { callUnseen } from '../calls/unseen-calls';
import type { Machine } from '../machine';
import { type Passed, placeOfValue, type Value } from '../values/values';

const isClass = ({ value }: Passed): boolean => value.type.kind === 'record';
const isEnumeration = ({ value: { type } }: Passed): boolean => type.kind === 'int' && type.enumerators !== undefined;

/** With no class among the operands, only such a function takes the built-in operator's place. */
const takesEnumeration = ({ declaration, scope }: FunctionEntity, operands: readonly Passed[]): boolean =>
  declaration.parameters.some(({ type }, i) => {
    const operand = operands[i];
    return (
      operand && isEnumeration(operand) && sameType(withoutReference(resolveType(type, scope)), operand.value.type)
    );
  });

const hasFriend = (type: Type, name: string): boolean =>
  type.kind === 'record' &&
  (type.declaration.members ?? []).some(
    (member) => member.kind === 'function' && member.specifiers.has('friend') && lastName(member.name) === name,
  );

/** From C++20 on, `==` and `<=>` also serve the other comparisons, and with their operands exchanged. */
function rewrites(type: Type, operator: string): boolean {
  if (type.kind !== 'record' || !isComparison(operator)) return false;
  const name = operator === '==' || operator === '!=' ? 'operator==' : 'operator<=>';
  return hasFriend(type, name) || lookUpMember(name, type.members) !== undefined;
}

/** Undefined unless the program has an operator of its own for these operands. */
export function applyOverloaded(
  m: Machine,
  operator: string,
  operands: readonly [Passed, ...Passed[]],
  expression: Expression,
  env: Environment,
): Value | undefined {
  const hasClass = operands.some(isClass);
  if (!hasClass && !operands.some(isEnumeration)) return undefined;
  const name = `operator${operator}`;
  const node = expression.source;
  const [first, ...others] = operands;
  if (first.value.type.kind === 'record' && lookUpMember(name, first.value.type.members))
    return callMethod(m, first.place ?? placeOfValue(first.value), name, others, node);
  const functions = withAssociated(env.lookUp(name, expression), name, operands);
  if (functions?.kind === 'functions') {
    const overloads = hasClass
      ? functions.overloads
      : functions.overloads.filter((one) => takesEnumeration(one, operands));
    const result = overloads.length > 0 && callFunctions(m, { ...functions, overloads }, operands, node, undefined);
    if (result) return result;
  }
  if (!operands.some(({ value }) => hasFriend(value.type, name) || rewrites(value.type, operator))) return undefined;
  const why = 'an overloaded operator is not followed';
  return callUnseen(m, { name, qualifier: undefined, args: operands, node, result: UNKNOWN, why });
}
