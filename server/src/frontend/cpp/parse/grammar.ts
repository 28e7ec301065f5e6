// The one owner of tree-sitter's parser and trees. A tree is copied and freed before anything else sees it.
import { LRUCache } from 'lru-cache';
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import { KEYWORDS } from '../keywords';
import type { Node } from './node';
import type { Words } from './mask/words';

export interface GrammarFiles {
  readonly runtime: Uint8Array;
  readonly cpp: Uint8Array;
}

interface Grammar {
  readonly parser: Parser;
  /** By type id. Undefined for punctuation and keywords. */
  readonly types: readonly (string | undefined)[];
  readonly fields: readonly (string | null)[];
}

const NO_CHILDREN: readonly Node[] = [];
/** Its own recovery is slow, and may attach a good statement to a broken one. */
const STOP_AT_ERROR = { progressCallback: ({ hasError }: { hasError: boolean }): boolean => hasError };

let grammar: Grammar | undefined;

/** Once for each thread, before the first parse. */
export async function loadGrammar({ runtime, cpp }: GrammarFiles): Promise<void> {
  await Parser.init({ wasmBinary: runtime, printErr: () => {} });
  const language = await Language.load(cpp);
  grammar = {
    parser: new Parser().setLanguage(language),
    types: language.types.map((type, id) => (language.nodeTypeIsNamed(id) ? type : undefined)),
    fields: language.fields,
  };
}

/**
 * A tree as numbers, in the order of a walk. A named node is its type and its field, which a leaf's are too, but with the
 * type negated. It holds no places, so it serves every text with the same words.
 */
type Shape = Int16Array;
const UNNAMED_LEAF = 0x7fff;
const END_OF_NODE = 0x7ffe;
const NOT_PARSED: Shape = new Int16Array();

const SHAPE_CACHE_BYTES = 16 * 1024 * 1024;
const BYTES_PER_ENTRY = 200;
/** No name is among the words, so most of them recur: in macros' uses, device passes and a file that is being edited. */
const shapes = new LRUCache<string, Shape>({
  maxSize: SHAPE_CACHE_BYTES,
  sizeCalculation: (shape, text) => BYTES_PER_ENTRY + shape.byteLength + text.length,
});

/** Undefined unless the whole text parses. */
export function treeOf(words: Words): Node | undefined {
  if (!grammar) throw new Error('The C++ grammar is not loaded.');
  const text = words.texts.join(' ');
  let shape = shapes.get(text);
  if (!shape) shapes.set(text, (shape = shapeOf(text, words, grammar)));
  return shape === NOT_PARSED ? undefined : placed(shape, words, grammar);
}

function shapeOf(text: string, words: Words, grammar: Grammar): Shape {
  const tree = grammar.parser.parse(text, null, STOP_AT_ERROR);
  if (!tree) {
    // Or else the next parse would resume this one.
    grammar.parser.reset();
    return NOT_PARSED;
  }
  const cursor = tree.walk();
  try {
    return cursor.currentNode.hasError ? NOT_PARSED : copy(cursor, words, grammar);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

/** Each word must be one leaf. It does not recurse, since a tree may be deep. */
function copy(cursor: TreeCursor, words: Words, { types }: Grammar): Shape {
  const steps: number[] = [];
  for (let word = 0, depth = 0; ;) {
    const id = cursor.nodeTypeId;
    const type = types[id];
    if (type === undefined) steps.push(UNNAMED_LEAF);
    else {
      const field = cursor.currentFieldId;
      if (cursor.gotoFirstChild()) {
        steps.push(id, field);
        depth++;
        continue;
      }
      if (depth === 0 || isKeywordTakenForName(type, words, word)) return NOT_PARSED;
      steps.push(-id, field);
    }
    word++;
    while (!cursor.gotoNextSibling()) {
      steps.push(END_OF_NODE);
      if (--depth === 0) return word === words.texts.length ? Int16Array.from(steps) : NOT_PARSED;
      cursor.gotoParent();
    }
  }
}

interface OpenNode extends Node {
  to: number;
  readonly children: Node[];
}

/** Counting the leaves gives the tokens. */
function placed(shape: Shape, { starts, ends, standIns }: Words, { types, fields }: Grammar): Node {
  const open: OpenNode[] = [];
  for (let at = 0, word = 0; ;) {
    const step = shape[at++]!;
    if (step === UNNAMED_LEAF) word++;
    else if (step === END_OF_NODE) {
      const node = open.pop()!;
      node.to = ends[word - 1]!;
      if (open.length === 0) return node;
      open.at(-1)!.children.push(node);
    } else {
      const type = types[Math.abs(step)]!;
      const field = fields[shape[at++]!] ?? undefined;
      const lead = word > 0 ? ends[word - 1]! : starts[0]!;
      const from = starts[word]!;
      if (step > 0) open.push({ type, field, lead, from, to: from, children: [] });
      else {
        const leaf = { type, field, lead, from, to: ends[word]!, children: NO_CHILDREN };
        const standIn = standIns.get(word++);
        open.at(-1)!.children.push(standIn ? { ...leaf, ...standIn } : leaf);
      }
    }
  }
}

/** The grammar reserves a word only where it expects it, and so reads `else x;` as a declaration. */
function isKeywordTakenForName(type: string, { texts }: Words, word: number): boolean {
  const text = texts[word]!;
  return KEYWORDS.has(text) && type.endsWith('identifier') && !(text === 'default' && texts[word - 1] === '=');
}
