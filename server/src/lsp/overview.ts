import { existsSync } from 'node:fs';
import path from 'node:path';
import {
  type CancellationToken,
  LSPErrorCodes,
  ResponseError,
  WorkDoneProgress,
  type WorkDoneProgressBegin,
  type WorkDoneProgressEnd,
  type WorkDoneProgressReport,
} from 'vscode-languageserver';
import { type Context, ignoreFailure, logFailure } from './context';
import type { Documents } from './documents';
import { folderOf } from './folders';
import {
  type CheckWorkspaceParams,
  type FileOverview,
  type LaunchOverview,
  Method,
  type WorkspaceSummary,
} from './protocol';
import { rangeOf } from './ranges';
import { findingsAt, launchSitesOf } from './sites';
import { summaryOf, variantsOf } from './variants';
import type { FileWatcher } from './watcher';
import type { CheckedFile } from './worker-messages';

/** The client answers each `launchesChanged` by asking for the whole overview. */
const NOTIFY_INTERVAL_MS = 150;

/** The list of launches, and the check of the whole workspace that completes it. */
export function provideOverview(context: Context, watcher: FileWatcher): void {
  const { connection, client, worker, documents, settings, checker } = context;
  let coversWorkspace = false;
  let notification: NodeJS.Timeout | undefined;

  const discover = () => worker.request('discover', { folders: settings.folders.map((folder) => folder.path) });

  connection.onRequest(Method.overview, (): FileOverview[] =>
    [...checker.results]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([file, { checked }]) => ({
        uri: documents.uriOf(file),
        launches: checked ? overviewOf(checked, documents) : [],
      }))
      .filter(({ launches }) => launches.length > 0),
  );

  connection.onRequest(
    Method.checkWorkspace,
    async (params: CheckWorkspaceParams | undefined, token: CancellationToken) => {
      const files = await discover();
      const summary = await checkFiles(context, files, params?.workDoneToken, token);
      coversWorkspace = true;
      return summary;
    },
  );

  async function followWorkspace(): Promise<void> {
    if (!coversWorkspace) return checker.untrack((file) => !folderOf(settings.folders, file) || !existsSync(file));
    const files = new Set(await discover());
    checker.untrack((file) => !files.has(file));
    for (const file of files) checker.track(file);
  }
  const onChange = (): void => void followWorkspace().catch((error) => logFailure(connection, 'Listing files', error));
  watcher.onDidChange(onChange);
  settings.onDidChange(onChange);

  if (!client.extendedProtocol) return;
  checker.onDidChangeResult(() => {
    notification ??= setTimeout(() => {
      notification = undefined;
      ignoreFailure(connection.sendNotification(Method.launchesChanged));
    }, NOTIFY_INTERVAL_MS);
  });
}

async function checkFiles(
  { connection, checker }: Context,
  files: readonly string[],
  progressToken: CheckWorkspaceParams['workDoneToken'],
  token: CancellationToken,
): Promise<WorkspaceSummary> {
  const progress = (value: WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd): void => {
    if (progressToken !== undefined)
      ignoreFailure(connection.sendProgress(WorkDoneProgress.type, progressToken, value));
  };
  const cancelled = new Promise<undefined>((resolve) => token.onCancellationRequested(() => resolve(undefined)));
  const summary = { files: files.length, launches: 0, errors: 0, warnings: 0 };

  progress({ kind: 'begin', title: 'Checking CUDA launches', percentage: 0 });
  for (const [index, file] of files.entries()) {
    if (token.isCancellationRequested) break;
    progress({ kind: 'report', message: path.basename(file), percentage: Math.floor((100 * index) / files.length) });
    checker.track(file);
    const launches = (await Promise.race([checker.current(file), cancelled]))?.checked?.report.launches ?? [];
    const findings = launches.flatMap(({ diagnostics }) => diagnostics).filter(({ folded }) => !folded);
    summary.launches += launches.length;
    summary.errors += findings.filter(({ severity }) => severity === 'error').length;
    summary.warnings += findings.filter(({ severity }) => severity === 'warning').length;
  }
  progress({ kind: 'end' });
  if (token.isCancellationRequested)
    throw new ResponseError(LSPErrorCodes.RequestCancelled, 'The check was cancelled.');
  return summary;
}

function overviewOf({ report, targets }: CheckedFile, documents: Documents): LaunchOverview[] {
  return launchSitesOf(report).map((site) => {
    const variants = variantsOf(site, targets);
    const kernels = new Set(variants.map(({ kernel }) => kernel));
    return {
      kernel: kernels.size === 1 ? variants[0]!.kernel : site.kernel,
      range: rangeOf(site.location),
      summary: summaryOf(variants),
      findings: findingsAt(site).map(({ code, severity, message, location }) => ({
        code,
        severity,
        message,
        location: documents.locationOf(location),
      })),
    };
  });
}
