import { appendTo, compareText } from '../common/collections';
import type { Config } from '../domain/launch';
import type { InactiveLaunch } from '../frontend/cpp/unit';
import { isInUserFile } from '../rules/spans';
import { isReportedWhenUnused } from '../rules/suppressions';
import { buildFileNaming } from '../workspace/build-files';
import { isReadable } from '../workspace/files';
import { compareLocations, locationOf } from '../workspace/location';
import { displayPath, isNotebook, isPythonFile } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { Compiler } from '../compiler/compiler';
import { feedersOf } from './feeders';
import { type LaunchContext, reportLaunch } from './launch-report';
import { inactiveEverywhere, type MergedLaunch, mergeLaunches } from './merge';
import { MissingHeaders } from './missing-headers';
import { addCompilerNotes, addUnitNotes, inactiveNotes } from './notes';
import { describeFailure, type Run } from './plan';
import type { ConfigReport, Diagnostic, FileReport, LaunchReport, Location, Report } from './report';
import { Silencer } from './silencer';
import { surroundingsOf } from './surroundings';
import { filesBehind, type UnitResult } from './unit-result';
import { pathOf } from '../source/embedded';
import { notebookOf } from '../frontend/python/notebook';

/** Judges the launches that concern the named files, and sorts them into the files where they are written. */
export function buildReport(
  workspace: Workspace,
  run: Run,
  compiler: Compiler | undefined,
  throwIfCancelled?: () => void,
): Report {
  const { targets, settings } = workspace.configuration;
  const { layout } = workspace.indexes;
  const named = new Set(run.named);
  const buildFiles = new Map<string, string | undefined>();
  const context: LaunchContext = {
    buildFileNaming(macro) {
      if (!buildFiles.has(macro)) buildFiles.set(macro, buildFileNaming(macro, layout, workspace.files));
      const file = buildFiles.get(macro);
      return file && displayPath(workspace.root, file);
    },
    root: workspace.root,
    targets,
    levels: settings.rules ?? {},
    silencer: new Silencer(),
    compiler,
    surroundingsOf: (units) => surroundingsOf(workspace, [...units]),
  };
  const launches = new Map<string, LaunchReport[]>();
  const linked = new Map<string, LaunchReport[]>();
  const missingHeaders = new MissingHeaders(workspace, run.notes);

  function place(merged: MergedLaunch): void {
    const home = pathOf(merged.launch.at);
    const isOwn =
      named.has(home) || (!layout.isLeftOut(home) && [...merged.units].some(({ main }) => named.has(main.path)));
    if (!isOwn && !merged.sightings.flat().some(({ config }) => touches(config, named))) return;
    const report = reportLaunch(merged, context);
    const links = linksOf(report, named);
    for (const [file, link] of links) appendTo(linked, file, link);
    if (isOwn) missingHeaders.noteLaunch(report, merged.units);
    if (isOwn) return appendTo(launches, home, report);
    // The launch is not ours to judge, but a fault that lies in a named file is.
    const diagnostics = report.diagnostics.filter(({ location }) => named.has(location.path));
    const configs = [...new Set([...links.values()].flatMap((link) => link.configs))];
    if (diagnostics.length > 0) appendTo(launches, home, { ...report, configs, diagnostics });
  }

  for (const merged of mergeLaunches(run.results)) {
    throwIfCancelled?.();
    const { at } = merged.launch;
    try {
      if (isInUserFile(at)) place(merged);
    } catch (error) {
      const note = `The launch on line ${locationOf(at).line} was not checked: ${describeFailure(error)}.`;
      run.notes.add(pathOf(at), note, 'failure');
      if (!launches.has(pathOf(at))) launches.set(pathOf(at), []);
    }
  }

  const inactive = inactiveEverywhere(run.results);
  const readers = readersOf(run.results);
  const isReadByNamedUnit = (file: string): boolean => !!readers.get(file)?.some(({ main }) => named.has(main.path));
  const withInactive = [...inactive.keys()].filter((file) => isReadByNamedUnit(file) && !layout.isLeftOut(file));
  const listed = new Set([...run.named, ...[...launches.keys(), ...withInactive].sort()]);
  const isListed = (file: string): boolean => listed.has(file);
  for (const unit of run.results) {
    addUnitNotes(workspace, unit, isListed, run.notes);
    missingHeaders.addNotesOf(unit, isListed);
    if (compiler) addCompilerNotes(compiler, unit, targets, run.notes);
  }

  function unusedSuppressions(file: string, inactiveHere: readonly InactiveLaunch[]): Location[] {
    const content = workspace.files.read(file);
    // Where the analysis failed, nothing is known of what the comments silence.
    if (!named.has(file) || !isReadable(content) || run.failed.has(file)) return [];
    const notebook = isNotebook(file) ? notebookOf(content) : undefined;
    return (notebook && 'cells' in notebook ? notebook.cells : [content])
      .flatMap((part) => context.silencer.unusedIn(part))
      .filter((suppression) => isReportedWhenUnused(suppression, context.levels))
      .filter(({ span }) => !inactiveHere.some(({ region }) => region.start <= span.start && span.start < region.end))
      .map(({ span }) => locationOf(span));
  }

  function reportFile(path: string): FileReport {
    const inactiveHere = (inactive.get(path) ?? []).sort((a, b) => a.span.start - b.span.start);
    const notes = run.notes.of(path);
    return {
      path,
      ...notes,
      notes: [...notes.notes, ...inactiveNotes(inactiveHere)],
      launches: (launches.get(path) ?? []).sort(compareLaunches),
      linkedLaunches: (linked.get(path) ?? []).sort(compareLaunches),
      inactiveLaunches: inactiveHere.map(({ span, region, condition, enablingDefine }) => ({
        at: locationOf(span),
        region: locationOf(region),
        condition,
        enablingDefine,
      })),
      unusedSuppressions: unusedSuppressions(path, inactiveHere),
      // Worked out on demand: for every header of a large project it would cost headers × units × headers.
      get dependencies() {
        return dependenciesOf(workspace, path, readers.get(path) ?? []);
      },
    };
  }

  const isRevision = run.results.some((result) => result.isRevision);
  return { targets, files: [...listed].map(reportFile), isRevision, isPartial: run.isPartial };
}

