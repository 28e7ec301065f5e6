import path from 'node:path';
import {
  type Diagnostic as LspDiagnostic,
  type DiagnosticRelatedInformation,
  DiagnosticSeverity,
  Range,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Diagnostic, FileReport } from '../analysis/report';
import type { Entry } from '../baseline/format';
import { groupBy } from '../common/collections';
import { formatPlural } from '../gpu/format';
import type { Severity } from '../rules/rule';
import type { Problem } from '../workspace/errors';
import { type Context, ignoreFailure } from './context';
import { RULE_PAGES_FOLDER } from './protocol';
import { isIn, keyOf, rangeOf } from './ranges';
import { onceACause } from '../analysis/once-a-cause';
import { NumberTyping } from './number-typing';
import { withFewNotes } from './related-notes';

const SOURCE = 'cuda-launch-lint';
const FILE_START = Range.create(0, 0, 0, 0);
const SEVERITIES: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

interface Published {
  readonly version: number | undefined;
  readonly json: string;
}

/** What people are shown of a file's launches and of those it calls or feeds, in whichever file each mark lies. */
export function findingsOf({ launches, linkedLaunches }: FileReport): Diagnostic[] {
  return distinct([...launches, ...linkedLaunches].flatMap(({ diagnostics }) => diagnostics.filter((d) => !d.folded)));
}

/** The squiggles that one file's findings give. */
export function shownOf(findings: readonly Diagnostic[]): Diagnostic[] {
  return onceACause(withFewNotes(findings));
}

/** Publishes findings, mistakes in the settings files, and the failure to check a file. */
export class Diagnostics {
  /** By file, and then by the URI of the file or of a cell. */
  private readonly published = new Map<string, ReadonlyMap<string, Published>>();
  /** For each checked file, its findings that lie in other files. */
  private readonly elsewhere = new Map<string, readonly Diagnostic[]>();
  private readonly loggedNotes = new Map<string, readonly string[]>();
  private problems: readonly Problem[] = [];

  private readonly typing: NumberTyping;

  constructor(private readonly context: Context) {
    this.typing = new NumberTyping(context.documents, (file) => this.publish(file));
    context.checker.onDidChangeResult((file) => this.resultChanged(file));
  }

  setProblems(problems: readonly Problem[]): void {
    const files = [...this.problems, ...problems].flatMap(({ location }) => location?.path ?? []);
    this.problems = problems;
    for (const file of new Set(files)) this.publish(file);
  }

  convert(finding: Diagnostic): LspDiagnostic {
    const { code, severity, related } = finding;
    const { location, message } = this.placed(finding);
    return {
      range: location.range,
      severity: SEVERITIES[severity],
      source: SOURCE,
      code,
      codeDescription: { href: URI.file(path.join(__dirname, '..', RULE_PAGES_FOLDER, `${code}.md`)).toString() },
      message,
      relatedInformation: related.map((note) => this.placed(note, finding.location)),
    };
  }

  /** The cells of a closed notebook have no URI, so the place in one is given in words. Editors never name a cell. */
  private placed({ location, message }: Diagnostic['related'][number], from = location): DiagnosticRelatedInformation {
    const { documents } = this.context;
    const { uri, range, cell } = documents.locationOf(location);
    if (cell === undefined) return { location: { uri, range }, message };
    if (documents.textOf(location))
      return { location: { uri, range }, message: isIn(location, from) ? message : `${message} (cell ${cell})` };
    return { location: { uri, range: FILE_START }, message: `Cell ${cell}, line ${location.line}: ${message}` };
  }

  private resultChanged(file: string): void {
    const report = this.context.checker.results.get(file)?.checked?.report;
    const before = this.elsewhere.get(file) ?? [];
    const now = report ? findingsOf(report).filter(({ location }) => location.path !== file) : [];
    if (now.length > 0) this.elsewhere.set(file, now);
    else this.elsewhere.delete(file);

    this.publish(file);
    for (const other of new Set([...before, ...now].map(({ location }) => location.path))) {
      if (!this.context.checker.results.has(other)) this.publish(other);
    }
    this.logNotes(file, report?.notes);
  }

  private publish(file: string): void {
    const { connection, checker, documents } = this.context;
    const before = this.published.get(file);
    const fileUri = documents.uriOf(file);
    const byUri = this.diagnosticsIn(file, fileUri);
    const now = new Map<string, Published>();
    // What is no longer there is cleared first: two spellings of a URI may be one document to the client.
    const gone = [...(before?.keys() ?? [])].filter((uri) => !byUri.has(uri));
    for (const uri of [...gone, ...byUri.keys()]) {
      const diagnostics = byUri.get(uri) ?? [];
      const version = uri === fileUri ? checker.results.get(file)?.version : undefined;
      const last = before?.get(uri);
      const json = JSON.stringify(diagnostics);
      const isBlank = version === undefined && diagnostics.length === 0;
      if (!isBlank) now.set(uri, { version, json });
      if (last ? last.version === version && last.json === json : isBlank) continue;
      ignoreFailure(connection.sendDiagnostics({ uri, version, diagnostics }));
    }
    if (now.size > 0) this.published.set(file, now);
    else this.published.delete(file);
  }

  /** By URI. The file's own is always among them. */
  private diagnosticsIn(file: string, fileUri: string): Map<string, LspDiagnostic[]> {
    const { checker, documents } = this.context;
    const result = checker.results.get(file);
    const message = result?.failure ?? result?.checked?.report.refusal;
    if (message !== undefined) {
      return new Map([[fileUri, [onFile(message)]]]);
    }
    // A file with no result of its own still shows the faults that open files cause in it.
    const own = result?.checked ? findingsOf(result.checked.report) : [];
    const findings = (result ? own : distinct([...this.elsewhere.values()].flat())).filter(
      ({ location }) => location.path === file,
    );
    const shown = shownOf(this.typing.withoutFlashes(file, findings));
    const groups = groupBy(shown, ({ location }) => documents.locationOf(location).uri);
    const byUri = new Map([...groups].map(([uri, group]) => [uri, group.map((finding) => this.convert(finding))]));
    const problems = this.problems.flatMap(({ message, location }) =>
      location?.path === file
        ? [{ range: rangeOf(location), severity: DiagnosticSeverity.Warning, source: SOURCE, message }]
        : [],
    );
    const stale = result?.checked?.stale ?? [];
    const others = stale.length > 0 ? [...problems, onFile(describeStale(stale))] : problems;
    return byUri.set(fileUri, [...(byUri.get(fileUri) ?? []), ...others]);
  }

  private logNotes(file: string, notes: readonly string[] | undefined): void {
    const logged = new Set(this.loggedNotes.get(file));
    for (const note of notes ?? []) if (!logged.has(note)) this.context.connection.console.info(`${file}: ${note}`);
    if (notes) this.loggedNotes.set(file, notes);
    else this.loggedNotes.delete(file);
  }
}

function onFile(message: string): LspDiagnostic {
  return { range: FILE_START, severity: DiagnosticSeverity.Information, source: SOURCE, message };
}

function describeStale(stale: readonly Entry[]): string {
  const count = formatPlural(stale.length, 'stale entry', 'stale entries');
  const codes = [...new Set(stale.map(({ code }) => code))].join(', ');
  return `The baseline has ${count} for this file (${codes}). "cuda-launch-lint check --write-baseline" renews it.`;
}

function distinct(findings: readonly Diagnostic[]): Diagnostic[] {
  return [...new Map(findings.map((f) => [`${f.code} ${keyOf(f.location)} ${f.message}`, f])).values()];
}
