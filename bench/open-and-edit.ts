import { LanguageServer, ourServer } from './language-server';
import { inRepositories, type Setup } from './setup';

/** The milliseconds from a server's start to a file's first diagnostics, and then for one edit to a launch. */
export async function openAndEdit(
  setup: Setup,
  cli: string,
  repository: string,
  file: string,
): Promise<{ start: number; edit: number }> {
  const started = performance.now();
  const server = new LanguageServer(
    ourServer(setup, cli),
    inRepositories(setup, repository),
    inRepositories(setup, repository, file),
  );
  try {
    await server.open();
    const opened = performance.now();
    await server.editLaunch();
    return { start: opened - started, edit: performance.now() - opened };
  } finally {
    await server.stop();
  }
}
