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
      if (!text.includes(',')) return;
      batch.push(text);
      if ((characters += text.length) > BATCH_CHARACTERS) end();
    },
    end,
  };
}

export const csvColumns = (heading: string): string[] => csvRecords([heading.trim()])[0] ?? [];

/** One space may be part of a cell. */
export const spacedCells = (line: string): string[] => line.trim().split(/ {2,}/);
