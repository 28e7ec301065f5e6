import { createColors } from 'picocolors';

export type Colors = ReturnType<typeof createColors>;

/** Control characters, line separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a file or a path must not move the cursor, recolour the terminal or forge a line of the report. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '\ufffd');
}

export function stdoutColors(): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return createColors(false);
  if (FORCE_COLOR !== undefined) return createColors(FORCE_COLOR !== '0' && FORCE_COLOR !== 'false');
  return createColors(process.stdout.isTTY === true && TERM !== 'dumb');
}

export function printResult(text: string): void {
  if (text !== '') process.stdout.write(`${text}\n`);
}

/** Everything but results goes to stderr. */
export function printDiagnosis(text: string): void {
  process.stderr.write(`${text.split(/\r?\n/).map(printable).join('\n')}\n`);
}

/** Pads the cells so that the columns line up. */
export function alignColumns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, cell.length)));
  return rows.map((row) =>
    row
      .map((cell, index) => printable(cell).padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
