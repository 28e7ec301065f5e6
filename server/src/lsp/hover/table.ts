import { distinctBy, groupBy } from '../../common/collections';
import { formatLimits, formatPercent, formatPlural } from '../../gpu/format';
import { measurementsOf } from '../measurements';
import { keyOf } from '../ranges';
import { countOf, isStale, isUpperBound, mayNotLaunch, occupancyRange, shapeText, type Variant } from '../variants';
import { shortKernelNames } from './kernel-names';
import { BREAK, code, heightOf, LINE_WIDTH, shorten, text, widthOf } from './markdown';
import { measuredLines } from './measured';
import { unmeasuredLine } from './registers';
import { fitted } from './room';
import {
  type HoverStyle,
  doubtText,
  placeText,
  sharedText,
  subjectText,
  targetText,
  unknownLines,
  verdict,
} from './wording';

const MAX_ROWS = 5;
/** What the table's heading and the gaps between paragraphs take, and then each row. */
const FRAME_HEIGHT = 2.4;
const ROW_HEIGHT = 1.2;
const MAX_CELL_LENGTH = 36;
const MAX_BLOCK_LENGTH = 24;
/** Cells that wrap double the table's height, so these columns go, in this order, until it is narrow enough. */
const DISPENSABLE_COLUMNS = ['Grid', 'Limited by', 'Shared'];
const COLUMN_GAP = 5;

/** The paragraphs for a place through which launches run in several ways. Each group is one row. */
export function describeSeveral(groups: readonly (readonly Variant[])[], style: HoverStyle, room: number): string[] {
  const rows = groups.map((group) => group[0]!);
  const differ = (key: (variant: Variant) => string): boolean => new Set(rows.map(key)).size > 1;
  const [kernelsDiffer, targetsDiffer] = [differ(({ kernel }) => kernel), differ(({ target }) => target.name)];
  const shortName = shortKernelNames(
    rows.map(({ kernel }) => kernel),
    MAX_CELL_LENGTH,
  );

  const columns: [title: string, wanted: boolean, cell: (variant: Variant, group: readonly Variant[]) => string][] = [
    ['Launch', differ(({ place }) => (place ? keyOf(place) : '')), ({ place }) => placeText(place!, style)],
    ['Kernel', kernelsDiffer, ({ kernel }) => code(shortName(kernel))],
    ['GPU', targetsDiffer, ({ target }) => targetText(target, true)],
    [
      'Block',
      true,
      ({ config: { block } }) => (countOf(block) === null ? code : text)(shorten(shapeText(block), MAX_BLOCK_LENGTH)),
    ],
    ['Grid', !kernelsDiffer, (_, group) => gridCell(group)],
    ['Shared', rows.some(sharedText), (variant) => sharedText(variant) ?? '0'],
    ['Occupancy', true, occupancyCell],
    ['Limited by', rows.some(({ occupancy, fails }) => occupancy && !fails), limitCell],
  ];
  const headline = `${verdictOf(rows, style)} · ${subjectOf(rows, kernelsDiffer)}`;
  const doubt = rows.filter(mayNotLaunch).map(doubtText).find(Boolean);
  const unmeasured = rows.find(
    ({ occupancy, fails }) => !fails && occupancy && occupancy.query.registers === undefined,
  );
  const measured = measuredLines(measurementsOf(groups.flat(), style.measuredOf));
  const registers = measured.length > 0 ? undefined : unmeasured && unmeasuredLine(unmeasured, style);
  const notes = [doubt ?? unknownLines(groups.flat())[0], registers, ...measured].filter((note) => note !== undefined);
  // One line more, for the count of the rows that are left out.
  const most = Math.min(MAX_ROWS, Math.floor((room - heightOf([headline, ...notes]) - FRAME_HEIGHT - 1) / ROW_HEIGHT));
  if (most < 2) return [fitted([headline, ...notes], room).join(BREAK)];

  const wanted = columns.filter(([, isWanted]) => isWanted);
  const table = rowsOf(
    wanted.map(([title, , cell]) => [title, ...groups.map((group) => cell(group[0]!, group))]),
    most,
  );
  const more = rows.length - (table.length - 1);
  return [headline, tableOf(table, style), [...(more > 0 ? [`and ${more} more`] : []), ...notes].join(BREAK)];
}

