// Whether a kernel can take its threads in smaller blocks. Whatever is not recognised counts against it.
import { attached } from '../../common/attached';
import { intersects, kept } from '../../common/collections';
import type { Formula } from '../../domain/formula';
import type { AxisFreedom } from '../../domain/launch';
import type { Evaluator } from '../../evaluate/evaluator';
import type { Observation } from '../../evaluate/findings/observation';
import type { Body, Expression, FunctionDeclaration, Statement } from '../../frontend/cpp/ast';
import { resolveArgument } from '../../frontend/cpp/semantics/lookup';
import { lastName, looksLikeMacro, mentionsOf, plainName } from '../../frontend/cpp/semantics/syntax-queries';
import { lookUp } from '../../frontend/cpp/semantics/visibility';
import { descendantsOf, type SyntaxNode } from '../../frontend/cpp/semantics/walk';
import type { Triple } from '../../gpu/gpu';
import { INDEX_NAMES, isLibraryConstant, isPerThread } from '../../library/device-functions';
import type { Survey } from '../../survey/survey';
import { assignedIn } from '../../survey/writes';
import { sizeOf } from '../sizes';
import { type IndexUses, indexUsesIn } from './index-uses';
import type { Summary } from './summary';

/** With this many threads, and at most 64 along z, a block fits on every GPU whatever its registers. */
const ALWAYS_FITS = 256n;
const LONGEST_Z = 64n;
const MAX_FUNCTIONS = 40;
const MAX_BODY_TOKENS = 3000;

function mayNeedResizing({ launchBounds }: Summary, { grid, block }: Observation): boolean {
  if (grid.axes.some(({ operand }) => operand === 0n)) return true;
  const [x, y, z] = block.axes.map(({ operand }) => (typeof operand === 'bigint' ? operand : 0n));
  const threads = x! * y! * z!;
  return threads > ALWAYS_FITS || z! > LONGEST_Z || threads > (launchBounds?.maxThreads ?? Infinity);
}

function hasBranchOutOfSight({ tokens, from, to }: Body): boolean {
  const [first, last] = [tokens[from]!, tokens[to - 1]!];
  return first.file !== last.file || /#\s*(if|include)/.test(first.file.text.slice(first.start, last.end));
}

/** The names that the body calls; undefined if it may run code that has no name here. */
function calleesOf(
  { index, shared }: Survey,
  { body, template, parameters }: FunctionDeclaration,
): string[] | undefined {
  if (!body) return [];
  if (body.to - body.from > MAX_BODY_TOKENS || hasBranchOutOfSight(body) || shared.mayBeUsedIn(body)) return undefined;
  const nodes = descendantsOf(body.block());
  const templateNames = new Set(template?.map(({ name }) => name));
  const variables = new Set([
    ...parameters.map(({ name }) => name?.text),
    ...nodes.flatMap((node) => (node.kind === 'variable' ? lastName(node.name) : [])),
  ]);
  const isUnseenMacro = (name = ''): boolean =>
    looksLikeMacro(name) &&
    !isLibraryConstant(name) &&
    !templateNames.has(name) &&
    !variables.has(name) &&
    !lookUp(name, index.global);
  const types = new Set([...mentionsOf(body)].filter((name) => index.isTypeName(name)));
  if (types.size > 0 && intersects(types, index.namesReaching(INDEX_NAMES))) return undefined;

  const names: string[] = [];
  for (const node of nodes) {
    if (node.kind === 'unparsed' || (node.kind === 'name' && isUnseenMacro(plainName(node)))) return undefined;
    if (node.kind !== 'call') continue;
    const { callee } = node;
    const name = callee.kind === 'name' ? lastName(callee) : callee.kind === 'member' ? callee.member.name : undefined;
    if (name === undefined || variables.has(name)) return undefined;
    if (!types.has(name) && !templateNames.has(name)) names.push(name);
  }
  return names;
}

const functionsByKernel = attached((_: Survey) => new Map<string, readonly FunctionDeclaration[] | undefined>());

/** Every function that a launch of this name may run, overloads and specialisations included. */
const functionsBehind = (survey: Survey, kernel: string): readonly FunctionDeclaration[] | undefined =>
  kept(functionsByKernel(survey), kernel, () => findFunctionsBehind(survey, kernel));

function findFunctionsBehind(survey: Survey, kernel: string): FunctionDeclaration[] | undefined {
  const functions: FunctionDeclaration[] = [];
  const names = new Set([kernel]);
  for (const name of names) {
    const defined = survey.index.functionsNamed(name).filter(({ body }) => body);
    if (defined.length === 0 && !isPerThread(name)) return undefined;
    for (const declaration of defined) {
      const callees = functions.push(declaration) <= MAX_FUNCTIONS ? calleesOf(survey, declaration) : undefined;
      if (!callees) return undefined;
      for (const callee of callees) names.add(callee);
    }
  }
  return functions;
}

