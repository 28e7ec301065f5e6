import * as vscode from 'vscode';
import { Command, type LaunchParams } from '../../server/src/lsp/protocol';
import { checkWorkspace } from './check-workspace';
import { ComparisonPanel } from './comparison-panel';
import { lastLaunchIn, openExample } from './example';
import { ExplorerPanel } from './explorer-panel';
import { importProfile } from './import-profile';
import { manageTrust, measureRegisters, nvccConsent, openNvccSettings, saveDocuments, showNvccProgress } from './nvcc';
import { Overview, type OverviewItem } from './overview';
import { goTo, openDocument } from './places';
import { Presence } from './presence';
import { ClientCommand } from './product';
import { explainRule } from './rule-pages';
import { selectGpu } from './select-gpu';
import { Server } from './server';
import { addDefine } from './settings';
import { createStatusBar } from './status-bar';

let running: Server | undefined;

/** A hover passes the launch, the overview passes its item, and the editor's menu passes only the file. */
async function launchOf(argument?: LaunchParams | OverviewItem | vscode.Uri): Promise<LaunchParams | undefined> {
  if (!argument || argument instanceof vscode.Uri) return undefined;
  if ('position' in argument) return argument;
  const { launch } = argument;
  return launch && { uri: (await openDocument(launch)).uri.toString(), position: launch.range.start };
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const { extensionUri, globalState, globalStorageUri, subscriptions } = context;
  const { registerCommand } = vscode.commands;
  const server = (running = new Server(context, nvccConsent(globalState)));
  const presence = new Presence(server);
  const explorer = new ExplorerPanel(context, server);
  const comparison = new ComparisonPanel(context, server);
  const overview = new Overview(server);

  subscriptions.push(
    explorer,
    presence,
    overview,
    createStatusBar(server, presence),
    showNvccProgress(server.onDidChangeNvcc),
    registerCommand(Command.selectGpu, (gpu?: unknown) => selectGpu(server, gpu)),
    registerCommand(Command.compareGpus, (...names: string[]) => comparison.open(names)),
    registerCommand(Command.exploreLaunch, async (at?: LaunchParams | OverviewItem) =>
      explorer.open(await launchOf(at)),
    ),
    registerCommand(Command.addDefine, addDefine),
    registerCommand(Command.measureRegisters, () => measureRegisters(server)),
    registerCommand(Command.openNvccSettings, openNvccSettings),
    registerCommand(Command.manageTrust, manageTrust),
    registerCommand(Command.saveDocuments, saveDocuments),
    registerCommand(Command.showLog, () => server.showLog()),
    registerCommand(ClientCommand.checkWorkspace, () => presence.show().then(() => checkWorkspace(server))),
    registerCommand(ClientCommand.filterLaunches, () => overview.pickFilter()),
    registerCommand(ClientCommand.clearFilter, () => overview.setFilter(undefined)),
    registerCommand(ClientCommand.goTo, goTo),
    registerCommand(ClientCommand.explainRule, (code?: string) => explainRule(extensionUri, code)),
    registerCommand(ClientCommand.importGpus, async (file?: vscode.Uri) => {
      const { importGpus } = await import('./import-gpus');
      await importGpus(file);
    }),
    registerCommand(Command.importProfile, (file?: vscode.Uri) => importProfile(server, file)),
    registerCommand(ClientCommand.openExample, async () => void (await openExample(globalStorageUri))),
    registerCommand(ClientCommand.exploreExample, async () => {
      const { document, viewColumn } = await openExample(globalStorageUri);
      // Not beside it: with the walkthrough, that would make three narrow columns.
      await explorer.open(lastLaunchIn(document), viewColumn);
    }),
    registerCommand(ClientCommand.measureExample, async () => {
      await (await openExample(globalStorageUri)).document.save();
      await measureRegisters(server);
    }),
    registerCommand(ClientCommand.restartServer, () => server.restart()),
  );
  await presence.start();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
