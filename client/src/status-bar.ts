import * as vscode from 'vscode';
import { Command, type TargetInfo, type TargetSource } from '../../server/src/lsp/protocol';
import { withoutIcons } from './plain-text';
import { concernsGpu, type Presence } from './presence';
import { ClientCommand, PRODUCT } from './product';
import type { Server } from './server';
import { activeDocument } from './settings';

const SOURCES: Record<TargetSource, { short: string; long: string }> = {
  setting: { short: 'settings', long: 'From the setting cudaLaunchLint.gpu.' },
  'settings-file': { short: 'project file', long: 'From .cuda-launch-lint.json.' },
  detected: { short: 'detected', long: 'Reported by nvidia-smi.' },
  default: { short: 'default', long: 'No GPU is set, and nvidia-smi reports none, or one that the table lacks.' },
};

function showTarget(item: vscode.StatusBarItem, { targets, source }: TargetInfo): void {
  const names = targets.map(({ name }) => (name === 'any' ? 'Any GPU' : name));
  const label = `${names[0]}${names.length > 1 ? ` +${names.length - 1}` : ''}`;
  item.text = `$(chip) ${withoutIcons(label)} (${SOURCES[source].short})`;
  item.tooltip = [
    `CUDA launches are checked for: ${names.join(', ')}`,
    SOURCES[source].long,
    ...targets.flatMap(({ candidates, assumed }) =>
      candidates.length > 1 ? `Only what fails on all of these is an error. Occupancy assumes ${assumed.name}.` : [],
    ),
    'Click to change.',
  ].join('\n');
  item.command = Command.selectGpu;
}

function showStopped(item: vscode.StatusBarItem): void {
  item.text = `$(warning) ${PRODUCT}`;
  item.tooltip = 'The server is not running. Click to start it.';
  item.command = ClientCommand.restartServer;
}

/** Shows the target GPU and where it came from, except beside a file that has nothing to do with it. */
export function createStatusBar(server: Server, presence: Presence): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('target', vscode.StatusBarAlignment.Right, 100);
  item.name = `${PRODUCT}: Target GPU`;

  let updates = 0;
  async function update(): Promise<void> {
    const turn = ++updates;
    const info = server.running ? await server.target(activeDocument()).catch(() => undefined) : undefined;
    const { activeNotebookEditor, activeTextEditor } = vscode.window;
    const document = activeNotebookEditor?.notebook.getCells()[0]?.document ?? activeTextEditor?.document;
    const isWanted = presence.isShown && (!document || (await concernsGpu(document, server)));
    if (turn !== updates) return;
    if (info) showTarget(item, info);
    else showStopped(item);
    if (isWanted) item.show();
    else item.hide();
  }

  // Until the server has first started or failed to, there is nothing to show.
  const updateOnceStarted = () => updates > 0 && update();
  return vscode.Disposable.from(
    item,
    server.onDidChangeTarget(update),
    server.onDidChangeLaunches(() => vscode.window.activeTextEditor?.document.languageId === 'python' && update()),
    vscode.window.onDidChangeActiveTextEditor(updateOnceStarted),
    vscode.window.onDidChangeActiveNotebookEditor(updateOnceStarted),
    presence.onDidShow(updateOnceStarted),
  );
}
