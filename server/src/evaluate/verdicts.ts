import { mentionsOf } from '../semantics/syntax-queries';
import type { Statement } from '../syntax/ast';
import type { Assumption } from './state';
import { constantsAmong, subjectsOf } from './subjects';
import { ancestry, type Trace } from './trace';

/** The variable that an input was read from, and its members. The arguments of a call are left out. */
const namesIn = (input: string): string[] => input.replace(/[([].*/s, '').match(/[A-Za-z_]\w*/g) ?? [];

/**
 * Where the outcome of a known test of a constant may have been put. After `if (threads > 1024) errors++;` a test of
 * `errors` is one of `threads`, also once the counter has been forgotten. It holds for all paths at once.
 */
export class Verdicts {
  /** By the constant's identity, the names in each statement that tests it. */
  readonly holders = new Map<object, Set<ReadonlySet<string>>>();

  note(statement: Statement, test: Trace): void {
    for (const constant of constantsAmong(ancestry(test)).keys()) this.add(constant, mentionsOf(statement));
  }

  add(constant: object, names: ReadonlySet<string>): void {
    this.holders.set(constant, (this.holders.get(constant) ?? new Set<ReadonlySet<string>>()).add(names));
  }

  /** The first of a condition's inputs that may hold a verdict on the constant. */
  testedBy(assumption: Assumption, constant: object): string | undefined {
    const holders = assumption.term && this.holders.get(constant);
    if (!holders) return undefined;
    const isHolder = (name: string): boolean => [...holders].some((names) => names.has(name));
    return [...subjectsOf(assumption).inputs].find((input) => namesIn(input).some(isHolder));
  }
}
