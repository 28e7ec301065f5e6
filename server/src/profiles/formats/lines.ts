// What the text formats share. The program's own output may come before, between and after their lines.
import { parse } from 'csv-parse/sync';
import type { AddRuns, Profiler } from '../profile';

export interface LineReader {
  line(text: string): void;
  end?(): void;
}

export interface TextFormat {
  readonly profiler: Profiler;
  /** If this line is one of its headings, the reader of the lines up to the next heading. */
  open(heading: string, add: AddRuns): LineReader | undefined;
}

/** A cell by the name of its column. */
export type Row = (column: string) => string | undefined;

export function rowsUnder(columns: readonly string[]): (cells: readonly string[]) => Row {
  const indices = new Map(columns.map((column, index) => [column, index]));
  return (cells) => (column) => cells[indices.get(column) ?? -1];
}

/** Starting a parser costs far more than a line does. */
const BATCH_CHARACTERS = 64 * 1024;

export function csvRecords(lines: readonly string[]): string[][] {
  try {
    const records = parse(lines.join('\n'), { relax_column_count: true, record_delimiter: '\n' });
    if (records.length === lines.length) return records;
  } catch {
    // A line that is no CSV must not cost its neighbours.
  }
  const half = lines.length >> 1;
  return half === 0 ? [] : [...csvRecords(lines.slice(0, half)), ...csvRecords(lines.slice(half))];
}

function occurrences(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

/** The parser is slow to refuse a line, so most of the program's own output is kept from it. Rows may be short. */
const mayBeRow = (text: string, columns: number): boolean =>
  occurrences(text, ',') >= columns / 2 && occurrences(text, '"') % 2 === 0;

export function csvReader(columns: readonly string[], onRow: (row: Row) => void): Required<LineReader> {
  const rowOf = rowsUnder(columns);
  let batch: string[] = [];
  let characters = 0;
  const end = (): void => {
    for (const cells of csvRecords(batch)) onRow(rowOf(cells));
    [batch, characters] = [[], 0];
  };
  return {
    line(text) {
      if (!mayBeRow(text, columns.length)) return;
      batch.push(text);
      if ((characters += text.length) > BATCH_CHARACTERS) end();
    },
    end,
  };
}

export const csvColumns = (heading: string): string[] => csvRecords([heading.trim()])[0] ?? [];

/** One space may be part of a cell. */
export const spacedCells = (line: string): string[] => line.trim().split(/ {2,}/);
