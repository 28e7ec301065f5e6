import { memoised } from '../common/collections';
import type { Call, Expression, Initializer, Name, TypeSyntax } from '../frontend/cpp/ast';
import { argumentsOf, lastName, mentionsOf, occurrencesOf, plainName } from '../frontend/cpp/semantics/syntax-queries';
import { descendantsOf, type SyntaxNode } from '../frontend/cpp/semantics/walk';
import { namesViews } from '../library/names';
import { copiesBytes, describeLibraryCall, onlyComputes, takesByValue } from '../library/signatures';
import type { TokenRange } from '../source/token';
import type { UnitIndex } from './unit-index';
import { isMutableReference, parameterAt, recipientOf, writesArgument } from './written-parameters';

/** The variables of which an expression names the whole or a part. */
function rootsOf(expression: Expression): string[] {
  switch (expression.kind) {
    case 'name':
      return [lastName(expression)];
    case 'member':
      return expression.arrow ? [] : [expression.member.name, ...rootsOf(expression.object)];
    case 'index':
      return rootsOf(expression.object);
    case 'cast':
      return expression.type.kind === 'reference-type' || expression.type.kind === 'pointer-type'
        ? rootsOf(expression.operand)
        : [];
    case 'conditional':
      return [...rootsOf(expression.then), ...rootsOf(expression.otherwise)];
    case 'comma':
      return rootsOf(expression.right);
    default:
      return [];
  }
}

/** The names that are themselves assigned to or stepped. */
export const assignedIn = memoised((root: SyntaxNode): ReadonlySet<string> => {
  const targets = descendantsOf(root).map((node) =>
    node.kind === 'assign' ? node.target : node.kind === 'update' ? node.operand : undefined,
  );
  return new Set(targets.flatMap((target) => (target?.kind === 'name' ? [lastName(target)] : [])));
});

/** Of `T x(…)` and `T{…}`, what a constructor or a member takes by reference. */
function writtenByInitialising(
  type: TypeSyntax,
  init: Initializer | undefined,
  index: UnitIndex,
): readonly Expression[] {
  if (isMutableReference(type, index)) return argumentsOf(init);
  if (type.kind !== 'named-type' || !init) return [];
  const name = lastName(type.name);
  const hasConstructor = index.functionsNamed(name).length > 0 || !index.isTypeName(name);
  if (init.kind === 'arguments' || (init.value.kind === 'braces' && hasConstructor))
    return writtenByCall(name, type.name.parts.at(-2)?.name, argumentsOf(init), index);
  const members = init.value.kind === 'braces' ? index.membersOf(name) : [];
  const binds = members.some((member) => member.kind === 'variable' && isMutableReference(member.type, index));
  return binds ? argumentsOf(init) : [];
}

function writtenByCall(
  callee: string,
  qualifier: string | undefined,
  args: readonly Expression[],
  index: UnitIndex,
): Expression[] {
  const known = index.functionsNamed(callee, qualifier);
  if (known.length > 0)
    return args.filter((_, position) => known.some((one) => writesArgument(parameterAt(one, position)?.type, index)));
  return index.isTypeName(callee) || takesByValue(callee, qualifier, args.length) ? [] : [...args];
}

/**
 * For a statement, as `archive & x & y;` or `clamp(x, 1, 8);`. What is built in would do nothing there, so it is the
 * program's own, and takes them by reference.
 */
export function actsOnOperands(expression: Expression): boolean {
  if (expression.kind === 'call')
    return expression.callee.kind === 'name' && onlyComputes(plainName(expression.callee) ?? '');
  return expression.kind === 'binary' && expression.operator !== '<<' && expression.operator !== '>>';
}

/** As `sizes | std::views::reverse`, through which the left side can be written. */
export const pipesIntoView = (expression: Expression): boolean =>
  expression.kind === 'binary' && expression.operator === '|' && [...mentionsOf(expression.right)].some(namesViews);

export const callsOwn = (call: Expression, index: UnitIndex): boolean =>
  call.kind === 'call' && call.callee.kind === 'name' && index.functionsNamed(lastName(call.callee)).length > 0;

function operandsOf(chain: Expression): readonly Expression[] {
  if (chain.kind === 'call') return chain.args;
  const operands: Expression[] = [];
  let rest: Expression = chain;
  for (; rest.kind === 'binary' && actsOnOperands(rest); rest = rest.left) operands.push(rest.right);
  return [...operands, rest];
}

/** As in `set<&size>()` and `set<size>()`. A variable that is no constant can be there only as a reference. */
function globalsAmong({ parts }: Name, index: UnitIndex): Expression[] {
  return parts.flatMap(({ args = [] }) =>
    args.flatMap((argument) => {
      const named = argument.kind === 'unary' && argument.operator === '&' ? argument.operand : argument;
      return named.kind === 'name' && index.isMutableGlobal(lastName(named)) ? named : [];
    }),
  );
}

