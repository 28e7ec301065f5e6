import path from 'node:path';
import * as vscode from 'vscode';
import { type NvccStatus, SETTINGS_SECTION } from '../../server/src/lsp/protocol';
import { withoutIcons, withoutLinks } from './plain-text';
import { ClientCommand, PRODUCT } from './product';

const CONSENT_KEY = 'nvccAllowed';
const ALLOW = 'Run nvcc';
const REFUSE = 'Turn Off';

async function askForConsent(state: vscode.Memento, nvcc: string): Promise<boolean> {
  const answer = await vscode.window.showInformationMessage(
    `Compile CUDA files with ${withoutLinks(nvcc)} when they are opened or saved, to read their register counts? ` +
      'This applies to every workspace that you trust.',
    ALLOW,
    REFUSE,
  );
  if (answer === ALLOW) await state.update(CONSENT_KEY, true);
  if (answer === REFUSE) {
    const settings = vscode.workspace.getConfiguration(SETTINGS_SECTION);
    await settings.update('nvcc.enable', false, vscode.ConfigurationTarget.Global);
  }
  return answer === ALLOW;
}

/** A yes is kept for good. A no turns the setting off, so that turning it on again is the way back. */
export function nvccConsent(state: vscode.Memento): (nvcc: string) => Promise<boolean> {
  let question: Promise<boolean> | undefined;
  return async (nvcc) => {
    if (!vscode.workspace.isTrusted) return false;
    if (state.get(CONSENT_KEY)) return true;
    return (question ??= askForConsent(state, nvcc).finally(() => (question = undefined)));
  };
}

export function showNvccProgress(onDidChange: vscode.Event<NvccStatus>): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('nvcc', vscode.StatusBarAlignment.Left);
  item.name = `${PRODUCT}: nvcc`;
  item.command = ClientCommand.showLog;
  item.tooltip = 'Reading register counts';
  const listener = onDidChange(({ compiling: [first, ...rest] }) => {
    if (first === undefined) return item.hide();
    item.text = `$(sync~spin) nvcc: ${withoutIcons(path.basename(first))}${rest.length > 0 ? ` +${rest.length}` : ''}`;
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}
