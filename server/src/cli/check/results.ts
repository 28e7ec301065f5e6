import path from 'node:path';
import type { Diagnostic, Location, Report } from '../../analysis/report';
import { onceACause } from '../../analysis/once-a-cause';

/** What each output format is made from. */
export interface Results {
  readonly report: Report;
  readonly workingFolder: string;
  readonly withUnusedSuppressions: boolean;
}

/** A diagnostic of a launch, or an unused suppression. */
export type Finding = Omit<Diagnostic, 'suppression'>;

export const UNUSED_SUPPRESSION = {
  code: 'unused-suppression',
  message: 'This suppression comment silences nothing.',
} as const;

/** From the working folder, with `/`. */
export function shownPath(workingFolder: string, file: string): string {
  return path.relative(workingFolder, file).split(path.sep).join('/');
}

export function allDiagnostics({ report, withUnusedSuppressions }: Results): Finding[] {
  return report.files.flatMap((file) => [
    ...file.launches.flatMap((launch) => launch.diagnostics),
    ...(withUnusedSuppressions ? file.unusedSuppressions.map(unusedSuppression) : []),
  ]);
}

/** What people see: in the order of the source, and with nothing said twice. */
export function shownDiagnostics(results: Results): Finding[] {
  const keyed = allDiagnostics(results)
    .filter(({ folded }) => !folded)
    .map(
      (diagnostic) => [JSON.stringify([diagnostic.location, diagnostic.code, diagnostic.message]), diagnostic] as const,
    );
  return onceACause([...new Map(keyed).values()].sort((a, b) => compareLocations(a.location, b.location)));
}

function unusedSuppression(location: Location): Finding {
  return {
    ...UNUSED_SUPPRESSION,
    cause: JSON.stringify(location),
    severity: 'warning',
    gpus: [],
    location,
    related: [],
    fixes: [],
    folded: false,
  };
}

function compareLocations(a: Location, b: Location): number {
  if (a.path !== b.path) return a.path < b.path ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}
