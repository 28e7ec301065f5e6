// The profiles of `--profile` and of the settings. Their readers load only if there are any.
import path from 'node:path';
import type { Report } from '../../analysis/report';
import { formatPlural } from '../../gpu/format';
import type { MeasuredOf } from '../../profiles/match';
import type { Profile } from '../../profiles/profile';
import { CannotRunError } from '../../workspace/errors';
import { printable, printDiagnosis } from '../terminal';
import { shownPath } from './results';

/** A profile that the settings name may lie on one machine only, so its failure is just a warning. */
export async function readProfiles(flagged: readonly string[] = [], set: readonly string[] = []): Promise<Profile[]> {
  const required = new Set(flagged.map((file) => path.resolve(file)));
  const profiles: Profile[] = [];
  for (const file of new Set([...required, ...set])) {
    const { readProfile } = await import('../../profiles/read');
    try {
      const profile = await readProfile(file, { shownAs: printable(shownPath(process.cwd(), file)) });
      for (const warning of profile.warnings) printDiagnosis(`warning: ${warning}`);
      profiles.push(profile);
    } catch (error) {
      if (required.has(file) || !(error instanceof CannotRunError)) throw error;
      printDiagnosis(`warning: ${error.message}`);
    }
  }
  return profiles;
}

/** Undefined without profiles. One that says nothing of any launch gets a warning. */
export async function measuredIn(report: Report, profiles: readonly Profile[]): Promise<MeasuredOf | undefined> {
  if (profiles.length === 0) return undefined;
  const measuredOf = (await import('../../profiles/match')).matchProfiles(report, profiles);
  const launches = report.files.flatMap((file) => file.launches);
  const matched = new Set(launches.flatMap(measuredOf).map(({ profile }) => profile));
  for (const { path: file, kernels } of profiles) {
    if (matched.has(file) || kernels.length === 0) continue;
    const count = new Set(kernels.map(({ kernel }) => kernel)).size;
    printDiagnosis(
      `warning: The profile ${printable(shownPath(process.cwd(), file))} matches no launch. It has ` +
        `${formatPlural(count, 'kernel')}; a name that may mean several kernels matches none.`,
    );
  }
  return measuredOf;
}
