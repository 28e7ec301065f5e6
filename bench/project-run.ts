import { LanguageServer, ourServer } from './language-server';
import { checkFolder } from './processes';
import { emptyCache, inRepositories, type Setup } from './setup';

/** `peak` is in bytes, and the rest in milliseconds. */
export type ProjectRun = Record<'cold' | 'warm' | 'peak' | 'start' | 'edit', number>;

/** `check` on a repository, twice, and then the server on one of its files. */
export async function runOnProject(setup: Setup, cli: string, repository: string, file: string): Promise<ProjectRun> {
  const root = inRepositories(setup, repository);
  const env = emptyCache(setup);
  const cold = await checkFolder(setup, root, { cli, env });
  const warm = await checkFolder(setup, root, { cli, env });

  const started = performance.now();
  const server = new LanguageServer(ourServer(setup, cli), root, inRepositories(setup, repository, file));
  try {
    await server.open();
    const opened = performance.now();
    await server.editLaunch();
    const edit = performance.now() - opened;
    return { cold: cold.ms, warm: warm.ms, peak: cold.peakBytes, start: opened - started, edit };
  } finally {
    await server.stop();
  }
}
