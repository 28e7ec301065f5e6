import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Sarif from 'sarif';
import { displayName, version } from '../../../../package.json';
import type { FixReport, Location } from '../../analysis/report';
import { RULES } from '../../rules/index';
import { rulePage } from '../../rules/page';
import type { Rule, Severity } from '../../rules/rule';
import { isInside } from '../../workspace/paths';
import { diskReader } from '../../workspace/shown-source';
import { cellPrefix, savedEdit, savedLocation } from './notebook-json';
import { notesIn, type Results, shownDiagnostics, shownPath, UNUSED_SUPPRESSION } from './results';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
const BASE = '%SRCROOT%';
const LEVELS: Readonly<Record<Severity, Sarif.Result.level>> = {
  error: 'error',
  warning: 'warning',
  info: 'note',
  hint: 'note',
};

export function renderSarif(results: Results): string {
  const { report, workingFolder, withUnusedSuppressions } = results;
  const rules = RULES.map(describeRule);
  if (withUnusedSuppressions) {
    rules.push({ id: UNUSED_SUPPRESSION.code, shortDescription: { text: UNUSED_SUPPRESSION.message } });
  }
  const read = diskReader();
  const physical = (location: Location): Sarif.PhysicalLocation => ({
    artifactLocation: artifact(workingFolder, location.path),
    region: region(savedLocation(read, location)),
    ...(location.cell !== undefined && { properties: { cell: location.cell, ...region(location) } }),
  });

  const findings = shownDiagnostics(results).map((diagnostic): Sarif.Result => ({
    ruleId: diagnostic.code,
    ruleIndex: rules.findIndex(({ id }) => id === diagnostic.code),
    level: LEVELS[diagnostic.severity],
    message: plain(cellPrefix(diagnostic.location) + diagnostic.message),
    locations: [{ physicalLocation: physical(diagnostic.location) }],
    relatedLocations: diagnostic.related.map(({ location, message }, id) => ({
      id,
      physicalLocation: physical(location),
      message: plain(cellPrefix(location) + message),
    })),
    fixes: diagnostic.fixes.map((fix) =>
      describeFix(workingFolder, { ...fix, edits: fix.edits.flatMap((edit) => savedEdit(read, edit) ?? []) }),
    ),
    properties: { gpus: diagnostic.gpus },
  }));
  const notes = report.files.flatMap((file) =>
    notesIn(file, results).map((note): Sarif.Notification => ({
      level: 'note',
      message: plain(note),
      locations: [{ physicalLocation: { artifactLocation: artifact(workingFolder, file.path) } }],
    })),
  );
  const run: Sarif.Run = {
    tool: { driver: { name: displayName, version, rules } },
    originalUriBaseIds: { [BASE]: { uri: fileUri(path.join(workingFolder, path.sep)) } },
    columnKind: 'utf16CodeUnits',
    newlineSequences: ['\r\n', '\n', '\r'],
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notes }],
    results: findings,
  };
  const log: Sarif.Log = { $schema: SCHEMA, version: '2.1.0', runs: [run] };
  return JSON.stringify(log, undefined, 2);
}

function describeRule(rule: Rule): Sarif.ReportingDescriptor {
  const page = rulePage(rule);
  return {
    id: rule.code,
    shortDescription: plain(rule.docs.summary),
    fullDescription: plain(rule.docs.why),
    help: { text: page, markdown: page },
    defaultConfiguration: rule.defaultLevel === 'off' ? { enabled: false } : { level: LEVELS[rule.defaultLevel] },
  };
}

function describeFix(workingFolder: string, { title, safe, edits }: FixReport): Sarif.Fix {
  const files = new Set(edits.map(({ location }) => location.path));
  const artifactChanges = [...files].map((file) => ({
    artifactLocation: artifact(workingFolder, file),
    replacements: edits
      .filter(({ location }) => location.path === file)
      .map(({ location, text }) => ({ deletedRegion: region(location), insertedContent: { text } })),
  }));
  return { description: plain(title), artifactChanges, properties: { safe } };
}

/** In a SARIF message `{0}` is a placeholder and `[text](target)` a link. */
function plain(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]') };
}

function artifact(workingFolder: string, file: string): Sarif.ArtifactLocation {
  if (!isInside(workingFolder, file)) return { uri: fileUri(file) };
  return { uri: shownPath(workingFolder, file).split('/').map(encodeURIComponent).join('/'), uriBaseId: BASE };
}

/** Some versions of Node leave characters unescaped that a URI's path may not hold. */
function fileUri(file: string): string {
  return pathToFileURL(file).href.replace(/[[\]^|]/g, encodeURIComponent);
}

function region({ line, column, endLine, endColumn }: Location): Sarif.Region {
  return { startLine: line, startColumn: column, endLine, endColumn };
}
