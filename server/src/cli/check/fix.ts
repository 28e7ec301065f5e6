import { accessSync, constants, readFileSync, statSync, writeFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import writeFileAtomic from 'write-file-atomic';
import type { SourceFile } from '../../source/source';
import { findRule } from '../../rules/index';
import { spanAt } from '../../workspace/location';
import { isInside } from '../../workspace/paths';
import type { Analyzer } from '../../analysis/analyzer';
import type { Diagnostic, FixReport, Report } from '../../analysis/report';
import { diskReader, type ReadFile } from '../../workspace/shown-source';
import { savedEdit } from './notebook-json';
import { type Splice, spliceBytes } from './splice';

/** One fix may uncover or displace another; real files settle in two or three passes. */
const MAX_PASSES = 10;

export interface FixRequest {
  readonly root: string;
  /** The files that were checked. */
  readonly files: readonly string[];
  readonly unsafe: boolean;
  /** Leaves the findings that are to be fixed. */
  readonly sift: ((report: Report, read: ReadFile) => Report) | undefined;
}

export interface FixOutcome {
  readonly applied: number;
  readonly written: number;
  readonly failures: readonly { readonly path: string; readonly reason: string }[];
}

/** A file with its fixes so far, which the analyzer sees as an open buffer. */
interface Draft {
  readonly original: Buffer;
  readonly bytes: Buffer;
  readonly source: SourceFile;
}

/** Fixes and checks again in memory until nothing is left to fix, and then writes each file once. */
export function fixFiles(
  analyzer: Analyzer,
  firstReport: Report,
  { root, files, unsafe, sift }: FixRequest,
): FixOutcome {
  const drafts = new Map<string, Draft>();
  const failures = new Map<string, string>();
  const applied: FixReport[] = [];
  /** A fix that did not remove its finding is offered again, and must not pile up. */
  const tried = new Set<string>();
  const named = new Set(files);

  const keep = (path: string, original: Buffer, bytes: Buffer): void => {
    const source = { path, text: legacyHookDecode(bytes) };
    drafts.set(path, { original, bytes, source });
    analyzer.setBuffer(path, source.text);
  };
  const attempt = (path: string, action: () => void): void => {
    try {
      action();
    } catch (error) {
      failures.set(path, (error as Error).message);
    }
  };
  // A constant may be defined in a library's header, which is not the user's to change.
  const mayEdit = (path: string): boolean =>
    !failures.has(path) && (named.has(path) || (isInside(root, path) && !analyzer.isExcluded(path)));
  const isAllowed = ({ safe, edits }: FixReport): boolean =>
    (safe || unsafe) && edits.every(({ location, text }) => mayEdit(location.path) && !movesUndecodedBytes(text));

  const readSaved = diskReader();
  const read: ReadFile = (path) => drafts.get(path)?.source ?? readSaved(path);
  let report = firstReport;
  for (let pass = 0; pass < MAX_PASSES;) {
    const keys = new Map<FixReport, string>();
    for (const { path, launches } of (sift?.(report, read) ?? report).files) {
      launches.forEach(({ diagnostics }, index) => {
        const keyOf = ({ title, edits }: FixReport) =>
          JSON.stringify([path, index, title, edits.map(({ text }) => text)]);
        const fix = firstFix(diagnostics, (one) => isAllowed(one) && !tried.has(keyOf(one)));
        if (fix) keys.set(fix, keyOf(fix));
      });
    }
    const fixes = [...keys.keys()];
    if (fixes.length === 0) break;

    const unread = [...new Set(fixes.flatMap(pathsOf))].filter((path) => !drafts.has(path));
    // Read first and check again, so that the positions are those of the very bytes that are edited.
    for (const path of unread) {
      attempt(path, () => {
        accessSync(path, constants.W_OK);
        const bytes = readFileSync(path);
        keep(path, bytes, bytes);
      });
    }
    if (unread.length === 0) {
      const { chosen, splices } = chooseCompatible(fixes, read);
      applied.push(...chosen);
      for (const fix of chosen) tried.add(keys.get(fix)!);
      for (const [path, list] of splices) {
        const { original, bytes } = drafts.get(path)!;
        keep(path, original, spliceBytes(bytes, list));
      }
      pass++;
    }
    report = analyzer.check(files);
  }

  let written = 0;
  for (const [path, draft] of drafts) {
    attempt(path, () => (written += Number(save(path, draft))));
    analyzer.setBuffer(path, undefined);
    analyzer.fileChanged(path);
  }
  return {
    applied: applied.filter((fix) => !pathsOf(fix).some((path) => failures.has(path))).length,
    written,
    failures: [...failures].map(([path, reason]) => ({ path, reason })),
  };
}

const pathsOf = ({ edits }: FixReport): string[] => edits.map(({ location }) => location.path);

/** Text that a fix copies from the file has U+FFFD for each byte that is not UTF-8, and cannot be written back. */
const movesUndecodedBytes = (text: string): boolean => text.includes('\ufffd');

/** One fix a launch and pass. Mistakes go first: exchanging a swapped grid and block also cures the oversized block. */
function firstFix(diagnostics: readonly Diagnostic[], isAllowed: (fix: FixReport) => boolean): FixReport | undefined {
  const rank = ({ code }: Diagnostic): number => Number(findRule(code)?.kind !== 'mistake');
  return diagnostics
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap(({ fixes }) => fixes.toSorted((a, b) => Number(b.safe) - Number(a.safe)))
    .find(isAllowed);
}

/** A fix that touches an earlier one waits for the next pass, by which a duplicate has gone. */
function chooseCompatible(
  fixes: readonly FixReport[],
  read: ReadFile,
): { chosen: FixReport[]; splices: Map<string, Splice[]> } {
  const chosen: FixReport[] = [];
  const splices = new Map<string, Splice[]>();
  for (const fix of fixes) {
    const edits = fix.edits.map((edit) => savedEdit(read, edit));
    if (!edits.every((edit) => edit !== undefined)) continue;
    const wanted = edits.map(({ location, text }) => {
      const { start, end } = spanAt(read(location.path)!, location);
      return { path: location.path, start, end, text };
    });
    const collides = wanted.some(({ path, start, end }) =>
      splices.get(path)?.some((taken) => start <= taken.end && taken.start <= end),
    );
    if (collides) continue;
    chosen.push(fix);
    for (const splice of wanted) {
      if (!splices.get(splice.path)?.push(splice)) splices.set(splice.path, [splice]);
    }
  }
  return { chosen, splices };
}

/** Returns whether anything was written. */
function save(path: string, { original, bytes }: Draft): boolean {
  if (bytes.equals(original)) return false;
  const current = readFileSync(path);
  // It was fixed a moment ago under another of its names.
  if (current.equals(bytes)) return false;
  if (!current.equals(original)) throw new Error('it changed while it was being checked.');
  // Renaming over a file would part it from its hard links. Symbolic links, mode and owner survive.
  if (statSync(path).nlink > 1) writeFileSync(path, bytes);
  else writeFileAtomic.sync(path, bytes);
  return true;
}
