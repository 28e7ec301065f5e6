import { distinctBy, groupBy } from '../common/collections';
import type { SourceFile } from '../source/source';
import type { Surroundings } from '../rules/rule';
import { isReadable } from '../workspace/files';
import { isPythonFile, isSourceFile } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { UnitResult } from './unit-result';

/** The headers that the unit reaches only through an `#include` which the search of the workspace settled. */
function guessedHeaders({ indexes }: Workspace, { main, flags, inclusions }: UnitResult): ReadonlySet<string> {
  const byIncluder = groupBy(inclusions, ({ from }) => from);
  const guessed = new Set(inclusions.flatMap(({ found }) => found ?? []));
  const certain = new Set([main.path, ...[...byIncluder.keys()].filter((file) => !guessed.has(file))]);
  for (const file of certain) {
    guessed.delete(file);
    for (const inclusion of byIncluder.get(file) ?? []) {
      const header = indexes.search.find(inclusion, file, flags.includePaths);
      if (header.path !== undefined && header.impliedFolder === undefined) certain.add(header.path);
    }
  }
  return guessed;
}

const guessesOf = new WeakMap<UnitResult, ReadonlySet<string>>();

/** All of it is lazy, as only a launch with a fix asks. */
export function surroundingsOf(workspace: Workspace, units: readonly UnitResult[]): Surroundings {
  const { graph } = workspace.indexes;
  let files: SourceFile[] | undefined;

  function readAll(): SourceFile[] {
    const inAnyBranch = new Set(
      units.filter(({ embedded }) => !embedded).flatMap(({ main }) => [...graph.reachedFrom(main.path)]),
    );
    const contents = [...inAnyBranch].map((file) => workspace.files.read(file)).filter(isReadable);
    return distinctBy(
      [...units.flatMap((unit) => [...unit.files.values(), ...(unit.embedded ?? [])]), ...contents],
      ({ path }) => path,
    ).filter(({ path }) => !isPythonFile(path));
  }

  function isGuessedIn(unit: UnitResult, path: string): boolean {
    if (!guessesOf.has(unit)) guessesOf.set(unit, guessedHeaders(workspace, unit));
    return guessesOf.get(unit)!.has(path);
  }

  return {
    mains: units.flatMap(({ main, embedded }) => embedded ?? main),
    files: () => (files ??= readAll()),
    isShared: ({ path }) => !isSourceFile(path) || graph.unitsIncluding(path).length > 0,
    isGuessed: ({ path }) => units.some((unit) => unit.main.path !== path && isGuessedIn(unit, path)),
  };
}
