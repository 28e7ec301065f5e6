import type { Label } from '../../../../domain/trace';
import type * as ast from '../../ast';
import { opensWithParenthesis, textOf } from '../../locate';
import { isTypeSyntax, lastName } from '../../semantics/syntax-queries';
import { type Callee, type Expression, type ExpressionOf, isNamed, type Named } from './code';
import { lowerExpression, lowerMember, lowerName, macroOf } from './expressions';
import type { Lowering } from './lowering';

/** Each optional argument doubles the paths through a call, so past this many they are joined one by one. */
const MAX_OPTIONALS_KEPT_APART = 3;

const isNothing = (arm: ast.Expression): boolean => arm.kind === 'null' || (arm.kind === 'number' && arm.text === '0');

/** As `bias ? bias->data() : nullptr`. */
const isOptional = (argument: ast.Expression): boolean =>
  argument.kind === 'conditional' && (isNothing(argument.then) || isNothing(argument.otherwise));

export function lowerArguments(l: Lowering, args: readonly ast.Expression[]): Expression[] {
  const joins = args.length > MAX_OPTIONALS_KEPT_APART && args.filter(isOptional).length > MAX_OPTIONALS_KEPT_APART;
  return args.map((source): Expression => {
    const operand = lowerExpression(l, source);
    return joins && isOptional(source)
      ? { kind: 'joined', source, sight: l.sight, isPlain: false, macro: undefined, operand }
      : operand;
  });
}

function numbersIn(l: Lowering, callee: ast.Expression): Expression[] {
  const args = callee.kind === 'name' ? (callee.parts.at(-1)?.args ?? []) : [];
  return args
    .flatMap((argument) => (isTypeSyntax(argument) ? [] : lowerExpression(l, argument)))
    .filter(({ isPlain }) => isPlain);
}

function lowerCallee(l: Lowering, name: ast.Name): Callee {
  const { parts } = name;
  const allTypeArguments = l.typeArguments(parts);
  return {
    target: lowerName(l, name),
    name: lastName(name),
    qualifier: parts.at(-2)?.name,
    isOpen: parts.length === 1 && !name.global && !opensWithParenthesis(name),
    typeArguments: parts.length === 1 ? allTypeArguments : l.typeArguments(parts.slice(-1)),
    allTypeArguments,
    numbers: numbersIn(l, name),
  };
}

export function lowerCall(l: Lowering, source: ast.Call, macro: Label | undefined): Expression {
  const { sight } = l;
  const { callee } = source;
  const args = lowerArguments(l, source.args);
  if (callee.kind === 'name')
    return { kind: 'call', source, sight, isPlain: false, macro, callee: lowerCallee(l, callee), args };
  return callee.kind === 'member'
    ? { kind: 'method-call', source, sight, isPlain: false, macro, method: lowerMember(l, callee), args }
    : { kind: 'indirect-call', source, sight, isPlain: false, macro, target: lowerExpression(l, callee), args };
}

export const lowerLaunch = (l: Lowering, source: ast.LaunchExpression): ExpressionOf<'launch'> => ({
  kind: 'launch',
  source,
  sight: l.sight,
  isPlain: false,
  macro: macroOf(source),
  kernel: lowerExpression(l, source.kernel),
  numbers: numbersIn(l, source.kernel),
  config: lowerArguments(l, source.config),
  args: lowerArguments(l, source.args),
});

const isStandard = ({ name, qualifier, target }: Callee, wanted: string): boolean =>
  name === wanted && qualifier === 'std' && target.source.parts.length === 2;

/** Of `std::tie(grid, block)`. */
export function tiedBy(target: Expression): (Expression | undefined)[] | undefined {
  if (target.kind !== 'call' || !isStandard(target.callee, 'tie') || !target.args.every(({ isPlain }) => isPlain))
    return undefined;
  return target.args.map((part) => (textOf(part.source) === 'std::ignore' ? undefined : part));
}

/** The `args` of `std::forward<Args>(args)`. */
export function forwardedBy(pattern: Expression): Named | undefined {
  const [only, other] = pattern.kind === 'call' && isStandard(pattern.callee, 'forward') ? pattern.args : [];
  return !other && only && isNamed(only) ? only : undefined;
}
