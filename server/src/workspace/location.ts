import { shownSpanOf } from '../source/embedded';
import { positionOf } from '../source/lines';
import type { Span } from '../source/source';

/** The path is absolute. Lines and columns start at 1, columns count UTF-16 units, and the end is exclusive. */
export interface Location {
  readonly path: string;
  /** In a notebook: the cell, counted from 1 among all its cells. Lines then count within it. */
  readonly cell?: number;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export function locationOf(span: Span): Location {
  const { file, start, end } = shownSpanOf(span);
  const from = positionOf(file, start);
  const to = positionOf(file, end);
  const range = { line: from.line, column: from.column, endLine: to.line, endColumn: to.column };
  return file.cell ? { path: file.cell.notebook, cell: file.cell.number, ...range } : { path: file.path, ...range };
}
