import { bracketedTripleOf, bytesOf, countOf, deviceOf, microsecondsOf, numberOf, tripleOf } from './figures';
import { csvColumns, csvReader, type Row, rowsUnder, spacedCells, type TextFormat } from './lines';

const withoutSerial = (name: string): string => name.replace(/ \[\d+\]$/, '');

/** KB is 1,024 bytes. In very old versions it was 1,000, which shows in figures such as 8.1920. */
function sharedBytes(cell: string | undefined, unit: string): number | null {
  const [binary, decimal] = [bytesOf(cell, unit, 1024), bytesOf(cell, unit, 1000)];
  if (binary === null || decimal === null || unit !== 'KB') return binary;
  const printsAlike = (bytes: number, kilo: number): boolean =>
    Math.abs(bytes / kilo - numberOf(cell)!) <= 0.51 * 10 ** -(cell!.split('.')[1]?.length ?? 0);
  const isRounder = decimal % 512 === 0 && binary % 512 !== 0;
  return isRounder || (printsAlike(decimal, 1000) && !printsAlike(binary, 1024)) ? decimal : binary;
}

function withUnit(cell = ''): [string, string] {
  const at = cell.search(/[^\d.]/);
  return at < 0 ? [cell, ''] : [cell.slice(0, at), cell.slice(at)];
}

export const NVPROF_TABLE: TextFormat = {
  profiler: 'nvprof',
  open(heading, add) {
    if (!heading.includes('Regs*') || !heading.includes('Grid Size')) return undefined;
    const columns = spacedCells(heading);
    const rowOf = rowsUnder(columns);
    /** With `--normalized-time-unit`, a row of units takes the place of those in the cells. */
    let units: string[] = [];
    return {
      line(text) {
        // Up to the device, no cell has a space outside brackets.
        const cells = text.match(/\([^()]*\)|\S+/g) ?? [];
        if (/^[num]?s$/.test(cells[0] ?? '')) units = [...cells];
        const row = rowOf(cells);
        const [grid, block] = [bracketedTripleOf(row('Grid Size')), bracketedTripleOf(row('Block Size'))];
        if (!grid || !block) return;
        const figure = (column: string, unitAt: number): [string, string] => {
          const [number, unit] = withUnit(row(column));
          return [number, unit || (units[unitAt] ?? '')];
        };
        const spaced = spacedCells(text);
        add({
          name: withoutSerial(spaced.at(-1)!),
          grid,
          block,
          registers: countOf(row('Regs*')),
          staticShared: sharedBytes(...figure('SSMem*', 2)),
          dynamicShared: sharedBytes(...figure('DSMem*', 3)),
          microseconds: microsecondsOf(...figure('Duration', 1)),
          device: columns.includes('Device') ? deviceOf(spaced.at(columns.indexOf('Device') - columns.length)) : null,
        });
      },
    };
  },
};

export const NVPROF_CSV: TextFormat = {
  profiler: 'nvprof',
  open(heading, add) {
    if (!/,"?Grid X"?,/.test(heading)) return undefined;
    let units: Row | undefined;
    return csvReader(csvColumns(heading), (row) => {
      if (/^[num]?s$/.test(row('Duration') ?? '')) units = row;
      const [grid, block] = ['Grid', 'Block'].map((size) => tripleOf([...'XYZ'].map((axis) => row(`${size} ${axis}`))));
      const name = row('Name');
      if (!grid || !block || !name) return;
      const figure = (column: string): [string | undefined, string] => [row(column), units?.(column) ?? ''];
      add({
        name: withoutSerial(name),
        grid,
        block,
        registers: countOf(row('Registers Per Thread')),
        staticShared: sharedBytes(...figure('Static SMem')),
        dynamicShared: sharedBytes(...figure('Dynamic SMem')),
        microseconds: microsecondsOf(...figure('Duration')),
        device: deviceOf(row('Device')),
      });
    });
  },
};
