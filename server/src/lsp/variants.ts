import type { ConfigReport, LaunchReport, Location, OccupancyReport, SizeReport } from '../analysis/report';
import { formatCount, formatPercent } from '../gpu/format';
import type { Target, Triple } from '../gpu/gpu';
import { type Axes, axisObstacle } from '../gpu/shape';
import { asFactor } from '../rules/factor-text';
import { AXES, axisName } from '../rules/wording';
import type { Site } from './sites';

const MAX_FORMULA_LENGTH = 32;

/** One way in which a launch runs on one target. */
export interface Variant {
  readonly launch: LaunchReport;
  /** Where the launch or its wrapper is called, when that is not the site itself. */
  readonly place: Location | undefined;
  readonly config: ConfigReport;
  readonly target: Target;
  /** The instantiation, or the callee as written. */
  readonly kernel: string;
  readonly fails: boolean;
  /** Undefined when the block is unknown. */
  readonly occupancy: OccupancyReport | undefined;
}

/** Those that fail come first, then those that may. The launches at one place then go by the size of their block. */
export function variantsOf({ kind, uses }: Site, targets: readonly Target[]): Variant[] {
  const isRemote = kind === 'kernel' || kind === 'constant';
  const variants = uses.flatMap(({ launch, config }) =>
    targets
      .filter(({ name }) => config.targets.includes(name))
      .map((target) => ({
        launch,
        place: isRemote ? (config.callers.find(({ wraps }) => wraps)?.location ?? launch.at) : undefined,
        config,
        target,
        kernel: config.kernel?.label ?? config.kernel?.name ?? launch.kernel,
        fails: config.failsOn.includes(target.name),
        occupancy: config.occupancy.find((report) => report.target === target.name),
      })),
  );
  const threadsOf = ({ config }: Variant): number => (isRemote ? 0 : (countOf(config.block) ?? Number.MAX_VALUE));
  const gravityOf = (variant: Variant): number => (variant.fails ? 2 : Number(mayNotLaunch(variant)));
  return variants.sort((a, b) => gravityOf(b) - gravityOf(a) || threadsOf(a) - threadsOf(b));
}

/** It does not fit, yet that is no error: its sizes are in doubt, or another of the target's GPUs has room. */
export function mayNotLaunch(variant: Variant): boolean {
  const { fails, occupancy } = variant;
  return !fails && occupancy !== undefined && (occupancy.result.activeBlocks === 0 || !!refusedShape(variant));
}

/** What is wrong with the block or the grid that the occupancy does not show. */
export function refusedShape({ config, target, occupancy }: Variant): string | undefined {
  const { architecture } = target.assumed;
  const maxThreads = config.kernel?.maxThreads ?? Infinity;
  if (occupancy && occupancy.query.threads > maxThreads) return `a block over the kernel's bound of ${maxThreads}`;
  return (
    axisObstacle(architecture, 'block', axesOf(config.block)) ?? axisObstacle(architecture, 'grid', axesOf(config.grid))
  );
}

/** `cannot launch`, `some may not launch` and the like. Undefined where all can. */
function troubleOf(variants: readonly Variant[]): string | undefined {
  const failing = variants.filter(({ fails }) => fails).length;
  const count = failing || variants.filter(mayNotLaunch).length;
  if (count === 0) return undefined;
  return `${count < variants.length ? 'some ' : ''}${failing > 0 ? 'cannot' : 'may not'} launch`;
}

/** Registers or dynamic shared memory are unknown, and may lower the figure. */
export function isUpperBound({ config, occupancy }: Variant): boolean {
  return occupancy?.query.registers === undefined || config.shared.value === null;
}

export function isStale({ occupancy }: Variant): boolean {
  return occupancy?.measurement?.stale ?? false;
}

export function axesOf([x, y, z]: Triple<SizeReport>): Axes {
  return [x.value, y.value, z.value];
}

export function countOf(axes: Triple<SizeReport>): number | null {
  const [x, y, z] = axes;
  return x.value === null || y.value === null || z.value === null ? null : x.value * y.value * z.value;
}

/** The axes up to the last that is not 1. */
export function usedAxes(axes: Triple<SizeReport>): SizeReport[] {
  return axes.slice(0, Math.max(axes.findLastIndex(({ value }) => value !== 1) + 1, 1));
}

/** `32 × 8`, `⌈n/128⌉ × (m + 1)`, `gridFor(n)`, `?`. It may hold source text. */
export function shapeText(axes: Triple<SizeReport>): string {
  const whole = /^(.+)\.x$/.exec(axes[0].formula ?? '')?.[1];
  const isOneUnknown = AXES.every(
    (axis) => axes[axis].value === null && axes[axis].formula === `${whole}.${axisName(axis)}`,
  );
  if (isOneUnknown) return sizeText({ ...axes[0], formula: whole });
  const texts = usedAxes(axes).map(sizeText);
  return (texts.length > 1 ? texts.map(asFactor) : texts).join(' × ');
}

export function sizeText({ value, formula }: SizeReport): string {
  if (value !== null) return formatCount(value);
  return formula !== undefined && formula.length <= MAX_FORMULA_LENGTH ? formula : '?';
}

/** `67%`, or `33–67%`. Undefined when no variant has a figure. */
export function occupancyRange(variants: readonly Variant[]): string | undefined {
  const fractions = variants.flatMap(({ occupancy }) => occupancy?.result.occupancy ?? []);
  return fractions.length > 0 ? rangeText(fractions, formatPercent).replace('%–', '–') : undefined;
}

/** `256 threads · ≤ 67%`. */
export function summaryOf(variants: readonly Variant[]): string {
  return [threadsText(variants), outcomeText(variants)].filter(Boolean).join(' · ');
}

/** `256 threads`, `32–64 or ? threads`. */
export function threadsText(variants: readonly Variant[]): string | undefined {
  if (variants.length === 0) return undefined;
  const counts = variants.flatMap(({ config }) => countOf(config.block) ?? []);
  if (counts.length === 0) return '? threads';
  const threads = rangeText(counts, formatCount) + (counts.length < variants.length ? ' or ?' : '');
  return `${threads} ${threads === '1' ? 'thread' : 'threads'}`;
}

/** `≤ 67%`, `cannot launch`. Undefined when no block is known. */
export function outcomeText(variants: readonly Variant[]): string | undefined {
  if (variants.length === 0) return 'never runs';
  const occupancy = occupancyRange(variants);
  const [bound, age] = [variants.some(isUpperBound) ? '≤ ' : '', variants.some(isStale) ? ' (stale)' : ''];
  return troubleOf(variants) ?? (occupancy && bound + occupancy + age);
}

export function lowestOccupancy(variants: readonly Variant[]): number | null {
  if (troubleOf(variants)) return 0;
  const fractions = variants.flatMap(({ occupancy }) => occupancy?.result.occupancy ?? []);
  return fractions.length > 0 ? fractions.reduce((a, b) => Math.min(a, b)) : null;
}

function rangeText(values: readonly number[], format: (value: number) => string): string {
  const sorted = values.toSorted((a, b) => a - b);
  return [...new Set([...sorted.slice(0, 1), ...sorted.slice(-1)].map(format))].join('–');
}
