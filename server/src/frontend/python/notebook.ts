// A Jupyter notebook's code cells, each as a file of its own that knows where it lies in the JSON.
import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { memoised } from '../../common/collections';
import { type Excerpt, joined, standingFor, verbatim } from '../../source/embedded';
import { positionOf } from '../../source/lines';
import type { SourceFile, Span } from '../../source/source';

export type Notebook = { readonly cells: readonly SourceFile[] } | { readonly problem: string };

/** What the first line of a cell makes of the rest. */
export type CellUse =
  | { readonly kind: 'python' }
  /** `name` is that of the file which it is saved as, if any. */
  | {
      readonly kind: 'cuda' | 'script';
      readonly name: string | undefined;
      readonly appends: boolean;
      readonly options: string;
      readonly code: Span;
    }
  | { readonly kind: 'other' };

/** Colab lets a form's title stand above it. */
const CELL_MAGIC = /^\s*(?:# ?@.*[\r\n]+)*%%(\w+)(.*)(?:\r\n?|\n|$)/;
const AROUND_PYTHON: ReadonlySet<string> = new Set(['time', 'timeit', 'capture', 'prun', 'px', 'debug']);
const CUDA_MAGICS: ReadonlySet<string> = new Set(['cuda', 'cu', 'cuda_group_save']);

function decodedJson(file: SourceFile, { offset, length }: Node): Excerpt {
  const parts: Excerpt[] = [];
  let start = offset + 1;
  for (const { 0: escape, index } of file.text.slice(offset, offset + length).matchAll(/\\(?:u.{4}|.)/g)) {
    parts.push(verbatim({ file, start, end: offset + index }));
    start = offset + index + escape.length;
    parts.push(standingFor(JSON.parse(`"${escape}"`) as string, { file, start: offset + index, end: start }));
  }
  return joined([...parts, verbatim({ file, start, end: offset + length - 1 })]);
}

export const notebookOf = memoised((file: SourceFile): Notebook => {
  const errors: ParseError[] = [];
  const root = parseTree(file.text, errors, { disallowComments: true, allowEmptyContent: true });
  const [error] = errors;
  if (error)
    return {
      problem: `it is no valid JSON (${printParseErrorCode(error.error)} on line ${positionOf(file, error.offset).line})`,
    };
  if (!root) return { cells: [] };
  const list = findNodeAtLocation(root, ['cells']);
  if (list?.type !== 'array') return { problem: 'it has no list of `cells`, as notebooks of format 4 do' };

  const cells: SourceFile[] = [];
  for (const [index, cell] of list.children!.entries()) {
    if (findNodeAtLocation(cell, ['cell_type'])?.value !== 'code') continue;
    const source = findNodeAtLocation(cell, ['source']);
    const lines = source?.type === 'array' ? source.children! : [source];
    const number = index + 1;
    if (!lines.every((line) => line?.type === 'string'))
      return { problem: `the \`source\` of cell ${number} is no text` };
    const excerpt = joined(lines.map((line) => decodedJson(file, line!)));
    cells.push({ path: `${file.path}#${number}`, ...excerpt, cell: { number, notebook: file.path } });
  }
  return { cells };
});

export function useOf(cell: SourceFile): CellUse {
  const [head, magic = '', options = ''] = CELL_MAGIC.exec(cell.text) ?? [];
  if (head === undefined || AROUND_PYTHON.has(magic)) return { kind: 'python' };
  const isWritten = magic === 'writefile' || magic === 'file';
  const name = (isWritten ? /([^\s"']+)["']?\s*$/ : /(?:--name|-n)[\s=]+["']?([^\s"']+)/).exec(options)?.[1];
  const use = {
    name,
    appends: isWritten && /\s(-a|--append)\b/.test(options),
    options,
    code: { file: cell, start: head.length, end: cell.text.length },
  };
  if (CUDA_MAGICS.has(magic) || (isWritten && /\.(cuh?|hip|h|hpp|c|cc|cpp)$/i.test(name ?? '')))
    return { kind: 'cuda', ...use };
  return isWritten && name?.endsWith('.py') ? { kind: 'script', ...use } : { kind: 'other' };
}
