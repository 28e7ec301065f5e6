import { LRUCache } from 'lru-cache';
import { Language, Parser, type Node, type TreeCursor } from 'web-tree-sitter';

/** A named node of tree-sitter's, over the pieces `from` up to, not including, `to`. */
export interface Shape {
  readonly type: string;
  readonly from: number;
  readonly to: number;
  readonly children: Shape[];
}

export interface Wasm {
  readonly runtime: Uint8Array;
  readonly cpp: Uint8Array;
}

/** What stands before a fragment, so that the grammar can read it in one way only. */
const LEAD_INS = { expression: 'return', declarator: 'extern int' };

const MAX_CACHED_CHARACTERS = 100_000;

/**
 * The one owner of tree-sitter and its trees. It parses masked fragments, in which every name and operand is `a`.
 * Real code has few distinct ones, so most are answered from the cache with no call into WebAssembly.
 */
export class Grammar {
  private readonly shapes = new LRUCache<string, Shape | false>({
    maxSize: MAX_CACHED_CHARACTERS,
    sizeCalculation: (_, text) => text.length,
  });

  private constructor(private readonly parser: Parser) {}

  static async load({ runtime, cpp }: Wasm): Promise<Grammar> {
    // Emscripten takes any view of the bytes, though its typings ask for a buffer.
    await Parser.init({ wasmBinary: runtime as unknown as ArrayBuffer, locateFile: (name: string) => name });
    return new Grammar(new Parser().setLanguage(await Language.load(cpp)));
  }

  /** Undefined if the pieces do not make exactly one such fragment. */
  parse(kind: keyof typeof LEAD_INS, pieces: readonly { readonly text: string }[]): Shape | undefined {
    let text = LEAD_INS[kind];
    const starts = pieces.map((piece) => {
      const start = text.length + 1;
      text += ` ${piece.text}`;
      return start;
    });
    let shape = this.shapes.get(text);
    if (shape === undefined) this.shapes.set(text, (shape = this.parseText(text, starts) ?? false));
    return shape || undefined;
  }

  private parseText(text: string, starts: readonly number[]): Shape | undefined {
    // Recovery is slow, and we would not trust its tree.
    const tree = this.parser.parse(`${text};`, null, { progressCallback: ({ hasError }) => hasError });
    if (!tree) {
      this.parser.reset();
      return undefined;
    }
    try {
      const root = tree.rootNode;
      const fragment = root.hasError ? undefined : root.firstChild?.lastNamedChild;
      if (!fragment || fragment.startIndex !== starts[0] || fragment.endIndex !== text.length) return undefined;
      const pieceAt = new Int32Array(text.length);
      starts.forEach((start, piece) => pieceAt.fill(piece, start, starts[piece + 1]));
      return copyTree(fragment, pieceAt);
    } finally {
      tree.delete();
    }
  }
}

/** Without recursion, since a tree is as deep as its longest chain of operators. */
function copyTree(root: Node, pieceAt: Int32Array): Shape {
  const cursor = root.walk();
  const path: (Shape | undefined)[] = [shapeAt(cursor, pieceAt)];
  const top = path[0]!;
  for (;;) {
    if (!cursor.gotoFirstChild()) {
      for (path.pop(); path.length > 0 && !cursor.gotoNextSibling(); path.pop()) cursor.gotoParent();
      if (path.length === 0) break;
    }
    const shape = cursor.nodeIsNamed ? shapeAt(cursor, pieceAt) : undefined;
    if (shape) path.at(-1)?.children.push(shape);
    path.push(shape);
  }
  cursor.delete();
  return top;
}

function shapeAt(cursor: TreeCursor, pieceAt: Int32Array): Shape {
  const from = pieceAt[cursor.startIndex]!;
  return { type: cursor.nodeType, from, to: pieceAt[cursor.endIndex - 1]! + 1, children: [] };
}
