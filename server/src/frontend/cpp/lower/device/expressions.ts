import { isComparison } from '../../../../domain/comparisons';
import { BOOL } from '../../../../domain/integers';
import { choice, constant, FALSE, not, operation, TRUE, valueOf, type Term } from '../../../../ir/device/terms';
import type { Expression } from '../../ast';
import { sharedSpanOf } from '../../locate';
import { layoutOf } from '../../semantics/layout';
import { resolveType } from '../../semantics/lookup';
import type { Scope } from '../../semantics/scope';
import { isTypeSyntax } from '../../semantics/syntax-queries';
import { INT, NULL_POINTER, pointerTo, SIZE, UNKNOWN as UNKNOWN_TYPE, VOID } from '../../semantics/types';
import { callMethod, lowerCall } from './calls';
import { giveUp } from './give-up';
import { closureOf, convert, initialised } from './initialise';
import { KERNEL_LABEL, type Lowering, type Operand } from './lowering';
import {
  access,
  converted,
  data,
  forget,
  lend,
  read,
  referenceTo,
  store,
  truthOf,
  value,
  type Value,
} from './operands';
import { applyBinary, commonType } from './operators';
import { asCompilerKnowsIt, elementOf, lowerName, memberOf, pointee } from './places';

type Of<Kind> = Extract<Expression, { kind: Kind }>;

const SMALL_DECIMAL = /^(?:0|[1-9]\d{0,8})$/;
const FRACTION = /^(?!0x).*[.e]/i;

/** `assert(i < n)` says that the grid fits exactly, where a guard says that it may not. */
const isAsserted = ({ tokens, to }: Expression): boolean => tokens[to - 1]!.expansion?.macro === 'assert';

export function lower(l: Lowering, expression: Expression, scope: Scope): Operand {
  l.enter();
  const operand = dispatch(l, expression, scope);
  l.leave();
  return operand;
}

export const lowerValue = (l: Lowering, expression: Expression, scope: Scope): Value =>
  read(l, lower(l, expression, scope));
export const lowerCondition = (l: Lowering, expression: Expression, scope: Scope): Term =>
  truthOf(lowerValue(l, expression, scope));

export function objectBefore(l: Lowering, { object, arrow }: Of<'member'>, scope: Scope): Operand {
  return arrow ? dereferenced(l, object, scope, object) : lower(l, object, scope);
}

function dereferenced(l: Lowering, pointer: Expression, scope: Scope, node: Expression): Operand {
  return pointer.kind === 'this' ? (l.frame.self ?? data()) : pointee(lowerValue(l, pointer, scope), node);
}

function dispatch(l: Lowering, expression: Expression, scope: Scope): Operand {
  switch (expression.kind) {
    case 'number':
      if (SMALL_DECIMAL.test(expression.text)) return value(INT, constant(Number(expression.text)));
      if (FRACTION.test(expression.text))
        return data(scope.program.builtinTypes[/f$/i.test(expression.text) ? 'float' : 'double']);
      return asCompilerKnowsIt(expression, scope) ?? data();
    case 'boolean':
      return value(BOOL, expression.value ? TRUE : FALSE);
    case 'null':
      return value(NULL_POINTER, FALSE);
    case 'character':
    case 'string':
      return data();
    case 'name':
      return lowerName(l, expression, scope);
    case 'this':
      return addressOf(l, l.frame.self ?? data(), expression);
    case 'member':
      return memberOf(objectBefore(l, expression, scope), expression.member.name, expression);
    case 'index': {
      const [whole, index] = [lower(l, expression.object, scope), lowerValue(l, expression.index, scope)];
      return whole.type.kind === 'record'
        ? callMethod(l, whole, { name: 'operator[]', args: undefined }, [index], expression, scope)
        : elementOf(l, whole, index, expression);
    }
    case 'unary':
      return lowerUnary(l, expression, scope);
    case 'binary': {
      const { operator, left, right } = expression;
      const span = isComparison(operator) && !isAsserted(expression) ? sharedSpanOf(expression) : undefined;
      return applyBinary(operator, lowerValue(l, left, scope), lowerValue(l, right, scope), span);
    }
    case 'logical':
      return lowerLogical(l, expression, scope);
    case 'conditional':
      return lowerConditional(l, expression, scope);
    case 'comma':
      lower(l, expression.left, scope);
      return lower(l, expression.right, scope);
    case 'assign':
    case 'update':
      return lowerAssignment(l, expression, scope);
    case 'cast':
      return convert(l, lower(l, expression.operand, scope), resolveType(expression.type, scope), expression);
    case 'construct':
      return initialised(l, resolveType(expression.type, scope), expression.init, scope, expression);
    case 'sizeof':
      return lowerSizeof(l, expression, scope);
    case 'call':
      return lowerCall(l, expression, scope);
    case 'lambda':
      return closureOf(l, expression, scope);
    case 'braces':
      for (const item of expression.items) lend(l, lowerValue(l, item.value, scope), expression);
      return data();
    case 'throw':
      l.emit({ kind: 'leave', label: KERNEL_LABEL });
      return data(VOID);
    default:
      giveUp(l, expression, scope);
      return data();
  }
}

