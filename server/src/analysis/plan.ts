import { intersects } from '../common/collections';
import { isReadable } from '../workspace/files';
import { launchTextOf } from '../workspace/launch-text';
import { displayPath, isNotebook, isPythonFile, isSourceFile } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { CompiledUnits } from './compiled-units';
import { addCoverage, type CoveredLengths, coversWith } from './header-coverage';
import { addNotesOfSkippedUnit, Notes } from './notes';
import type { CheckOptions } from './options';
import { cellsOf } from './python/cells';
import type { UnitCache } from './unit-cache';
import type { UnitResult } from './unit-result';
import { NotChecked } from './not-checked';

/** The units behind some files, evaluated. */
export interface Run {
  readonly named: readonly string[];
  readonly results: readonly UnitResult[];
  /** The units whose analysis failed. */
  readonly failed: ReadonlySet<string>;
  readonly notes: Notes;
  /** `maxIncluders` left some units out. */
  readonly isPartial: boolean;
}

/** The source files behind some paths, in the order in which they are evaluated. */
export function planUnits(workspace: Workspace, paths: readonly string[], maxIncluders?: number, notes = new Notes()) {
  const named = [...new Set(paths)];
  const readable = named.filter((file) => {
    const content = workspace.files.read(file);
    if (!isReadable(content)) notes.refuse(file, whyUnchecked(workspace, file, content.why));
    return isReadable(content);
  });
  const isUnit = (file: string): boolean => isSourceFile(file) || isPythonFile(file);
  const headers = readable.filter((file) => !isUnit(file));
  const chosen = headers.map((header) => ({ header, ...includersOf(workspace, header, maxIncluders) }));
  const includers = new Map(chosen.map(({ header, units }) => [header, units]));
  const units = new Set([...readable.filter(isUnit), ...[...includers.values()].flat()]);
  return { named, headers, includers, units, isPartial: chosen.some(({ isPartial }) => isPartial) };
}

/** Evaluates each named source file, the units that include each named header, and a header alone if none does. */
export function runUnits(
  workspace: Workspace,
  cache: UnitCache,
  paths: readonly string[],
  options: CheckOptions,
  compiled?: CompiledUnits,
): Run {
  const notes = new Notes();
  const { named, headers, includers, units, isPartial } = planUnits(workspace, paths, options.maxIncluders, notes);
  const results: UnitResult[] = [];
  const covered: CoveredLengths = new Map();
  const included = new Set<string>();
  const cancellation = cancellationOf(options);

  const wanted = new Set(named);
  const failed = new Set<string>();
  const covers = coversWith(workspace, wanted, covered);

  function run(unit: string): void {
    const main = workspace.files.read(unit);
    if (!isReadable(main)) return;
    if (!workspace.indexes.finder.mayLaunch(unit)) {
      // Throws for a notebook whose cells cannot be read, since they may launch.
      if (isNotebook(unit)) cellsOf(main);
      if (wanted.has(unit) && !isPythonFile(unit)) addNotesOfSkippedUnit(workspace, main, notes);
      return;
    }
    const result = cache.resultOf(
      {
        main,
        flags: workspace.flagsOf(unit),
        covers,
        throwIfCancelled: cancellation.poll,
      },
      options.mayRevise,
    );
    results.push(compiled?.withConstants(result, cancellation.poll) ?? result);
    for (const file of result.files.keys()) if (file !== unit) included.add(file);
    addCoverage(covered, result);
  }

  // A header that includes others comes before them, so that they are seen through it.
  const queue = [...units, ...outermostFirst(workspace, headers)];
  queue.forEach((unit, done) => {
    cancellation.poll();
    options.onProgress?.({ done, total: queue.length, path: unit });
    try {
      if (units.has(unit) || !included.has(unit)) run(unit);
    } catch (error) {
      if (cancellation.threw) throw error;
      failed.add(unit);
      notes.refuse(unit, describeFailure(error));
    }
  });

  for (const [header, through] of includers) {
    for (const unit of through.filter((candidate) => failed.has(candidate))) {
      notes.add(header, `Not checked through ${displayPath(workspace.root, unit)}, whose analysis failed.`, 'failure');
    }
  }
  return { named, results, failed, notes, isPartial };
}

export function describeFailure(error: unknown): string {
  if (error instanceof NotChecked) return error.message;
  const message = error instanceof Error ? error.message : String(error);
  return /call stack/i.test(message)
    ? 'the code is nested beyond the limit of the stack'
    : `the analysis failed (${message})`;
}

/** Tells a cancellation, which must get out, from a failure, which must not. */
function cancellationOf({ throwIfCancelled }: CheckOptions): { threw: boolean; poll(): void } {
  const cancellation = {
    threw: false,
    poll() {
      try {
        throwIfCancelled?.();
      } catch (error) {
        cancellation.threw = true;
        throw error;
      }
    },
  };
  return cancellation;
}

function whyUnchecked(workspace: Workspace, file: string, why: string): string {
  const { system } = workspace.files;
  return system.status(file)?.kind === 'folder' && !system.list(file) ? 'this folder cannot be listed' : why;
}

function includersOf(
  workspace: Workspace,
  header: string,
  limit: number | undefined,
): { units: string[]; isPartial: boolean } {
  const { graph, finder } = workspace.indexes;
  const all = graph
    .unitsIncluding(header)
    .filter((unit) => finder.canLaunch(unit))
    .sort();
  if (limit === undefined || all.length <= limit) return { units: all, isPartial: false };

  const launching = all.filter((unit) => graph.mayLaunch(unit));
  if (launching.length <= limit) return { units: launching, isPartial: false };
  return { units: quickestToTell(workspace, header, launching, limit), isPartial: true };
}

/** Open files first. Of the others, the shortest that use the header's launchers, since someone is waiting. */
function quickestToTell(
  { files, indexes }: Workspace,
  header: string,
  units: readonly string[],
  count: number,
): string[] {
  const launchers = indexes.finder.launchersIn([header]);
  const sizes = new Map(units.map((unit) => [unit, files.system.status(unit)?.size ?? 0]));
  const shortestFirst = units.toSorted((a, b) => sizes.get(a)! - sizes.get(b)!);
  const chosen = new Set(shortestFirst.filter((unit) => files.isOpen(unit)));
  for (const unit of launchers.size > 0 ? shortestFirst : []) {
    if (chosen.size >= count) break;
    const content = files.read(unit);
    if (isReadable(content) && intersects(launchTextOf(content).uses, launchers)) chosen.add(unit);
  }
  return [...new Set([...chosen, ...shortestFirst])].slice(0, count);
}

function outermostFirst(workspace: Workspace, headers: readonly string[]): string[] {
  const unvisited = new Set(headers);
  const visited = new Set<string>();
  const innermostFirst: string[] = [];
  for (const header of headers) {
    const { includePaths } = workspace.flagsOf(header);
    const stack = [{ file: header, expanded: false }];
    for (let top = stack.pop(); top; top = stack.pop()) {
      if (top.expanded) {
        if (unvisited.delete(top.file)) innermostFirst.push(top.file);
      } else if (!visited.has(top.file)) {
        visited.add(top.file);
        stack.push({ file: top.file, expanded: true });
        for (const file of workspace.indexes.graph.headersOf(top.file, includePaths))
          stack.push({ file, expanded: false });
      }
    }
  }
  return innermostFirst.reverse();
}
