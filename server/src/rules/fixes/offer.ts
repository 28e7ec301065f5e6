import { type Span, textOf } from '../../source/source';
import type { Fix, Surroundings } from '../rule';
import { isInUserFile } from '../spans';
import { mayReplace, shownSpanOf } from '../../source/embedded';

/** An editor saves an edit to another file unseen, and undo in the finding's own file does not take it back. */
export function mayBeOffered({ edits }: Fix, finding: Span, surroundings: Surroundings): boolean {
  const isBesideFinding = edits.every(({ span }) => span.file.path === finding.file.path);
  return (
    isBesideFinding &&
    // What Python puts into C++ may be another value tomorrow.
    textOf(shownSpanOf(finding)) === textOf(finding) &&
    edits.every(({ span, text }) => mayReplace(span, text)) &&
    isInUserFile(finding) &&
    !surroundings.isGuessed(finding.file)
  );
}