function addressOf(l: Lowering, operand: Operand, node: Expression): Value {
  if (operand.kind === 'memory') return { ...value(pointerTo(operand.type), operand.address), target: operand };
  lend(l, operand, node);
  forget(l, operand, true);
  return data(pointerTo(operand.type));
}

function lowerUnary(l: Lowering, expression: Of<'unary'>, scope: Scope): Operand {
  const { operator, operand } = expression;
  switch (operator) {
    case '*':
      return dereferenced(l, operand, scope, expression);
    case '&':
      return addressOf(l, lower(l, operand, scope), expression);
    case '!':
      return value(BOOL, not(lowerCondition(l, operand, scope)));
    default:
      return applyBinary(
        operator === '+' ? '+' : '-',
        value(INT, constant(operator === '~' ? -1 : 0)),
        lowerValue(l, operand, scope),
      );
  }
}

function lowerSizeof(l: Lowering, expression: Of<'sizeof'>, scope: Scope): Operand {
  const { operator, operand } = expression;
  const known = asCompilerKnowsIt(expression, scope);
  if (known || operator !== 'sizeof' || isTypeSyntax(operand)) return known ?? data(SIZE);
  let type = UNKNOWN_TYPE as Operand['type'];
  l.collect(() => ({ type } = lower(l, operand, scope)));
  return value(SIZE, constant(layoutOf(type)?.size ?? NaN));
}

function lowerLogical(l: Lowering, { operator, left, right }: Of<'logical'>, scope: Scope): Operand {
  const first = l.pinned(lowerCondition(l, left, scope));
  const goesOn = operator === '&&' ? first : not(first);
  if (valueOf(goesOn) === 0) return value(BOOL, first);
  // It is assigned on both paths, so that what the second test reads is guarded by the first.
  let second = FALSE;
  const then = l.collect(() => (second = lowerCondition(l, right, scope)));
  if (then.length > 0) {
    const variable = l.newVariable('', FALSE);
    l.emit({
      kind: 'if',
      condition: goesOn,
      then: [...then, { kind: 'assign', variable, value: second }],
      otherwise: [],
    });
    second = variable;
  }
  return value(BOOL, operation(operator === '&&' ? 'and' : 'or', first, second));
}

function lowerConditional(l: Lowering, expression: Of<'conditional'>, scope: Scope): Operand {
  const condition = lowerCondition(l, expression.condition, scope);
  if (condition.kind === 'constant')
    return lower(l, condition.value === 0 ? expression.otherwise : expression.then, scope);

  const results: Value[] = [];
  const [then = [], otherwise = []] = [expression.then, expression.otherwise].map((arm) =>
    l.collect(() => {
      const operand = lower(l, arm, scope);
      if (operand.kind === 'object') lend(l, operand, arm);
      results.push(read(l, operand));
    }),
  );
  const type = commonType(results[0]!.type, results[1]!.type);
  const [yes, no] = results.map((result) => converted(result, type)) as [Term, Term];
  if (then.length + otherwise.length === 0 && type.kind !== 'pointer') return value(type, choice(condition, yes, no));
  const variable = l.newVariable('');
  then.push({ kind: 'assign', variable, value: yes });
  otherwise.push({ kind: 'assign', variable, value: no });
  l.emit({ kind: 'if', condition, then, otherwise });
  return value(type, variable);
}

function lowerAssignment(l: Lowering, expression: Of<'assign' | 'update'>, scope: Scope): Operand {
  const isUpdate = expression.kind === 'update';
  const operator = isUpdate ? (expression.operator === '++' ? '+' : '-') : expression.operator;
  const source = isUpdate ? value(INT, TRUE) : lower(l, expression.value, scope);
  const written = isUpdate ? expression.operand : expression.target;
  // Which variable it writes is not followed.
  if (written.kind === 'conditional') giveUp(l, written, scope);
  const target = lower(l, written, scope);
  if (!operator) {
    store(l, target, convert(l, source, target.type, expression), expression);
    return target.kind === 'memory' ? data(target.type) : target;
  }
  const change = read(l, source);
  if (target.kind === 'memory') {
    access(l, 'update', target);
    return data(target.type);
  }
  const before = read(l, target);
  const result = isUpdate && !expression.prefix ? referenceTo(l, before) : target;
  store(l, target, applyBinary(operator, before, change), expression);
  return result;
}
