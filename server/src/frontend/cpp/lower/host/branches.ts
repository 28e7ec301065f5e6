import type { Failure } from '../../../../ir/host/statements';
import type * as ast from '../../ast';
import { lastName } from '../../semantics/syntax-queries';
import type { Arm, Branch, Handler, Statement } from './code';
import { slotFor } from './declarations';
import { lowerExpression, lowerName } from './expressions';
import type { Lowering } from './lowering';
import { lowerNested, lowerSequence, lowerStatement } from './statements';

type Source<Kind> = Extract<ast.Statement, { kind: Kind }>;

const isEmpty = (statement: ast.Statement): boolean => statement.kind === 'block' && statement.statements.length === 0;

/** The call that an expression begins with, also under a stream's `<<`. */
function leadingCall(expression: ast.Expression): ast.Call | undefined {
  let first = expression;
  while (first.kind === 'binary' && first.operator === '<<') first = first.left;
  return first.kind === 'call' ? first : undefined;
}

function lastCallIn(statements: readonly ast.Statement[]): ast.Call | undefined {
  const last = statements.findLast((one) => one.kind !== 'break' && !isEmpty(one));
  if (last?.kind === 'block') return lastCallIn(last.statements);
  return last?.kind === 'expression' ? leadingCall(last.expression) : undefined;
}

function failureOf({ library }: Lowering, branch: readonly ast.Statement[]): Failure | undefined {
  const call = lastCallIn(branch);
  const name = call && library.failureNamedBy(call);
  return call && name !== undefined ? { name, call, branch } : undefined;
}

function endingOf(l: Lowering, branch: ast.Statement): Branch['ending'] {
  let last: ast.Statement | undefined = branch;
  while (last?.kind === 'block' || (last?.kind === 'loop' && last.bodyFirst))
    last = last.kind === 'loop' ? last.body : last.statements.findLast((one) => !isEmpty(one));
  const expression = last?.kind === 'expression' ? last.expression : undefined;
  if (expression?.kind === 'throw') return 'throw';
  if (expression?.kind !== 'call' || expression.callee.kind !== 'name') return undefined;
  const { callee } = expression;
  return { target: lowerName(l, callee), name: lastName(callee), qualifier: callee.parts.at(-2)?.name };
}

function hasAlternatives(condition: ast.Expression, outcome: boolean): boolean {
  if (condition.kind === 'unary' && condition.operator === '!') return hasAlternatives(condition.operand, !outcome);
  if (condition.kind !== 'logical') return condition.kind === 'fold' || condition.kind === 'conditional';
  return (
    outcome === (condition.operator === '||') ||
    hasAlternatives(condition.right, outcome) ||
    hasAlternatives(condition.left, outcome)
  );
}

const lowerBranch = (l: Lowering, body: ast.Statement, condition: ast.Expression, outcome: boolean): Branch => ({
  body: lowerNested(l, body),
  ending: endingOf(l, body),
  failure: failureOf(l, [body]),
  hasAlternatives: hasAlternatives(condition, outcome),
});

/** Walks an `else if` chain in a loop, since it may be thousands of arms long. */
export function lowerIf(l: Lowering, first: Source<'if'>): Statement {
  const outer = l.sight;
  const arms: Arm[] = [];
  for (let source = first; ;) {
    const { sight } = l;
    const { condition, otherwise } = source;
    if (source.init) l.sight = sight.inner();
    arms.push({
      source,
      sight,
      init: source.init && lowerStatement(l, source.init),
      condition: lowerExpression(l, condition),
      isCompileTime: source.constexpr,
      then: lowerBranch(l, source.then, condition, true),
    });
    if (otherwise?.kind === 'if' && !l.gaps?.has(otherwise)) source = otherwise;
    else {
      const last = otherwise && lowerBranch(l, otherwise, condition, false);
      l.sight = outer;
      return { kind: 'if', source: first, sight: outer, arms, otherwise: last };
    }
  }
}

/** What a `switch` runs from one label up to the next that it does not share. */
function branchAt(statements: readonly ast.Statement[], label: number): readonly ast.Statement[] {
  let from = label;
  while (statements[from]?.kind === 'case') from++;
  let to = from;
  while (to < statements.length && statements[to]!.kind !== 'case') to++;
  return statements.slice(from, to);
}

export const lowerCase = (
  l: Lowering,
  source: Source<'case'>,
  all: readonly ast.Statement[],
  at: number,
): Statement => ({
  kind: 'case',
  source,
  sight: l.sight,
  value: source.value && lowerExpression(l, source.value),
  failure: failureOf(l, branchAt(all, at)),
});

/** False where a label lies inside a nested statement, as in Duff's device. */
const hidesNoCase = (statement: ast.Statement): boolean =>
  statement.kind !== 'block' || statement.statements.every((one) => one.kind !== 'case' && hidesNoCase(one));

export function lowerSwitch(l: Lowering, source: Source<'switch'>): Statement {
  const { sight } = l;
  return l.inBlock(() => ({
    kind: 'switch',
    source,
    sight,
    init: source.init && lowerStatement(l, source.init),
    subject: lowerExpression(l, source.condition),
    statements: lowerSequence(l, source.statements),
    isFlat: source.statements.every((one) => (one.kind === 'case' ? one.value?.kind !== 'unparsed' : hidesNoCase(one))),
  }));
}

/** What is thrown is not recorded, so only a handler for everything is known to be the one that runs. */
function catchesAll(parameter: ast.Parameter | undefined): boolean {
  let type = parameter?.type;
  while (type && 'inner' in type) type = type.inner;
  return !type || (type.kind === 'named-type' && lastName(type.name) === 'exception');
}

export function lowerTry(l: Lowering, source: Source<'try'>): Statement {
  const handlers = source.handlers.map(({ parameter, body }) =>
    l.inBlock((): Handler => ({
      exception: parameter?.name && { type: l.type(parameter.type), ...slotFor(l, parameter.name) },
      body: lowerStatement(l, body),
      catchesAll: catchesAll(parameter),
    })),
  );
  return { kind: 'try', source, sight: l.sight, body: lowerStatement(l, source.body), handlers };
}
