// The table for people: in a terminal, or as Markdown.
import { formatCount, formatLimits, formatPercent } from '../../gpu/format';
import type { Measured } from '../../profiles/match';
import { formatDuration, formatSizes } from '../../profiles/wording';
import { type Results, shownPath, shownPlace } from '../check/results';
import { alignColumns, printable } from '../terminal';
import { isUpperBound, type Row } from './rows';
import { runsBehind } from './runs';

interface Column {
  readonly title: string;
  /** It comes from the source or from a profile, and so must stay text. */
  readonly isName?: boolean;
  cellOf(row: Row, runs: Measured | undefined): string;
}

const count = (value: number | null): string => (value === null ? '?' : formatCount(value));

function occupancyOf({ figures }: Row): string {
  if (figures.fails) return 'fails';
  if (figures.occupancy === 0) return 'may fail';
  return figures.occupancy === null ? '?' : `${isUpperBound(figures) ? '≤' : ''}${formatPercent(figures.occupancy)}`;
}

function sharedOf({ figures: { staticShared, dynamicShared } }: Row): string {
  if (staticShared !== null && dynamicShared !== null) return count(staticShared + dynamicShared);
  const known = staticShared ?? dynamicShared;
  return known ? `${count(known)} + ?` : '?';
}

const FROM_SOURCE: readonly Column[] = [
  { title: 'Occupancy', cellOf: occupancyOf },
  {
    title: 'Limited by',
    cellOf: ({ figures: { fails, occupancy, limitedBy } }) => (fails || occupancy === 1 ? '' : formatLimits(limitedBy)),
  },
  { title: 'GPU', isName: true, cellOf: ({ figures }) => figures.gpu },
  { title: 'Block', cellOf: ({ figures }) => formatSizes(figures.block) },
  { title: 'Shared bytes', cellOf: sharedOf },
  { title: 'Registers', cellOf: ({ figures }) => count(figures.registers) },
  { title: 'Spilled bytes', cellOf: ({ figures }) => count(figures.spillStores) },
];

const FROM_PROFILES: readonly Column[] = [
  {
    title: 'Ran with',
    cellOf: (_, runs) => (runs ? `${formatSizes(runs.block)}, ${count(runs.registers)} registers` : ''),
  },
  {
    title: 'Time',
    cellOf: (_, runs) => (typeof runs?.microseconds === 'number' ? formatDuration(runs.microseconds) : ''),
  },
  {
    title: 'Achieved',
    cellOf: (_, runs) => (typeof runs?.achievedOccupancy === 'number' ? formatPercent(runs.achievedOccupancy) : ''),
  },
];

function cellsOf(
  rows: readonly Row[],
  { workingFolder, measuredOf }: Results,
  quote: (name: string) => string,
): string[][] {
  const columns: Column[] = [
    ...FROM_SOURCE,
    ...(measuredOf ? FROM_PROFILES : []),
    { title: 'Launch', isName: true, cellOf: ({ launch }) => shownPlace(workingFolder, launch.at) },
    { title: 'Kernel', isName: true, cellOf: ({ figures }) => figures.kernel },
  ];
  const body = rows.map((row) => {
    const runs = runsBehind(row, measuredOf);
    return columns.map(({ isName, cellOf }) => (isName ? quote(cellOf(row, runs)) : cellOf(row, runs)));
  });
  return [columns.map(({ title }) => title), ...body];
}

/** What the figures leave unsaid. */
function legendOf(rows: readonly Row[], results: Results, quote: (name: string) => string): string[] {
  const { report, workingFolder, measuredOf } = results;
  const profiles = new Set(rows.flatMap((row) => runsBehind(row, measuredOf)?.profile ?? []));
  const named = [...profiles].map((profile) => quote(shownPath(workingFolder, profile)));
  const assumed = report.targets.filter(({ name, assumed }) => name !== assumed.name);
  const isBounded = rows.some(({ figures }) => isUpperBound(figures));
  return [
    ...assumed.map(
      ({ name, assumed }) => `For the target ${quote(name)}, occupancy is that of ${quote(assumed.name)}.`,
    ),
    ...(isBounded ? ['≤ marks an upper bound: registers, which --nvcc measures, or shared bytes are unknown.'] : []),
    ...(named.length > 0 ? [`The runs are those in ${named.join(', ')}.`] : []),
  ];
}

export function launchesTable(rows: readonly Row[], results: Results, format: 'text' | 'markdown'): string {
  if (rows.length === 0) return '';
  const quote = format === 'text' ? printable : codeSpan;
  const cells = cellsOf(rows, results, quote);
  const legend = results.verbosity === 'quiet' ? [] : legendOf(rows, results, quote);
  return [...(format === 'text' ? alignColumns(cells) : markdownLines(cells)), '', ...legend].join('\n').trimEnd();
}

function markdownLines([titles = [], ...body]: readonly string[][]): string[] {
  return [titles, titles.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`);
}

/** In a table, even code must escape a bar. */
function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const [fence, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return `${fence}${space}${printable(text).replace(/(\\*)\|/g, '$1$1\\|')}${space}${fence}`;
}
