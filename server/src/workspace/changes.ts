import path from 'node:path';
import { SETTINGS_FILE } from './settings';
import type { Workspace } from './workspace';
import { isPythonFile } from './paths';
import { intersects } from '../common/collections';

/** What a check of the root would cover, as far as it is among the changed files or may include one of them. */
export function affectedBy(workspace: Workspace, paths: readonly string[]): string[] {
  const { layout, graph, finder, python } = workspace.indexes;
  const changed = new Set(layout.discover(paths, () => true));
  if (changed.has(path.join(workspace.root, SETTINGS_FILE))) return workspace.discover([workspace.root]);
  // Any file may be included, a .cu too, and one that is left out still feeds its includers.
  const readsChange = graph.reaching((file) => changed.has(file));
  const hasPython = [...changed].some(isPythonFile);
  const importsChange = (file: string): boolean =>
    hasPython && finder.canLaunch(file) && intersects(python.importedBy(file), changed);
  return layout.discover([workspace.root], (file) =>
    isPythonFile(file) ? importsChange(file) : readsChange(file) && finder.canLaunch(file),
  );
}
