import { appendTo, intersects, memoised } from '../common/collections';
import type { FunctionDeclaration } from '../frontend/cpp/ast';
import { mentionsOf } from '../frontend/cpp/semantics/syntax-queries';
import { codeInHead } from '../frontend/cpp/semantics/walk';
import type { Definition } from './unit-index';

/** Making the index costs about as much as searching for this many names. */
const SEARCHES_BEFORE_INDEXING = 64;
/** A search for more names than a body has costs no more. */
const NAMES_IN_A_BODY = 16;

/** Units that share a header share its declarations, and so this. */
const namesInCodeOf = memoised((declaration: FunctionDeclaration): ReadonlySet<string> => {
  const inBody = mentionsOf(declaration.body!);
  const inHead = codeInHead(declaration).flatMap((code) => [...mentionsOf(code)]);
  return inHead.length > 0 ? new Set([...inHead, ...inBody]) : inBody;
});

/** Finds the functions that mention a name: by searching at first, and from an index once that would have been cheaper. */
export class Mentions {
  private readonly names: readonly ReadonlySet<string>[];
  private positions: Map<string, number[]> | undefined;
  private searches = 0;

  constructor(private readonly definitions: readonly Definition[]) {
    this.names = definitions.map(({ declaration }) => namesInCodeOf(declaration));
  }

  /** In the order of the definitions. */
  ofAny(wanted: ReadonlySet<string>): Definition[] {
    this.searches += Math.min(wanted.size, NAMES_IN_A_BODY);
    if (this.searches < SEARCHES_BEFORE_INDEXING)
      return this.definitions.filter((_, position) => intersects(this.names[position]!, wanted));
    const positions = (this.positions ??= this.index());
    const found = new Set<number>();
    for (const name of wanted) for (const position of positions.get(name) ?? []) found.add(position);
    return Array.from(Uint32Array.from(found).sort(), (position) => this.definitions[position]!);
  }

  private index(): Map<string, number[]> {
    const positions = new Map<string, number[]>();
    this.names.forEach((names, position) => names.forEach((name) => appendTo(positions, name, position)));
    return positions;
  }
}
