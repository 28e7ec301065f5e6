/** One version of a file. Offsets count UTF-16 units of `text`, which keeps its line ends and has no byte-order mark. */
export interface SourceFile {
  readonly path: string;
  readonly text: string;
  /** Set where only one body, initialiser or macro was read from it, to stand in for this one of an earlier version. */
  readonly replaces?: Span;
  /** Set where the text is taken from other files, as a string's or a notebook cell's is. In the order of the text. */
  readonly pieces?: readonly Piece[];
  /** Set for a notebook's cell, whose lines count on their own. It counts all cells from 1. */
  readonly cell?: { readonly number: number; readonly notebook: string };
}

/** The text from `at` to the next piece. */
export interface Piece {
  readonly at: number;
  readonly from: Span;
  /** It is spelled there character for character. */
  readonly isVerbatim: boolean;
  /** The characters that would mean something else if they were inserted there. */
  readonly reserved: string;
}

/** The end is exclusive. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

export const textOf = (span: Span): string => span.file.text.slice(span.start, span.end);

export const isSpan = (part: object): part is Span => 'file' in part && 'start' in part;
