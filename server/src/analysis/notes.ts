import { groupBy } from '../common/collections';
import { formatPlural } from '../gpu/format';
import { positionOf } from '../source/lines';
import type { SourceFile, Span } from '../source/source';
import type { InactiveLaunch } from '../frontend/cpp/unit';
import { isSystemHeader } from '../library/system-headers';
import { isInUserFile } from '../rules/spans';
import { isReadable } from '../workspace/files';
import type { Include } from '../workspace/include-search';
import { outlineOf } from '../workspace/outline';
import { displayPath, isPythonFile } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { UnitResult } from './unit-result';
import { locationOf } from '../workspace/location';
import { NO_FLAGS } from '../workspace/flags';

const MAX_NOTES = 100;
const MAX_LISTED_LINES = 8;

/** The notes of each file, in order and each once. */
export class Notes {
  private readonly byFile = new Map<string, Set<string>>();

  add(file: string, note: string): void {
    this.byFile.set(file, (this.byFile.get(file) ?? new Set<string>()).add(note));
  }

  of(file: string): string[] {
    const notes = [...(this.byFile.get(file) ?? [])];
    if (notes.length <= MAX_NOTES) return notes;
    return [...notes.slice(0, MAX_NOTES), `${formatPlural(notes.length - MAX_NOTES, 'more note')} left out.`];
  }
}

/** A note goes to the file that it is about if that is listed, and else to the unit. */
export function addUnitNotes(
  workspace: Workspace,
  result: UnitResult,
  isListed: (file: string) => boolean,
  notes: Notes,
): void {
  const { main, flags } = result;
  const add = (span: Span, message: string): void => {
    const { path, line, cell } = locationOf(span);
    if (!isInUserFile(span)) notes.add(main.path, message);
    else if (isListed(path)) notes.add(path, `${cell ? `Cell ${cell}, line` : 'Line'} ${line}: ${message}`);
    else notes.add(main.path, `${displayPath(workspace.root, path)}:${line}: ${message}`);
  };
  const build = isPythonFile(main.path) ? NO_FLAGS : flags;
  for (const note of build.notes) notes.add(main.path, note);
  for (const path of build.forcedIncludes.filter((forced) => !result.files.has(forced))) {
    notes.add(main.path, `The build's forced include ${displayPath(workspace.root, path)} could not be read.`);
  }
  for (const { span, message } of result.notes) add(span, message);
  for (const header of result.missingHeaders) {
    const note = missingHeaderNote(workspace, header, header.from.path, flags.includePaths);
    // What a header lacks matters to its includer's launches too.
    if (note) for (const file of [main.path, header.from.path]) notes.add(file, note);
  }
}

/** A header that is not there may hold the macro that launches. */
export function notesOfSkippedUnit(workspace: Workspace, main: SourceFile): string[] {
  const { includePaths, notes } = workspace.flagsOf(main.path);
  const missing = outlineOf(main).includes.flatMap(
    (include) => missingHeaderNote(workspace, include, main.path, includePaths) ?? [],
  );
  return [...notes, ...missing];
}

export function inactiveNotes(launches: readonly InactiveLaunch[]): string[] {
  return [...groupBy(launches, ({ condition }) => condition)].map(([condition, group]) => {
    const lines = group.map(({ span }) => positionOf(span.file, span.start).line);
    const listed = lines.slice(0, MAX_LISTED_LINES).join(', ') + (lines.length > MAX_LISTED_LINES ? ', …' : '');
    const [place, verb] = lines.length === 1 ? ['line', 'was'] : ['lines', 'were'];
    const count = formatPlural(lines.length, 'inactive launch', 'inactive launches');
    return `${count} (${place} ${listed}) ${verb} not checked: the branch needs \`${condition}\`.`;
  });
}

function missingHeaderNote(
  workspace: Workspace,
  include: Include,
  from: string,
  includePaths: readonly string[],
): string | undefined {
  const header = workspace.indexes.search.find(include, from, includePaths);
  if (header.path !== undefined) {
    const content = workspace.files.read(header.path);
    return isReadable(content) ? undefined : `\`${include.name}\` was not read: ${content.why}.`;
  }
  if (header.isSkipped || isSystemHeader(include.name)) return undefined;
  if (header.tied.length === 0) return `\`${include.name}\` was not found.`;
  const [first, second] = header.tied.map((file) => displayPath(workspace.root, file));
  return `\`${include.name}\` was not read: ${first} and ${second} fit equally well. Name its folder in includePaths or with -I.`;
}
