import type { OccupancyReport } from '../../analysis/report';
import { betterBlockOfLaunch, nextRegisterStep, nextSharedStep, type Point, waves } from '../../gpu/advice';
import { formatBytes, formatCount, formatPercent, formatPlural } from '../../gpu/format';
import { isTriton } from '../libraries';
import { countOf, isUpperBound, type Variant } from '../variants';

/** How the grid fills the GPU. Undefined when the grid or the number of multiprocessors is unknown. */
export function wavesText(variant: Variant, { result }: OccupancyReport): string | undefined {
  const { config, target } = variant;
  const unit = isTriton(variant) ? 'program' : 'block';
  const blocks = countOf(config.grid);
  const fill = blocks === null ? undefined : waves(target.assumed, result, blocks);
  if (blocks === null || !fill) return undefined;
  const perWave = formatPlural(fill.blocksPerWave, unit);
  if (fill.waves >= 1) return `${formatPlural(Math.ceil(fill.waves * 10) / 10, 'wave')} of ${perWave}`;
  return fill.idleSms > 0
    ? `Too small to fill the GPU: ${fill.idleSms} of ${target.assumed.sms} multiprocessors get no ${unit}`
    : `Too small to fill the GPU: it holds ${perWave} at once`;
}

/** The changes that would each raise the occupancy. */
export function adviceFor(variant: Variant, report: OccupancyReport): string[] {
  const { architecture } = variant.target.assumed;
  const gives = ({ result }: Point): string =>
    `would give ${isUpperBound(variant) ? 'up to ' : ''}${formatPercent(result.occupancy)}`;
  const block = betterBlock(variant, report);
  const registers = nextRegisterStep(architecture, report.query);
  const shared = nextSharedStep(architecture, report.query);
  const { staticShared = 0, dynamicShared = 0 } = report.query;
  return [
    block && `Blocks of ${formatCount(block.value)} ${gives(block)}`,
    registers && `${registers.value} registers or fewer ${gives(registers)}`,
    shared && `${formatBytes(staticShared + dynamicShared - shared.value)} less shared memory ${gives(shared)}`,
  ].filter((advice) => advice !== undefined);
}

/** With one block, or fewer than the GPU holds, more room on a multiprocessor would stay empty. */
export function isTooSmallToTune({ config, target }: Variant, { result }: OccupancyReport): boolean {
  const blocks = countOf(config.grid);
  return blocks !== null && blocks <= (target.assumed.sms ?? 1) * result.activeBlocks;
}

function betterBlock({ config, target }: Variant, { query }: OccupancyReport): Point | undefined {
  const { kernel, sharedPerThread } = config;
  // A kernel that was not found may well be tied to its block.
  if (!kernel || kernel.blockIsFixed) return undefined;
  return betterBlockOfLaunch(target.assumed.architecture, { ...query, maxThreads: kernel.maxThreads }, sharedPerThread);
}
