import { attached, serialOf } from '../../common/attached';
import { kept } from '../../common/collections';
import { type Doubt, doubt } from '../../domain/doubt';
import { type Facts, NO_FACTS } from '../../domain/facts';
import { assuming } from '../../domain/ranges';
import { type Unknown, unknownsIn, withoutCasts } from '../../domain/terms';
import { firstInput } from '../../domain/trace';
import { namesLimit } from '../../library/capabilities';
import { failureAmong } from './assumptions';
import type { Assumption } from './state';
import { subjectsOf } from './subjects';
import type { Verdicts } from './verdicts';

export const nameIn = ({ trace }: Assumption): string => firstInput(trace)?.origin.name ?? '?';

const testsOnlyConstants = ({ term }: Assumption): boolean =>
  !!term && unknownsIn(term).every(({ isConstant }) => isConstant);

/**
 * A guard that we understand only constrains the input: `if (w < TILE) return;` does not excuse a block of `TILE × TILE`.
 * Nor does a test of what the GPU answers about a size, if the answer 0, for a size that does not fit, passes it.
 */
const isOnlyConstraint = attached(({ term, truth, trace }: Assumption): boolean => {
  if (!term || subjectsOf(trace).looksUp) return false;
  const unknowns = unknownsIn(term);
  const answers = unknowns.filter(({ origin, from }) => origin.source === 'device' && from.length > 0);
  const isInput = ({ origin }: Unknown): boolean => origin.source === 'data' && !namesLimit(origin.name);
  if (!unknowns.every((unknown) => answers.includes(unknown) || isInput(unknown))) return false;
  const noneFits = answers.reduce<Facts | undefined>(
    (facts, answer) => facts && assuming(facts, answer, false),
    NO_FACTS,
  );
  return noneFits !== undefined && assuming(noneFits, term, truth) !== undefined;
});

/** The variable of an enumeration that the conditions tell from as many values as it has names for. */
function exhaustedEnumeration(assumed: readonly Assumption[]): Unknown | undefined {
  const ruledOut = new Map<Unknown, Set<bigint>>();
  for (const { term, truth } of assumed) {
    const isEquality = term?.operator === '==';
    if (!term || truth === isEquality) continue;
    const sides = isEquality ? [term.left, term.right].map(withoutCasts) : [withoutCasts(term), 0n];
    const [subject, value] = typeof sides[0] === 'bigint' ? sides.reverse() : sides;
    if (typeof subject !== 'object' || subject.operator !== 'unknown' || typeof value !== 'bigint') continue;
    const values = ruledOut.get(subject) ?? new Set();
    ruledOut.set(subject, values.add(value));
    if (values.size === subject.type.enumerators?.names.size) return subject;
  }
  return undefined;
}

interface Test {
  /** It is lower for an earlier condition. */
  readonly order: number;
  readonly doubt: Doubt;
}

/**
 * What is assumed on the way to some sizes. A long function assumes hundreds of conditions, and each size of each launch
 * is held against them, so what they test is gathered once.
 */
export class Premises {
  /** The numbers that unseen code is given or compared with, as in `fits(300000)` and `300000 <= limit()`. */
  private readonly numbers = new Set<number>();
  private readonly tests = new Map<object, Test | undefined>();
  private readonly testsOfEntries = new Map<object, Test | undefined>();
  private readonly failure: string | undefined;
  private readonly undecided: Assumption | undefined;
  private readonly exhausted: Unknown | undefined;

  constructor(
    private readonly assumed: readonly Assumption[],
    private readonly verdicts: Verdicts,
  ) {
    this.failure = failureAmong(assumed);
    this.undecided = assumed.find(testsOnlyConstants);
    this.exhausted = exhaustedEnumeration(assumed);
    for (const assumption of assumed) this.gather(assumption);
  }

  private gather(assumption: Assumption): void {
    const { term } = assumption;
    if (!term) return;
    for (const { origin, from } of unknownsIn(term)) {
      if ((origin.source !== 'lost' && origin.source !== 'device') || isOnlyConstraint(assumption)) continue;
      if (from.length === 1 && from[0]!.kind === 'literal') this.numbers.add(from[0]!.value);
      if (term.operator !== '<') continue;
      for (const side of [term.left, term.right]) if (typeof side === 'bigint') this.numbers.add(Number(side));
    }
  }

  /** Why the way itself may never be taken. In a `generic` template, either outcome of a constant stands. */
  doubtAboutWay(generic: boolean): Doubt | undefined {
    const { failure, undecided, exhausted } = this;
    if (failure) return doubt('way', `it gets here only if \`${failure}\` returns, which is not in sight`);
    if (undecided && !generic)
      return doubt('way', `it rests on \`${nameIn(undecided)}\`, a constant that is not known`);
    return exhausted && doubt('way', `it gets here only if \`${exhausted.origin.name}\` is none of its enumerators`);
  }

  /** The first test of one of these constants, which are given by their identities, or of a verdict on one. */
  doubtAboutConstants(own: ReadonlyMap<object, string>, isFromTable: boolean): Doubt | undefined {
    let first: Test | undefined;
    for (const [identity, name] of own) {
      const test = this.firstTestOf(identity, name, isFromTable);
      if (test && (!first || test.order < first.order)) first = test;
    }
    return first?.doubt;
  }

  private firstTestOf(constant: object, name: string, isFromTable: boolean): Test | undefined {
    const tests = isFromTable ? this.testsOfEntries : this.tests;
    return kept(tests, constant, () => {
      const holders = this.verdicts.holders.get(constant);
      for (const [at, assumption] of this.assumed.entries()) {
        const subjects = subjectsOf(assumption.trace);
        // A count that a table's index is held below may be that of the entries that work.
        if (subjects.constants.has(constant) && (isFromTable || !isOnlyConstraint(assumption)))
          return { order: 2 * at, doubt: doubt('guard', `a condition that is not known tests \`${name}\``) };
        const holder = holders && assumption.term && subjects.namesRead.find((read) => holders.has(read));
        if (holder)
          return {
            order: 2 * at + 1,
            doubt: doubt('guard', `a condition tests \`${holder}\`, which may have been set from \`${name}\``),
          };
      }
      return undefined;
    });
  }

  /** Equal for premises that cast the same doubts. */
  key(generic: boolean): string {
    const constants = new Set(this.assumed.flatMap(({ trace }) => [...subjectsOf(trace).constants.keys()]));
    const tested = [[...constants].map(serialOf), [...this.numbers]].map((all) => all.sort().join());
    return `${this.doubtAboutWay(generic) !== undefined} ${tested.join(' ')}`;
  }

  testsNumber(value: number): boolean {
    return value > 1 && this.numbers.has(value);
  }
}
