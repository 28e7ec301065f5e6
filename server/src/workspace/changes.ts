import path from 'node:path';
import type { SourceFile } from '../source/source';
import { isReadable } from './files';
import { launchTextOf } from './launch-text';
import { areOtherPrograms, MAX_HOLDERS, mayDefine } from './programs';
import { SETTINGS_FILE } from './settings';
import { namesLinked } from './text-index';
import type { Workspace } from './workspace';
import { isPythonFile, isSourceFile } from './paths';
import { intersects } from '../common/collections';

/** What a check of the root would cover, as far as it is among the changed files, or may include or be linked with one. */
export function affectedBy(workspace: Workspace, paths: readonly string[]): string[] {
  const { layout, graph, finder, python } = workspace.indexes;
  const changed = new Set(layout.discover(paths, () => true));
  if (changed.has(path.join(workspace.root, SETTINGS_FILE))) return workspace.discover([workspace.root]);
  // Any file may be included, a .cu too, and one that is left out still feeds its includers.
  const partners = new Set([...changed].filter(isSourceFile).flatMap((file) => linkedWith(workspace, file)));
  const readsChange = graph.reaching((file) => changed.has(file) || partners.has(file));
  const hasPython = [...changed].some(isPythonFile);
  const importsChange = (file: string): boolean =>
    hasPython && finder.canLaunch(file) && intersects(python.importedBy(file), changed);
  return layout.discover([workspace.root], (file) =>
    isPythonFile(file) ? importsChange(file) : readsChange(file) && finder.canLaunch(file),
  );
}

/** The files that define a function which this one calls, or that use a function or a constant which it defines. */
function linkedWith({ files, references, externs }: Workspace, path: string): string[] {
  const own = files.read(path);
  if (!isReadable(own)) return [];
  const othersAmong = (paths: readonly string[]): SourceFile[] =>
    (paths.length > MAX_HOLDERS ? [] : paths)
      .filter((other) => other !== path)
      .map((other) => files.read(other))
      .filter(isReadable)
      .filter((other) => !areOtherPrograms(own, other));
  const definesFunction = (file: SourceFile, name: string): boolean =>
    launchTextOf(file).definitions.some(({ names }) => names.includes(name));

  return [...new Set(namesLinked(own))].flatMap((name) => {
    const isDefiner = definesFunction(own, name);
    const byCall = othersAmong(references.filesWith(name)).filter(
      (other) => definesFunction(other, name) !== isDefiner,
    );
    const declarers = othersAmong(externs.filesWith(name));
    const byConstant = declarers.length > 0 && mayDefine(own, { name }) ? declarers : [];
    return [...byCall, ...byConstant].map((file) => file.path);
  });
}
