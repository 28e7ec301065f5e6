import { distinctBy } from '../../common/collections';
import { positionOf } from '../../source/lines';
import type { Span } from '../../source/source';
import { shownSpanOf } from '../../source/embedded';

/** "tile.cu:4". */
export function placeText(span: Span): string {
  const { file, start } = shownSpanOf(span);
  return `${file.cell ? `cell ${file.cell.number}` : file.path.split(/[\\/]/).at(-1)}:${positionOf(file, start).line}`;
}

/** A name, where it is written. */
export type Holder = Span & { readonly text: string };

/** Tells of the edits that are not at the launch, by the names that hold them. */
export function titleWith(title: string, holders: readonly (Holder | undefined)[]): string {
  const names = distinctBy(
    holders.filter((holder) => holder !== undefined),
    ({ start }) => start,
  ).map((name) => `\`${name.text}\` at ${placeText(name)}`);
  return names.length > 0 ? `${title} (edits ${names.join(' and ')})` : title;
}
