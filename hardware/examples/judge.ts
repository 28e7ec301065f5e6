import { RULES } from '../../server/src/rules/index';
import type { Comparison, LintedLaunch } from '../compare';
import type { Example, Fate } from './example';

export interface Outcome {
  /** The launch's error, or the exception that Python raised. Empty if it started. */
  readonly refusal: string;
  /** The error of the wait that follows. */
  readonly later: string;
  /** Whether compute-sanitizer saw one. */
  readonly invalidAccess: boolean;
}

function fateOf({ refusal, later, invalidAccess }: Outcome): Fate {
  if (refusal) return 'is refused';
  return later || invalidAccess ? 'makes an invalid access' : 'runs clean';
}

/** An example must meet its fate, under the names of errors and exceptions that we tell the user. */
export function judge(example: Example, launches: readonly LintedLaunch[], outcome: Outcome): Comparison {
  const seen = outcome.refusal || outcome.later;
  const name = seen.split(':')[0] ?? '';
  // What only some releases of a library refuse is a note, which names the exception.
  const errors = launches
    .flatMap(({ diagnostics }) => diagnostics)
    .filter(({ severity, message }) => severity === 'error' || message.includes(`raises \`${name}\``));
  const expected = errors.length > 0 ? 'is refused' : (example.fate ?? 'runs clean');
  const met = fateOf(outcome);

  const pages = RULES.filter(({ code }) => code === example.page || errors.some((error) => error.code === code));
  const told = [...pages.map(({ docs }) => docs.atRunTime), ...errors.map(({ message }) => message)].join(' ');
  // The pages name the runtime's errors, not the driver's, and only an error's message names an exception.
  const mustBeNamed = example.file === 'example.py' ? errors.length > 0 : name.startsWith('cudaError');
  const unnamed = mustBeNamed && !told.includes(name);
  return {
    title: example.title,
    knownDifference: example.knownDifference,
    agrees: met === expected && !unnamed,
    detail: `expected: ${expected}; runtime: ${met}${seen && ` (${seen})`}${unnamed ? ', which we do not name' : ''}`,
  };
}
