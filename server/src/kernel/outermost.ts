// The few threads of a launch that are likeliest to go furthest at a site.
import { lastPassing } from '../common/bisect';
import { usesIndex, USES_POSITION, type Axis } from '../ir/device/terms';
import type { Site } from './facts';
import { Thread, WARP, type Dimensions } from './thread';

type Position = readonly ['thread' | 'block', Axis];

const AXES: readonly Axis[] = [2, 1, 0];
const THREADS = AXES.map((axis): Position => ['thread', axis]);
const BLOCKS = AXES.map((axis): Position => ['block', axis]);

const lastOf = ({ grid, block }: Dimensions, [index, axis]: Position): number =>
  (index === 'thread' ? block : grid)[axis]! - 1;

function atEnd(launch: Dimensions, positions: readonly Position[]): Thread {
  return positions.reduce((thread, position) => thread.set(...position, lastOf(launch, position)), new Thread(launch));
}

export const lastThread = (launch: Dimensions): Thread => atEnd(launch, [...THREADS, ...BLOCKS]);

/** From the first thread, it goes as far along each index in turn as still comes to the site. */
export function furthest(site: Site, launch: Dimensions, positions: readonly Position[]): Thread {
  const thread = new Thread(launch);
  for (const position of positions) {
    const reaches = (value: number): boolean => thread.set(...position, value).reaches(site) === 1;
    if (lastOf(launch, position) > 0) thread.set(...position, lastPassing(0, lastOf(launch, position), reaches));
  }
  return thread;
}

/** Not all of them need come to it. */
export function* outermostThreads(site: Site, launch: Dimensions): Generator<Thread> {
  const last = lastThread(launch);
  const isHeldBack = site.guards.some(({ uses }) => uses & USES_POSITION) && last.reaches(site) !== 1;
  if (isHeldBack) {
    yield furthest(site, launch, [...BLOCKS, ...THREADS]);
    if (site.guards.some(({ uses }) => BLOCKS.some((position) => uses & usesIndex(...position))))
      yield furthest(site, launch, [...THREADS, ...BLOCKS]);
    yield atEnd(launch, THREADS).set('thread', 0, WARP * Math.floor((launch.block[0]! - 1) / WARP));
  } else yield last;
  yield new Thread(launch);
}

/** Each thread of the first block, in turn. */
export function* threadsOfBlock(launch: Dimensions): Generator<Thread> {
  const thread = new Thread(launch);
  const [width, height, depth] = launch.block as [number, number, number];
  for (let z = 0; z < depth; z++)
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++) yield thread.set('thread', 0, x).set('thread', 1, y).set('thread', 2, z);
}
