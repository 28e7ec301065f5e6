import { lineBounds, positionOf } from '../source/lines';
import { type Span, textOf } from '../source/source';

/** False for the prelude and `<command line>`, which users can neither open nor edit. */
export const isInUserFile = (span: Span): boolean => !span.file.path.startsWith('<');

export const spanKey = (span: Span): string => `${span.start}:${span.end}:${span.file.path}`;

export const contains = (outer: Span, inner: Span): boolean =>
  outer.file.path === inner.file.path && outer.start <= inner.start && inner.end <= outer.end;

export const overlap = (a: Span, b: Span): boolean => a.file.path === b.file.path && a.start < b.end && b.start < a.end;

export const emptySpanAt = ({ file }: Pick<Span, 'file'>, offset: number): Span => ({
  file,
  start: offset,
  end: offset,
});

/** The line that the span starts on, without its line end. */
export const lineOf = ({ file, start }: Span): Span => ({ file, ...lineBounds(file, positionOf(file, start).line) });

export const indentOf = (span: Span): string => /^[ \t]*/.exec(textOf(lineOf(span)))?.[0] ?? '';

/** The line end in use at the span, so that an inserted line matches its neighbours. */
export function lineEndAt(span: Span): string {
  const { end, file } = lineOf(span);
  const pattern = /\r\n?|\n/;
  return (pattern.exec(file.text.slice(end, end + 2)) ?? pattern.exec(file.text))?.[0] ?? '\n';
}
