import * as vscode from 'vscode';
import { SETTINGS_SECTION } from '../../server/src/lsp/protocol';
import type { Settings } from '../../server/src/workspace/settings';

/** The document whose folder's settings the user means. */
export function activeDocument(): vscode.Uri | undefined {
  return vscode.window.activeNotebookEditor?.notebook.uri ?? vscode.window.activeTextEditor?.document.uri;
}

export function readSetting<Key extends keyof Settings>(key: Key, document: vscode.Uri | undefined): Settings[Key] {
  return vscode.workspace.getConfiguration(SETTINGS_SECTION, document).get<Settings[Key]>(key);
}

/** Saves to the workspace's settings, to the folder's where those would hide them, or to the user's with no folder. */
export async function saveSetting<Key extends keyof Settings>(
  key: Key,
  value: Settings[Key],
  document: vscode.Uri | undefined,
): Promise<void> {
  const { Global, Workspace, WorkspaceFolder } = vscode.ConfigurationTarget;
  const settings = vscode.workspace.getConfiguration(SETTINGS_SECTION, document);
  const setInFolder = vscode.workspace.workspaceFile && settings.inspect(key)?.workspaceFolderValue !== undefined;
  const shared = vscode.workspace.workspaceFolders?.length ? Workspace : Global;
  await settings.update(key, value, setInFolder ? WorkspaceFolder : shared);
}

/** Removes the setting here, and masks a value that the user's settings would then supply. */
export async function clearGpuSetting(document: vscode.Uri | undefined): Promise<void> {
  await saveSetting('gpu', undefined, document);
  if (readSetting('gpu', document)) await saveSetting('gpu', '', document);
}

/** Adds `NAME` or `NAME=VALUE` to the `defines` setting, in place of any other value of that macro. */
export async function addDefine(define: string, documentUri?: string): Promise<void> {
  const document = documentUri ? vscode.Uri.parse(documentUri) : activeDocument();
  const nameOf = (text: string) => text.split('=')[0];
  const others = (readSetting('defines', document) ?? []).filter((other) => nameOf(other) !== nameOf(define));
  await saveSetting('defines', [...others, define], document);
}
