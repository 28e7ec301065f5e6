// Shared memory that a block of this size fills or folds only in part.
import type { Access } from '../../ir/device/statements';
import { unwrapped, valueOf, type Term } from '../../ir/device/terms';
import type { Counter, Loop, Site } from '../../kernel/facts';
import { threadsOfBlock, outermostThreads } from '../../kernel/outermost';
import { type Dimensions, Thread } from '../../kernel/thread';

/** The counter of `for (half = blockDim.x / 2; half > 0; half /= 2)`. */
function halvingCounterOf({ counters }: Loop): Counter | undefined {
  return counters.find(({ variable, next }) => {
    const step = unwrapped(next);
    if (step.kind !== 'operation' || unwrapped(step.left) !== variable) return false;
    return (
      (step.operator === '/' && valueOf(step.right) === 2) || (step.operator === '>>' && valueOf(step.right) === 1)
    );
  });
}

/** Calls back with each address that a thread of the first block may use at the site. False if some are not known. */
function eachAddress(
  site: Site<Access>,
  launch: Dimensions,
  use: (address: number, thread: Thread, isCertain: boolean) => void,
): boolean {
  let isKnown = true;
  for (const thread of threadsOfBlock(launch)) {
    const isComplete = thread.visit(site, 'all', (isCertain) => {
      const address = thread.valueOf(site.effect.address);
      isKnown &&= !Number.isNaN(address);
      use(address, thread, isCertain);
    });
    if (!isComplete || !isKnown) return false;
  }
  return true;
}

/** `sites` are all that use one array, in their order. Gives an entry that the halving loop computes and nothing then reads. */
export function droppedByHalving(
  sites: readonly Site<Access>[],
  launch: Dimensions,
): { site: Site<Access>; entry: number } | undefined {
  const writer = sites.find(({ effect, loops }) => effect.mode !== 'read' && loops.some(halvingCounterOf));
  const loop = writer?.loops.findLast(halvingCounterOf);
  if (!writer || !loop) return undefined;
  const { variable } = halvingCounterOf(loop)!;

  /** By address: the least half at which it is written, and at which it is read. After the loop that is -1. */
  const [written, read] = [new Map<number, number>(), new Map<number, number>()];
  const first = sites.findIndex(({ loops }) => loops.includes(loop));
  let least = Infinity;
  for (const site of sites.slice(first)) {
    const isInside = site.loops.includes(loop);
    const isKnown = eachAddress(site, launch, (address, thread, isCertain) => {
      const half = isInside ? thread.valueOf(variable) : -1;
      if (site.effect.mode !== 'write') read.set(address, Math.min(read.get(address) ?? Infinity, half));
      if (site !== writer || !isCertain) return;
      written.set(address, Math.min(written.get(address) ?? Infinity, half));
      least = Math.min(least, half);
    });
    if (!isKnown) return undefined;
  }
  const [address] = [...written].find(([at, half]) => half > least && (read.get(at) ?? Infinity) >= half) ?? [];
  return address === undefined ? undefined : { site: writer, entry: Math.floor(address / (writer.effect.bytes ?? 1)) };
}

/** For a table in which each thread fills its own entry: a read of one that no thread of this block fills. */
export function unfilledEntry(
  sites: readonly Site<Access>[],
  length: number,
  launch: Dimensions,
): { site: Site<Access>; entry: number } | undefined {
  const indexOf = ({ effect: { subscripts } }: Site<Access>): Term | undefined =>
    subscripts.length === 1 ? unwrapped(subscripts[0]!.index) : undefined;
  const isOwnEntry = (site: Site<Access>): boolean => {
    const index = indexOf(site);
    return index?.kind === 'index' && index.index === 'thread' && index.axis === 0;
  };
  const writers = sites.filter(({ effect }) => effect.mode === 'write');
  const threads = launch.block[0]!;
  if (threads >= length || !writers.every(isOwnEntry) || !writers.some(({ guards }) => guards.length === 0))
    return undefined;

  for (const site of sites.filter(({ effect }) => effect.mode !== 'write')) {
    const index = indexOf(site);
    if (index?.kind === 'unknown' && index.max === length - 1 && new Thread(launch).reaches(site) === 1)
      return { site, entry: index.max };
    const entries: number[] = [];
    for (const thread of index ? outermostThreads(site, launch) : [])
      thread.visit(site, 'ends', (isCertain) => void (isCertain && entries.push(thread.valueOf(index!))));
    const entry = entries.find((one) => one >= threads && one < length);
    if (entry !== undefined) return { site, entry };
  }
  return undefined;
}
