import { formatLimits, formatPercent } from '../../gpu/format';
import { keyOf } from '../ranges';
import { countOf, isStale, isUpperBound, mayNotLaunch, occupancyRange, shapeText, type Variant } from '../variants';
import { code, LINE_WIDTH, shorten, text, widthOf } from './markdown';
import {
  type HoverStyle,
  doubtText,
  kernelText,
  placeText,
  sharedText,
  targetText,
  unknownLines,
  verdict,
} from './wording';

/** With the verdict, the heading, a note and the links, this many fill the hover's 250 px. */
const MAX_ROWS = 5;
const MAX_CELL_LENGTH = 36;
const MIN_STEM_LENGTH = 8;
/** Cells that wrap double the table's height, so these columns go, in this order, until it is narrow enough. */
const DISPENSABLE_COLUMNS = ['Grid', 'Limited by', 'Shared'];
const COLUMN_GAP = 5;

/** The paragraphs for a place through which launches run in several ways. Each group is one row. */
export function describeSeveral(groups: readonly (readonly Variant[])[], style: HoverStyle): string[] {
  const rows = groups.map((group) => group[0]!);
  const shown = groups.slice(0, MAX_ROWS);
  const differ = (key: (variant: Variant) => string): boolean => new Set(rows.map(key)).size > 1;
  const [kernelsDiffer, targetsDiffer] = [differ(({ kernel }) => kernel), differ(({ target }) => target.name)];
  const oneTemplate = !differ(({ kernel }) => stemOf(kernel));

  const columns: [title: string, wanted: boolean, cell: (variant: Variant, group: readonly Variant[]) => string][] = [
    ['Launch', differ(({ place }) => (place ? keyOf(place) : '')), ({ place }) => placeText(place!, style)],
    [
      'Kernel',
      kernelsDiffer,
      ({ kernel }) => kernelText(oneTemplate ? withShortStem(kernel) : kernel, MAX_CELL_LENGTH),
    ],
    ['GPU', targetsDiffer, ({ target }) => targetText(target, true)],
    ['Block', true, ({ config: { block } }) => (countOf(block) === null ? code : text)(shapeText(block))],
    ['Grid', !kernelsDiffer, (_, group) => gridCell(group)],
    ['Shared', rows.some(sharedText), (variant) => sharedText(variant) ?? '0'],
    ['Occupancy', true, occupancyCell],
    ['Limited by', rows.some(({ occupancy, fails }) => occupancy && !fails), limitCell],
  ];
  const table = tableOf(
    columns
      .filter(([, isWanted]) => isWanted)
      .map(([title, , cell]) => [title, ...shown.map((group) => cell(group[0]!, group))]),
    style,
  );

  const { kernel, target } = rows[0]!;
  const subject = `${rows.length} configurations${kernelsDiffer ? '' : ` of ${kernelText(kernel)}`}`;
  const where = targetsDiffer
    ? ''
    : ` on ${targetText(
        target,
        rows.some(({ occupancy }) => occupancy),
      )}`;
  const doubt = rows.filter(mayNotLaunch).map(doubtText).find(Boolean);
  const notes = [
    ...(rows.length > MAX_ROWS ? [`and ${rows.length - MAX_ROWS} more`] : []),
    ...(doubt ? [doubt] : unknownLines(groups.flat()).slice(0, 1)),
  ];
  return [`${verdictOf(rows, style)} · ${subject}${where}`, table, notes.join(' · ')];
}

const stemOf = (kernel: string): string => kernel.split('<', 1)[0]!;

/** Only their arguments tell instantiations apart, so the template's name gives way first. */
function withShortStem(kernel: string): string {
  const stem = stemOf(kernel);
  const args = kernel.slice(stem.length);
  return shorten(stem, Math.max(MIN_STEM_LENGTH, MAX_CELL_LENGTH - args.length)) + args;
}

/** Each column starts with its title. */
function tableOf(allColumns: readonly (readonly string[])[], { rich }: HoverStyle): string {
  let columns = allColumns;
  for (const dispensable of DISPENSABLE_COLUMNS) {
    const width = columns.reduce((sum, cells) => sum + Math.max(...cells.map(widthOf)) + COLUMN_GAP, 0);
    if (width > LINE_WIDTH) columns = columns.filter(([title]) => title !== dispensable);
  }
  // VS Code gives cells almost no padding.
  const [heading, ...rows] = columns[0]!.map(
    (_, row) => `| ${columns.map((cells) => cells[row]).join(rich ? '&emsp; | ' : ' | ')} |`,
  );
  return [heading, `|${' :-- |'.repeat(columns.length)}`, ...rows].join('\n');
}

function verdictOf(rows: readonly Variant[], style: HoverStyle): string {
  const failing = rows.filter(({ fails }) => fails).length;
  if (failing > 0)
    return verdict('error', failing === rows.length ? 'Cannot launch' : `${failing} cannot launch`, style);
  const unsure = rows.filter(mayNotLaunch).length;
  if (unsure > 0)
    return verdict('question', unsure === rows.length ? 'May not launch' : `${unsure} may not launch`, style);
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
