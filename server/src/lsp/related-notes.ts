import type { Diagnostic } from '../analysis/report';
import { distinctBy, groupBy } from '../common/collections';
import { keyOf } from './ranges';

/** An editor puts each note on a line of the hover, above all else. */
const MAX_NOTES = 3;
/** The note on a constant that has no one value. */
const WITHOUT_VALUE = /^`[^`]*` is set here$/;

/**
 * Keeps the notes that say most, in their order. Findings under one squiggle share a hover, and so the room for notes.
 * The command line shows them all.
 */
export function withFewNotes(findings: readonly Diagnostic[]): Diagnostic[] {
  const saysLittle = ({ message }: Diagnostic['related'][number]): number => Number(WITHOUT_VALUE.test(message));
  const kept = new Set(
    [...groupBy(findings, ({ location }) => keyOf(location)).values()].flatMap((together) => {
      const notes = distinctBy(
        together.flatMap(({ related }) => related),
        ({ message }) => message,
      );
      return notes.sort((a, b) => saysLittle(a) - saysLittle(b)).slice(0, Math.max(1, MAX_NOTES + 1 - together.length));
    }),
  );
  return findings.map((finding) => ({ ...finding, related: finding.related.filter((note) => kept.has(note)) }));
}
