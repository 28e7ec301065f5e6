import { intersects, memoised } from '../common/collections';
import { namesCapability } from '../models/capabilities';
import { ATTRIBUTE_SETTERS } from '../models/launch-api';
import { mayComeFromHeader } from '../models/system-headers';
import { looksLikeMacro, mentionsOf, occurrencesOf } from '../semantics/syntax-queries';
import type { TokenRange } from '../syntax/token';
import type { SkippedBranch, Unit } from '../syntax/unit';
import type { Caller } from './launch';
import type { Observation } from './launches';
import { ASSIGNMENTS } from './relevance';
import { ancestry, isNonPositive, type Trace } from './trace';
import type { UnitIndex } from './unit-index';
import { sizesOf } from './witness';

// An `#if` on a macro that a missing header may define is decided by a guess. The branch that is taken is checked as
// it stands, but no finding may rest on the lack of what the other one holds.

/** A skipped branch that the real build may take. */
interface Guess {
  readonly branch: SkippedBranch;
  /** The macros that could make it so. */
  readonly macros: readonly string[];
}

export const guessesIn = memoised(({ skippedBranches, missingHeaders }: Unit): readonly Guess[] => {
  const mayBeDefined = mayComeFromHeader(missingHeaders.map(({ name }) => name));
  return skippedBranches
    .map((branch) => ({ branch, macros: branch.undefinedNames.filter(mayBeDefined) }))
    .filter(({ macros }) => macros.length > 0);
});

const codeOf = memoised(({ text, defines }: SkippedBranch): readonly TokenRange[] => [
  text,
  ...defines.map((tokens) => ({ tokens, from: 0, to: tokens.length })),
]);

const namesIn = memoised(
  (branch: SkippedBranch): ReadonlySet<string> => new Set(codeOf(branch).flatMap((code) => [...mentionsOf(code)])),
);

/** The macros that it defines, and the variables that it initialises or assigns. */
const namesSetIn = memoised(({ text: { tokens, from, to }, defines }: SkippedBranch): ReadonlySet<string> => {
  const names = new Set(defines.flatMap(([name]) => name?.text ?? []));
  for (let at = from + 1; at < to; at++) if (ASSIGNMENTS.has(tokens[at]!.text)) names.add(tokens[at - 1]!.text);
  return names;
});

const namesBehind = (size: Trace, counts: (part: Trace) => boolean = () => true): string[] =>
  [...ancestry(size)].flatMap((part) => (part.kind === 'named' && counts(part) ? part.label.name : []));

/** Why a size that comes of a 0 or a -1 is no witness, if a guess left out another value for it. */
export function doubtAboutUnset(unit: Unit, size: Trace): string | undefined {
  const guesses = isNonPositive(size) ? guessesIn(unit) : [];
  for (const name of guesses.length > 0 ? namesBehind(size, isNonPositive) : []) {
    const guess = guesses.find(({ branch }) => namesSetIn(branch).has(name));
    if (guess) return `\`${name}\` depends on \`${guess.macros[0]}\`, which a missing header may define`;
  }
  return undefined;
}

const guessesAboutGpu = memoised((unit: Unit) => guessesIn(unit).filter(({ macros }) => macros.some(namesCapability)));

/** The macro that stands for the GPU, where a guess at it has chosen a size, the launch or a call that leads there. */
export function guessedCapability(unit: Unit, launch: Observation, callers: readonly Caller[]): string | undefined {
  const guesses = guessesAboutGpu(unit);
  if (guesses.length === 0) return undefined;
  const sources = new Set(sizesOf(launch).flatMap(({ trace }) => namesBehind(trace)));
  const callees = new Set([launch.kernelName ?? [], callers.map(({ callee }) => callee)].flat());
  const guess = guesses.find(
    ({ branch }) => intersects(namesSetIn(branch), sources) || intersects(namesIn(branch), callees),
  );
  return guess?.macros.find(namesCapability);
}

function maySetAttribute(index: UnitIndex, branch: SkippedBranch, kernel: string): boolean {
  const names = namesIn(branch);
  const callsSetter = intersects(names, index.namesReaching(ATTRIBUTE_SETTERS));
  if (!names.has(kernel)) return callsSetter && !intersects(names, index.kernels);
  const uses = codeOf(branch).flatMap((code) => occurrencesOf(kernel, code));
  return callsSetter || uses.some(({ callee }) => looksLikeMacro(callee));
}

/** The macro on which it depends whether an attribute of the kernel is set. */
export function guessedOptIn(unit: Unit, index: UnitIndex, kernel: string): string | undefined {
  return guessesIn(unit).find(({ branch }) => maySetAttribute(index, branch, kernel))?.macros[0];
}
