import type { Declaration, Expression, FunctionDeclaration, Statement } from '../ast';

export type SyntaxNode = Expression | Statement | Declaration;

const present = <T>(...items: (T | undefined)[]): T[] => items.filter((item) => item !== undefined);

function initialiserParts(init: Extract<Declaration, { kind: 'variable' }>['init']): readonly Expression[] {
  if (!init) return [];
  return init.kind === 'value' ? [init.value] : init.args;
}

/** Default arguments and member initialisers. */
export function codeInHead({ parameters, memberInits }: FunctionDeclaration): Expression[] {
  const code: Expression[] = [];
  for (const { fallback } of parameters) if (fallback) code.push(fallback);
  for (const { init } of memberInits) code.push(...initialiserParts(init));
  return code;
}

/** The code that runs as part of a node, lambda and method bodies included. Types and template arguments are not. */
export function childrenOf(node: SyntaxNode): readonly SyntaxNode[] {
  switch (node.kind) {
    case 'call':
      return [node.callee, ...node.args];
    case 'launch':
      return [node.kernel, ...node.config, ...node.args];
    case 'braces':
      return node.items.map(({ value }) => value);
    case 'lambda':
      return [...present(...node.captures.map(({ init }) => init)), node.function];
    case 'function':
      return [...codeInHead(node), ...present(node.body?.block())];
    case 'unparsed':
      return node.launches;
    case 'unary':
    case 'update':
    case 'cast':
    case 'delete':
    case 'throw':
      return present(node.operand);
    case 'binary':
    case 'logical':
    case 'comma':
      return [node.left, node.right];
    case 'fold':
      return present(node.left, node.right);
    case 'assign':
      return [node.target, node.value];
    case 'conditional':
      return [node.condition, node.then, node.otherwise];
    case 'member':
      return [node.object];
    case 'index':
      return [node.object, node.index];
    case 'construct':
    case 'new':
    case 'variable':
      return initialiserParts(node.init);
    case 'pack':
      return [node.pattern];
    case 'statements':
      return [node.block];
    case 'block':
      return node.statements;
    case 'expression':
      return [node.expression];
    case 'declarations':
      return node.declarations;
    case 'if':
      return present<SyntaxNode>(node.init, node.condition, node.then, node.otherwise);
    case 'switch':
      return [...present<SyntaxNode>(node.init, node.condition), ...node.statements];
    case 'loop':
      return present<SyntaxNode>(node.init, node.condition, node.body, node.step);
    case 'range-loop':
      return [node.variable, node.range, node.body];
    case 'return':
    case 'bindings':
      return present(node.value);
    case 'try':
      return [node.body, ...node.handlers.map(({ body }) => body)];
    case 'record':
      return node.members ?? [];
    default:
      return [];
  }
}

/** The node and all within it, in source order. It uses no recursion, since `else if` chains are deep. */
export function descendantsOf(root: SyntaxNode, enters: (node: SyntaxNode) => boolean = () => true): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    found.push(node);
    const children = childrenOf(node);
    for (let i = children.length - 1; i >= 0; i--) if (enters(children[i]!)) pending.push(children[i]!);
  }
  return found;
}

/** It has no call, assignment or choice, so evaluating it needlessly does no harm. */
export function isPlain(expression: Expression): boolean {
  switch (expression.kind) {
    case 'name':
    case 'number':
    case 'character':
    case 'string':
    case 'boolean':
    case 'null':
    case 'this':
    case 'sizeof':
      return true;
    case 'unary':
    case 'cast':
      return isPlain(expression.operand);
    case 'binary':
    case 'logical':
      return isPlain(expression.right) && isPlain(expression.left);
    case 'member':
      return isPlain(expression.object);
    case 'index':
      return isPlain(expression.index) && isPlain(expression.object);
    default:
      return false;
  }
}
