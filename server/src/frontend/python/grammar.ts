// The one owner of tree-sitter's Python parser and trees. A tree is copied and freed before anything else sees it.
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';

export interface Node {
  readonly type: string;
  readonly field: string | undefined;
  readonly start: number;
  readonly end: number;
  readonly children: Node[];
  /** It is an error, or has one outside its blocks. */
  isBroken: boolean;
}

export interface Tree {
  readonly root: Node;
  readonly comments: readonly Node[];
  readonly hasError: boolean;
}

interface Grammar {
  readonly parser: Parser;
  readonly types: readonly string[];
  readonly isNamed: readonly boolean[];
  readonly fields: readonly (string | null)[];
}

/** Of other nodes, only the named children are kept. */
const WITH_PUNCTUATION: ReadonlySet<string> = new Set([
  'binary_operator',
  'boolean_operator',
  'comparison_operator',
  'unary_operator',
  'augmented_assignment',
  'slice',
  'subscript',
  'expression_statement',
]);
const LEAVES: ReadonlySet<string> = new Set(['identifier', 'integer', 'float', 'string_content', 'type']);

let read: (() => Uint8Array<ArrayBuffer>) | undefined;
let grammar: Grammar | undefined;

/** The grammar is read when Python is first parsed. tree-sitter's runtime must be loaded by then. */
export function providePythonGrammar(reader: () => Uint8Array<ArrayBuffer>): void {
  read = reader;
}

function load(): Grammar {
  if (!read) throw new Error('The Python grammar is not provided.');
  const language = Language.loadSync(new WebAssembly.Module(read()));
  const { types, fields } = language;
  return {
    parser: new Parser().setLanguage(language),
    types,
    fields,
    isNamed: types.map((_, id) => language.nodeTypeIsNamed(id)),
  };
}

/** `offset` is where the text begins in its file. */
export function treeOf(text: string, offset = 0): Tree {
  const tree = (grammar ??= load()).parser.parse(text)!;
  const cursor = tree.walk();
  try {
    return copy(cursor, grammar, offset, cursor.currentNode.hasError);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

/** It does not recurse, since a tree may be deep. */
function copy(cursor: TreeCursor, { types, isNamed, fields }: Grammar, offset: number, hasError: boolean): Tree {
  const comments: Node[] = [];
  const open: Node[] = [];
  for (;;) {
    const id = cursor.nodeTypeId;
    const parent = open.at(-1);
    const type = types[id] ?? 'ERROR';
    if (parent && hasError && cursor.nodeIsMissing) parent.isBroken = true;
    if (!parent || isNamed[id] !== false || WITH_PUNCTUATION.has(parent.type)) {
      const field = fields[cursor.currentFieldId] ?? undefined;
      const [start, end] = [cursor.startIndex + offset, cursor.endIndex + offset];
      const node: Node = { type, field, start, end, children: [], isBroken: type === 'ERROR' };
      if (type === 'comment') comments.push(node);
      else if (type !== 'line_continuation') parent?.children.push(node);
      if (!LEAVES.has(type) && isNamed[id] !== false && cursor.gotoFirstChild()) {
        open.push(node);
        continue;
      }
      if (!parent) return { root: node, comments, hasError };
      parent.isBroken ||= node.isBroken;
    }
    while (!cursor.gotoNextSibling()) {
      const node = open.pop()!;
      const outer = open.at(-1);
      if (!outer) return { root: node, comments, hasError };
      outer.isBroken ||= node.isBroken && node.type !== 'block';
      cursor.gotoParent();
    }
  }
}

export const childAt = (node: Node, field: string): Node | undefined =>
  node.children.find((child) => child.field === field);
