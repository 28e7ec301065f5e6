// From tree-sitter's nodes to our statements.
import type { Block, Expression, Handler, Import, MatchCase, Statement } from './ast';
import { readAll, readArguments, readExpression, readFunction, readTarget } from './expressions';
import { childAt, type Node } from './grammar';
import { namesIn } from './lexical';
import type { Reader } from './reader';

export function readBlock(r: Reader, block: Node | undefined): Block {
  return (block?.children ?? []).flatMap((node) =>
    node.isBroken ? unparsed(r, node) : (readStatement(r, node) ?? []),
  );
}

export function unparsed(r: Reader, node: Node): Statement {
  const span = r.spanOf(node);
  r.unparsed.push(span);
  return { kind: 'unparsed', ...span, names: [...new Set(namesIn(r.textOf(node)))] };
}

const blockIn = (r: Reader, clause: Node | undefined): Block =>
  readBlock(
    r,
    clause?.children.find(({ type }) => type === 'block'),
  );
const clauseOf = ({ children }: Node, type: string): Node | undefined => children.find((child) => child.type === type);

function readStatement(r: Reader, node: Node, decorators: readonly Expression[] = []): Statement | undefined {
  const span = r.spanOf(node);
  const { children } = node;
  const [first, second] = children as [Node, Node];
  const otherwise = (): Block => blockIn(r, clauseOf(node, 'else_clause'));
  switch (node.type) {
    case 'expression_statement':
      return readSimple(r, node);
    case 'if_statement':
      return readIf(
        r,
        node,
        children.filter(({ field }) => field === 'alternative'),
      );
    case 'while_statement':
      return {
        kind: 'while',
        ...span,
        condition: readExpression(r, first),
        ...r.repeated(() => blockIn(r, node)),
        otherwise: otherwise(),
      };
    case 'for_statement':
      return {
        kind: 'for',
        ...span,
        target: readTarget(r, first),
        iterable: readExpression(r, second),
        ...r.repeated(() => blockIn(r, node)),
        otherwise: otherwise(),
      };
    case 'try_statement': {
      const body = blockIn(r, node);
      const handlers = children.filter(({ type }) => type.startsWith('except')).map((clause) => readHandler(r, clause));
      return {
        kind: 'try',
        ...span,
        body,
        handlers,
        otherwise: otherwise(),
        last: blockIn(r, clauseOf(node, 'finally_clause')),
      };
    }
    case 'with_statement':
      return {
        kind: 'with',
        ...span,
        items: first.children.map((item) => readAliased(r, item.children[0]!)),
        body: blockIn(r, node),
      };
    case 'match_statement':
      return {
        kind: 'match',
        ...span,
        subject: readExpression(r, first),
        cases: (childAt(node, 'body')?.children ?? []).map((one) => readCase(r, one, children.length > 2)),
      };
    case 'return_statement':
      return { kind: 'return', ...span, value: children.length > 0 ? readExpression(r, first) : undefined };
    case 'assert_statement':
      return { kind: 'assert', ...span, condition: readExpression(r, first) };
    case 'raise_statement':
      return { kind: 'raise', ...span };
    case 'break_statement':
      return { kind: 'break', ...span };
    case 'continue_statement':
      return { kind: 'continue', ...span };
    case 'delete_statement':
      return { kind: 'delete', ...span, target: readTarget(r, first) };
    case 'global_statement':
    case 'nonlocal_statement':
      for (const name of children)
        r.outline.outer.set(r.textOf(name), node.type === 'global_statement' ? 'global' : 'nonlocal');
      return undefined;
    case 'decorated_definition':
      return readStatement(
        r,
        children.at(-1)!,
        children.slice(0, -1).map((decorator) => readExpression(r, decorator.children[0]!)),
      );
    case 'function_definition':
      r.outline.bound.add(r.textOf(first));
      return { kind: 'function', ...span, definition: readFunction(r, node, decorators, (body) => readBlock(r, body)) };
    case 'class_definition':
      return readClass(r, node, decorators);
    case 'import_statement':
    case 'import_from_statement':
      return { kind: 'import', ...span, imports: readImports(r, node) };
    case 'print_statement':
      r.hasPrintStatement ||= !clauseOf(node, 'chevron');
      return undefined;
    default:
      return undefined;
  }
}

