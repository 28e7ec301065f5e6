import type { Workspace } from '../workspace/workspace';
import type { HeaderView, UnitResult } from './unit-result';

/**
 * Launches that a unit does not call may still depend on its macros, so a header is evaluated whole in each includer
 * until this much of its text has been: a small one nearly always, a heavy one once.
 */
const COVERAGE_LENGTH = 128 * 1024;

/** How much of each header's text a run has evaluated whole, by the key of its `HeaderView`. */
export type CoveredLengths = Map<string, number>;

/** Whether the next unit is to evaluate a header whole. */
export const coversWith =
  (workspace: Workspace, named: ReadonlySet<string>, lengths: CoveredLengths) =>
  ({ file, key }: HeaderView): boolean =>
    (named.has(file.path) || !workspace.indexes.layout.isLeftOut(file.path)) &&
    (lengths.get(key) ?? 0) < COVERAGE_LENGTH;

export function addCoverage(lengths: CoveredLengths, { coverage }: UnitResult): void {
  for (const [{ file, key }, covered] of coverage)
    if (covered) lengths.set(key, (lengths.get(key) ?? 0) + file.text.length);
}
