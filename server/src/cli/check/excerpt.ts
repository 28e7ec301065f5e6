import { lineBounds } from '../../source/lines';
import { diskReader, shownSource } from '../../workspace/shown-source';
import type { Location } from '../../analysis/report';
import { printable } from '../terminal';

/** One line of source, and the terminal cells before and under the marked part. */
export interface Excerpt {
  readonly text: string;
  readonly indent: number;
  readonly width: number;
}

const TAB_WIDTH = 4;
/** How much of a long line is shown before, of and after the marked part. */
const CONTEXT = 100;

/** The excerpt is undefined if the file has gone since it was checked. */
export function createExcerpter(): (location: Location) => Promise<Excerpt | undefined> {
  const read = diskReader();
  return async (location) => {
    const { line, column, endLine, endColumn } = location;
    const file = shownSource(read, location);
    if (!file) return undefined;

    const { start, end } = lineBounds(file, line);
    const source = file.text.slice(start, end);
    const from = column - 1;
    const to = Math.min(endLine === line ? endColumn - 1 : source.trimEnd().length, from + CONTEXT);
    const before = (from > CONTEXT ? '...' : '') + source.slice(Math.max(from - CONTEXT, 0), from);
    const after = source.slice(to, to + CONTEXT) + (source.length > to + CONTEXT ? '...' : '');
    const marked = source.slice(from, to);

    // The tables of character widths are slow to load, and plain ASCII needs none.
    const isAscii = /^[\t -~]*$/.test(before + marked + after);
    const widthOf = isAscii ? (text: string) => text.length : (await import('string-width')).default;
    const indent = widthOf(display(before, widthOf));
    const width = Math.max(widthOf(display(before + marked, widthOf)) - indent, 1);
    return { text: display(before + marked + after, widthOf).trimEnd(), indent, width };
  };
}

function display(text: string, widthOf: (text: string) => number): string {
  return text
    .split('\t')
    .map(printable)
    .reduce((shown, piece) => shown + ' '.repeat(TAB_WIDTH - (widthOf(shown) % TAB_WIDTH)) + piece);
}
