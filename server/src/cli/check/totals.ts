import type { LaunchReport } from '../../analysis/report';
import { formatCount, formatPlural } from '../../gpu/format';
import { SEVERITIES } from '../../rules/severity';
import { printable } from '../terminal';
import { notesIn, type Results, shownDiagnostics, shownPath, shownPlace } from './results';

const REASONS_SHOWN = 3;

export function notesOf(results: Results): string[] {
  const { report, workingFolder, verbosity } = results;
  const unknownNote = (launch: LaunchReport): string[] => {
    const why = whyUnknown(launch);
    return why ? [`${shownPlace(workingFolder, launch.at)}: ${launch.kernel} is left unknown: ${why}.`] : [];
  };
  return report.files
    .flatMap((file) => [
      ...(verbosity === 'quiet' ? file.failures : notesIn(file, results)).map(
        (note) => `${shownPath(workingFolder, file.path)}: ${note}`,
      ),
      ...(verbosity === 'verbose' ? file.launches.flatMap(unknownNote) : []),
    ])
    .map((note) => printable(`note: ${note}`));
}

/** The last lines of a report. */
export function totals(results: Results): string[] {
  if (results.verbosity === 'quiet') return [];
  return [...findingCounts(results), ...acceptedCount(results), ...launchTotals(results)];
}

function acceptedCount({ baseline, workingFolder }: Results): string[] {
  if (!baseline) return [];
  const { length } = baseline.accepted.filter(({ diagnostic }) => !diagnostic.folded);
  return [
    printable(`The baseline ${shownPath(workingFolder, baseline.path)} hides ${formatPlural(length, 'finding')}.`),
  ];
}

const isFaulty = ({ diagnostics }: LaunchReport): boolean => diagnostics.some(({ severity }) => severity === 'error');

/** The very last line has the target and the counts of launches. */
export function launchTotals(results: Results): string[] {
  const { files, targets } = results.report;
  const launches = files.flatMap((file) => file.launches);
  const reasons = launches.flatMap((launch) => whyUnknown(launch) ?? []);
  const faulty = launches.filter(isFaulty);
  const excused = new Set(results.baseline?.accepted.flatMap(({ launch }) => (isFaulty(launch) ? launch.at : [])));
  for (const { at } of faulty) excused.delete(at);
  const inactive = files.flatMap((file) => file.inactiveLaunches);
  const refused = files.filter(({ refusal }) => refusal);
  const counts = [
    `${formatPlural(launches.length, 'launch', 'launches')} checked in ${formatPlural(files.length, 'file')}`,
    `${formatCount(reasons.length)} left unknown`,
    `${formatCount(faulty.length)} faulty`,
    ...(excused.size > 0 ? [`${formatCount(excused.size)} more in the baseline`] : []),
    ...(inactive.length > 0 ? [`${formatCount(inactive.length)} more in inactive code`] : []),
    ...(refused.length > 0 ? [`${formatPlural(refused.length, 'file')} not checked`] : []),
  ];
  const names = targets.map(({ name }) => name).join(', ');
  return [
    ...commonReasons(reasons),
    `${targets.length > 1 ? 'Targets' : 'Target'} ${names}: ${counts.join(', ')}.`,
  ].map(printable);
}

/** Most grids depend on the input, so only the block and the shared size make a launch count as unknown, or a
 * size that breaks a limit without proof. */
function whyUnknown({ configs }: LaunchReport): string | undefined {
  const unproved = configs.some(({ failsOn }) => failsOn.length > 0)
    ? undefined
    : configs.find(({ unproved }) => unproved)?.unproved;
  if (unproved) return `a size breaks a limit, but ${unproved}`;
  const size = configs.flatMap(({ block, shared }) => [...block, shared]).find(({ value }) => value === null);
  return size && (size.whyUnknown ?? 'it depends on run-time values');
}

function commonReasons(reasons: readonly string[]): string[] {
  if (reasons.length === 0) return [];
  const counts = new Map<string, number>();
  for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const commonest = [...counts].sort(([, a], [, b]) => b - a).slice(0, REASONS_SHOWN);
  const others = reasons.length - commonest.reduce((sum, [, count]) => sum + count, 0);
  const clauses = commonest.map(([reason, count]) => `${reason} (${formatCount(count)})`);
  if (others > 0) clauses.push(`other reasons (${formatCount(others)})`);
  return [`Block or shared size unknown: ${clauses.join('; ')}.`];
}

function findingCounts(results: Results): string[] {
  const diagnostics = shownDiagnostics(results);
  if (diagnostics.length === 0) return [];
  const bySeverity = SEVERITIES.flatMap((severity) => {
    const { length } = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
    return length > 0 ? formatPlural(length, severity, severity === 'info' ? severity : undefined) : [];
  });
  return [`Found ${bySeverity.join(', ')}. "cuda-launch-lint explain CODE" describes a rule.`];
}
