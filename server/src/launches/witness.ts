import { attached } from '../common/attached';
import { kept } from '../common/collections';
import { type Doubt, doubt } from '../domain/doubt';
import { type Facts, NO_FACTS } from '../domain/facts';
import { assuming, onlyValue, rangeOf } from '../domain/ranges';
import { type Operand, type Term, type Unknown, unknownsIn, withoutCasts } from '../domain/terms';
import { ancestry, chainOf, hasAncestor, isNonPositive, isPicked, type Trace } from '../domain/trace';
import type { Observation } from '../evaluate/findings/observation';
import { jointAssumptions, sharedLength } from '../evaluate/paths/assumptions';
import { nameIn, Premises } from '../evaluate/paths/premises';
import type { Assumption } from '../evaluate/paths/state';
import { constantsAmong } from '../evaluate/paths/subjects';
import type { Verdicts } from '../evaluate/paths/verdicts';
import type { Int } from '../evaluate/values/values';
import { looksLikeMacro } from '../frontend/cpp/semantics/syntax-queries';
import { keyOfKernel } from '../survey/kernel-keys';

const isIllegalAxis = (value: bigint | undefined): boolean =>
  value === 0n || (value !== undefined && value >= 2n ** 31n);

/** An initial 0 or -1 that arrives only by missing every assignment, or what was computed from it. */
export const isPlaceholder = ({ operand, trace }: Int): boolean =>
  typeof operand === 'bigint' && isIllegalAxis(operand) && hasAncestor(trace, ({ kind }) => kind === 'placeholder');

/** An illegal axis that comes of a 0 or a -1 written in the source. */
function isSentinel({ operand, trace }: Int): boolean {
  const isWritten = (part: Trace): boolean => isNonPositive(part) && chainOf(part).at(-1)?.kind === 'literal';
  return (
    typeof operand === 'bigint' &&
    isIllegalAxis(operand) &&
    hasAncestor(trace, (part) => (part === trace || part.kind === 'named') && isWritten(part))
  );
}

const lastMemberOf = ({ origin: { name } }: Unknown): string => /\.(\w+)$/.exec(name)?.[1] ?? name;

/** A number that is read again after unseen code, or from a copy, is another unknown, but keeps its name. */
const shareUnknowns = (a: readonly Unknown[], b: readonly Unknown[]): boolean =>
  a.some((one) => b.some((other) => lastMemberOf(one) === lastMemberOf(other)));

/** As `if (n <= 128)` before `kernel<128>`, whose limits are then a size that this condition chooses. */
const choosesKernel = ({ term }: Assumption, { instance }: Observation): boolean =>
  (term?.operator === '<' || term?.operator === '==') &&
  (instance?.args ?? []).some(
    (argument) =>
      argument.kind === 'constant' && argument.value > 1n && [term.left, term.right].includes(argument.value),
  );

const unknownsOf = ({ term }: Assumption): readonly Unknown[] => (term ? unknownsIn(term) : []);

/** By their spelling, they are settings of the build. */
const testsOnlyMacros = (assumption: Assumption): boolean =>
  unknownsOf(assumption).every(({ origin }) => origin.source === 'lost' && looksLikeMacro(origin.name));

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

/** A path forgets its oldest facts, and may then take a test that its earlier ones rule out. */
function canHoldTogether(a: Assumption, b: Assumption): boolean {
  const facts = a.term && assuming(NO_FACTS, a.term, a.truth);
  return !!facts && !!b.term && !!assuming(facts, b.term, b.truth);
}

/** Positions in what `sizesOf` gives. */
export type Selection = readonly number[];
export const SIDES = { grid: [0, 1, 2], block: [3, 4, 5] } as const;
export const SHARED_SIZE: Selection = [6];
export const ALL_SIZES: Selection = [...SIDES.grid, ...SIDES.block, ...SHARED_SIZE];

