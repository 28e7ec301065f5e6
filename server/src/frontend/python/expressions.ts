// From tree-sitter's nodes to our expressions.
import type { Excerpt } from '../../source/embedded';
import type { Argument, Call, Clause, Expression, FunctionDefinition, Hole, Parameter } from './ast';
import { childAt, type Node } from './grammar';
import type { Reader } from './reader';
import { decoded } from './strings';

const CONSTANTS = { true: true, false: false, none: null } as const;
const COMPREHENSIONS = {
  list_comprehension: 'list',
  set_comprehension: 'set',
  dictionary_comprehension: 'dict',
  generator_expression: 'generator',
} as const;
const CHANGING_METHODS: ReadonlySet<string> = new Set(
  'append extend insert remove pop popitem clear sort reverse update setdefault resize'.split(' '),
);
/** They only read what they are given. */
const READERS: ReadonlySet<string> = new Set(
  'len tuple list dict min max sum zip enumerate print range isinstance'.split(' '),
);

export function readExpression(r: Reader, node: Node): Expression {
  const expression = read(r, node);
  // The grammar takes `*a.b` for an attribute of `*a`.
  for (const key of ['object', 'callee', 'left'] as const) {
    const inner = (expression as Partial<Record<typeof key, Expression>>)[key];
    if (inner?.kind === '*')
      return {
        ...inner,
        end: node.end,
        operand: Object.assign(expression, { [key]: inner.operand, start: inner.operand.start }),
      };
  }
  return expression;
}

function read(r: Reader, node: Node): Expression {
  const { file } = r;
  const { type, start, end, children } = node;
  const [first, second, third] = children as [Node, Node, Node];
  switch (type) {
    case 'identifier': {
      const name = r.textOf(node);
      r.outline.mentioned.add(name);
      return { kind: 'name', file, start, end, name };
    }
    case 'attribute': {
      const name = r.textOf(second);
      r.outline.mentioned.add(name);
      return { kind: 'attribute', file, start, end, object: readExpression(r, first), name };
    }
    case 'call':
      return readCall(r, node);
    case 'integer':
    case 'float':
      return readNumber(r, node);
    case 'true':
    case 'false':
    case 'none':
      return { kind: 'constant', file, start, end, value: CONSTANTS[type] };
    case 'string':
    case 'concatenated_string': {
      const parts = (type === 'string' ? [node] : children).flatMap((literal) => stringParts(r, literal));
      return {
        kind: 'string',
        file,
        start,
        end,
        parts: () => parts.map((part) => (typeof part === 'function' ? part() : part)),
      };
    }
    case 'tuple_pattern':
      if (children.length === 1 && !/,\s*\)$/.test(r.textOf(node))) return readExpression(r, first);
      return { kind: 'tuple', file, start, end, items: readAll(r, children) };
    case 'tuple':
    case 'expression_list':
    case 'pattern_list':
      return { kind: 'tuple', file, start, end, items: readAll(r, children) };
    case 'list':
    case 'list_pattern':
    case 'set':
      return { kind: type === 'set' ? 'set' : 'list', file, start, end, items: readAll(r, children) };
    case 'pair':
      return { kind: 'tuple', file, start, end, items: readAll(r, children) };
    case 'dictionary':
      return { kind: 'dict', file, start, end, entries: readAll(r, children) };
    case 'list_splat':
    case 'list_splat_pattern':
    case 'dictionary_splat':
      return { kind: type === 'dictionary_splat' ? '**' : '*', file, start, end, operand: readExpression(r, first) };
    case 'parenthesized_expression':
      return Object.assign(readExpression(r, first), { start, end });
    case 'await':
    case 'as_pattern_target':
      return children.length > 0 ? readExpression(r, first) : read(r, { ...node, type: 'identifier' });
    case 'subscript':
      return { kind: 'subscript', file, start, end, object: readExpression(r, first), index: readIndex(r, node) };
    case 'slice': {
      const bounds: (Expression | undefined)[] = [undefined];
      for (const child of children)
        if (child.type === ':') bounds.push(undefined);
        else bounds[bounds.length - 1] = readExpression(r, child);
      return { kind: 'slice', file, start, end, bounds };
    }
    case 'unary_operator':
      return { kind: 'unary', file, start, end, operator: first.type, operand: readExpression(r, second) };
    case 'not_operator':
      return { kind: 'not', file, start, end, operand: readExpression(r, first) };
    case 'binary_operator':
      return {
        kind: 'binary',
        file,
        start,
        end,
        operator: second.type,
        left: readExpression(r, first),
        right: readExpression(r, third),
      };
    case 'boolean_operator':
      return {
        kind: second.type as 'and' | 'or',
        file,
        start,
        end,
        left: readExpression(r, first),
        right: readExpression(r, third),
      };
    case 'comparison_operator': {
      const operators = children.filter(({ field }) => field === 'operators').map((one) => one.type);
      return {
        kind: 'compare',
        file,
        start,
        end,
        operators,
        operands: readAll(
          r,
          children.filter(({ field }) => field !== 'operators'),
        ),
      };
    }
    case 'conditional_expression': {
      const [then, condition, otherwise] = readAll(r, children) as [Expression, Expression, Expression];
      return { kind: 'conditional', file, start, end, condition, then, otherwise };
    }
    case 'named_expression':
      return { kind: 'walrus', file, start, end, target: readTarget(r, first), value: readExpression(r, second) };
    case 'lambda': {
      const definition = readFunction(r, node, [], (body) => [
        { kind: 'return', ...r.spanOf(body), value: readExpression(r, body) },
      ]);
      return { kind: 'lambda', file, start, end, definition };
    }
    case 'yield':
      r.outline.isGenerator = true;
      return {
        kind: 'yield',
        file,
        start,
        end,
        operand: children.length > 0 ? readExpression(r, first) : { kind: 'other', file, start, end },
      };
    default:
      return type in COMPREHENSIONS ? readComprehension(r, node) : { kind: 'other', file, start, end };
  }
}

