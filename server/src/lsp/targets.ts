import { type Context, ignoreFailure, logFailure, showWarning } from './context';
import type { Diagnostics } from './diagnostics';
import { NO_FOLDER } from './folders';
import { Method, type TargetInfo, type TargetParams } from './protocol';
import type { FileWatcher } from './watcher';
import type { Project } from './worker-messages';

/** Tells the client each project's target, and the mistakes in its settings. */
export function provideTargets(context: Context, watcher: FileWatcher, diagnostics: Diagnostics): void {
  const { connection, client, worker, documents, settings } = context;
  let shown = new Set<string>();
  let lastTargets = '';

  async function refresh(): Promise<void> {
    if (!settings.ready) return;
    const paths = [...settings.folders.map((folder) => folder.path), ...documents.paths];
    const projects = await worker.request('projects', { paths });
    watcher.setProjectFiles(projects.flatMap(({ files }) => files));
    showProblems(projects);

    const targets = JSON.stringify([settings.environment, projects.map((project) => project.target)]);
    if (targets !== lastTargets && client.extendedProtocol) {
      ignoreFailure(connection.sendNotification(Method.targetChanged));
    }
    lastTargets = targets;
  }

  function showProblems(projects: readonly Project[]): void {
    const problems = new Map(projects.flatMap((project) => project.problems).map((found) => [found.message, found]));
    diagnostics.setProblems([...problems.values()]);
    const fresh = [...problems.keys()].filter((message) => !shown.has(message));
    shown = new Set(problems.keys());
    for (const message of fresh) connection.console.warn(message);
    if (fresh.length === 0) return;
    showWarning(connection, fresh[0]! + (fresh.length > 1 ? ` (${fresh.length - 1} more in the log)` : ''));
  }

  const onChange = (): void => void refresh().catch((error) => logFailure(connection, 'Reading the settings', error));
  settings.onDidChange(onChange);
  watcher.onDidChange(onChange);
  documents.onDidOpen(onChange);
  documents.onDidClose(onChange);

  connection.onRequest(Method.target, async (params: TargetParams | undefined): Promise<TargetInfo> => {
    const entry = params?.uri ? documents.pathOf(params.uri) : (settings.folders[0]?.path ?? NO_FOLDER);
    const [project] = await worker.request('projects', { paths: [entry] });
    return project!.target;
  });
}