function readSimple(r: Reader, node: Node): Statement {
  const span = r.spanOf(node);
  let [inner] = node.children as [Node];
  if (node.children.length > 1) {
    const items = readAll(
      r,
      node.children.filter(({ type }) => type !== ','),
    );
    return { kind: 'expression', ...span, value: { kind: 'tuple', ...span, items } };
  }
  if (inner.type === 'augmented_assignment') {
    const [left, operator, right] = inner.children as [Node, Node, Node];
    const target = readTarget(r, left);
    r.noteChanged(target);
    const value = {
      kind: 'binary',
      ...span,
      operator: operator.type.slice(0, -1),
      left: target,
      right: readExpression(r, right),
    } as const;
    return { kind: 'update', ...span, target, value };
  }
  if (inner.type !== 'assignment') return { kind: 'expression', ...span, value: readExpression(r, inner) };
  const isAnnotated = childAt(inner, 'type') !== undefined;
  const targets: Expression[] = [];
  while (inner.type === 'assignment') {
    targets.push(readTarget(r, inner.children[0]!));
    const right = childAt(inner, 'right');
    if (!right) return { kind: 'assign', ...span, targets, value: undefined, isAnnotated };
    inner = right;
  }
  return { kind: 'assign', ...span, targets, value: readExpression(r, inner), isAnnotated };
}

function readIf(r: Reader, clause: Node, [next, ...rest]: readonly Node[]): Statement {
  const [condition, then] = [readExpression(r, clause.children[0]!), blockIn(r, clause)];
  const otherwise = next?.type === 'elif_clause' ? [readIf(r, next, rest)] : blockIn(r, next);
  return { kind: 'if', ...r.spanOf(clause), condition, then, otherwise };
}

function readAliased(r: Reader, node: Node): { value: Expression; target: Expression | undefined } {
  if (node.type === 'parenthesized_expression') return readAliased(r, node.children[0]!);
  if (node.type !== 'as_pattern') return { value: readExpression(r, node), target: undefined };
  return { value: readExpression(r, node.children[0]!), target: readTarget(r, node.children[1]!) };
}

function readHandler(r: Reader, clause: Node): Handler {
  const caught = clause.children.find(({ type }) => type !== 'block');
  const { value, target } = caught ? readAliased(r, caught) : {};
  return { caught: value ? r.textOf(value) : '', target, body: blockIn(r, clause) };
}

function optionsOf(r: Reader, { type, children }: Node): (Expression | undefined)[] {
  return children.flatMap((child) => {
    if (child.type === 'union_pattern') return optionsOf(r, child);
    // The sign of a number is not kept in the tree.
    const isLiteral =
      ['integer', 'string'].includes(child.type) && !/-\s*$/.test(r.text.slice(child.start - 4, child.start));
    return isLiteral && type !== 'case_clause' ? readExpression(r, child) : undefined;
  });
}

function readCase(r: Reader, clause: Node, hasSeveralSubjects: boolean): MatchCase {
  const heads = clause.children.filter(({ type }) => type !== 'block');
  const [pattern] = heads as [Node];
  const isPlain = heads.length === 1 && !hasSeveralSubjects;
  const listed =
    isPlain && pattern.children.length > 0 && !r.textOf(pattern).includes('_') ? optionsOf(r, pattern) : [undefined];
  const options =
    isPlain && r.textOf(pattern) === '_' ? 'any' : listed.every((one) => one !== undefined) ? listed : undefined;
  const captures = heads
    .filter(({ type }) => type === 'case_pattern')
    .flatMap((head) => r.textOf(head).match(/(?<![\w."'])[a-z]\w*(?![\w.(="'])/gi) ?? []);
  const names = options ? [] : captures;
  for (const name of names) r.outline.bound.add(name);
  return { options, names, body: blockIn(r, clause) };
}

function readClass(r: Reader, node: Node, decorators: readonly Expression[]): Statement {
  const name = r.textOf(node.children[0]!);
  const list = childAt(node, 'superclasses');
  const bases = (list ? readArguments(r, list) : []).flatMap((base) => (base.name ? [] : base.value));
  const [body, outline] = r.inScope(() => blockIn(r, node));
  r.outline.bound.add(name);
  r.outline.functions.push(...outline.functions);
  return { kind: 'class', ...r.spanOf(node), name, bases, decorators, body, outline };
}

function readImports(r: Reader, node: Node): Import[] {
  const bare = (part: Node): string => r.textOf(part).replace(/[\s\\]/g, '');
  const from = childAt(node, 'module_name');
  return node.children
    .filter((child) => child !== from)
    .map((child) => {
      const [name, alias] = (child.type === 'aliased_import' ? child.children : [child]).map(bare) as [string, string?];
      r.outline.bound.add(alias ?? name.split('.')[0]!);
      return from ? { module: bare(from), member: name, alias } : { module: name, member: undefined, alias };
    });
}
