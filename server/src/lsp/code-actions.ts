import { type CodeAction, CodeActionKind, type Range, type WorkspaceEdit } from 'vscode-languageserver';
import { groupBy } from '../common/collections';
import type { Diagnostic, FileReport, FixReport, Location } from '../analysis/report';
import { takesLiteralActions } from './client-support';
import type { Context } from './context';
import { type Diagnostics, findingsOf } from './diagnostics';
import { FixCommands } from './fix-commands';
import { Command } from './protocol';
import { isIn, type Part, rangeOf, touches } from './ranges';
import { inactiveLaunchesOn } from './sites';

export function provideCodeActions(context: Context, diagnostics: Diagnostics): void {
  const { connection, client, documents, checker } = context;
  const commands = takesLiteralActions(client) ? undefined : new FixCommands(context);

  connection.onCodeAction(async ({ textDocument: { uri }, range, context: { only } }) => {
    if (only && !only.some((kind) => kind === CodeActionKind.QuickFix || kind === CodeActionKind.Empty)) return [];
    const file = documents.pathOf(uri);
    // Edits worked out for an older text would damage this one.
    const report = (await checker.current(file))?.checked?.report;
    if (!report) return [];

    const part = documents.partOf(uri);
    const findings = findingsNear(report, part, range);
    const actions = [
      ...findings.flatMap((finding) => finding.fixes.map((fix) => actionOf(finding, fix))),
      ...findings.map((finding) => ({ ...actionOf(finding, finding.suppression), isPreferred: false })),
      ...(client.richMarkdown ? defineActions(report, part, range, uri) : []),
    ];
    const byEffect = new Map(actions.map((action) => [JSON.stringify([action.title, action.edit]), action]));
    const distinct = [...byEffect.values()];
    return commands?.commandsFor(distinct) ?? distinct;
  });

  function actionOf(finding: Diagnostic, fix: FixReport): CodeAction {
    return {
      title: fix.title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnostics.convert(finding)],
      // Editors apply a preferred fix without showing it.
      isPreferred: fix.safe,
      edit: workspaceEditOf(fix),
    };
  }

  function workspaceEditOf({ edits }: FixReport): WorkspaceEdit {
    const byUri = groupBy(edits, ({ location }) => documents.locationOf(location).uri);
    const documentChanges = [...byUri].map(([uri, own]) => ({
      textDocument: { uri, version: documents.textOf(own[0]!.location)?.version ?? null },
      edits: own.map(({ location, text }) => ({ range: rangeOf(location), newText: text })),
    }));
    if (client.capabilities.workspace?.workspaceEdit?.documentChanges) return { documentChanges };
    return { changes: Object.fromEntries(documentChanges.map((change) => [change.textDocument.uri, change.edits])) };
  }
}

/** Those under the cursor; else those on its line, as terminal editors expect, or with a fix that changes its line. */
function findingsNear(report: FileReport, part: Part, range: Range): Diagnostic[] {
  const findings = findingsOf(report);
  const touched = findings.filter(({ location }) => isIn(location, part) && touches(range, rangeOf(location)));
  if (touched.length > 0) return touched;
  const isOnLine = ({ location }: { location: Location }): boolean =>
    isIn(location, part) && location.line - 1 === range.start.line;
  return findings.filter((finding) => isOnLine(finding) || finding.fixes.some(({ edits }) => edits.some(isOnLine)));
}

function defineActions(report: FileReport, part: Part, { start, end }: Range, uri: string): CodeAction[] {
  return inactiveLaunchesOn(report, part, start.line, end.line).flatMap(({ enablingDefine }) => {
    if (enablingDefine === undefined) return [];
    const title = `Check with ${enablingDefine} defined`;
    const command = { title, command: Command.addDefine, arguments: [enablingDefine, uri] };
    return [{ title, kind: CodeActionKind.QuickFix, command }];
  });
}
