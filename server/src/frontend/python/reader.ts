import type { SourceFile, Span } from '../../source/source';
import type { Expression, Outline } from './ast';
import type { Node } from './grammar';

export const emptyOutline = (): Outline => ({
  bound: new Set(),
  outer: new Map(),
  changed: new Set(),
  stored: new Set(),
  mentioned: new Set(),
  calls: [],
  functions: [],
  isGenerator: false,
  hasTupleIndex: false,
});

/** What the making of one script's AST keeps track of. */
export class Reader {
  outline = emptyOutline();
  readonly unparsed: Span[] = [];
  hasPrintStatement = false;

  /** `text` is the file's, with what is no Python written over. */
  constructor(
    readonly file: SourceFile,
    readonly text: string,
  ) {}

  textOf({ start, end }: Pick<Node, 'start' | 'end'>): string {
    return this.text.slice(start, end);
  }

  spanOf({ start, end }: Node): Span {
    return { file: this.file, start, end };
  }

  /** Reads code that has names of its own. */
  inScope<Result>(read: () => Result): [Result, Outline] {
    const [outer, own] = [this.outline, emptyOutline()];
    this.outline = own;
    const result = read();
    this.outline = outer;
    for (const name of own.outer.keys()) own.bound.delete(name);
    for (const name of own.mentioned) outer.mentioned.add(name);
    return [result, own];
  }

  noteAssigned(target: Expression): void {
    if (target.kind === 'name') this.outline.bound.add(target.name);
    else if (target.kind === '*') this.noteAssigned(target.operand);
    else if ('items' in target) for (const item of target.items) this.noteAssigned(item);
    else this.noteChanged(target.kind === 'subscript' ? target.object : target);
  }

  noteChanged(place: Expression): void {
    if (place.kind === 'name') this.outline.changed.add(place.name);
    else if (place.kind === 'attribute') this.outline.stored.add(place.name);
    else if (place.kind === 'subscript') this.noteChanged(place.object);
  }
}
