import {
  betterBlockSize,
  blockSizeCurve,
  nextRegisterStep,
  nextSharedStep,
  OCCUPANCY_CAVEAT,
  type Point,
  registerBudget,
} from '../gpu/advice';
import { formatBytes, formatCount, formatLimits, formatPercent, formatPlural } from '../gpu/format';
import type { Architecture, Target } from '../gpu/gpu';
import {
  bestBlockSize,
  calculateOccupancy,
  type Limit,
  LIMITS,
  type Occupancy,
  type OccupancyQuery,
  withBlockSize,
} from '../gpu/occupancy';
import type { Question } from './occupancy-inputs';
import { type Colors, printable } from './terminal';

const CHART_ROWS = 8;
const BAR_WIDTH = 2;
const THREADS_PER_LABEL = 128;
/** A cell filled by 0 to 8 eighths. */
const EIGHTHS = ' ▁▂▃▄▅▆▇█';

export function occupancyText({ name, assumed }: Target, question: Question, colors: Colors): string {
  const { architecture } = assumed;
  const threads = question.threads ?? bestBlockSize(architecture, question).threads;
  // When nothing fits, the smallest block shows why.
  const query = withBlockSize(question, threads || Math.min(architecture.warpSize, question.maxThreads ?? Infinity));
  const result = calculateOccupancy(architecture, query);

  const gpu = printable(name === assumed.name ? name : `${name} (assuming ${assumed.name})`);
  const size = threads === 0 ? 'none' : formatPlural(threads, 'thread');
  const title = question.threads === undefined ? `Best block size on ${gpu}: ${size}` : `Blocks of ${size} on ${gpu}`;
  const curve = blockSizeCurve(architecture, { ...question, threads });
  const sections = [
    [colors.bold(title), ...verdict(architecture, query, result)],
    curve.some((point) => point.result.activeBlocks > 0) ? chart(curve, threads, colors) : [],
    advice(architecture, query, question.threads !== undefined),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function verdict(architecture: Architecture, query: OccupancyQuery, result: Occupancy): string[] {
  if (result.activeBlocks === 0) {
    return result.limitedBy.map((limit) => `The block does not fit: ${obstacle(architecture, query, limit)}.`);
  }
  const facts = [
    `Occupancy ${query.registers ? '' : 'at most '}${formatPercent(result.occupancy)}`,
    formatPlural(result.activeBlocks, 'block'),
    `${result.activeWarps} of ${result.maxWarps} warps`,
    `limited by ${formatLimits(result.limitedBy)}`,
  ];
  const room = LIMITS.flatMap((limit) => (result.limits[limit] === null ? [] : `${limit} ${result.limits[limit]}`));
  return [facts.join(' · '), `Blocks that each limit allows a multiprocessor: ${room.join(', ')}`];
}

function obstacle(architecture: Architecture, query: OccupancyQuery, limit: Limit): string {
  const { threads, registers = 0, staticShared = 0, dynamicShared = 0, maxDynamicShared } = query;
  const { maxThreadsPerBlock, maxRegistersPerThread, maxRegistersPerBlock, sharedPerBlockOptIn } = architecture;
  if (limit === 'warps') return `a block may have ${formatCount(maxThreadsPerBlock)} threads`;
  if (limit === 'registers') {
    return registers > maxRegistersPerThread
      ? `a thread may have ${maxRegistersPerThread} registers`
      : `${formatCount(threads)} threads × ${registers} registers, rounded up as they are allocated, pass the ${formatCount(maxRegistersPerBlock)} of a block`;
  }
  if (limit !== 'shared') return `a multiprocessor has too few ${limit}`;
  if (staticShared + dynamicShared > sharedPerBlockOptIn) {
    return `a block may have ${formatBytes(sharedPerBlockOptIn)} of shared memory`;
  }
  return maxDynamicShared === undefined
    ? `shared memory over ${formatBytes(architecture.sharedPerBlockDefault)} needs an opt-in (--max-dynamic-shared)`
    : `its dynamic shared memory is over the opt-in of ${formatBytes(maxDynamicShared)}`;
}

function chart(curve: readonly Point[], threads: number, colors: Colors): string[] {
  const rows = Array.from({ length: CHART_ROWS }, (_, index) => {
    const row = CHART_ROWS - index;
    const bars = curve.map(({ value, result }) => {
      const eighths = Math.round((result.occupancy * CHART_ROWS - (row - 1)) * 8);
      const bar = EIGHTHS.charAt(Math.max(0, Math.min(eighths, 8))).repeat(BAR_WIDTH);
      return value === threads ? colors.cyan(bar) : bar;
    });
    const axis = row % 2 === 0 ? `${formatPercent(row / CHART_ROWS).padStart(4)} ┤` : '     │';
    return (axis + bars.join('')).trimEnd();
  });

  let labels = '';
  curve.forEach(({ value }, index) => {
    if (value % THREADS_PER_LABEL === 0) labels += String(value).padStart((index + 1) * BAR_WIDTH - labels.length);
  });
  const base = curve.map(({ value }) => (value === threads ? colors.cyan('▲') : '─').repeat(BAR_WIDTH));
  return [...rows, `     └${base.join('')}`, `      ${labels} threads a block`];
}

function advice(architecture: Architecture, query: OccupancyQuery, blockWasGiven: boolean): string[] {
  const gain = ({ result }: Point): string =>
    `would give ${query.registers ? '' : 'at most '}${formatPercent(result.occupancy)}.`;
  const budget = query.registers ? undefined : registerBudget(architecture, query);
  const block = blockWasGiven ? betterBlockSize(architecture, query) : undefined;
  const registers = nextRegisterStep(architecture, query);
  const shared = nextSharedStep(architecture, query);
  const tips = [
    ...(budget ? [`This holds for up to ${budget} registers a thread; give --registers for the exact figure.`] : []),
    ...(block ? [`Blocks of ${formatCount(block.value)} threads ${gain(block)}`] : []),
    ...(registers ? [`${registers.value} registers or fewer ${gain(registers)}`] : []),
    ...(shared ? [`${formatBytes(shared.value)} of shared memory or less ${gain(shared)}`] : []),
  ];
  return tips.length > 0 || !blockWasGiven ? [...tips, OCCUPANCY_CAVEAT] : [];
}
