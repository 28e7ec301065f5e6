import type { Observation } from './launches';
import { onlyValue, rangeOf } from './ranges';
import { type Assumption, jointAssumptions } from './state';
import { type Operand, type Term, type Unknown, unknownsIn, withoutCasts } from './terms';
import { ancestry, chainOf, firstInput, isNonPositive, partsOf, type Trace } from './trace';
import type { Int } from './values';

const CAPABILITY =
  /(^|[^a-z])(cc|sm|sms|arch|major|minor|smpbo?)($|[^a-z])|arch(itecture)?$|capab|compute_?cap|sm_?ver|generation|device_?prop|shared_?mem\w*per|max\w*(smem|shared)|(smem|shared)\w*(max|limit|optin)|(^|_)limit$|is_?(sm\d|ampere|hopper|blackwell|turing|volta|ada)/i;

/** The parts of a condition that it tests. A divisor is not tested, as in `n % threads == 0` or `blocks > 0`. */
function testedParts(trace: Trace): readonly Trace[] {
  const divides = trace.kind === 'operation' && trace.value === null && ['/', '%', 'divide'].includes(trace.operator);
  if (!divides) return partsOf(trace);
  const [dividend, divisor] = trace.operands;
  return divisor?.value === null ? trace.operands : dividend && dividend.value !== null ? [dividend] : [];
}

const identities = (traces: Iterable<Trace>): Map<object, string> =>
  new Map(
    [...traces].flatMap((part) =>
      part.kind === 'named' && part.value !== null ? [[part.label.identity, part.label.name] as const] : [],
    ),
  );

const testedNames = new WeakMap<Assumption, ReadonlyMap<object, string>>();

function constantsTestedBy(assumption: Assumption): ReadonlyMap<object, string> {
  const names = testedNames.get(assumption) ?? identities(ancestry(assumption.trace, testedParts));
  testedNames.set(assumption, names);
  return names;
}

const capabilityNames = new WeakMap<Assumption, string | undefined>();

/** The name by which a condition asks what the GPU can do. */
export function capabilityIn(assumption: Assumption): string | undefined {
  if (capabilityNames.has(assumption)) return capabilityNames.get(assumption);
  const names = [...ancestry(assumption.trace)].flatMap((part) => {
    if (part.kind === 'input')
      return part.term.origin.source === 'device' || CAPABILITY.test(part.term.origin.name)
        ? [part.term.origin.name]
        : [];
    return part.kind === 'named' && part.value === null && CAPABILITY.test(part.label.name) ? [part.label.name] : [];
  });
  capabilityNames.set(assumption, names[0]);
  return names[0];
}

const isIllegalAxis = (value: bigint | undefined): boolean =>
  value === 0n || (value !== undefined && value >= 2n ** 31n);

/** An initial 0 or -1 that arrives only by missing every assignment, or what was computed from it. */
export const isPlaceholder = ({ operand, trace }: Int): boolean =>
  typeof operand === 'bigint' &&
  isIllegalAxis(operand) &&
  [...ancestry(trace)].some(({ kind }) => kind === 'placeholder');

/** An illegal axis that comes of a 0 or a -1 written in the source. */
function isSentinel({ operand, trace }: Int): boolean {
  const isWritten = (part: Trace): boolean => isNonPositive(part) && chainOf(part).at(-1)?.kind === 'literal';
  return (
    typeof operand === 'bigint' &&
    isIllegalAxis(operand) &&
    [...ancestry(trace)].some((part) => (part === trace || part.kind === 'named') && isWritten(part))
  );
}

const shareUnknowns = (a: readonly Unknown[], b: readonly Unknown[]): boolean =>
  a.some((unknown) => b.includes(unknown));
const unknownsOf = ({ term }: Assumption): Unknown[] => (term ? unknownsIn(term) : []);

/** `300000 <= limit()` tests the 300000 that a launch then spells out again. */
function comparesUnseenWith(assumption: Assumption, size: Operand): boolean {
  const { term } = assumption;
  const compares = term?.operator === '<' && (term.left === size || term.right === size);
  return (
    compares &&
    typeof size === 'bigint' &&
    size > 1n &&
    unknownsOf(assumption).some(({ origin }) => origin.source === 'lost')
  );
}

