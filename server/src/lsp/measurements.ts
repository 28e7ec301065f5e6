// What the profiles say of the launches at one site.

import { distinctBy } from '../common/collections';
import { calculateOccupancy } from '../gpu/occupancy';
import { type BlockComparison, compareBlocks } from '../profiles/fastest';
import { hasSizesOf, isInstanceOf, type Measured, type MeasuredOf } from '../profiles/match';
import { volumeOf } from '../profiles/profile';
import type { Filled } from './protocol';
import { countOf, type Variant } from './variants';

export interface Measurements {
  /** Those with the site's own sizes come first, and `agrees` marks them. Then the longest in total does. */
  readonly runs: readonly Measured[];
  readonly comparisons: readonly BlockComparison[];
}

export function measurementsOf(variants: readonly Variant[], measuredOf: MeasuredOf): Measurements {
  const launches = [...new Set(variants.map(({ launch }) => launch))];
  const all = distinctBy(launches.flatMap(measuredOf), ({ profile, name, grid, block }) =>
    JSON.stringify([profile, name, grid, block]),
  );
  // A launch has the runs of all its callers and instantiations.
  const runs = all.map((one) => ({
    ...one,
    agrees: one.agrees && variants.some((variant) => isRunOf(variant, one)),
  }));
  return {
    runs: runs.sort((a, b) => Number(b.agrees) - Number(a.agrees)),
    comparisons: compareBlocks(all, launches[0]?.library),
  };
}

function isRunOf({ config, launch }: Variant, runs: Measured): boolean {
  return hasSizesOf(config, runs) && isInstanceOf(config.kernel?.name ?? launch.kernel, runs);
}

/** The calculator's inputs with a profile's figures where the source has none. Undefined if it adds nothing. */
export function filledIn(
  { config, occupancy, target, fails }: Variant,
  { runs: [runs] }: Measurements,
): Filled | undefined {
  if (!runs?.agrees || fails) return undefined;
  const own = occupancy?.query;
  const threads = countOf(config.block) ?? (runs.block && volumeOf(runs.block));
  if (threads === null) return undefined;

  const registers = own?.registers ?? runs.registers ?? undefined;
  const ownStatic = own?.staticShared ?? config.kernel?.staticShared ?? 0;
  const staticShared = config.kernel && !config.kernel.staticSharedDoubt ? ownStatic : (runs.staticShared ?? ownStatic);
  const ranWith =
    runs.dynamicShared ?? (runs.totalShared === null ? null : Math.max(0, runs.totalShared - staticShared));
  const dynamicShared = config.shared.value ?? ranWith ?? 0;
  const figures = [
    !own && 'block',
    registers !== own?.registers && 'registers',
    (staticShared !== ownStatic || dynamicShared !== (config.shared.value ?? 0)) && 'shared memory',
  ].filter((figure) => figure !== false);
  if (figures.length === 0) return undefined;
  // It ran, so it had its opt-in.
  const query = { ...own, threads, registers, staticShared, dynamicShared, maxDynamicShared: dynamicShared };
  const result = calculateOccupancy(target.assumed.architecture, query);
  return { profile: runs.profile, figures, query, occupancy: result.occupancy };
}
