import type { SourceFile, Span } from '../syntax/source';
import type { BodyEdit } from '../syntax/unit';

const isSpan = (part: object): part is Span => 'file' in part && 'start' in part;

/**
 * Copies plain data whose spans lie in the text before an edit, or in its new body, so that they lie in `main`.
 * Undefined if one of them lies in the body that was replaced.
 */
export function moveSpans<Data extends object>(data: Data, edit: BodyEdit, main: SourceFile): Data | undefined {
  const { replaced, span: added } = edit;
  const growth = added.end - replaced.end;
  const copies = new Map<object, object>([[replaced.file, main]]);
  let isStale = false;

  function moveOffset(offset: number): number {
    isStale ||= offset > replaced.start && offset < replaced.end;
    return offset < replaced.end ? offset : offset + growth;
  }

  function moveSpan(span: Span): Span {
    const { file, start, end } = span;
    if (file.replaces) return { file: main, start, end };
    return file === replaced.file ? { file: main, start: moveOffset(start), end: moveOffset(end) } : span;
  }

  function moveFields(part: object): object {
    const copy: Record<string, unknown> = { ...part };
    for (const key in copy) copy[key] = move(copy[key]);
    return copy;
  }

  function move(part: unknown): unknown {
    if (typeof part !== 'object' || part === null) return part;
    if (Array.isArray(part)) return part.map(move);
    if (isSpan(part)) return moveSpan(part);
    let copy = copies.get(part);
    if (!copy) copies.set(part, (copy = 'text' in part ? part : moveFields(part)));
    return copy;
  }

  const moved = move(data) as Data;
  return isStale ? undefined : moved;
}