export const readAll = (r: Reader, nodes: readonly Node[]): Expression[] =>
  nodes.map((node) => readExpression(r, node));

export function readTarget(r: Reader, node: Node): Expression {
  const target = readExpression(r, node);
  r.noteAssigned(target);
  return target;
}

function readNumber(r: Reader, node: Node): Expression {
  const span = r.spanOf(node);
  const digits = r.textOf(node).replace(/_|l$/gi, '');
  if (/j$/i.test(digits)) return { kind: 'other', ...span };
  return { kind: 'constant', ...span, value: node.type === 'float' ? Number(digits) : BigInt(digits) };
}

/** Most strings are documentation, so none is decoded until it is asked for. */
function stringParts(r: Reader, { children: [opening, ...rest] }: Node): ((() => Excerpt) | Hole)[] {
  return rest.flatMap((part): ((() => Excerpt) | Hole)[] => {
    const span = r.spanOf(part);
    if (part.type === 'string_content') return [() => decoded(span, r.textOf(opening!))];
    if (part.type !== 'interpolation') return [];
    return [
      {
        value: readExpression(r, part.children[0]!),
        span,
        isPlain: part.children.length === 1 && !/=\s*}$/.test(r.textOf(part)),
      },
    ];
  });
}

function readIndex(r: Reader, { children }: Node): Expression {
  const nodes = children.filter(({ field }) => field === 'subscript');
  const items = readAll(r, nodes);
  const isTuple = children.some(({ type }) => type === ',') || items[0]?.kind === '*';
  r.outline.hasTupleIndex ||= isTuple;
  return isTuple ? { kind: 'tuple', file: r.file, start: nodes[0]!.start, end: nodes.at(-1)!.end, items } : items[0]!;
}

export function readArguments(r: Reader, list: Node): Argument[] {
  if (list.type !== 'argument_list') return [{ name: undefined, value: readExpression(r, list) }];
  return list.children.map((child) =>
    child.type === 'keyword_argument'
      ? { name: r.textOf(child.children[0]!), value: readExpression(r, child.children[1]!) }
      : { name: undefined, value: readExpression(r, child) },
  );
}

function readCall(r: Reader, { start, end, children }: Node): Call {
  const callee = readExpression(r, children[0]!);
  const call: Call = { kind: 'call', file: r.file, start, end, callee, args: readArguments(r, children[1]!) };
  r.outline.calls.push(call);
  if (callee.kind === 'attribute' && CHANGING_METHODS.has(callee.name)) r.noteChanged(callee.object);
  if (callee.kind !== 'name' || !READERS.has(callee.name))
    for (const { value } of call.args) if (value.kind === 'name') r.outline.changed.add(value.name);
  return call;
}

function readComprehension(r: Reader, node: Node): Expression {
  const [item, ...rest] = node.children;
  const clauses: Clause[] = [];
  for (const { type, children } of rest) {
    const [first, second] = readAll(r, children) as [Expression, Expression];
    if (type === 'if_clause') clauses.at(-1)?.conditions.push(first);
    else clauses.push({ target: first, iterable: second, conditions: [] });
  }
  const makes = COMPREHENSIONS[node.type as keyof typeof COMPREHENSIONS];
  return { kind: 'comprehension', ...r.spanOf(node), makes, item: readExpression(r, item!), clauses };
}

function readParameters(r: Reader, list: Node | undefined): Parameter[] {
  let takes: Parameter['takes'] = 'position';
  return (list?.children ?? []).flatMap((node): Parameter[] => {
    const holder = node.type === 'typed_parameter' ? node.children[0]! : node;
    const stars =
      holder.type === 'list_splat_pattern' ? '*' : holder.type === 'dictionary_splat_pattern' ? '**' : undefined;
    if (stars || node.type === 'keyword_separator') takes = 'keyword';
    if (node.type.endsWith('_separator')) return [];
    const name = holder.children[0] ?? holder;
    const [fallback, annotation] = [childAt(node, 'value'), childAt(node, 'type')];
    return [
      {
        name: r.textOf(name),
        span: r.spanOf(name),
        takes: stars ?? takes,
        fallback: fallback && readExpression(r, fallback),
        annotation: annotation ? r.textOf(annotation) : '',
      },
    ];
  });
}

export function readFunction(
  r: Reader,
  node: Node,
  decorators: readonly Expression[],
  readBody: (body: Node) => FunctionDefinition['body'],
): FunctionDefinition {
  const name = childAt(node, 'name');
  const parameters = readParameters(r, childAt(node, 'parameters'));
  const [body, outline] = r.inScope(() => readBody(childAt(node, 'body')!));
  for (const parameter of parameters) outline.bound.add(parameter.name);
  const definition = {
    name: name ? r.textOf(name) : 'lambda',
    nameSpan: r.spanOf(name ?? node),
    span: r.spanOf(node),
    parameters,
    decorators,
    body,
    outline,
  };
  r.outline.functions.push(definition);
  return definition;
}
