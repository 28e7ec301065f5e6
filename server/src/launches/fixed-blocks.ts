import type { Evaluator } from '../evaluate/evaluator';
import type { Observation } from '../evaluate/findings/observation';
import { constant, type Int, isKnownInt } from '../evaluate/values/values';
import { UNSIGNED } from '../frontend/cpp/semantics/types';
import type { Kernels } from './kernels/kernels';

/** The launch as it runs, where the kernel and not the launch decides on the block. */
export function withKernelsBlock(evaluator: Evaluator, kernels: Kernels, observation: Observation): Observation {
  const { instance, block } = observation;
  if (!instance) return observation;
  const isTile = instance.declaration.specifiers.has('__tile_global__');
  const asksForOne = block.axes.every(({ operand }) => operand === 1n);
  const fixed = isTile && asksForOne ? ([null, null, null] as const) : kernels.summaryOf(instance).fixedBlock;
  if (!fixed) return observation;
  // The runtime refuses a block that is neither 1 nor the kernel's, which the rules must see as it was asked for.
  if (!asksForOne && block.axes.every(isKnownInt) && !fixed.includes(null)) return observation;
  const why = isTile ? 'the compiler chooses the block of a tile kernel' : 'its `__block_size__` is not known';
  const axis = (size: number | null): Int =>
    size === null ? evaluator.unknownInt(why, UNSIGNED) : constant(BigInt(size), UNSIGNED);
  return { ...observation, block: { axes: [axis(fixed[0]), axis(fixed[1]), axis(fixed[2])], nodes: block.nodes } };
}
