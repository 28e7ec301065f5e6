import { appendTo, memoised } from '../common/collections';
import { positionOf } from '../source/lines';
import type { SourceFile, Span } from '../source/source';
import type { Launch } from '../domain/launch';
import type { Finding } from '../rules/rule';
import { silences, type Suppression, suppressionsOf } from '../rules/suppressions';
import { shownSpanOf } from '../source/embedded';

interface FileSuppressions {
  readonly all: readonly Suppression[];
  readonly byLine: ReadonlyMap<number, readonly Suppression[]>;
  readonly manyLines: readonly Suppression[];
}

/** Applies suppression comments during one check, and remembers which of them did something. */
export class Silencer {
  private readonly used = new Set<string>();

  isSilenced(finding: Finding, launch: Launch): boolean {
    const shown = [
      { ...finding, span: shownSpanOf(finding.span) },
      { ...launch, span: shownSpanOf(launch.span) },
    ] as const;
    const matching = shown.flatMap(({ span }) => near(span)).filter((comment) => silences(comment, ...shown));
    for (const suppression of matching) this.used.add(keyOf(suppression));
    return matching.length > 0;
  }

  unusedIn(file: SourceFile): Suppression[] {
    return indexOf(file).all.filter((suppression) => !this.used.has(keyOf(suppression)));
  }
}

function near(span: Span): Suppression[] {
  const { all, byLine, manyLines } = indexOf(span.file);
  if (all.length === 0) return [];
  const [first, last] = linesOf(span);
  const lines = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  return [...manyLines, ...lines.flatMap((line) => byLine.get(line) ?? [])];
}

const indexOf = memoised((file: SourceFile): FileSuppressions => {
  const all = suppressionsOf(file);
  const byLine = new Map<number, Suppression[]>();
  const manyLines: Suppression[] = [];
  for (const suppression of all) {
    const [first, last] = linesOf(suppression.covers);
    if (first === last) appendTo(byLine, first, suppression);
    else manyLines.push(suppression);
  }
  return { all, byLine, manyLines };
});

function linesOf({ file, start, end }: Span): [number, number] {
  return [positionOf(file, start).line, positionOf(file, end).line];
}

function keyOf({ span }: Suppression): string {
  return `${span.start} ${span.file.path}`;
}
