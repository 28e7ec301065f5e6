import type { Position } from 'vscode-languageserver';
import type { FileReport } from '../analysis/report';
import type { MeasuredOf } from '../profiles/match';
import type { Context } from './context';
import type { Documents } from './documents';
import { optInText } from './libraries';
import { filledIn, measurementsOf } from './measurements';
import type { Profiles } from './profiles';
import { type LaunchDetails, type LaunchParams, type LaunchVariant, Method } from './protocol';
import { isIn, type Part } from './ranges';
import { findMarked, markOf } from './site-marks';
import { launchSitesOf, type Site, siteAt } from './sites';
import { axesOf, countOf, isStale, shapeText, type Variant, variantsOf } from './variants';

/** Gives the explorer panel the launch at a position, or the one that it follows. */
export function provideLaunchDetails({ connection, documents, checker }: Context, profiles: Profiles): void {
  connection.onRequest(Method.launch, async (params: LaunchParams): Promise<LaunchDetails | null> => {
    const part = documents.partOf(params.uri);
    const checked = (await checker.current(part.path))?.checked;
    if (!checked) return null;
    const { report, targets } = checked;
    const site = params.following
      ? findMarked(report, documents, part, params.following)
      : siteNear(report, part, params.position);
    const measuredOf = profiles.measuredIn(part.path);
    const variants = (site ? variantsOf(site, targets) : []).map((variant) => describe(variant, documents, measuredOf));
    if (!site || variants.length === 0) return null;
    return {
      variants: [...new Map(variants.map((variant) => [JSON.stringify(variant), variant])).values()],
      ...documents.locationOf(site.location),
      mark: markOf(report, documents, site),
    };
  });
}

/** The site at the position, or else the launch on that line. */
function siteNear(report: FileReport, part: Part, position: Position): Site | undefined {
  const line = position.line + 1;
  return (
    siteAt(report, part, position) ??
    launchSitesOf(report).find(
      ({ location }) => isIn(location, part) && location.line <= line && line <= location.endLine,
    )
  );
}

function describe(variant: Variant, documents: Documents, measuredOf: MeasuredOf): LaunchVariant {
  const { launch, config, target, kernel, occupancy, fails } = variant;
  const measured = measurementsOf([variant], measuredOf);
  return {
    measured,
    filled: filledIn(variant, measured),
    kernel,
    library: launch.library,
    optIn: optInText(variant),
    location: documents.locationOf(launch.extent),
    gpu: target.assumed,
    assumed: target.candidates.length > 1,
    block: shapeText(config.block),
    grid: shapeText(config.grid),
    blockAxes: axesOf(config.block),
    gridAxes: axesOf(config.grid),
    gridBlocks: countOf(config.grid),
    query: occupancy?.query,
    staticShared: occupancy?.query.staticShared ?? config.kernel?.staticShared ?? 0,
    dynamicShared: config.shared.value,
    sharedPerThread: config.sharedPerThread,
    maxThreads: config.kernel?.maxThreads,
    blockIsFixed: config.kernel?.blockIsFixed ?? false,
    stale: isStale(variant),
    fails,
    doubt: config.doubt,
  };
}
