import * as vscode from 'vscode';
import { RULE_PAGES_FOLDER } from '../../server/src/lsp/protocol';
import { ClientCommand } from './product';

/** The server links to a Markdown file, which would open as source. A link to our command opens it rendered. */
export function linkToRulePage(diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  if (typeof diagnostic.code !== 'object') return diagnostic;
  const { value } = diagnostic.code;
  const target = vscode.Uri.from({
    scheme: 'command',
    path: ClientCommand.explainRule,
    query: JSON.stringify([value]),
  });
  diagnostic.code = { value, target };
  return diagnostic;
}

async function pickRule(): Promise<string | undefined> {
  const { RULES } = await import('../../server/src/rules/index');
  const items = RULES.map(({ code, defaultLevel, docs }) => ({
    label: code,
    description: defaultLevel,
    detail: docs.summary.replaceAll('`', ''),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Rule', matchOnDetail: true }))?.label;
}

export async function explainRule(extension: vscode.Uri, code?: string): Promise<void> {
  code ??= await pickRule();
  if (code === undefined) return;
  const page = vscode.Uri.joinPath(extension, RULE_PAGES_FOLDER, `${code}.md`);
  await vscode.commands.executeCommand('markdown.showPreviewToSide', page);
}
