import { type CodeAction, CodeActionKind, type Range, type TextEdit, type WorkspaceEdit } from 'vscode-languageserver';
import type { Diagnostic, FileReport, FixReport } from '../analysis/report';
import type { Context } from './context';
import { type Diagnostics, findingsOf } from './diagnostics';
import { Command } from './protocol';
import { rangeOf, touches } from './ranges';
import { inactiveLaunchesOn } from './sites';

export function provideCodeActions(
  { connection, client, documents, checker }: Context,
  diagnostics: Diagnostics,
): void {
  connection.onCodeAction(async ({ textDocument: { uri }, range, context: { only } }) => {
    if (only && !only.some((kind) => kind === CodeActionKind.QuickFix || kind === CodeActionKind.Empty)) return [];
    const file = documents.pathOf(uri);
    // Edits worked out for an older text would damage this one.
    const report = (await checker.current(file))?.checked?.report;
    if (!report) return [];

    // Terminal editors ask at the cursor, so anywhere on the line will do if no mark is under it.
    const inFile = findingsOf(report).filter(({ location }) => location.path === file);
    const touched = inFile.filter(({ location }) => touches(range, rangeOf(location)));
    const findings =
      touched.length > 0 ? touched : inFile.filter(({ location }) => location.line - 1 === range.start.line);
    const actions = [
      ...findings.flatMap((finding) => finding.fixes.map((fix) => actionOf(finding, fix))),
      ...findings.map((finding) => ({ ...actionOf(finding, finding.suppression), isPreferred: false })),
      ...(client.richMarkdown ? defineActions(report, range, uri) : []),
    ];
    return [...new Map(actions.map((action) => [JSON.stringify([action.title, action.edit]), action])).values()];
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
    const byFile = new Map<string, TextEdit[]>();
    for (const { location, text } of edits) {
      byFile.set(location.path, [...(byFile.get(location.path) ?? []), { range: rangeOf(location), newText: text }]);
    }
    if (!client.capabilities.workspace?.workspaceEdit?.documentChanges) {
      return { changes: Object.fromEntries([...byFile].map(([file, changes]) => [documents.uriOf(file), changes])) };
    }
    return {
      documentChanges: [...byFile].map(([file, changes]) => ({
        textDocument: { uri: documents.uriOf(file), version: documents.get(file)?.version ?? null },
        edits: changes,
      })),
    };
  }
}

function defineActions(report: FileReport, { start, end }: Range, uri: string): CodeAction[] {
  return inactiveLaunchesOn(report, start.line, end.line).flatMap(({ enablingDefine }) => {
    if (enablingDefine === undefined) return [];
    const title = `Check with ${enablingDefine} defined`;
    const command = { title, command: Command.addDefine, arguments: [enablingDefine, uri] };
    return [{ title, kind: CodeActionKind.QuickFix, command }];
  });
}
