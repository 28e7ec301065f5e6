import { ancestry, type Trace } from '../../domain/trace';
import { constantsAmong } from './subjects';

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
}