/** Both compare the same number with a constant, so its range shows exactly whether they can hold together. */
function testOneNumber(a: Assumption, b: Assumption): boolean {
  const subject = ({ term }: Assumption): Operand | undefined => {
    if (term?.operator !== '<' && term?.operator !== '==') return term;
    return typeof term.right === 'bigint'
      ? withoutCasts(term.left)
      : typeof term.left === 'bigint'
        ? withoutCasts(term.right)
        : term;
  };
  return subject(a) === subject(b);
}

const nameIn = ({ trace }: Assumption): string => firstInput(trace)?.origin.name ?? '?';

/** Judges the paths by which one chain of calls reaches one launch. */
export class Witnesses {
  private readonly truths: readonly ReadonlyMap<Term | undefined, boolean>[];

  constructor(private readonly observations: readonly Observation[]) {
    this.truths = observations.map(({ state }) => new Map(state.assumptions.map(({ term, truth }) => [term, truth])));
  }

  private keyOf(observation: Observation, pick: (one: Observation) => readonly Int[]): string {
    return pick(observation)
      .map(({ operand }) => onlyValue(rangeOf(operand, observation.state.facts)) ?? '?')
      .join();
  }

  /** What must be assumed for the picked sizes to be what they are here. */
  assumedFor(observation: Observation, pick: (one: Observation) => readonly Int[]): readonly Assumption[] {
    const key = this.keyOf(observation, pick);
    return jointAssumptions(
      this.observations.filter((other) => this.keyOf(other, pick) === key).map(({ state }) => state.assumptions),
    );
  }

  /** The second condition is tested only on the first one's side, as in an `else if`. */
  private isNested(outer: Assumption, inner: Assumption): boolean {
    const otherSide = this.observations.filter((_, i) => this.truths[i]?.get(outer.term) === !outer.truth);
    // Each path that makes a call gets an unknown of its own, so conditions are compared by name.
    const repeatsInner = (other: Assumption): boolean => other.term !== outer.term && nameIn(other) === nameIn(inner);
    return otherSide.length > 0 && !otherSide.some(({ state }) => state.assumptions.some(repeatsInner));
  }

  /** Why the picked sizes, taken together, are no witness to a fault. */
  doubtAbout(observation: Observation, pick: (one: Observation) => readonly Int[]): string | undefined {
    const sizes = pick(observation).filter(({ operand }) => typeof operand === 'bigint');
    const isFallback = ({ operand, trace }: Int): boolean =>
      typeof operand === 'bigint' &&
      isIllegalAxis(operand) &&
      [...ancestry(trace)].some(({ kind }) => kind === 'fallback');
    if (sizes.some(isFallback)) return 'it comes of what a function returns when it has no answer';
    if (observation.state.assumptions.length === 0 || sizes.length === 0) return undefined;
    const assumed = this.assumedFor(observation, pick);
    const own = identities(sizes.flatMap(({ trace }) => [...ancestry(trace)]));
    for (const assumption of own.size > 0 ? assumed : [])
      for (const [identity, name] of constantsTestedBy(assumption))
        if (own.has(identity)) return `a condition that is not known tests \`${name}\``;

    const tested = sizes.find(({ operand }) => assumed.some((assumption) => comparesUnseenWith(assumption, operand)));
    if (tested) return `a condition that is not known tests ${tested.trace.value}`;

    const key = this.keyOf(observation, pick);
    const choosing = assumed.filter(
      ({ term, truth }) =>
        term &&
        this.observations.some((other, i) => this.truths[i]?.get(term) === !truth && this.keyOf(other, pick) !== key),
    );
    const [first] = choosing;
    if (!first) return undefined;
    if (sizes.some(isSentinel) && pick(observation)[0] !== observation.shared)
      return `it is what one outcome of a test of \`${nameIn(first)}\` falls back to`;
    const onPath = assumed.filter(({ term }) => observation.state.assumptions.some((own) => own.term === term));
    for (const choice of choosing) {
      const rival = onPath.find((other) => {
        if (!other.term || other === choice || testOneNumber(choice, other)) return false;
        if (choosing.includes(other)) return !this.isNested(choice, other) && !this.isNested(other, choice);
        return (
          unknownsOf(other).some(({ origin }) => origin.source !== 'data') ||
          shareUnknowns(unknownsOf(choice), unknownsOf(other))
        );
      });
      if (rival)
        return `it takes both a test of \`${nameIn(choice)}\` and one of \`${nameIn(rival)}\`, which may be related`;
    }
    return undefined;
  }
}
