import { architecture } from './checks/architecture';
import { blockDim } from './checks/block-dim';
import { blockMismatch } from './checks/block-mismatch';
import { blockThreads } from './checks/block-threads';
import { bufferOverrun } from './checks/buffer-overrun';
import { cluster } from './checks/cluster';
import { cooperativeGrid } from './checks/cooperative-grid';
import { defaultStream } from './checks/default-stream';
import { dim3Comma } from './checks/dim3-comma';
import { gridDim } from './checks/grid-dim';
import { gridTruncates } from './checks/grid-truncates';
import { hostPointer } from './checks/host-pointer';
import { ignoredStream } from './checks/ignored-stream';
import { launchBounds } from './checks/launch-bounds';
import { mayBeZero } from './checks/may-be-zero';
import { mayExceed } from './checks/may-exceed';
import { mayOverrun } from './checks/may-overrun';
import { missingSharedSize } from './checks/missing-shared-size';
import { partialWarp } from './checks/partial-warp';
import { registerSpill } from './checks/register-spill';
import { registers } from './checks/registers';
import { sharedIndex } from './checks/shared-index';
import { sharedMemory } from './checks/shared-memory';
import { sharedMemoryOptIn } from './checks/shared-memory-opt-in';
import { sizeOverflow } from './checks/size-overflow';
import { swappedConfig } from './checks/swapped-config';
import { uncheckedLaunch } from './checks/unchecked-launch';
import { unknownSize } from './checks/unknown-size';
import { zeroDim } from './checks/zero-dim';
import type { Rule, RuleLevel } from './rule';
import { sizeType } from './checks/size-type';

export const RULES: readonly Rule[] = [
  blockThreads,
  blockDim,
  gridDim,
  zeroDim,
  sharedMemory,
  sharedMemoryOptIn,
  launchBounds,
  registers,
  cluster,
  cooperativeGrid,
  sizeType,
  missingSharedSize,
  sharedIndex,
  swappedConfig,
  dim3Comma,
  gridTruncates,
  bufferOverrun,
  blockMismatch,
  hostPointer,
  ignoredStream,
  architecture,
  mayExceed,
  mayOverrun,
  sizeOverflow,
  defaultStream,
  registerSpill,
  mayBeZero,
  partialWarp,
  uncheckedLaunch,
  unknownSize,
];

/** What the user set, by code. */
export type RuleLevels = Readonly<Record<string, RuleLevel | undefined>>;

export const findRule = (code: string): Rule | undefined => RULES.find((rule) => rule.code === code);

export const levelOf = (rule: Rule, levels: RuleLevels): RuleLevel => levels[rule.code] ?? rule.defaultLevel;
