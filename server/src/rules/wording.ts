import { formatCount, formatPlural } from '../gpu/format';
import { type Gpu, SHARED_WITHOUT_OPT_IN } from '../gpu/gpu';
import { ANY_TARGET } from '../gpu/table';
import type { Config, Kernel, Shape, Size } from '../domain/launch';
import { asFactor } from './factor-text';
import { formulaText } from './formula-text';

export const AXES = [0, 1, 2] as const;
type Axis = (typeof AXES)[number];

export const axisName = (axis: Axis): string => 'xyz'.charAt(axis);

/** The number, or for an unknown size its formula. */
export function sizeText(size: Size): string {
  if (size.value !== null) return formatCount(size.value);
  return asFactor(formulaText(size.formula) ?? '?');
}

/** `33 × 32`: axes of 1 at the end are left out. */
export function axesText(axes: readonly string[]): string {
  return axes.slice(0, Math.max(1, axes.findLastIndex((axis) => axis !== '1') + 1)).join(' × ');
}

export const shapeText = (shape: Shape): string => axesText(shape.axes.map(sizeText));

/** "Block 33 × 32 has 1,056 threads". */
export function blockClause(block: Shape, threads: number): string {
  const [, y, z] = block.axes;
  if (y.value === 1 && z.value === 1) return `The block has ${formatPlural(threads, 'thread')}`;
  const exact = block.axes.reduce((product, axis) => product * (axis.value ?? NaN), 1) === threads;
  return `Block ${shapeText(block)} has ${exact ? '' : 'at least '}${formatPlural(threads, 'thread')}`;
}

/** "Tesla T4", or "any GPU from sm_75 up". */
export function gpusText(gpus: readonly Gpu[]): string {
  if (gpus === ANY_TARGET.candidates) return `any GPU from ${gpus[0]?.architecture.sm} up`;
  return gpus.map((gpu) => gpu.name).join(' or ');
}

/** "Tesla T4 allows 1,024", or for several GPUs their most generous limit. */
export function allowsClause(gpus: readonly Gpu[], limit: number): string {
  if (gpus.length === 1) return `${gpusText(gpus)} allows ${formatCount(limit)}`;
  return `the most that ${gpusText(gpus)} allows is ${formatCount(limit)}`;
}

/** "Grid y is 65,536 (heads × length)". */
export function axisClause(what: 'Block' | 'Grid', axis: Axis, size: Size): string {
  const origin = size.value === null ? undefined : formulaText(size.formula);
  const value = size.value === null ? (formulaText(size.formula) ?? 'unknown') : formatCount(size.value);
  return `${what} ${axisName(axis)} is ${value}${origin === undefined ? '' : ` (${origin})`}`;
}

/** "16 × 16". An unknown axis is "?". */
export const sizesText = (sizes: readonly (number | null)[]): string =>
  axesText(sizes.map((size) => (size === null ? '?' : formatCount(size))));

/** Ends the message about a launch from Python with what its library does about it. */
export function withException(message: string, code: string, { library, kernel }: Config): string {
  if (!library?.raises || code === 'size-type') return message;
  const failsToLink = code.startsWith('shared-memory') && (kernel?.staticShared ?? 0) > SHARED_WITHOUT_OPT_IN;
  const formerly = library.raisedFormerly ? `, or \`${library.raisedFormerly}\` in older releases` : '';
  return failsToLink
    ? `${message} The kernel does not compile.`
    : `${message} ${library.name} raises \`${library.raisesFor?.[code] ?? library.raises}\`${formerly}.`;
}

/** "`__launch_bounds__`", as the kernel's language writes it. */
export const boundsText = (kernel: Kernel | undefined): string =>
  kernel?.isPython ? '`launch_bounds`' : '`__launch_bounds__`';
