import { memoised } from '../common/collections';
import { type SourceFile, type Span, textOf } from '../source/source';
import type { Launch } from '../domain/launch';
import { commentsOf } from '../frontend/cpp/comments';
import { findRule, levelOf, type RuleLevels } from './index';
import type { Finding, Fix } from './rule';
import { emptySpanAt, indentOf, lineEndAt, lineOf, overlap } from './spans';
import { scriptOf } from '../frontend/python/parse';
import { useOf } from '../frontend/python/notebook';
import { shownSpanOf } from '../source/embedded';

export interface Suppression {
  /** The comment. */
  readonly span: Span;
  /** The line or the file that it applies to. */
  readonly covers: Span;
  /** Empty for every rule. */
  readonly codes: readonly string[];
  /** A `NOLINT`, which other tools read too. */
  readonly shared: boolean;
}

const NEXT_LINE = 'cuda-launch-lint-disable-next-line';
const OWN =
  /^(?:#(?:.*#)?|\/[/*])[\s*/!#]*cuda-launch-lint-disable-(next-line|line|file)(?![\w-])([^]*?)(?:\s--|\s#|:|\*\/|$)/;
const NOLINT = /\bNOLINT(NEXTLINE)?\b(?:\(([^)]*)\))?/;

const wordsOf = (list: string) => list.split(/[\s,]+/).filter((word) => word !== '');

function lineAfter(comment: Span): Span {
  const { file, end } = lineOf(emptySpanAt(comment, comment.end));
  return lineOf(emptySpanAt(comment, Math.min(end + (file.text.startsWith('\r\n', end) ? 2 : 1), file.text.length)));
}

function suppressionIn(span: Span): Suppression | undefined {
  const text = textOf(span);
  const [, scope, list = ''] = OWN.exec(text) ?? [];
  if (scope !== undefined) {
    const wholeFile = { file: span.file, start: 0, end: span.file.text.length };
    const covers = scope === 'file' ? wholeFile : scope === 'line' ? lineOf(span) : lineAfter(span);
    return { span, covers, codes: wordsOf(list), shared: false };
  }

  const [nolint, nextLine, named] = NOLINT.exec(text) ?? [];
  const codes = wordsOf(named ?? '').filter(findRule);
  if (nolint === undefined || (named !== undefined && codes.length === 0)) return undefined;
  return { span, covers: nextLine ? lineAfter(span) : lineOf(span), codes, shared: true };
}

interface FileSuppressions {
  readonly all: readonly Suppression[];
  /** For each line with a comment above it that lists codes, by the line's offset: where the list starts. */
  readonly listAbove: ReadonlyMap<number, number>;
}

/** A cell of C++ has C++'s comments, and so has a string of Python that holds C++. */
function commentsIn(file: SourceFile): readonly Span[] {
  if (!isPython(file)) return commentsOf(file);
  const own = scriptOf(file).comments;
  const inStrings = [...file.text.matchAll(/\/\/ *(?:cuda-launch-lint-disable|NOLINT).*/g)].map(
    ({ 0: text, index }) => ({ file, start: index, end: index + text.length }),
  );
  return [...own, ...inStrings.filter((span) => !own.some((comment) => overlap(comment, span)))];
}

const isPython = (file: SourceFile): boolean =>
  file.cell ? ['python', 'script'].includes(useOf(file).kind) : /\.py$/i.test(file.path);

const read = memoised((file: SourceFile): FileSuppressions => {
  const comments = /NOLINT|cuda-launch-lint-disable/.test(file.text) ? commentsIn(file) : [];
  const all = comments.flatMap((comment) => suppressionIn(comment) ?? []);
  const listAbove = new Map<number, number>();
  for (const { span, covers, codes, shared } of all) {
    const at = textOf(span).indexOf(NEXT_LINE);
    if (!shared && codes.length > 0 && at >= 0) listAbove.set(covers.start, span.start + at + NEXT_LINE.length);
  }
  return { all, listAbove };
});

export const suppressionsOf = (file: SourceFile): readonly Suppression[] => read(file).all;

/** A comment may stand by the finding, or by any line of its launch. */
export function silences({ covers, codes }: Suppression, finding: Finding, launch: Launch): boolean {
  // People see a folded finding under the other rule's code, so that is the one they write.
  const shownAs = finding.folded ? findRule(finding.code)?.foldsInto : undefined;
  const named = codes.length === 0 || codes.some((code) => code === finding.code || code === shownAs);
  return named && (overlap(covers, finding.span) || overlap(covers, launch.span));
}

/** A bare `NOLINT` may be for another tool, and a rule that is off here may be on for someone else. */
export function isReportedWhenUnused({ codes, shared }: Suppression, levels: RuleLevels): boolean {
  if (codes.length === 0) return !shared;
  return codes.map(findRule).every((rule) => !rule || levelOf(rule, levels) !== 'off');
}

/** Adds a comment above the finding's line, or adds its code to the comment that is there. */
export function suppressionFix({ code, span: own }: Finding): Fix {
  const span = shownSpanOf(own);
  const isInPython = isPython(span.file) && (span.file === own.file || own.file.path.endsWith('.py'));
  let line = lineOf(span);
  // No comment may follow a backslash.
  const mustGoAbove = (): boolean =>
    line.start > 0 && /\\(?:\r\n?|\n)$/.test(span.file.text.slice(Math.max(line.start - 3, 0), line.start));
  while (isInPython && mustGoAbove()) line = lineOf(emptySpanAt(span, line.start - 1));
  const list = read(span.file).listAbove.get(line.start);
  const opensString = span.file !== own.file && shownSpanOf(emptySpanAt(own, lineOf(own).start)).start > line.start;
  const isCode = isInPython || (isPython(span.file) && opensString);
  const edit =
    list === undefined
      ? {
          span: emptySpanAt(span, line.start),
          text: `${indentOf(line)}${isCode ? '#' : '//'} ${NEXT_LINE} ${code}${lineEndAt(span)}`,
        }
      : { span: emptySpanAt(span, list), text: ` ${code},` };
  return { title: `Suppress ${code} on this line`, safe: true, edits: [edit] };
}
