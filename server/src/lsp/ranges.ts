import type { Position, Range } from 'vscode-languageserver';
import type { Location } from '../analysis/report';

/** A file, or one cell of a notebook: what an editor shows as one text. */
export type Part = Pick<Location, 'path' | 'cell'>;

export function isIn(location: Part, { path, cell }: Part): boolean {
  return location.path === path && location.cell === cell;
}

export function isAt(location: Location, part: Part, position: Position): boolean {
  return isIn(location, part) && touches(rangeOf(location), { start: position, end: position });
}

export function rangeOf({ line, column, endLine, endColumn }: Location): Range {
  return { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } };
}

/** The ends count, as a cursor may stand just after a name. */
export function touches(a: Range, b: Range): boolean {
  return compare(a.start, b.end) <= 0 && compare(b.start, a.end) <= 0;
}

export function keyOf({ path, cell, line, column, endLine, endColumn }: Location): string {
  return `${cell ?? ''}:${line}:${column}-${endLine}:${endColumn} ${path}`;
}

function compare(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}
