// From a kernel's instantiation to its facts.
import type { Evaluator } from '../../evaluate/evaluator';
import type { Body } from '../../frontend/cpp/ast';
import { lowerKernel } from '../../frontend/cpp/lower/device/kernel';
import type { DeviceLibrary } from '../../frontend/cpp/lower/device/lowering';
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import type { KernelFacts } from '../../kernel/facts';
import { summarise } from '../../kernel/summarise';
import {
  BLOCK_CLASSES,
  COOPERATION,
  isAtomic,
  isDeviceFunction,
  shufflesUpward,
  takesThreadCount,
} from '../../library/device-functions';
import { ENDING_FUNCTIONS, takesByValue } from '../../library/signatures';

const SHORT_KERNEL_TOKENS = 1500;

/** Of all instantiations of one long kernel in a unit. Some projects have hundreds. */
const LONG_KERNEL_TOKENS = 12_000;

/** How many instantiations of a kernel with this body are read. */
export const mostReadOf = ({ from, to }: Body): number =>
  to - from <= SHORT_KERNEL_TOKENS ? Infinity : Math.floor(LONG_KERNEL_TOKENS / (to - from));

const deviceLibraryOf = ({ survey: { index, shared }, summaries }: Evaluator): DeviceLibrary => ({
  isPure: (name, qualifier) => isDeviceFunction(name) || takesByValue(name, qualifier),
  endsThread: (name) => ENDING_FUNCTIONS.has(name),
  isAtomic,
  shufflesUpward,
  blockArgumentsOf: (name) => BLOCK_CLASSES.get(name),
  takesThreadCount,
  mayCooperate: (code) => shared.mayBeUsedIn(code) || index.mentions(code, index.namesReaching(COOPERATION)),
  noteHelper: (declaration) => summaries.giveUp(declaration),
});

export function factsOf(evaluator: Evaluator, instance: FunctionInstance): KernelFacts | undefined {
  const kernel = evaluator.alone(() => lowerKernel(instance, deviceLibraryOf(evaluator)));
  return kernel && summarise(kernel);
}
