// The table for scripts. They rely on these shapes: add to them, but rename and remove nothing.
import { stringify } from 'csv-stringify/sync';
import { groupBy } from '../../common/collections';
import { notesIn, type Results, shownPath } from '../check/results';
import { measuredJson } from '../measured-json';
import type { Row } from './rows';
import { runsBehind } from './runs';

export function launchesJson(rows: readonly Row[], results: Results): string {
  const { report, workingFolder, measuredOf } = results;
  const rowsByLaunch = groupBy(rows, ({ launch }) => launch);
  const dead = report.files.flatMap((file) => file.launches).filter((launch) => !rowsByLaunch.has(launch));
  const launches = [...rowsByLaunch.keys(), ...dead].map((launch) => ({
    path: shownPath(workingFolder, launch.at.path),
    cell: launch.at.cell,
    line: launch.at.line,
    column: launch.at.column,
    kernel: launch.kernel,
    library: launch.library,
    configs: (rowsByLaunch.get(launch) ?? []).map(({ figures }) => figures),
    measured: measuredOf?.(launch).map((runs) => measuredJson(workingFolder, runs)),
  }));
  const notes = report.files.flatMap((file) =>
    notesIn(file, results).map((message) => ({ path: shownPath(workingFolder, file.path), message })),
  );
  return JSON.stringify({ version: 1, gpus: report.targets.map(({ name }) => name), launches, notes }, undefined, 2);
}

/** The place within the file comes first, where `cut` can drop it. */
const COLUMNS = [
  ...['cell', 'line', 'column', 'path', 'kernel', 'gpu', 'blockX', 'blockY', 'blockZ', 'staticShared'],
  ...['dynamicShared', 'registers', 'spillStores', 'spillLoads', 'occupancy', 'limitedBy', 'fails'],
];
const MEASURED_COLUMNS = ['microseconds', 'achievedOccupancy', 'profile'];

export function launchesCsv(rows: readonly Row[], { workingFolder, measuredOf }: Results): string {
  const records = rows.map((row) => {
    const { launch, figures } = row;
    const [blockX, blockY, blockZ] = figures.block;
    const runs = runsBehind(row, measuredOf);
    return {
      ...{ ...launch.at, path: shownPath(workingFolder, launch.at.path), ...figures, blockX, blockY, blockZ },
      occupancy: figures.occupancy && Number(figures.occupancy.toFixed(4)),
      limitedBy: figures.limitedBy.join(' '),
      microseconds: runs?.microseconds,
      achievedOccupancy: runs?.achievedOccupancy,
      profile: runs && shownPath(workingFolder, runs.profile),
    };
  });
  const columns = measuredOf ? [...COLUMNS, ...MEASURED_COLUMNS] : COLUMNS;
  return stringify(records, {
    header: true,
    columns,
    eof: false,
    escape_formulas: true,
    cast: { boolean: String },
  }).trimEnd();
}
