import type { Range, Term } from './terms';

const MAX_RECENT = 8;
const MAX_FACTS = 96;

/** What the conditions on a path say about terms. Each addition shares all that came before it. */
export class Facts {
  constructor(
    private readonly settled: ReadonlyMap<Term, Range>,
    private readonly recent: readonly (readonly [Term, Range])[] = [],
  ) {}

  get(term: Term): Range | undefined {
    for (const [known, range] of this.recent) if (known === term) return range;
    return this.settled.get(term);
  }

  /** Oldest first. */
  entries(): (readonly [Term, Range])[] {
    return [...new Map([...this.settled, ...this.recent.toReversed()])];
  }

  /** The oldest facts make way once there are many. */
  with(term: Term, range: Range): Facts {
    if (this.recent.length < MAX_RECENT) return new Facts(this.settled, [[term, range], ...this.recent]);
    return new Facts(this.flattened(), [[term, range]]);
  }

  private flat: ReadonlyMap<Term, Range> | undefined;

  private flattened(): ReadonlyMap<Term, Range> {
    if (this.flat) return this.flat;
    const all = new Map(this.settled);
    for (const [term, range] of this.recent.toReversed()) all.set(term, range);
    for (const term of all.keys()) {
      if (all.size <= MAX_FACTS) break;
      all.delete(term);
    }
    return (this.flat = all);
  }

  /** What holds on each of several paths. */
  static common(all: readonly Facts[], hull: (a: Range, b: Range) => Range): Facts {
    const [first = NO_FACTS, ...others] = all;
    if (others.every((facts) => facts === first)) return first;
    const sameBase = others.every(({ settled }) => settled === first.settled);
    const terms = sameBase
      ? new Set(all.flatMap(({ recent }) => recent.map(([term]) => term)))
      : first.flattened().keys();
    const entries: [Term, Range][] = [];
    for (const term of terms) {
      const ranges = all.map((facts) => facts.get(term));
      if (ranges.every((range) => range !== undefined)) entries.push([term, ranges.reduce(hull)]);
    }
    return sameBase ? new Facts(first.settled, entries) : new Facts(new Map(entries));
  }
}

export const NO_FACTS = new Facts(new Map());