/** The heading and at most `most` rows, no two alike. Each column starts with its title. */
function rowsOf(allColumns: readonly (readonly string[])[], most: number): string[][] {
  let columns = allColumns;
  const firstRows = (): string[][] => {
    const rows = columns[0]!.map((_, row) => columns.map((cells) => cells[row]!));
    return distinctBy(rows, (cells) => cells.join('\n')).slice(0, most + 1);
  };
  const wraps = (): boolean => {
    const rows = firstRows();
    const widths = columns.map((_, column) => Math.max(...rows.map((cells) => widthOf(cells[column]!))));
    return widths.reduce((sum, each) => sum + each + COLUMN_GAP, 0) > LINE_WIDTH;
  };
  for (const dispensable of DISPENSABLE_COLUMNS) {
    if (wraps()) columns = columns.filter(([title]) => title !== dispensable);
  }
  return firstRows().slice(0, 1 + (wraps() ? Math.floor(most / 2) : most));
}

function tableOf(cells: readonly (readonly string[])[], { rich }: HoverStyle): string {
  // VS Code gives cells almost no padding.
  const [heading, ...rows] = cells.map((row) => `| ${row.join(rich ? '&emsp; | ' : ' | ')} |`);
  return [heading, `|${' :-- |'.repeat(cells[0]!.length)}`, ...rows].join('\n');
}

/** "2 configurations of `scale` on 3 GPUs". One that runs on several GPUs counts once. */
function subjectOf(rows: readonly Variant[], kernelsDiffer: boolean): string {
  const byTarget = [...groupBy(rows, ({ target }) => target.name).values()];
  const count = Math.max(...byTarget.map(({ length }) => length));
  const configurations = formatPlural(count, 'configuration');
  const kernel = subjectText(rows[0]!);
  const what = kernelsDiffer ? configurations : count > 1 ? `${configurations} of ${kernel}` : kernel;
  const showsOccupancy = rows.some(({ occupancy }) => occupancy);
  return `${what} on ${byTarget.length > 1 ? `${byTarget.length} GPUs` : targetText(rows[0]!.target, showsOccupancy)}`;
}

/** "Cannot launch", "2 cannot launch", "Cannot launch on 1 GPU". */
function troubleText(words: string, troubled: readonly Variant[], rows: readonly Variant[]): string {
  const sentence = words[0]!.toUpperCase() + words.slice(1);
  if (troubled.length === rows.length) return sentence;
  const gpus = groupBy(troubled, ({ target }) => target.name);
  const isByGpu = rows.filter(({ target }) => gpus.has(target.name)).length === troubled.length;
  if (isByGpu) return `${sentence} on ${formatPlural(gpus.size, 'GPU')}`;
  return `${Math.max(...[...gpus.values()].map(({ length }) => length))} ${words}`;
}

function verdictOf(rows: readonly Variant[], style: HoverStyle): string {
  const failing = rows.filter(({ fails }) => fails);
  if (failing.length > 0) return verdict('error', troubleText('cannot launch', failing, rows), style);
  const unsure = rows.filter(mayNotLaunch);
  if (unsure.length > 0) return verdict('question', troubleText('may not launch', unsure, rows), style);
  const range = occupancyRange(rows);
  if (range === undefined) return verdict('question', 'Occupancy unknown', style);
  const isSure = rows.every(({ occupancy }) => occupancy);
  return verdict(isSure ? 'pass' : 'question', `Occupancy ${rows.some(isUpperBound) ? 'at most ' : ''}${range}`, style);
}

function gridCell(group: readonly Variant[]): string {
  const { grid } = group[0]!.config;
  if (group.some(({ config }) => shapeText(config.grid) !== shapeText(grid))) return 'varies';
  return (countOf(grid) === null ? code : text)(shapeText(grid));
}

function occupancyCell(variant: Variant): string {
  if (variant.fails) return '**cannot launch**';
  if (!variant.occupancy) return 'unknown';
  if (mayNotLaunch(variant)) return 'may not launch';
  const figure = formatPercent(variant.occupancy.result.occupancy);
  return `${isUpperBound(variant) ? '≤ ' : ''}${figure}${isStale(variant) ? ' (stale)' : ''}`;
}

function limitCell({ occupancy, fails }: Variant): string {
  if (!occupancy || fails) return '';
  const { result, query, measurement } = occupancy;
  const spills = measurement && measurement.spillStores + measurement.spillLoads > 0 ? ', spills' : '';
  return formatLimits(result.limitedBy).replace('registers', `registers (${query.registers})`) + spills;
}
