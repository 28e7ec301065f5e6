import type { AddRuns, Runs } from '../profile';
import { bracketedTripleOf, bytesOf, countOf, microsecondsOf, numberOf } from './figures';
import { csvColumns, csvReader, type LineReader, type Row, spacedCells, type TextFormat } from './lines';

type Launch = Parameters<AddRuns>[0];

interface Metric {
  /** As the details page has it, and as the raw page does. */
  readonly names: readonly [label: string, raw: string];
  /** Of a summary of several runs, the average is taken and not the maximum. */
  readonly isAveraged: boolean;
  read(value: string | undefined, unit: string): Partial<Runs>;
}

const METRICS: readonly Metric[] = [
  {
    names: ['Duration', 'gpu__time_duration.sum'],
    isAveraged: true,
    read: (value, unit) => ({ microseconds: microsecondsOf(value, unit) }),
  },
  {
    names: ['Registers Per Thread', 'launch__registers_per_thread'],
    isAveraged: false,
    read: (value) => ({ registers: countOf(value) }),
  },
  {
    names: ['Static Shared Memory Per Block', 'launch__shared_mem_per_block_static'],
    isAveraged: false,
    read: (value, unit) => ({ staticShared: bytesOf(value, unit) }),
  },
  {
    names: ['Dynamic Shared Memory Per Block', 'launch__shared_mem_per_block_dynamic'],
    isAveraged: false,
    read: (value, unit) => ({ dynamicShared: bytesOf(value, unit) }),
  },
  {
    names: ['Achieved Occupancy', 'sm__warps_active.avg.pct_of_peak_sustained_active'],
    isAveraged: true,
    read(value) {
      const percent = numberOf(value);
      return { achievedOccupancy: percent === null ? null : percent / 100 };
    },
  },
];
const METRICS_BY_NAME = new Map(METRICS.flatMap((metric) => metric.names.map((name) => [name, metric] as const)));

const architectureOf = (capability: string | undefined): string | null =>
  capability ? `sm_${capability.replace(/\D/g, '')}` : null;

const LAUNCH_TAIL =
  /, (?:Context \d+, Stream \d+|(?:Device \d+, )?(?:CC [\d.]+, )?(?:Invocations (\d+)|(\d+) invocations))/;
/** After the name come the sizes, or in old versions a date or only the sizes' products. */
const AFTER_NAME = / (\([\d, ]+\))x(\([\d, ]+\))|, \d{4}-\w+-\d+ |, Block Size \d/;
/** A log may put a time or a rank before the indentation. */
const METRIC_LINE = new RegExp(`(?:^ ?| {2})(${[...METRICS_BY_NAME.keys()].join('|')}) +(\\S+) +(\\d.*)`);

export const NSIGHT_COMPUTE_TEXT: TextFormat = {
  profiler: 'Nsight Compute',
  open(heading, add) {
    const tail = LAUNCH_TAIL.exec(heading);
    if (!tail) return undefined;
    const sizes = AFTER_NAME.exec(heading);
    const invocations = countOf(tail[1] ?? tail[2]);
    const launch: Launch = {
      name: spacedCells(heading.slice(0, (sizes ?? tail).index)).at(-1)!,
      grid: bracketedTripleOf(sizes?.[1]),
      block: bracketedTripleOf(sizes?.[2]),
      count: invocations ?? 1,
      device: architectureOf(/, CC ([\d.]+)/.exec(heading)?.[1]),
    };
    // What follows the report is the program's own output.
    const unread = new Set(METRICS);
    return {
      line(text) {
        const [, name = '', unit = '', values = ''] = METRIC_LINE.exec(text) ?? [];
        const metric = METRICS_BY_NAME.get(name);
        if (!metric || !unread.delete(metric)) return;
        const value = invocations === null ? values : summaryValues(values).at(metric.isAveraged ? -1 : -2);
        Object.assign(launch, metric.read(value, unit));
      },
      end: () => add(launch),
    };
  },
};

/** The minimum, the maximum and the average, whose digits may be grouped by spaces too. */
function summaryValues(text: string): string[] {
  const words = text.trim().split(/ +/);
  return words.length === 3 ? words : (text.match(/\d+(?:[\s,.]\d{3}(?!\d))*(?:[.,]\d+)?/g) ?? []);
}

export const NSIGHT_COMPUTE_CSV: TextFormat = {
  profiler: 'Nsight Compute',
  open(heading, add) {
    // A spreadsheet saves it without the quotes.
    if (!/,"Kernel Name",|,Host Name,Kernel Name,/.test(heading)) return undefined;
    const columns = csvColumns(heading);
    return (columns.includes('Metric Name') ? detailsReader : rawReader)(columns, add);
  },
};

const launchIn = (row: Row, name: string): Launch => ({
  name,
  grid: bracketedTripleOf(row('Grid Size')),
  block: bracketedTripleOf(row('Block Size')),
  count: countOf(row('Invocations')) ?? 1,
  device: row('device__attribute_display_name') || architectureOf(row('CC')),
});

/** A summary has no `ID`, and the others tell its kernels apart. */
const LAUNCH_COLUMNS = ['ID', 'Process ID', 'Device', 'Kernel Name', 'Grid Size', 'Block Size'];

/** A row for each metric, with those of one launch together. */
function detailsReader(columns: readonly string[], add: AddRuns): LineReader {
  let current: { key: string; launch: Launch } | undefined;
  const rows = csvReader(columns, (row) => {
    const [name, metricName] = [row('Kernel Name'), row('Metric Name')];
    if (!name || !metricName || !/^\d+$/.test(row(columns[0]!) ?? '')) return;
    const key = LAUNCH_COLUMNS.map(row).join();
    if (current?.key !== key) {
      if (current) add(current.launch);
      current = { key, launch: launchIn(row, name) };
    }
    const metric = METRICS_BY_NAME.get(metricName);
    const value = row('Metric Value') ?? row(metric?.isAveraged ? 'Average' : 'Maximum');
    Object.assign(current.launch, metric?.read(value, row('Metric Unit') ?? ''));
  });
  return {
    line: rows.line,
    end() {
      rows.end();
      if (current) add(current.launch);
    },
  };
}

/** A row of units, and then a row for each launch. */
function rawReader(columns: readonly string[], add: AddRuns): LineReader {
  let units: Row | undefined;
  return csvReader(columns, (row) => {
    const name = row('Kernel Name');
    if (name === '') units ??= row;
    if (!name || row(columns.at(-1)!) === undefined) return;
    const launch = launchIn(row, name);
    for (const { names, read } of METRICS) Object.assign(launch, read(row(names[1]), units?.(names[1]) ?? ''));
    add(launch);
  });
}
