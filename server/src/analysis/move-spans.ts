import { isSpan, type SourceFile, type Span } from '../source/source';
import { movedSpan, type TextChange } from '../frontend/cpp/edits/text-change';

/**
 * Copies plain data whose spans lie in the text before a change, or in a part that was read after it, so that they lie
 * in `main`. Undefined if one of them lies in the text that was replaced.
 */
export function moveSpans<Data extends object>(data: Data, change: TextChange, main: SourceFile): Data | undefined {
  const copies = new Map<object, object>([[change.replaced.file, main]]);
  let isStale = false;

  function moveSpan(span: Span): Span | undefined {
    const moved = span.file.replaces ? { file: main, start: span.start, end: span.end } : movedSpan(span, change, main);
    isStale ||= !moved;
    return moved;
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