export const isSolitary = (survey: Survey, kernel: string): boolean => functionsBehind(survey, kernel) !== undefined;

const INERT = new Set(['declarations', 'variable', 'name', 'number', 'binary', 'logical', 'cast', 'member', 'sizeof']);

/** It touches no memory, so any thread may run it. */
const isInert = (node: SyntaxNode): boolean => descendantsOf(node).every(({ kind }) => INERT.has(kind));

const statementsOf = (statement: Statement): readonly Statement[] =>
  statement.kind === 'block' ? statement.statements : [statement];

const testsIn = (condition: Expression, operator: '&&' | '||'): Expression[] =>
  condition.kind === 'logical' && condition.operator === operator
    ? [...testsIn(condition.left, operator), ...testsIn(condition.right, operator)]
    : [condition];

/** The `n` of the `if (i < n)`, `if (i >= n) return` or grid-stride loop that governs all that the statements do. */
function boundIn(statements: readonly Statement[], uses: IndexUses, axis: number): Expression | undefined {
  const [first, ...rest] = statements.filter((statement) => !isInert(statement));
  const isLast = rest.every(({ kind }) => kind === 'return');
  if (first?.kind === 'loop') return isLast ? uses.strideBound(first, axis) : undefined;
  if (first?.kind !== 'if' || first.init || first.otherwise || !isInert(first.condition)) return undefined;

  const leaves = statementsOf(first.then)[0]?.kind === 'return';
  if (!leaves && !isLast) return undefined;
  const test = testsIn(first.condition, leaves ? '||' : '&&')
    .filter((part) => part.kind === 'binary')
    .find(({ operator, left }) => operator === (leaves ? '>=' : '<') && uses.isGlobalIndex(left, axis));
  return test?.right ?? boundIn(leaves ? rest : statementsOf(first.then), uses, axis);
}

/** A bound in the launch's terms, where it is a product of parameters and constants. */
function formulaOf(
  evaluator: Evaluator,
  { instance }: Summary,
  launch: Observation,
  bound: Expression,
): Formula | undefined {
  const { declaration, scope } = instance;
  const { aliases, declared } = indexUsesIn(declaration)!;
  const followed = new Set<Expression>();

  function convert(node: Expression): Formula | undefined {
    if (followed.size === followed.add(node).size) return undefined;
    if (node.kind === 'binary' && node.operator === '*') {
      const [left, right] = [convert(node.left), convert(node.right)];
      if (!left || !right) return undefined;
      const value = left.value === null || right.value === null ? null : left.value * right.value;
      return { kind: 'operation', operator: '*', operands: [left, right], operandSpans: undefined, value };
    }
    const name = node.kind === 'name' ? lastName(node) : '';
    if (declared.has(name)) return aliases.has(name) ? convert(aliases.get(name)!) : undefined;
    const position = declaration.parameters.findIndex((parameter) => parameter.name?.text === name);
    if (position >= 0) {
      const given = launch.args[position];
      const isKept = given?.kind === 'int' && !assignedIn(declaration).has(name);
      return isKept ? sizeOf(evaluator, given, launch.state).formula : undefined;
    }
    if (node.kind !== 'name' && node.kind !== 'number') return undefined;
    const constant = evaluator.alone(() => resolveArgument(node, scope));
    return constant?.kind === 'constant'
      ? { kind: 'literal', value: Number(constant.value), span: undefined }
      : undefined;
  }
  return convert(bound);
}

export function freedomOf(
  evaluator: Evaluator,
  summary: Summary,
  launch: Observation,
): Triple<AxisFreedom> | undefined {
  const { declaration } = summary.instance;
  const choosesItsBlock = summary.fixedBlock !== undefined || declaration.specifiers.has('__tile_global__');
  if (!declaration.body || choosesItsBlock || !mayNeedResizing(summary, launch)) return undefined;
  const name = lastName(declaration.name);
  const functions = functionsBehind(evaluator.survey, name);
  if (!functions) return undefined;

  const own = indexUsesIn(declaration)!;
  const all = [own, ...functions.flatMap((one) => indexUsesIn(one) ?? [])];
  const statements = declaration.body.block().statements;
  const on = (axis: number): AxisFreedom => {
    if (statements.every(isInert)) return { regroups: true, bound: { kind: 'literal', value: 0, span: undefined } };
    const bound = all.some(({ countsThreads }) => countsThreads) ? undefined : boundIn(statements, own, axis);
    return {
      regroups: all.every(({ tied }) => !tied.has(axis)),
      bound: bound && formulaOf(evaluator, summary, launch, bound),
    };
  };
  return [on(0), on(1), on(2)];
}
