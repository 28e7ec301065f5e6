import {
  CodeActionKind,
  type Connection,
  createConnection,
  type InitializeParams,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import type { AnalysisWorker } from './analysis-worker';
import { Checker } from './checker';
import { takesLiteralActions } from './client-support';
import { provideCodeActions } from './code-actions';
import type { Client, Context } from './context';
import { Diagnostics } from './diagnostics';
import { Documents } from './documents';
import { APPLY_FIX } from './fix-commands';
import { provideHovers } from './hover/hover';
import { provideInlayHints } from './inlay-hints';
import { provideLaunchDetails } from './launch-details';
import { NOTEBOOK_SYNC } from './notebooks';
import { BackgroundCompiler } from './nvcc';
import { provideOverview } from './overview';
import { Profiles } from './profiles';
import type { ClientOptions } from './protocol';
import { EditorSettings } from './settings';
import { provideTargets } from './targets';
import { FileWatcher } from './watcher';
import { WorkspaceCheck } from './workspace-check';

function capabilitiesFor(client: Client): ServerCapabilities {
  return {
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    notebookDocumentSync: NOTEBOOK_SYNC,
    hoverProvider: true,
    inlayHintProvider: true,
    ...(takesLiteralActions(client)
      ? { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] } }
      : { codeActionProvider: true, executeCommandProvider: { commands: [APPLY_FIX] } }),
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
}

export function serve(worker: AnalysisWorker): void {
  const connection = process.argv.includes('--node-ipc')
    ? createConnection()
    : createConnection(process.stdin, process.stdout);
  connection.onInitialize((params) => {
    const options = params.initializationOptions as { client?: ClientOptions } | null | undefined;
    const client: Client = { ...options?.client, capabilities: params.capabilities };
    startFeatures(connection, client, worker, params);
    return { capabilities: capabilitiesFor(client), serverInfo: { name: 'cuda-launch-lint' } };
  });
  connection.listen();
}

function startFeatures(connection: Connection, client: Client, worker: AnalysisWorker, params: InitializeParams): void {
  const settings = new EditorSettings(connection, client, params);
  const documents = new Documents(connection, settings);
  const checker = new Checker(connection, worker, documents, settings);
  const context: Context = { connection, client, worker, documents, settings, checker };

  const diagnostics = new Diagnostics(context);
  const watcher = new FileWatcher(context);
  const compiler = new BackgroundCompiler(context, watcher);
  const profiles = new Profiles(context);
  provideTargets(context, watcher, diagnostics);
  provideHovers(context, compiler, profiles);
  provideInlayHints(context);
  provideCodeActions(context, diagnostics);
  provideLaunchDetails(context, profiles);
  provideOverview(context, profiles);
  new WorkspaceCheck(context, watcher);

  connection.onInitialized(() => {
    settings.start();
    watcher.start();
  });
  connection.onShutdown(() => compiler.stop());
}
