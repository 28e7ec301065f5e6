import * as vscode from 'vscode';
import { formatPlural } from '../../server/src/gpu/format';
import type { WorkspaceSummary } from '../../server/src/lsp/protocol';
import { OVERVIEW_VIEW } from './overview';
import { withoutLinks } from './plain-text';
import type { Server } from './server';

const SHOW_PROBLEMS = 'Show Problems';

async function announce({ files, launches, errors, warnings }: WorkspaceSummary): Promise<void> {
  const checked = `Checked ${formatPlural(launches, 'launch', 'launches')} in ${formatPlural(files, 'file')}`;
  const answer = await vscode.window.showInformationMessage(
    `${checked}: ${formatPlural(errors, 'error')}, ${formatPlural(warnings, 'warning')}.`,
    ...(errors + warnings > 0 ? [SHOW_PROBLEMS] : []),
  );
  if (answer) await vscode.commands.executeCommand('workbench.actions.view.problems');
}

export async function checkWorkspace(server: Server): Promise<void> {
  if (!vscode.workspace.workspaceFolders?.length) {
    return void vscode.window.showInformationMessage('Open a folder to check every file in it that can launch.');
  }
  await vscode.commands.executeCommand(`${OVERVIEW_VIEW}.focus`);
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: 'Checking CUDA launches', cancellable: true },
    async (progress, cancellation) => {
      let shown = 0;
      try {
        const summary = await server.checkWorkspace((percentage, file) => {
          progress.report({ increment: percentage - shown, message: file && withoutLinks(file) });
          shown = percentage;
        }, cancellation);
        if (!cancellation.isCancellationRequested) void announce(summary);
      } catch (error) {
        if (!cancellation.isCancellationRequested) throw error;
      }
    },
  );
}
