import path from 'node:path';
import type { Diagnostic, FileReport, Location, Report } from '../../analysis/report';
import { onceACause } from '../../analysis/once-a-cause';
import type { Applied } from '../../baseline/apply';
import type { Entry } from '../../baseline/format';
import type { MeasuredOf } from '../../profiles/match';
import { compareLocations } from '../../workspace/location';

/** What each output format is made from. */
export interface Results {
  readonly report: Report;
  readonly workingFolder: string;
  readonly withUnusedSuppressions: boolean;
  readonly verbosity: 'quiet' | 'normal' | 'verbose';
  /** Undefined without profiles. */
  readonly measuredOf: MeasuredOf | undefined;
  /** `report` lacks what it accepts. */
  readonly baseline?: {
    readonly path: string;
    readonly accepted: Applied['accepted'];
    readonly stale: readonly Entry[];
  };
}

export function verbosityOf({
  quiet,
  verbose,
}: {
  readonly quiet?: boolean;
  readonly verbose?: boolean;
}): Results['verbosity'] {
  return quiet ? 'quiet' : verbose ? 'verbose' : 'normal';
}

export function notesIn({ notes, minorNotes = [] }: FileReport, { verbosity }: Results): readonly string[] {
  return verbosity === 'verbose' ? [...notes, ...minorNotes] : notes;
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

export const cellOf = ({ cell }: Location): string => (cell === undefined ? '' : `cell ${cell}:`);

/** `a.cu:3:10`, or `a.ipynb:cell 2:3:10`. */
export function shownPlace(workingFolder: string, location: Location): string {
  return `${shownPath(workingFolder, location.path)}:${cellOf(location)}${location.line}:${location.column}`;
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
