import { isComparison } from '../../domain/comparisons';
import { BOOL } from '../../domain/integers';
import { opensWithParenthesis } from '../../frontend/cpp/locate';
import { type Expression, type ExpressionOf, isNamed, type Named } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { resolveQualified, resolveType, typeOfEntity } from '../../frontend/cpp/semantics/lookup';
import { resolveOverload } from '../../frontend/cpp/semantics/overloads';
import {
  INT,
  qualified,
  type QualifiedType,
  type Type,
  UNKNOWN,
  withoutReference,
} from '../../frontend/cpp/semantics/types';
import type { Machine } from '../machine';
import { commonType } from '../values/arithmetic';
import { pass } from './expressions';

function resultType(m: Machine, { callee, args }: ExpressionOf<'call'>, env: Environment): Type {
  const entity = env.entityOf(callee.target);
  const types = () => args.map((argument) => staticType(m, argument, env));
  if (!entity) return /^(min|max)$/.test(callee.name) && args.length === 2 ? sharedType(types()) : UNKNOWN;
  const resolution = entity.kind === 'functions' ? resolveOverload(entity, types()) : undefined;
  const instance = resolution?.kind === 'chosen' ? resolution.instance : undefined;
  const result = instance?.declaration.result;
  return result ? withoutReference(resolveType(result, instance.scope)) : (typeOfEntity(entity) ?? UNKNOWN);
}

const sharedType = ([a = UNKNOWN, b = UNKNOWN]: readonly Type[]): Type => (a === b ? a : (commonType(a, b) ?? UNKNOWN));

/** The type of an expression that does not run: the operand of `sizeof`, or the arm that `?:` skips. */
export function staticType(m: Machine, expression: Expression, env: Environment): Type {
  m.step();
  if (expression.isPlain) {
    const value = m.explore(m.state, () => pass(m, expression, env).value)[0]?.value;
    return !value || (value.kind === 'int' && typeof value.operand !== 'bigint' && value.operand.loose)
      ? UNKNOWN
      : value.type;
  }
  const typeOf = (part: Expression): Type => {
    m.nesting++;
    const type = staticType(m, part, env);
    m.nesting--;
    return type;
  };
  switch (expression.kind) {
    case 'call':
      return resultType(m, expression, env);
    case 'convert':
    case 'construct':
      return withoutReference(env.typeOf(expression.type));
    case 'logical':
      return BOOL;
    case 'binary': {
      const { operator, left, right } = expression;
      if (isComparison(operator)) return BOOL;
      return commonType(typeOf(left), operator === '<<' || operator === '>>' ? INT : typeOf(right)) ?? UNKNOWN;
    }
    case 'unary':
      return expression.operator === '!' ? BOOL : (commonType(typeOf(expression.operand), INT) ?? UNKNOWN);
    case 'choice':
      return sharedType([typeOf(expression.then), typeOf(expression.otherwise)]);
    case 'assign':
    case 'update':
      return typeOf(expression.target);
    case 'sequence':
      return typeOf(expression.right);
    default:
      return UNKNOWN;
  }
}

const NEVER_A_REFERENCE = new Set<Expression['kind']>([
  'integer',
  'float',
  'literal',
  'measure',
  'construct',
  'allocate',
]);

/** Whether a name is declared as an object, and if so whether as a const one. */
function qualifierOfName(m: Machine, name: Named, env: Environment): QualifiedType['qualifier'] {
  const entity = opensWithParenthesis(name.source) ? undefined : env.entityOf(name);
  switch (entity?.kind) {
    case 'local': {
      // A reference that is bound to a temporary holds the temporary's value.
      const { token, slot, constant } = entity;
      const parameter = m.frame?.instance.declaration.parameters.find(({ name: own }) => own === token);
      const mayRefer = !token || constant || parameter?.type.kind === 'reference-type';
      return mayRefer || m.state.cells[slot]?.value.kind === 'reference' ? 'perhaps-reference' : undefined;
    }
    case 'variable':
    case 'field': {
      const { type, qualifier } = resolveQualified(entity.declaration.type, entity.scope);
      if (type.kind === 'reference') return 'perhaps-reference';
      return entity.declaration.specifiers.has('constexpr') ? 'const' : qualifier;
    }
    default:
      return entity ? undefined : 'perhaps-reference';
  }
}

/** What `decltype` gives. */
export function declaredType(m: Machine, expression: Expression, env: Environment): QualifiedType {
  const type = staticType(m, expression, env);
  if (isNamed(expression)) {
    const local = env.entityOf(expression);
    const held = local?.kind === 'local' && local.token ? m.state.cells[local.slot]?.value : undefined;
    const declared =
      held?.kind === 'reference' ? ({ kind: 'reference', inner: type, constant: held.place.constant } as const) : type;
    return qualified(declared, qualifierOfName(m, expression, env));
  }
  const isArithmetic =
    (type.kind === 'int' || type.kind === 'float') && ['binary', 'logical', 'unary'].includes(expression.kind);
  return qualified(type, isArithmetic || NEVER_A_REFERENCE.has(expression.kind) ? undefined : 'perhaps-reference');
}
