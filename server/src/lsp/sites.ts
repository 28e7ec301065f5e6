import type { Position } from 'vscode-languageserver';
import type {
  ConfigReport,
  Diagnostic,
  FileReport,
  InactiveLaunchReport,
  LaunchReport,
  Location,
} from '../analysis/report';
import { isAt, isIn, keyOf, type Part, rangeOf, touches } from './ranges';
import { byStart } from '../workspace/location';

/** A place in a file that stands for launches. */
export interface Site {
  readonly kind: 'launch' | 'wrapper-call' | 'kernel' | 'constant';
  readonly location: Location;
  /** The ways in which launches run through this place. None for a launch that never runs. */
  readonly uses: { readonly launch: LaunchReport; readonly config: ConfigReport }[];
  /** The callee of the launch, as written; of the first, where there are several. */
  readonly kernel: string;
}

export function sitesOf({ path, launches, linkedLaunches }: FileReport): Site[] {
  const sites = new Map<string, Site>();
  const add = (kind: Site['kind'], location: Location | undefined, launch: LaunchReport, config?: ConfigReport) => {
    if (location?.path !== path) return;
    const key = `${kind} ${keyOf(location)}`;
    const site = sites.get(key) ?? { kind, location, uses: [], kernel: launch.kernel };
    sites.set(key, site);
    if (config && site.uses.at(-1)?.config !== config) site.uses.push({ launch, config });
  };

  for (const launch of [...launches, ...linkedLaunches]) {
    add('launch', launch.extent, launch);
    for (const config of launch.configs) {
      add('launch', launch.extent, launch, config);
      add('kernel', config.kernel?.definition, launch, config);
      for (const { location, wraps } of config.callers) {
        const isMarked = launch.diagnostics.some((finding) => isMarkedOn(location, finding));
        if (wraps || isMarked) add('wrapper-call', location, launch, config);
      }
      for (const { location, valueLocation } of config.constants) {
        add('constant', location, launch, config);
        add('constant', valueLocation, launch, config);
      }
    }
  }
  return [...sites.values()];
}

/** Where a launch, or a call that stands for one, is written. */
export function launchSitesOf(report: FileReport): Site[] {
  return sitesOf(report)
    .filter(({ kind }) => kind === 'launch' || kind === 'wrapper-call')
    .sort((a, b) => byStart(a.location, b.location));
}

/** The innermost. */
export function siteAt(report: FileReport, part: Part, position: Position): Site | undefined {
  return sitesOf(report)
    .filter(({ location }) => isAt(location, part, position))
    .sort(({ location: a }, { location: b }) => byStart(b, a) || byEnd(a, b))[0];
}

/** A wrapper's launch has the findings of all its callers, and each call has only those marked on it. */
export function findingsAt({ kind, location, uses }: Site): Diagnostic[] {
  return [...new Set(uses.map(({ launch }) => launch))]
    .flatMap(({ diagnostics }) => diagnostics)
    .filter((finding) => !finding.folded && (kind !== 'wrapper-call' || isMarkedOn(location, finding)));
}

/** Inactive code is not parsed, so the whole line stands for its launch. */
export function inactiveLaunchesOn(
  report: FileReport,
  part: Part,
  firstLine: number,
  lastLine: number,
): InactiveLaunchReport[] {
  return report.inactiveLaunches.filter(
    ({ at }) => isIn(at, part) && firstLine <= at.endLine - 1 && at.line - 1 <= lastLine,
  );
}

function byEnd(a: Location, b: Location): number {
  return a.endLine - b.endLine || a.endColumn - b.endColumn;
}

function isMarkedOn(call: Location, { location }: Diagnostic): boolean {
  return isIn(location, call) && touches(rangeOf(call), rangeOf(location));
}
