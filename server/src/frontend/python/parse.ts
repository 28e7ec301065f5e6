import { LRUCache } from 'lru-cache';
import type { SourceFile } from '../../source/source';
import type { Script } from './ast';
import { type Tree, treeOf } from './grammar';
import { COMMENT_OR_STRING, depthChange } from './lexical';
import { withoutMagics } from './magics';
import { Reader } from './reader';
import { readBlock, unparsed } from './statements';

/** Before a definition in the first column, or its first decorator. */
const DEFINITION = /^(?:@.*\r?\n(?:[\s)].*\r?\n)*)*(?:def|class|async def)\b/gm;

const PIECE = new RegExp(String.raw`${COMMENT_OR_STRING.source}|\\?\r?\n|[()[\]{}]`, 'g');

/** The grammar refuses a line inside brackets that is indented less than its block. Positions stay. */
function withBracketsOnOneLine(text: string): string {
  let depth = 0;
  return text.replace(PIECE, (piece) => {
    depth += depthChange(piece);
    return depth > 0 && /^[#\\\r\n]/.test(piece) ? ' '.repeat(piece.length) : piece;
  });
}

/** The grammar's recovery lets one mistake swallow the definitions after it, so then each is parsed alone. */
function treesOf(text: string): Tree[] {
  const whole = treeOf(text);
  if (!whole.hasError) return [whole];
  const joined = treeOf(withBracketsOnOneLine(text));
  if (!joined.hasError) return [{ ...joined, comments: whole.comments }];
  const starts = [0, ...[...text.matchAll(DEFINITION)].map(({ index }) => index)];
  return starts.map((start, i) => treeOf(text.slice(start, starts[i + 1]), start));
}

function parse(file: SourceFile): Script {
  const lines = file.text.replace(/\r(?!\n)/g, '\n');
  const r = new Reader(file, file.cell ? withoutMagics(lines) : lines);
  const trees = treesOf(r.text);
  const body = trees.flatMap(({ root }) => (root.type === 'module' ? readBlock(r, root) : unparsed(r, root)));
  return {
    body,
    outline: r.outline,
    comments: trees.flatMap(({ comments }) => comments.map((comment) => r.spanOf(comment))),
    unparsed: r.unparsed,
    reassigned: r.reassigned(),
    dropsNames: /^\s*%%timeit\b/.test(file.text),
    isPython2:
      (r.hasPrintStatement || (r.outline.mentioned.has('xrange') && !r.outline.bound.has('xrange'))) &&
      !/from __future__ import .*division/.test(file.text),
  };
}

/** In characters of text, of which an AST takes some 20 bytes each. */
const CACHE_LENGTH = 2 * 1024 * 1024;

const scripts = new LRUCache<SourceFile, Script>({
  maxSize: CACHE_LENGTH,
  sizeCalculation: (_, { text }) => Math.min(text.length + 1, CACHE_LENGTH),
  memoMethod: parse,
});

/** A cell is read without its magics. */
export const scriptOf = (file: SourceFile): Script => scripts.memo(file);
