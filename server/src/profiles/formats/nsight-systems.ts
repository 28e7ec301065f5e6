import type { AddRuns } from '../profile';
import { bytesOf, countOf, deviceOf, microsecondsOf, tripleOf } from './figures';
import { csvColumns, csvReader, type LineReader, type Row, rowsUnder, spacedCells, type TextFormat } from './lines';

export const NSIGHT_SYSTEMS: TextFormat = {
  profiler: 'Nsight Systems',
  open(heading, add) {
    if (!/GrdX(?:"?,| {2})/.test(heading) || !heading.includes('CorrId')) return undefined;
    const isCsv = heading.includes(',');
    const units = new Map<string, string>();
    const columns = (isCsv ? csvColumns(heading) : spacedCells(heading)).map((title) => {
      const [column = '', unit] = title.split(/ ?[()]/);
      if (unit) units.set(column, unit);
      return column;
    });
    return (isCsv ? csvReader : tableReader)(columns, (row) => addRow(row, units, add));
  },
};

/** Cells may be blank, so only the ruler under the heading says where they are. */
function tableReader(columns: readonly string[], onRow: (row: Row) => void): LineReader {
  const rowOf = rowsUnder(columns);
  let starts: number[] | undefined;
  return {
    line(text) {
      if (starts) onRow(rowOf(starts.map((start, index, all) => text.slice(start, all[index + 1]).trim())));
      else if (/^ *-[ -]*$/.test(text)) starts = [...text.matchAll(/-+/g)].map(({ index }) => index);
    },
  };
}

function addRow(row: Row, units: ReadonlyMap<string, string>, add: AddRuns): void {
  const grid = tripleOf([row('GrdX'), row('GrdY'), row('GrdZ')]);
  const block = tripleOf([row('BlkX'), row('BlkY'), row('BlkZ')]);
  const name = row('Name');
  if (!grid || !block || !name) return;
  add({
    name,
    grid,
    block,
    registers: countOf(row('Reg/Trd')),
    staticShared: bytesOf(row('StcSMem'), units.get('StcSMem') ?? 'B'),
    dynamicShared: bytesOf(row('DymSMem'), units.get('DymSMem') ?? 'B'),
    microseconds: microsecondsOf(row('Duration'), units.get('Duration') ?? 'ns'),
    device: deviceOf(row('Device')),
  });
}
