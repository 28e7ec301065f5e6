import type { OccupancyReport, SizeReport } from '../../analysis/report';
import { blockSizeCurve, forAnyBlock, OCCUPANCY_CAVEAT, type Point } from '../../gpu/advice';
import { formatCount, formatLimits, formatPercent, formatPlural } from '../../gpu/format';
import type { Triple } from '../../gpu/gpu';
import { isTriton } from '../libraries';
import { filledIn, measurementsOf } from '../measurements';
import {
  countOf,
  isStale,
  isUpperBound,
  mayNotLaunch,
  refusedShape,
  shapeText,
  usedAxes,
  type Variant,
} from '../variants';
import { adviceFor, isTooSmallToTune, wavesText } from './advice';
import { chartOf } from './chart';
import { code, heightOf } from './markdown';
import { filledLine, measuredLines } from './measured';
import { registersLine } from './registers';
import { fitted } from './room';
import {
  doubtText,
  type HoverStyle,
  placeText,
  reasonText,
  sharedText,
  subjectText,
  targetText,
  unknownLines,
  verdict,
} from './wording';

const MAX_NAMES_LENGTH = 24;
const CHART_LINES = 3;

/** The lines for a launch that runs one way, though perhaps with several grids. */
export function describeOne(variants: readonly Variant[], style: HoverStyle, room: number): string[] {
  const variant = variants[0]!;
  const { target } = variant;
  const report = variant.fails ? undefined : variant.occupancy;
  const grids = [...new Set(variants.map((other) => shapeOf(other.config.grid)))];
  const place = variant.place ? ` · ${placeText(variant.place, style)}` : '';
  const measurements = measurementsOf(variants, style.measuredOf);
  const filled = filledIn(variant, measurements);

  const facts = [
    `${verdictOf(variant, style)} · ${subjectText(variant)} on ${targetText(target, report !== undefined)}${place}`,
    report && residencyLine(variant, report),
    sizesLine(variant, grids),
    report && !filled?.figures.includes('registers') ? registersLine(variant, style) : undefined,
    ...unknownLines(variants).slice(0, 2),
    report && doubtLine(variant, report),
    ...measuredLines(measurements),
    filled && filledLine(filled),
  ].filter((line) => line !== undefined);
  if (!report || mayNotLaunch(variant)) return fitted(facts, room);

  const isSmall = variants.every((other) => isTooSmallToTune(other, report));
  // Times outrank advice, and so does a register count that it knows nothing of.
  const advice = isSmall || filled || measurements.comparisons.length > 0 ? [] : adviceFor(variant, report);
  const waves = grids.length === 1 ? wavesText(variant, report) : undefined;
  const guidance = [waves ?? [], advice.length > 0 ? [advice.join(' · '), `*${OCCUPANCY_CAVEAT}*`] : []].flat();
  const spare = room - heightOf([...facts, ...guidance]);
  // Advice is never given without its caveat.
  if (spare < 0) return fitted([...facts, ...(waves ? [waves] : [])], room);
  const curve = isTriton(variant) ? [] : curveOf(variant, report);
  const hasChart = style.rich && !filled && curve.length > 1 && spare >= CHART_LINES;
  return [...facts, ...(hasChart ? [chartOf(curve, report.query.threads)] : []), ...guidance];
}

/** Empty where the shared size of another block is unknown. */
function curveOf({ config: { kernel, sharedPerThread }, target }: Variant, { query }: OccupancyReport): Point[] {
  if (sharedPerThread === null) return [];
  const bounded = { ...query, maxThreads: kernel?.maxThreads };
  const { architecture } = target.assumed;
  return blockSizeCurve(architecture, forAnyBlock(architecture, bounded, sharedPerThread));
}

function verdictOf(variant: Variant, style: HoverStyle): string {
  if (variant.fails) return verdict('error', 'Cannot launch', style);
  if (!variant.occupancy) return verdict('question', 'Occupancy unknown', style);
  const { occupancy } = variant.occupancy.result;
  if (mayNotLaunch(variant)) return verdict('question', 'May not launch', style);
  const figure = `${isUpperBound(variant) ? 'at most ' : ''}${formatPercent(occupancy)}`;
  return verdict('pass', `Occupancy ${figure}${isStale(variant) ? ' (stale)' : ''}`, style);
}

function residencyLine(variant: Variant, { result, query }: OccupancyReport): string {
  const { activeBlocks, activeWarps, maxWarps, limitedBy } = result;
  const limits = formatLimits(limitedBy).replace('registers', `registers (${query.registers})`);
  if (activeBlocks === 0) return `No block fits a multiprocessor · limited by ${limits}`;
  const refused = refusedShape(variant);
  if (refused) return `The GPU refuses ${refused}`;
  return `${formatPlural(activeBlocks, isTriton(variant) ? 'program' : 'block')} and ${activeWarps} of ${maxWarps} warps a multiprocessor · limited by ${limits}`;
}

function sizesLine(variant: Variant, grids: readonly string[]): string {
  const { block, grid } = variant.config;
  const [threads, blocks] = [countOf(block), countOf(grid)];
  const product = threads !== null && usedAxes(block).length > 1 ? ` = ${formatCount(threads)}` : '';
  const total =
    threads !== null && blocks !== null && grids.length === 1 ? BigInt(threads) * BigInt(blocks) : undefined;
  const { warpSize } = variant.target.assumed.architecture;
  const shared = sharedText(variant);
  return [
    isTriton(variant) && threads !== null
      ? `${code(`num_warps=${threads / warpSize}`)}: ${formatPlural(threads, 'thread')} a program`
      : `Block ${shapeOf(block)}${product}${namesOf(block)}`,
    grids.length > 2 ? `${grids.length} different grids` : `grid ${grids.join(' or ')}`,
    total === undefined ? undefined : `${formatCount(total)} ${total === 1n ? 'thread' : 'threads'} in all`,
    shared && `shared ${shared}`,
  ]
    .filter((part) => part !== undefined)
    .join(' · ');
}

function shapeOf(axes: Triple<SizeReport>): string {
  return countOf(axes) === null ? code(shapeText(axes)) : shapeText(axes);
}

/** The constants behind a known block: ` (kThreads)`. */
function namesOf(block: Triple<SizeReport>): string {
  const axes = usedAxes(block);
  if (countOf(block) === null || axes.every(({ formula }) => formula === undefined)) return '';
  const names = axes.map(({ formula, value }) => formula ?? value).join(', ');
  return names.length <= MAX_NAMES_LENGTH ? ` (${code(names)})` : '';
}

function doubtLine(variant: Variant, { measurement }: OccupancyReport): string | undefined {
  if (measurement?.doubt) return `The build's registers may differ: ${reasonText(measurement.doubt)}`;
  if (mayNotLaunch(variant)) return doubtText(variant);
  const { kernel } = variant.config;
  if (!kernel) return 'The kernel was not found, so its own shared memory is not counted';
  // Of a Triton kernel, the line on its unknown shared size says as much.
  if (kernel.staticSharedDoubt === undefined || isTriton(variant) || measurement) return undefined;
  return `There may be more shared memory: ${reasonText(kernel.staticSharedDoubt)}`;
}
