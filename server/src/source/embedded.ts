// Text that is put together from pieces of other files, and the way back to those.
import { lastPassing } from '../common/bisect';
import { type Piece, type SourceFile, type Span, textOf } from './source';

export interface Excerpt {
  readonly text: string;
  readonly pieces: readonly Piece[];
}

export const verbatim = (from: Span, reserved = ''): Excerpt => ({
  text: textOf(from),
  pieces: [{ at: 0, from, isVerbatim: true, reserved }],
});

/** Text that something else stands for, as an escape or a placeholder does. */
export const standingFor = (text: string, from: Span): Excerpt => ({
  text,
  pieces: [{ at: 0, from, isVerbatim: false, reserved: '' }],
});

export function joined(parts: readonly Excerpt[]): Excerpt {
  let text = '';
  const pieces: Piece[] = [];
  for (const part of parts) {
    if (part.text !== '') for (const piece of part.pieces) pieces.push({ ...piece, at: piece.at + text.length });
    text += part.text;
  }
  return { text, pieces };
}

const indexAt = (pieces: readonly Piece[], offset: number): number =>
  lastPassing(0, pieces.length - 1, (index) => pieces[index]!.at <= offset);

function partOf(piece: Piece, start: number, end: number): Span {
  const { at, from, isVerbatim } = piece;
  if (!isVerbatim) return from;
  const moved = (offset: number): number => Math.min(from.start + Math.max(offset - at, 0), from.end);
  return { file: from.file, start: moved(start), end: moved(end) };
}

export function sliced({ text, pieces }: Excerpt, start: number, end = text.length): Excerpt {
  const inside =
    start < end && pieces.length > 0 ? pieces.slice(indexAt(pieces, start), indexAt(pieces, end - 1) + 1) : [];
  return {
    text: text.slice(start, end),
    pieces: inside.map((piece) => ({ ...piece, at: Math.max(piece.at - start, 0), from: partOf(piece, start, end) })),
  };
}

/** Where the span is spelled in the text that its file was taken from. */
export function outerSpanOf(span: Span): Span {
  const { pieces } = span.file;
  if (!pieces?.length) return span;
  const [first, last] = [span.start, Math.max(span.end - 1, span.start)].map((offset) =>
    partOf(pieces[indexAt(pieces, offset)]!, span.start, span.end),
  ) as [Span, Span];
  return first.file === last.file && first.start <= last.end ? { ...first, end: last.end } : first;
}

const isEmbedded = (file: SourceFile): boolean => !!file.pieces?.length && !file.cell;

/** Where people see the span: in a file, or in a cell. */
export const shownSpanOf = (span: Span): Span => (isEmbedded(span.file) ? shownSpanOf(outerSpanOf(span)) : span);

/** The file on disk that holds the span. */
export function pathOf(span: Span): string {
  const { file } = shownSpanOf(span);
  return file.cell?.notebook ?? file.path;
}

/** Whether the same replacement, made where people see the span, changes the text in just this way. */
export function mayReplace(span: Span, text: string): boolean {
  if (!isEmbedded(span.file)) return true;
  const pieces = span.file.pieces!;
  const { at, from, isVerbatim, reserved } = pieces[indexAt(pieces, span.start)]!;
  const fits = isVerbatim && span.end - at <= from.end - from.start;
  return fits && ![...reserved].some((character) => text.includes(character)) && mayReplace(outerSpanOf(span), text);
}
