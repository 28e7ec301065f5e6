import path from 'node:path';
import * as vscode from 'vscode';
import { formatPlural } from '../../server/src/gpu/format';
import { displayPath } from '../../server/src/workspace/paths';
import { withoutLinks } from './plain-text';
import type { Server } from './server';
import { activeDocument, readSetting, saveSetting } from './settings';

/** Relative to the folder where that is the only one, so that the setting can be shared. */
function settingFor({ fsPath }: vscode.Uri): string {
  const [folder, ...others] = vscode.workspace.workspaceFolders ?? [];
  return folder && others.length === 0 ? displayPath(folder.uri.fsPath, fsPath) : fsPath;
}

/** Adds a profile to the `profiles` setting, once the server has read it. With no `file`, asks for one. */
export async function importProfile(server: Server, file?: vscode.Uri): Promise<void> {
  const { window } = vscode;
  const document = activeDocument();
  const chosen = file ?? (await window.showOpenDialog({ title: 'Import a Profile', openLabel: 'Import' }))?.[0];
  if (!chosen) return;
  const name = path.basename(chosen.fsPath);
  const progress = { location: vscode.ProgressLocation.Notification, title: withoutLinks(`Reading ${name}`) };
  const summary = await window.withProgress(progress, () => server.readProfile(chosen.fsPath));
  if ('problem' in summary || summary.kernels === 0) {
    const why = 'problem' in summary ? summary.problem : summary.warnings.join(' ');
    // A notification would run the lines of the commands together.
    const [message = '', ...lines] = why.split('\n');
    const options = { modal: lines.length > 0, detail: lines.map((line) => line.trim()).join('\n') };
    return void window.showErrorMessage(withoutLinks(message), options);
  }
  const profiles = new Set([...(readSetting('profiles', document) ?? []), settingFor(chosen)]);
  await saveSetting('profiles', [...profiles], document);
  const kernels = `${formatPlural(summary.kernels, 'kernel')} from ${summary.profiler}`;
  void window.showInformationMessage(
    withoutLinks(`Imported ${name}: ${kernels}. Hover over a launch for its figures.`),
  );
}
