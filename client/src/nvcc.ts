import path from 'node:path';
import * as vscode from 'vscode';
import { Command, type NvccStatus, SETTINGS_SECTION } from '../../server/src/lsp/protocol';
import { withoutIcons, withoutLinks } from './plain-text';
import { PRODUCT } from './product';
import type { Server } from './server';

const CONSENT_KEY = 'nvccAllowed';
const ALLOW = 'Run nvcc';
const REFUSE = 'Turn Off';

async function turnNvcc(on: boolean): Promise<void> {
  const settings = vscode.workspace.getConfiguration(SETTINGS_SECTION);
  await settings.update('nvcc.enable', on, vscode.ConfigurationTarget.Global);
}

async function askForConsent(state: vscode.Memento, nvcc: string): Promise<boolean> {
  const answer = await vscode.window.showInformationMessage(
    `Compile CUDA files with ${withoutLinks(nvcc)} when they are opened or saved, to read their register counts? ` +
      'This applies to every workspace that you trust.',
    ALLOW,
    REFUSE,
  );
  if (answer === ALLOW) await state.update(CONSENT_KEY, true);
  if (answer === REFUSE) await turnNvcc(false);
  return answer === ALLOW;
}

/** A yes is kept for good. A no turns the setting off, so that turning it on again is the way back. */
export function nvccConsent(state: vscode.Memento): (nvcc: string) => Promise<boolean> {
  return async (nvcc) => vscode.workspace.isTrusted && (state.get<boolean>(CONSENT_KEY) ?? askForConsent(state, nvcc));
}

export async function manageTrust(): Promise<void> {
  await vscode.commands.executeCommand('workbench.trust.manage');
}

/** Either way the server then asks for consent, if it has none. */
export async function measureRegisters(server: Server): Promise<void> {
  if (!vscode.workspace.isTrusted) return manageTrust();
  const isOn = vscode.workspace.getConfiguration(SETTINGS_SECTION).get<boolean>('nvcc.enable');
  await (isOn ? server.compileAgain() : turnNvcc(true));
}

/** They belong to the machine that holds the files, so a remote window's User tab lacks them. */
export async function openNvccSettings(): Promise<void> {
  const command = `workbench.action.open${vscode.env.remoteName ? 'Remote' : 'Global'}Settings`;
  await vscode.commands.executeCommand(command, { query: `${SETTINGS_SECTION}.nvcc` });
}

export async function saveDocuments(...uris: string[]): Promise<void> {
  for (const uri of uris) await vscode.workspace.save(vscode.Uri.parse(uri));
}

export function showNvccProgress(onDidChange: vscode.Event<NvccStatus>): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('nvcc', vscode.StatusBarAlignment.Left);
  item.name = `${PRODUCT}: nvcc`;
  item.command = Command.showLog;
  item.tooltip = 'Reading register counts';
  const listener = onDidChange(({ compiling: [first, ...rest] }) => {
    if (first === undefined) return item.hide();
    item.text = `$(sync~spin) nvcc: ${withoutIcons(path.basename(first))}${rest.length > 0 ? ` +${rest.length}` : ''}`;
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}
