import { formatCount } from '../gpu/format';
import type { Gpu } from '../gpu/gpu';
import type { Span } from '../source/source';
import type { Config } from '../domain/launch';
import type { Related, Subject } from './rule';

/** The shared memory that one GPU gives a launch, in bytes. */
export interface SharedBudget {
  readonly gpu: Gpu;
  readonly staticBytes: number;
  /** The most dynamic bytes with which the launch starts. */
  readonly dynamicLimit: number;
  /** What sets that limit: 48 KiB, for want of an opt-in or after its refusal, the opt-in, or the GPU's most for a block. */
  readonly setBy: 'default' | 'refusal' | 'opt-in' | 'gpu';
}

function budgetOn(gpu: Gpu, { optIn }: Config, staticBytes: number): SharedBudget {
  const { sharedPerBlockDefault, sharedPerBlockOptIn } = gpu.architecture;
  const most = sharedPerBlockOptIn - staticBytes;
  const budget = (setBy: SharedBudget['setBy'], dynamicLimit: number) => ({ gpu, staticBytes, dynamicLimit, setBy });
  if (sharedPerBlockOptIn === sharedPerBlockDefault || optIn.kind === 'unknown') return budget('gpu', most);
  if (optIn.kind === 'none') return budget('default', sharedPerBlockDefault - staticBytes);
  if (optIn.bytes <= most) return budget('opt-in', optIn.bytes);
  // The GPU refuses the opt-in. The program may then have fallen back to a smaller one.
  return optIn.isSole ? budget('refusal', sharedPerBlockDefault - staticBytes) : budget('gpu', most);
}

export function sharedBudgets({ config, gpus, measured }: Subject): SharedBudget[] {
  const { kernel } = config;
  return gpus.map((gpu) => budgetOn(gpu, config, kernel ? (measured(kernel, gpu) ?? kernel).staticShared : 0));
}

export const mostGenerousBudget = (budgets: readonly SharedBudget[]): SharedBudget =>
  budgets.reduce((best, budget) => (budget.dynamicLimit > best.dynamicLimit ? budget : best));

export const exceedsGpu = ({ gpu, staticBytes }: SharedBudget, dynamicBytes: number): boolean =>
  staticBytes + dynamicBytes > gpu.architecture.sharedPerBlockOptIn;

/** "The block needs 49,280 bytes of shared memory (128 static + 49,152 dynamic)". */
export function sharedNeedClause(staticBytes: number, dynamicBytes: number): string {
  const total = formatCount(staticBytes + dynamicBytes);
  if (staticBytes === 0) return `The block needs ${total} bytes of shared memory`;
  if (dynamicBytes === 0) return `The block needs ${total} bytes of static shared memory`;
  return `The block needs ${total} bytes of shared memory (${formatCount(staticBytes)} static + ${formatCount(dynamicBytes)} dynamic)`;
}

/** The third argument, or the launch itself when it has none. */
export const sharedSpanOf = ({ launch, config }: Subject): Span => config.sharedArgument?.span ?? launch.at;

export function staticSharedNote({ kernel }: Config, { staticBytes }: SharedBudget): Related[] {
  if (!kernel || staticBytes === 0) return [];
  const message = `\`${kernel.name}\` has ${formatCount(staticBytes)} bytes of static shared memory`;
  return [{ span: kernel.definition, message }];
}
