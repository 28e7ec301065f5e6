import type { Diagnostic } from '../analysis/report';
import { distinctBy } from '../common/collections';

/** An editor puts each note on a line of the hover, above all else. */
const MAX_NOTES = 3;
/** The note on a constant that has no one value. */
const WITHOUT_VALUE = /^`[^`]*` is set here$/;

/** Keeps the notes that say most, in their order. The command line shows them all. */
export function withFewNotes(finding: Diagnostic): Diagnostic {
  const notes = distinctBy(finding.related, ({ message }) => message);
  const saysLittle = ({ message }: (typeof notes)[number]): number => Number(WITHOUT_VALUE.test(message));
  const kept = notes.toSorted((a, b) => saysLittle(a) - saysLittle(b)).slice(0, MAX_NOTES);
  return { ...finding, related: notes.filter((note) => kept.includes(note)) };
}
