import { memoised } from '../../common/collections';
import { ancestry, type Trace } from '../../domain/trace';
import type { Assumption } from './state';
import { constantsAmong } from './subjects';

/** Without the arguments of a call or an index. */
const identifiersIn = (name: string): string[] => name.replace(/[([].*/s, '').match(/[A-Za-z_]\w*/g) ?? [];

/** The variables and members whose unknown values went into a condition. */
export const namesReadBy = memoised((condition: Trace): readonly string[] =>
  [...ancestry(condition)].flatMap((part) => {
    if (part.kind === 'input') return identifiersIn(part.term.origin.name);
    return part.kind === 'named' && part.value === null ? identifiersIn(part.label.name) : [];
  }),
);

/**
 * Where a constant, or the outcome of a known test of it, may have been put. After `if (threads > 1024) errors++;` a
 * test of `errors` is one of `threads`, also once the counter has been forgotten. It holds for all paths at once.
 */
export class Verdicts {
  /** By the constant's identity. */
  readonly holders = new Map<object, Set<string>>();

  note(verdict: Trace, names: ReadonlySet<string>): void {
    if (names.size === 0) return;
    for (const constant of constantsAmong(ancestry(verdict)).keys()) this.add(constant, names);
  }

  add(constant: object, names: ReadonlySet<string>): void {
    const holders = this.holders.get(constant) ?? new Set();
    for (const name of names) holders.add(name);
    this.holders.set(constant, holders);
  }

  /** Gives a constant's holders, and forgets them. */
  take(constant: object): string[] {
    const holders = [...(this.holders.get(constant) ?? [])];
    this.holders.delete(constant);
    return holders;
  }

  /** The first name in a condition that may hold a verdict on the constant. */
  testedBy({ term, trace }: Assumption, constant: object): string | undefined {
    const holders = term && this.holders.get(constant);
    return holders && namesReadBy(trace).find((name) => holders.has(name));
  }
}
