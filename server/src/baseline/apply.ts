import type { Diagnostic, LaunchReport, Report } from '../analysis/report';
import { distinctBy, groupBy } from '../common/collections';
import type { ReadFile } from '../workspace/shown-source';
import { covers } from './covers';
import { entryOf, kindOf, lacksScope } from './fingerprint';
import type { Baseline, Entry } from './format';

export interface Applied {
  /** Without the accepted findings. */
  readonly report: Report;
  /** The findings that were taken out, each with its launch as it was. */
  readonly accepted: readonly { readonly launch: LaunchReport; readonly diagnostic: Diagnostic }[];
  /** The entries that no finding took. Only those of files that were checked can be stale. */
  readonly unused: readonly Entry[];
  /** The findings that remain, as entries. */
  readonly fresh: readonly Entry[];
}

interface Finding {
  readonly key: string;
  readonly launch: LaunchReport;
  readonly diagnostic: Diagnostic;
  readonly entry: Entry;
}

/** A linked launch repeats the findings of the launch in its own file. */
const keyOf = ({ at, kernel }: LaunchReport, { code, location }: Diagnostic, index: number): string =>
  JSON.stringify([at, kernel, code, location, index]);

function keyed(launch: LaunchReport): [string, Diagnostic][] {
  const alike = groupBy(launch.diagnostics, (diagnostic) => keyOf(launch, diagnostic, 0));
  return [...alike.values()].flatMap((all) =>
    all.map((diagnostic, index): [string, Diagnostic] => [keyOf(launch, diagnostic, index), diagnostic]),
  );
}

/** Each entry hides one finding at most. `read` must give the text that was checked, so an open buffer's. */
export function applyBaseline(report: Report, { entries }: Baseline, read: ReadFile): Applied {
  const launches = [
    ...report.files.flatMap((file) => file.launches),
    ...report.files.flatMap((file) => file.linkedLaunches),
  ];
  const findings = distinctBy(
    launches.flatMap((launch) => keyed(launch).map(([key, diagnostic]) => ({ key, launch, diagnostic }))),
    ({ key }) => key,
  ).map((found): Finding => ({ ...found, entry: entryOf(found.launch, found.diagnostic, report, read) }));

  const taken = pair(findings, entries, read);
  const used = new Set(taken.values());
  const sifted = (launch: LaunchReport): LaunchReport => {
    const hidden = new Set(keyed(launch).flatMap(([key, diagnostic]) => (taken.has(key) ? diagnostic : [])));
    if (hidden.size === 0) return launch;
    const left = launch.diagnostics.filter((diagnostic) => !hidden.has(diagnostic));
    // What a finding was folded into may be gone.
    const mayBeOrphaned = [...hidden].some(({ folded }) => !folded);
    return { ...launch, diagnostics: mayBeOrphaned ? left.map((one) => ({ ...one, folded: false })) : left };
  };
  const files = report.files.map((file) => ({
    ...file,
    launches: file.launches.map(sifted),
    linkedLaunches: file.linkedLaunches.map(sifted),
  }));
  return {
    report: { ...report, files },
    accepted: findings.filter(({ key }) => taken.has(key)),
    unused: entries.filter((entry) => !used.has(entry)),
    fresh: findings.filter(({ key }) => !taken.has(key)).map(({ entry }) => entry),
  };
}

/** Which parts of `near` must be the same, from the surest match down. */
const NEARNESS = [[0, 1, 2], [0, 1], [0, 2], [1, 2], [0], [1], [2]];

/** The entry of each accepted finding, by its key. Of look-alikes, the one whose surroundings changed least wins. */
function pair(findings: readonly Finding[], entries: readonly Entry[], read: ReadFile): Map<string, Entry> {
  const taken = new Map<string, Entry>();
  const free = new Set(entries);
  const passes = [
    ...NEARNESS.map((parts) => ({ parts, isRenamed: false })),
    ...NEARNESS.filter(({ length }) => length > 1).map((parts) => ({ parts, isRenamed: true })),
  ];
  for (const { parts, isRenamed } of passes) {
    const placeOf = (entry: Entry): string =>
      [kindOf(entry), isRenamed || entry.scope, ...parts.map((index) => entry.near[index])].join();
    const byPlace = groupBy([...free], placeOf);
    for (const { key, diagnostic, entry: found } of findings) {
      const candidates = (!taken.has(key) && byPlace.get(placeOf(found))) || [];
      const index = candidates.findIndex(
        (entry) => (!isRenamed || lacksScope(diagnostic, entry.scope, read)) && covers(entry, found),
      );
      if (index < 0) continue;
      const [entry] = candidates.splice(index, 1) as [Entry];
      taken.set(key, entry);
      free.delete(entry);
    }
  }
  return taken;
}
