import type { Context } from './context';
import type { Documents } from './documents';
import { type LaunchDetails, type LaunchParams, type LaunchVariant, Method } from './protocol';
import { launchSitesOf, siteAt } from './sites';
import { countOf, isStale, shapeText, type Variant, variantsOf } from './variants';

/** Gives the explorer panel the launch at a position, or else the one on that line. */
export function provideLaunchDetails({ connection, documents, checker }: Context): void {
  connection.onRequest(Method.launch, async ({ uri, position }: LaunchParams): Promise<LaunchDetails | null> => {
    const checked = (await checker.current(documents.pathOf(uri)))?.checked;
    if (!checked) return null;
    const line = position.line + 1;
    const site =
      siteAt(checked.report, position) ??
      launchSitesOf(checked.report).find(({ location }) => location.line <= line && line <= location.endLine);
    const variants = (site ? variantsOf(site, checked.targets) : []).map((variant) => describe(variant, documents));
    const distinct = [...new Map(variants.map((variant) => [JSON.stringify(variant), variant])).values()];
    return distinct.length > 0 ? { variants: distinct } : null;
  });
}

function describe(variant: Variant, documents: Documents): LaunchVariant {
  const { launch, config, target, kernel, occupancy } = variant;
  return {
    kernel,
    location: documents.locationOf(launch.extent),
    gpu: target.assumed,
    assumed: target.candidates.length > 1,
    block: shapeText(config.block),
    grid: shapeText(config.grid),
    gridBlocks: countOf(config.grid),
    query: occupancy?.query,
    staticShared: occupancy?.query.staticShared ?? config.kernel?.staticShared ?? 0,
    dynamicShared: config.shared.value,
    maxThreads: config.kernel?.maxThreads,
    blockIsFixed: config.kernel?.blockIsFixed ?? false,
    stale: isStale(variant),
  };
}
