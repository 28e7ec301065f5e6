import { groupBy } from '../common/collections';
import type { Triple } from '../gpu/gpu';
import { kernelNameOf } from './kernel-name';
import type { Measured } from './match';
import { isBlockSize, volumeOf } from './profile';

export type Timed = Measured & {
  readonly grid: Triple<number>;
  readonly block: Triple<number>;
  readonly microseconds: number;
};

/** Two or more blocks over the same work, each once, with the fastest first. */
export type BlockComparison = readonly [Timed, Timed, ...Timed[]];

/** Rounding a grid up adds few threads. With more than this, the work may be another. */
const MOST_SURPLUS = 1.25;
/** Every pair is compared, so only the first of a launch's entries are. */
const MOST_COMPARED = 200;

const isTimed = (runs: Measured): runs is Timed => !!runs.grid && !!runs.block && runs.microseconds !== null;

/**
 * Where one launch's kernel ran with several blocks over the same work. Times are compared only if one profiler took
 * them on one kind of GPU. `library` is the launch's.
 */
export function compareBlocks(measured: readonly Measured[], library?: string): BlockComparison[] {
  const timed = measured.filter(isTimed).slice(0, MOST_COMPARED);
  const names = new Map(timed.map(({ name }) => [name, kernelNameOf(name)]));
  const isSameKernel = (a: Timed, b: Timed): boolean => {
    const [left, right] = [names.get(a.name)!, names.get(b.name)!];
    const [ours, others] = [left.templateArguments, right.templateArguments];
    if (a.name === b.name) return true;
    if (left.isNumba) return left.parameters !== undefined && left.parameters === right.parameters;
    if (!ours?.length || ours.length !== others?.length) return false;
    return ours.every((one, at) => (one && one === others[at]) || (isBlockSize(one, a) && isBlockSize(others[at]!, b)));
  };
  // A Triton program does the same work however many warps run it.
  const isSameWork = library === 'Triton' ? (a: Timed, b: Timed) => a.grid.join() === b.grid.join() : coverAlike;

  const groups: Timed[][] = [];
  for (const runs of timed) {
    const isLike = (other: Timed): boolean =>
      other.profiler === runs.profiler &&
      other.device === runs.device &&
      isSameWork(other, runs) &&
      isSameKernel(other, runs);
    const group = groups.find((members) => members.every(isLike));
    if (group) group.push(runs);
    else groups.push([runs]);
  }
  return groups.flatMap((group) => {
    const byBlock = groupBy(
      group.sort((a, b) => a.microseconds - b.microseconds),
      ({ block }) => block.join(),
    );
    const [fastest, second, ...others] = [...byBlock.values()].map(([best]) => best!);
    return fastest && second ? [[fastest, second, ...others] as const] : [];
  });
}

/** Whether both grids can come from rounding up one count on each axis. */
function coverAlike(a: Timed, b: Timed): boolean {
  const threadsOf = ({ grid, block }: Timed): number => volumeOf(grid) * volumeOf(block);
  const needsAll = (one: Timed, other: Timed): boolean =>
    threadsOf(one) <= threadsOf(other) * MOST_SURPLUS &&
    one.grid.every((blocks, axis) => (blocks - 1) * one.block[axis]! < other.grid[axis]! * other.block[axis]!);
  return needsAll(a, b) && needsAll(b, a);
}
