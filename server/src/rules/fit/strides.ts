// A loop over the data whose step was written for a larger block.
import {
  nodesIn,
  unwrapped,
  USES_PARAMETER,
  USES_POSITION,
  USES_VARIABLE,
  usesIndex,
  type Term,
} from '../../ir/device/terms';
import type { Access } from '../../ir/device/statements';
import { sitesOf, touches, type KernelFacts, type Site } from '../../kernel/facts';
import { Thread, type Dimensions } from '../../kernel/thread';
import { asOrdering } from './element-guards';
import { printTerm } from '../../ir/device/print';

/** How far the index moves with each iteration, if each next thread takes the next element. */
function stepOf(site: Site<Access>, index: Term, launch: Dimensions): number {
  const [loop] = site.loops;
  const [first, second] = [new Thread(launch), new Thread(launch).set('thread', 0, 1)];
  for (const thread of [first, second]) thread.reaches(site);
  const start = first.valueOf(index);
  if (second.valueOf(index) - start !== 1) return NaN;
  first.advance(loop!);
  return first.valueOf(index) - start;
}

/** As `for (i = threadIdx.x; i < n; i += 1024)` in a block of 128, where that is all that reads or writes the buffer. */
export function strideBeyondBlock(
  facts: KernelFacts,
  launch: Dimensions,
): { site: Site<Access>; step: number } | undefined {
  const accesses = sitesOf(facts, 'access').filter(({ effect }) => effect.address.buffer?.space === 'argument');
  for (const site of accesses.filter((one) => one.loops.length === 1 && touches(one))) {
    const { address } = site.effect;
    const isOnlyUse = accesses.every(
      ({ effect }) => effect.address.buffer !== address.buffer || printTerm(effect.address) === printTerm(address),
    );
    for (const { index, bound } of isOnlyUse ? site.guards.flatMap((guard) => asOrdering(guard) ?? []) : []) {
      const isOfBlock =
        (index.uses & USES_POSITION) === usesIndex('thread', 0) &&
        index.uses & USES_VARIABLE &&
        bound.uses & USES_PARAMETER;
      const step =
        isOfBlock && [...nodesIn([address])].some((node) => unwrapped(node) === unwrapped(index))
          ? stepOf(site, index, launch)
          : NaN;
      const thread = new Thread(launch);
      if (step > launch.block[0]! && !(thread.valueOf(bound) <= launch.block[0]!) && thread.reaches(site) !== 0)
        return { site, step };
    }
  }
  return undefined;
}
