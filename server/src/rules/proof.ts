// The one place that decides whether a fault is proved, in doubt or expected.
import { groupBy } from '../common/collections';
import type { Gpu } from '../gpu/gpu';
import { ANY_TARGET } from '../gpu/table';
import { type Config, doubtsAboutSizes } from '../domain/launch';
import { mayExceed } from './checks/may-exceed';
import { sizeType } from './checks/size-type';
import { type BuildFileNaming, firstDoubtIn, standingGuesses, withoutDoubts, withoutGuessed } from './doubts';
import { RULES } from './index';
import type { Fault, Rule, Subject } from './rule';
import { spanKey } from './spans';

export interface Hit {
  readonly rule: Rule;
  readonly fault: Fault;
  /** The rule whose fault this would be, if it could be proved. */
  readonly standsFor?: Rule;
}

const LIMIT_RULES = RULES.filter((rule) => rule.kind === 'limit');

const hitsOf = (rules: readonly Rule[], subject: Subject): Hit[] =>
  rules.flatMap((rule) => rule.check(subject).map((fault) => ({ rule, fault })));

/** Behind a test of the GPU that could not be followed, a launch that some GPU accepts may be meant for that GPU. */
function mayBeForAnotherGpu(subject: Subject): boolean {
  const accepts = (gpu: Gpu) => hitsOf(LIMIT_RULES, { ...subject, gpus: [gpu] }).length === 0;
  return subject.config.capabilityGuard !== undefined && ANY_TARGET.candidates.some(accepts);
}

const asRisk = ({ rule, fault }: Hit, doubt: string): Hit => ({
  rule: mayExceed,
  fault: { ...fault, message: `${fault.message} ${doubt}`, fixes: [] },
  standsFor: rule,
});

const raisesAlarm = ({ rule }: Hit): boolean => rule.defaultLevel === 'error' || rule.defaultLevel === 'warning';

/** Turns each error or warning that needs a guessed part into a risk. Gives the reason for the first. */
function allowingForGuesses(hits: Hit[], subject: Subject, naming: BuildFileNaming): { hits: Hit[]; why?: string } {
  const guesses = hits.some(raisesAlarm) ? standingGuesses(subject, naming) : [];
  if (guesses.length === 0) return { hits };
  const holdsWithout = ({ rule, fault }: Hit, some: typeof guesses): boolean => {
    const certain = withoutGuessed(subject, some);
    return !!certain && rule.check(certain).some(({ span }) => spanKey(span) === spanKey(fault.span));
  };
  const reasons = hits.map((hit) =>
    !raisesAlarm(hit) || holdsWithout(hit, guesses)
      ? undefined
      : (guesses.find((guess) => !holdsWithout(hit, [guess])) ?? guesses[0]!).why,
  );
  return {
    hits: hits.map((hit, i) => (reasons[i] ? asRisk(hit, `That is not certain: ${reasons[i]}.`) : hit)),
    why: reasons.find(Boolean),
  };
}

interface Outcome {
  readonly hits: readonly Hit[];
  readonly fails: boolean;
  readonly unproved: string | undefined;
}

/** For a config that is no witness to a fault: the doubt, if only that keeps it from being one. */
function doubtAboutBreach(subject: Subject): string | undefined {
  const doubt = firstDoubtIn(subject.config);
  return doubt && hitsOf(LIMIT_RULES, { ...subject, config: withoutDoubts(subject.config) }).length > 0
    ? doubt
    : undefined;
}

/** The limits that the launch breaks if conditions that may be related can hold together. */
function risksOfChoices(subject: Subject, rules: readonly Rule[]): Hit[] {
  const doubts = doubtsAboutSizes(subject.config);
  if (doubts.length === 0 || doubts.some(({ kind }) => kind !== 'choice') || !rules.includes(mayExceed)) return [];
  const trusted = { ...subject, config: withoutDoubts(subject.config) };
  const hits = mayBeForAnotherGpu(trusted)
    ? []
    : hitsOf(LIMIT_RULES, trusted).filter(({ rule }) => rule.code !== 'zero-dim');
  return hits.map((hit) => asRisk(hit, `That is not certain: ${doubts[0]!.why}.`));
}

/** What only some releases of a library refuse. */
const risksOfReleases = ({ config }: Subject): Hit[] =>
  (config.misfits ?? []).flatMap(({ span, message, sizes, doubt }) =>
    doubt ? asRisk({ rule: sizeType, fault: { span, message, sizes } }, `That is not certain: ${doubt}.`) : [],
  );

/** The limits that are reported as broken, and why they are no errors, if they are not. */
function excused(limits: Hit[], subject: Subject): { hits: Hit[]; why?: string } {
  const { expectsFailure, capabilityGuard } = subject.config;
  if (expectsFailure) return { hits: [], why: 'the program expects the failure' };
  if (!mayBeForAnotherGpu(subject)) return { hits: limits };
  const hits = limits.map((hit) => asRisk(hit, `The launch fails unless ${capabilityGuard} keeps this GPU from it.`));
  return { hits, why: `${capabilityGuard} may keep this GPU from it` };
}

/** Where unknown conditions choose among some configs and every choice breaks one limit, no doubt about them is left. */
export function failingWhicheverRuns(subjects: readonly Subject[]): ReadonlySet<Config> {
  const groups = groupBy(
    subjects.filter(({ config }) => config.choice && doubtsAboutSizes(config).every(({ kind }) => kind === 'choice')),
    ({ config }) => config.choice!.key,
  );
  const failing = [...groups.values()].filter((group) => {
    const isWhole = group.every(({ config }) => config.choice!.count === group.length);
    if (!isWhole || !group.some(({ config }) => firstDoubtIn(config))) return false;
    const trusted = group.map((subject) => ({ ...subject, config: withoutDoubts(subject.config) }));
    return LIMIT_RULES.some((rule) => trusted.every((subject) => rule.check(subject).length > 0));
  });
  return new Set(failing.flat().map(({ config }) => config));
}

export function checkConfig(subject: Subject, otherRules: readonly Rule[], naming: BuildFileNaming): Outcome {
  const { doubt, expectsFailure } = subject.config;
  const coverage = otherRules.filter(({ kind }) => kind === 'coverage');
  if (doubt !== undefined)
    return { hits: hitsOf(coverage, subject), fails: false, unproved: doubtAboutBreach(subject) };
  // A size of the wrong type is refused before any limit is looked at.
  const limits = hitsOf(subject.config.misfits?.some((misfit) => !misfit.doubt) ? [sizeType] : LIMIT_RULES, subject);
  const standing = limits.length > 0 ? excused(limits, subject) : { hits: [] };
  const applicable = otherRules.filter((rule) =>
    limits.length > 0 ? rule.kind !== 'running' : !(expectsFailure && rule === mayExceed),
  );
  const doubted =
    limits.length > 0 || expectsFailure ? [] : [...risksOfChoices(subject, otherRules), ...risksOfReleases(subject)];
  const { hits, why } = allowingForGuesses(
    [...standing.hits, ...doubted, ...hitsOf(applicable, subject)],
    subject,
    naming,
  );
  const fails = hits.some(({ rule }) => rule.kind === 'limit');
  return {
    hits: hits.filter(({ rule }) => !hits.some((other) => other.rule.code === rule.replacedBy)),
    fails,
    unproved: fails ? undefined : limits.length > 0 ? (standing.why ?? why) : doubtAboutBreach(subject),
  };
}
