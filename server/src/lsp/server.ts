import { AnalysisWorker } from './analysis-worker';

/** Speaks LSP on stdio, or on Node's IPC channel when started with `--node-ipc`, until the client ends it. */
export function startServer(): void {
  // The worker loads the analysis while this thread loads the protocol's libraries.
  const worker = new AnalysisWorker();
  void import('./session').then(({ serve }) => serve(worker));
}
