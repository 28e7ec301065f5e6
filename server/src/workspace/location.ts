import { compareText } from '../common/collections';
import { shownSpanOf } from '../source/embedded';
import { offsetOf, positionOf } from '../source/lines';
import type { SourceFile, Span } from '../source/source';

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

/** `file` is the file or the cell that the location lies in. */
export function spanAt(file: SourceFile, location: Location): Span {
  const end = { line: location.endLine, column: location.endColumn };
  return { file, start: offsetOf(file, location), end: offsetOf(file, end) };
}

/** The order of the text, within one file. */
export function byStart(a: Location, b: Location): number {
  return (a.cell ?? 0) - (b.cell ?? 0) || a.line - b.line || a.column - b.column;
}

export const compareLocations = (a: Location, b: Location): number => compareText(a.path, b.path) || byStart(a, b);
