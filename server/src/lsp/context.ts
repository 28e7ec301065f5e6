import { type ClientCapabilities, type Connection, MessageType, ShowMessageNotification } from 'vscode-languageserver';
import type { AnalysisWorker } from './analysis-worker';
import type { Checker } from './checker';
import type { Documents } from './documents';
import type { ClientOptions } from './protocol';
import type { EditorSettings } from './settings';

export interface Client extends ClientOptions {
  readonly capabilities: ClientCapabilities;
}

/** What the features of one session share. */
export interface Context {
  readonly connection: Connection;
  readonly client: Client;
  readonly worker: AnalysisWorker;
  readonly documents: Documents;
  readonly settings: EditorSettings;
  readonly checker: Checker;
}

/** For a message whose failure changes nothing: the client has refused it, or has gone. */
export function ignoreFailure(sent: Promise<unknown>): void {
  sent.catch(() => undefined);
}

export function logFailure(connection: Connection, doing: string, error: unknown): void {
  connection.console.error(
    `${doing} failed: ${error instanceof Error ? (error.stack ?? error.message) : String(error)}`,
  );
}

export function showWarning(connection: Connection, text: string): void {
  // VS Code turns `[title](command:…)` in a notification into a link, and the text may quote the workspace's files.
  const message = `CUDA Launch Lint: ${text.replaceAll('](', '] (')}`;
  ignoreFailure(connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message }));
}
