// From a place in a notebook's cell to the JSON that is on disk.
import type { FixReport, Location } from '../../analysis/report';
import { outerSpanOf } from '../../source/embedded';
import { lineBounds, positionOf } from '../../source/lines';
import type { SourceFile, Span } from '../../source/source';
import { locationOf, spanAt } from '../../workspace/location';
import { type ReadFile, shownSource } from '../../workspace/shown-source';

type Edit = FixReport['edits'][number];

/** A line of the file that is one item of a cell's `source`, as Jupyter saves it. */
const LISTED_LINE = /^(\s*)"(?:[^"\\]|\\.)*",?$/;

function spanInJson(cell: SourceFile, location: Location): Span {
  const { start, end } = spanAt(cell, location);
  if (start < end) return outerSpanOf({ file: cell, start, end });
  // An empty span takes its place from a neighbour, which may be a whole escape.
  const isAtEnd = start === cell.text.length;
  const neighbour = outerSpanOf({ file: cell, start: isAtEnd ? start - 1 : start, end: isAtEnd ? start : start + 1 });
  const at = isAtEnd ? neighbour.end : neighbour.start;
  return { file: neighbour.file, start: at, end: at };
}

/** The same edit, made to the file as it is saved. Undefined if its cell has gone. */
export function savedEdit(read: ReadFile, edit: Edit): Edit | undefined {
  if (edit.location.cell === undefined) return edit;
  const cell = shownSource(read, edit.location);
  if (!cell?.text) return undefined;
  const span = spanInJson(cell, edit.location);
  const { file } = span;
  const { line } = positionOf(file, span.start);
  const { start, end } = lineBounds(file, line);
  const indent = LISTED_LINE.exec(file.text.slice(start, end))?.[1];
  const lineEnd = file.text.slice(end, lineBounds(file, line + 1).start);
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const newline = indent === undefined ? '\\n' : `\\n",${lineEnd}${indent}"`;
  return { location: locationOf(span), text: edit.text.split('\n').map(escaped).join(newline) };
}

/** For tools that count the lines of the file as it is saved. */
export function savedLocation(read: ReadFile, location: Location): Location {
  const start = { path: location.path, line: 1, column: 1, endLine: 1, endColumn: 1 };
  return savedEdit(read, { location, text: '' })?.location ?? start;
}

/** What a message starts with where its location cannot name a cell. */
export const cellPrefix = ({ cell, line }: Location): string =>
  cell === undefined ? '' : `Cell ${cell}, line ${line}: `;