export const sizesOf = ({ grid, block, shared }: Observation): Int[] =>
  (grid.axes as readonly Int[]).concat(block.axes, shared);

export const kernelKey = ({ instance, kernelName }: Observation): string =>
  instance ? keyOfKernel(instance) : (kernelName ?? '');

const isFallback = ({ operand, trace }: Int): boolean =>
  typeof operand === 'bigint' && isIllegalAxis(operand) && hasAncestor(trace, ({ kind }) => kind === 'fallback');

/** Also before a conversion to `size_t`, which makes a negative number huge. */
const isAtMostZero = (operand: Operand, facts: Facts): boolean =>
  rangeOf(operand, facts).max <= 0n ||
  (typeof operand !== 'bigint' && operand.operator === 'cast' && isAtMostZero(operand.left, facts));

/** As the last launch of `if (bytes > 0) k<<<g, b, bytes>>>(); else k<<<g, b>>>();`, which does get all its bytes. */
export const standsForZeroBytes = (own: Observation, all: readonly Observation[]): boolean =>
  all.some(
    (other) =>
      other.frame === own.frame &&
      typeof other.shared.operand !== 'bigint' &&
      kernelKey(other) === kernelKey(own) &&
      isAtMostZero(other.shared.operand, own.state.facts),
  );

const valuesOf = attached((observation: Observation) =>
  sizesOf(observation).map(({ operand }) => onlyValue(rangeOf(operand, observation.state.facts))),
);
function lastWordsIn(assumptions: readonly Assumption[]): ReadonlyMap<Term | undefined, boolean> {
  const truths = new Map<Term | undefined, boolean>();
  for (const { term, truth } of assumptions) truths.set(term, truth);
  return truths;
}

/** Judges the paths by which one chain of calls reaches one launch. */
export class Witnesses {
  private readonly joint = new Map<string, readonly Assumption[]>();
  private readonly premises = new Map<readonly Assumption[], Premises>();
  /** The paths begin alike, and what they assume there is looked up once for all. */
  private commonLength: number | undefined;
  private commonTruths: ReturnType<typeof lastWordsIn> | undefined;
  private readonly ownTruths = new Map<readonly Assumption[], ReturnType<typeof lastWordsIn>>();

  constructor(
    private readonly observations: readonly Observation[],
    private readonly verdicts: Verdicts,
  ) {}

  /** Which paths run the launch as this one does. Where sizes vary, they may be meant to go with a kernel pointer. */
  private agreements(observation: Observation, selection: Selection): boolean[] {
    const own = valuesOf(observation);
    const sameSizes = this.observations.map((other) => selection.every((at) => own[at] === valuesOf(other)[at]));
    if (sameSizes.every(Boolean)) return sameSizes;
    const pointsElsewhere = (other: Observation): boolean =>
      other.node === observation.node && kernelKey(other) !== kernelKey(observation);
    return this.observations.map((other, i) => sameSizes[i]! && !pointsElsewhere(other));
  }

  /** The path's last word on a term. */
  private truthOn({ state: { assumptions } }: Observation, term: Term | undefined): boolean | undefined {
    const common = (this.commonLength ??= sharedLength(this.observations.map(({ state }) => state.assumptions)));
    const own = kept(this.ownTruths, assumptions, () => lastWordsIn(assumptions.slice(common)));
    return own.get(term) ?? (this.commonTruths ??= lastWordsIn(assumptions.slice(0, common))).get(term);
  }

  /** Whether the path took the other outcome of the condition. */
  private contradicts(observation: Observation, { term, truth }: Assumption): boolean {
    return this.truthOn(observation, term) === !truth;
  }

  /** What must be assumed for the selected sizes to be what they are here. */
  assumedFor(observation: Observation, selection: Selection): readonly Assumption[] {
    return this.assumedBy(this.agreements(observation, selection));
  }

