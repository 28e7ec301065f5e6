import { groupBy } from '../common/collections';
import type { Compiler } from '../compiler/compiler';
import { formatPlural } from '../gpu/format';
import type { Target } from '../gpu/gpu';
import { positionOf } from '../source/lines';
import type { SourceFile, Span } from '../source/source';
import type { InactiveLaunch } from '../frontend/cpp/unit';
import { isInUserFile } from '../rules/spans';
import { outlineOf } from '../workspace/outline';
import { displayPath, isPythonFile } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { headerNote } from './missing-headers';
import type { FileReport } from './report';
import type { UnitResult } from './unit-result';
import { locationOf } from '../workspace/location';
import { NO_FLAGS } from '../workspace/flags';

const MAX_NOTES = 100;
const MAX_LISTED_LINES = 8;

/**
 * `refusal`: the whole file was passed over. `failure`: a part of it was, through a fault of ours. `minor`: it matters to
 * no launch.
 */
type Kind = 'refusal' | 'failure' | 'plain' | 'minor';

/** The notes of each file, in order and each once. */
export class Notes {
  private readonly byFile = new Map<string, Map<string, Kind>>();

  add(file: string, note: string, kind: Kind = 'plain'): void {
    const own = this.byFile.get(file) ?? new Map<string, Kind>();
    this.byFile.set(file, own.set(note, kind === 'minor' ? (own.get(note) ?? kind) : kind));
  }

  /** `why` is a clause. */
  refuse(file: string, why: string): void {
    this.add(file, `Not checked: ${why}.`, 'refusal');
  }

  of(file: string): Pick<FileReport, 'notes' | 'minorNotes' | 'failures' | 'refusal'> {
    return {
      notes: this.listed(file, 'refusal', 'failure', 'plain'),
      minorNotes: this.listed(file, 'minor'),
      failures: this.listed(file, 'refusal', 'failure'),
      refusal: this.listed(file, 'refusal')[0],
    };
  }

  private listed(file: string, ...kinds: Kind[]): string[] {
    const notes = [...(this.byFile.get(file) ?? [])].flatMap(([note, kind]) => (kinds.includes(kind) ? note : []));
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
}

export function addCompilerNotes(compiler: Compiler, unit: UnitResult, targets: readonly Target[], notes: Notes): void {
  for (const { architecture } of targets.map(({ assumed }) => assumed)) {
    const [failure, constants] = [compiler.failureOf(unit, architecture), compiler.constantsOf(unit, architecture)];
    if (failure !== undefined) notes.add(unit.main.path, `Registers were not measured: ${failure}.`);
    else if (constants && 'why' in constants)
      notes.add(unit.main.path, `Constant sizes were not obtained: ${constants.why}.`);
  }
}

/** A header that is not there may hold the macro that launches. */
export function addNotesOfSkippedUnit(workspace: Workspace, main: SourceFile, notes: Notes): void {
  const flags = workspace.flagsOf(main.path);
  for (const note of flags.notes) notes.add(main.path, note);
  for (const include of outlineOf(main).includes) {
    const note = headerNote(workspace, include, main.path, flags.includePaths);
    if (note) notes.add(main.path, note.text, note.isMinor ? 'minor' : 'plain');
  }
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
