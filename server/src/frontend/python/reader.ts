import { groupBy } from '../../common/collections';
import type { SourceFile, Span } from '../../source/source';
import type { Block, Expression, Outline, Write } from './ast';
import type { Node } from './grammar';

const emptyOutline = (): Outline => ({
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
  /** Each variable of this scope that is assigned or changed in place, in order. */
  private writes: Write[] = [];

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
    const { writes } = this;
    [this.outline, this.writes] = [own, []];
    const result = read();
    [this.outline, this.writes] = [outer, writes];
    for (const name of own.outer.keys()) own.bound.delete(name);
    for (const name of own.mentioned) outer.mentioned.add(name);
    return [result, own];
  }

  /** Reads the body of a loop. */
  repeated(read: () => Block): { body: Block; writes: readonly Write[] } {
    const start = this.writes.length;
    const body = read();
    return { body, writes: this.writes.slice(start) };
  }

  reassigned(): Set<string> {
    return new Set(
      [...groupBy(this.writes, ({ name }) => name)].flatMap(([name, all]) => (all.length > 1 ? name : [])),
    );
  }

  noteAssigned(target: Expression): void {
    if (target.kind === 'name') {
      this.outline.bound.add(target.name);
      this.writes.push({ name: target.name, isInPlace: false });
    } else if (target.kind === '*') this.noteAssigned(target.operand);
    else if ('items' in target) for (const item of target.items) this.noteAssigned(item);
    else this.noteChanged(target.kind === 'subscript' ? target.object : target);
  }

  noteChanged(place: Expression): void {
    if (place.kind === 'name') {
      this.outline.changed.add(place.name);
      this.writes.push({ name: place.name, isInPlace: true });
    } else if (place.kind === 'attribute') this.outline.stored.add(place.name);
    else if (place.kind === 'subscript') this.noteChanged(place.object);
  }
}