  private assumedBy(agreements: readonly boolean[]): readonly Assumption[] {
    const key = agreements.join();
    const assumed =
      this.joint.get(key) ??
      jointAssumptions(this.observations.filter((_, i) => agreements[i]).map(({ state }) => state.assumptions));
    this.joint.set(key, assumed);
    return assumed;
  }

  /** The second condition is tested only on the first one's side, as in an `else if`. */
  private isNested(outer: Assumption, inner: Assumption): boolean {
    const otherSide = this.observations.filter((other) => this.contradicts(other, outer));
    // Each path that makes a call gets an unknown of its own, so conditions are compared by name.
    const repeatsInner = (other: Assumption): boolean => other.term !== outer.term && nameIn(other) === nameIn(inner);
    return otherSide.length > 0 && !otherSide.some(({ state }) => state.assumptions.some(repeatsInner));
  }

  /** Why the selected sizes, taken together, are no witness to a fault. */
  doubtAbout(observation: Observation, selection: Selection): Doubt | undefined {
    const sizes = sizesOf(observation).filter(({ operand }, i) => typeof operand === 'bigint' && selection.includes(i));
    if (sizes.some(isFallback))
      return doubt('stand-in', 'it comes of what a function or a template gives when it has no answer');
    if (observation.state.assumptions.length === 0 || sizes.length === 0) return undefined;

    const agreements = this.agreements(observation, selection);
    const assumed = this.assumedBy(agreements);
    const premises = kept(this.premises, assumed, () => new Premises(assumed, this.verdicts));
    const aboutWay = premises.doubtAboutWay(observation.entry.generic === true);
    if (aboutWay) return aboutWay;

    const differing = this.observations.filter((_, i) => !agreements[i]);
    const isDefault = ({ operand, trace }: Int): boolean =>
      trace.kind === 'literal' && (operand === 0n || operand === 1n);
    if (differing.length === 0 && sizes.every(isDefault)) return undefined;

    const own = new Map<object, string>();
    for (const { trace } of sizes) constantsAmong(ancestry(trace), own);
    const aboutConstants = premises.doubtAboutConstants(
      own,
      sizes.some(({ trace }) => hasAncestor(trace, isPicked)),
    );
    if (aboutConstants) return aboutConstants;
    const tested = sizes.find(({ operand }) => premises.testsNumber(Number(operand)));
    if (tested) return doubt('guard', `a condition that is not known tests ${tested.trace.value}`);

    const choosing = assumed.filter((one) => one.term && differing.some((other) => this.contradicts(other, one)));
    const [first] = choosing;
    if (!first) return undefined;
    const configured = choosing.find(testsOnlyMacros);
    if (configured) return doubt('build', `it is chosen by \`${nameIn(configured)}\`, which is not in sight`);
    if (sizes.some(isSentinel) && selection !== SHARED_SIZE)
      return doubt('stand-in', `it is what one outcome of a test of \`${nameIn(first)}\` falls back to`);
    const onPath = assumed.filter(({ term }) => this.truthOn(observation, term) !== undefined);
    const choices = new Set(choosing);
    for (const choice of choosing) {
      const rival = onPath.find((other) => {
        if (!other.term || other === choice) return false;
        if (testOneNumber(choice, other)) return !canHoldTogether(choice, other);
        if (choices.has(other)) return !this.isNested(choice, other) && !this.isNested(other, choice);
        return (
          unknownsOf(other).some(({ origin }) => origin.source !== 'data') ||
          choosesKernel(other, observation) ||
          shareUnknowns(unknownsOf(choice), unknownsOf(other))
        );
      });
      if (rival && nameIn(rival) === nameIn(choice))
        return doubt('choice', `it takes two tests of \`${nameIn(choice)}\`, which may be related`);
      if (rival)
        return doubt(
          'choice',
          `it takes both a test of \`${nameIn(choice)}\` and one of \`${nameIn(rival)}\`, which may be related`,
        );
    }
    return undefined;
  }
}
