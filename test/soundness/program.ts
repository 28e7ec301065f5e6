import type { Random } from './random';

/** A line, or lines around a body. Any node can be left out when a program is minimised. */
export type Node = string | { readonly open: string; readonly body: readonly Node[]; readonly close: string };

export const block = (head: string, body: readonly Node[], close = '}'): Node => ({ open: `${head}{`, body, close });

export function render(nodes: readonly Node[], indent = ''): string {
  return nodes
    .map((node) =>
      typeof node === 'string'
        ? `${indent}${node}\n`
        : `${indent}${node.open}\n${render(node.body, `${indent}  `)}${indent}${node.close}\n`,
    )
    .join('');
}

export interface Variable {
  readonly text: string;
  readonly type: string;
}

/** What code at one place may use. */
export interface Scope {
  readonly random: Random;
  readonly fresh: (prefix: string) => string;
  /** Integer expressions with no side effects. */
  readonly values: ((scope: Scope) => string)[];
  /** Integer expressions that depend on the program's input. */
  readonly inputs: string[];
  readonly variables: Variable[];
  /** Statements that call something declared earlier. */
  readonly actions: ((scope: Scope) => string)[];
  /** Statements that leave: `break;`, `continue;`, `return;`. */
  readonly exits: readonly string[];
  /** How much deeper statements may nest. */
  readonly depth: number;
}

export function innerScope(scope: Scope, changes: Partial<Scope> = {}): Scope {
  const { values, inputs, variables, actions, depth } = scope;
  const copies = { values: [...values], inputs: [...inputs], variables: [...variables], actions: [...actions] };
  return { ...scope, ...copies, depth: depth - 1, ...changes };
}

export function addVariable(scope: Scope, text: string, type: string): void {
  scope.variables.push({ text, type });
  scope.values.push(() => text);
}

/** Makes a body long enough to be summarised, and changes nothing. */
export const PADDING = 'int spare = 0; '.concat('spare = spare + 1; '.repeat(10));