/** Whether one of the files calls or feeds this config, or holds its kernel. */
export function touches(config: Config, files: ReadonlySet<string>): boolean {
  const { callers, kernel, grid, block } = config;
  const parts = [...callers, ...feedersOf(config), grid.comma, block.comma, kernel && { span: kernel.definition }];
  return parts.some((part) => part && files.has(pathOf(part.span)));
}

/** For each named file but the launch's own, the part of the launch that concerns it. */
function linksOf(launch: LaunchReport, named: ReadonlySet<string>): Map<string, LaunchReport> {
  const configs = new Map<string, ConfigReport[]>();
  const diagnostics = new Map<string, Diagnostic[]>();
  for (const config of launch.configs) {
    const places = [...config.callers, ...config.constants].map(({ location }) => location.path);
    for (const file of new Set([...places, config.kernel?.definition.path ?? launch.at.path]))
      appendTo(configs, file, config);
  }
  for (const diagnostic of launch.diagnostics) appendTo(diagnostics, diagnostic.location.path, diagnostic);

  const files = [...new Set([...configs.keys(), ...diagnostics.keys()])].filter(
    (file) => file !== launch.at.path && named.has(file),
  );
  return new Map(
    files.map((file) => {
      const own = configs.get(file) ?? [];
      // Another caller's fault is not this file's business.
      const shared = own.length === launch.configs.length || own.some(({ failsOn }) => failsOn.length > 0);
      const atLaunch = shared ? (diagnostics.get(launch.at.path) ?? []) : [];
      return [file, { ...launch, configs: own, diagnostics: [...(diagnostics.get(file) ?? []), ...atLaunch] }];
    }),
  );
}

function readersOf(results: readonly UnitResult[]): Map<string, UnitResult[]> {
  const readers = new Map<string, UnitResult[]>();
  for (const unit of results) for (const file of unit.files.keys()) appendTo(readers, file, unit);
  return readers;
}

function dependenciesOf(workspace: Workspace, file: string, readers: readonly UnitResult[]): string[] {
  const dependencies = new Set(
    readers.length > 0 || isPythonFile(file) ? [file] : workspace.indexes.graph.reachedFrom(file),
  );
  for (const reader of readers) {
    for (const { path } of filesBehind(reader)) dependencies.add(path);
    for (const path of reader.unreadable) dependencies.add(path);
  }
  return [...dependencies];
}

function compareLaunches(a: LaunchReport, b: LaunchReport): number {
  return compareLocations(a.at, b.at) || compareText(a.kernel, b.kernel);
}