function writtenBy(node: SyntaxNode, index: UnitIndex): readonly Expression[] {
  switch (node.kind) {
    case 'expression':
      return actsOnOperands(node.expression) && !callsOwn(node.expression, index) ? operandsOf(node.expression) : [];
    case 'name':
      return globalsAmong(node, index);
    case 'assign':
      return [node.target];
    case 'update':
      return [node.operand];
    case 'unary':
      return node.operator === '&' ? [node.operand] : [];
    case 'binary':
      if (pipesIntoView(node)) return [node.left];
      return node.operator === '>>' && node.left.kind !== 'number' ? [node.right] : [];
    case 'range-loop':
      return isMutableReference(node.variable.type, index) ? [node.range] : [];
    case 'bindings':
      return isMutableReference(node.type, index) && node.value ? [node.value] : [];
    case 'variable':
    case 'construct':
    case 'new':
      return [
        ...(node.type.kind === 'named-type' ? globalsAmong(node.type.name, index) : []),
        ...writtenByInitialising(node.type, node.init, index),
      ];
    case 'lambda':
      return node.captures.flatMap(({ byReference, init }) => (byReference && init ? [init] : []));
    case 'function':
      return [
        ...node.parameters.flatMap(({ type, fallback }) => (fallback && writesArgument(type, index) ? [fallback] : [])),
        ...node.memberInits.flatMap(({ name, init }) => {
          const types: readonly TypeSyntax[] = index.typesOfField(lastName(name)) ?? [{ kind: 'named-type', name }];
          return types.flatMap((type) => writtenByInitialising(type, init, index));
        }),
      ];
    case 'call': {
      const { callee, args } = node;
      const recipient = callee.kind === 'name' && recipientOf(callee, index);
      if (recipient) return writtenByCall(lastName(recipient), recipient.parts.at(-2)?.name, args, index);
      if (callee.kind !== 'member') return args;
      const methods = index.functionsNamed(callee.member.name);
      const reads =
        callee.arrow ||
        (methods.length > 0
          ? methods.every(({ specifiers }) => specifiers.has('const'))
          : callee.member.name === 'size');
      return [...(reads ? [] : [callee.object]), ...writtenByCall(callee.member.name, undefined, args, index)];
    }
    default:
      return [];
  }
}

/** The addresses that a library's copy only reads, as in `cudaMemcpyToSymbol(size, &n, 4)`. */
function sourcesOfCopy({ callee, args }: Call, index: UnitIndex): Expression[] {
  const name = callee.kind === 'name' ? lastName(callee) : '';
  if (!copiesBytes(name) || index.functionsNamed(name).length > 0) return [];
  const library = describeLibraryCall(name, undefined, false);
  return args.filter((_, i) => library?.reads?.(i)).map((one) => (one.kind === 'cast' ? one.operand : one));
}

/** Every name that the code may write or hand out a way to write. Shadowing is ignored, which only adds names. */
export function mayWrite(root: SyntaxNode, index: UnitIndex): Set<string> {
  const names = new Set<string>();
  const nodes = descendantsOf(root);
  const returnsReference = nodes.some((node) => node.kind === 'function' && isMutableReference(node.result, index));
  const onlyRead = new Set<SyntaxNode>();
  for (const node of nodes) {
    // A call comes before its arguments.
    if (node.kind === 'call') for (const source of sourcesOfCopy(node, index)) onlyRead.add(source);
    if (node.kind === 'unary' && onlyRead.has(node)) continue;
    if (node.kind === 'unparsed') for (const name of mentionsOf(node)) names.add(name);
    const written = node.kind === 'return' && returnsReference && node.value ? [node.value] : writtenBy(node, index);
    for (const name of written.flatMap(rootsOf)) names.add(name);
  }
  return names;
}

function mayKeepPointers(callee: string): boolean {
  const library = describeLibraryCall(callee, undefined, false);
  return !library || library.keepsPointers === true;
}

/** The names after an `&`, unless it stands among the arguments of a library function that keeps no pointer. */
function addressesKeptBy({ tokens, from, to }: TokenRange): string[] {
  const operators = occurrencesOf('&', { tokens, from: from + 1, to: to - 1 });
  return operators.filter(({ callee }) => mayKeepPointers(callee)).map(({ at }) => tokens[at + 1]!.text);
}

const KEEPS_NO_REFERENCE: ReadonlySet<SyntaxNode['kind']> = new Set([
  'assign',
  'update',
  'binary',
  'unary',
  'expression',
]);

/** The names to which the code may keep or hand out a pointer or a reference. */
export function mayLend(root: SyntaxNode, index: UnitIndex): Set<string> {
  const binding = descendantsOf(root).filter(({ kind }) => !KEEPS_NO_REFERENCE.has(kind));
  return new Set([...addressesKeptBy(root), ...binding.flatMap((node) => writtenBy(node, index).flatMap(rootsOf))]);
}
