import { formatCount } from '../gpu/format';
import { sizesText } from '../rules/wording';
import type { BlockComparison } from './fastest';

/** "3.78 µs", "11.8 ms", "4.15 s". */
export function formatDuration(microseconds: number): string {
  const rounded = Number(microseconds.toPrecision(3));
  const [scale, unit] = rounded >= 1e6 ? [1e6, 's'] : rounded >= 1e3 ? [1e3, 'ms'] : [1, 'µs'];
  return `${formatCount(rounded / scale)} ${unit}`;
}

/** "16 × 16", without the last axes where they are 1. An unknown axis is "?". */
export function formatSizes(sizes: readonly (number | null)[] | null): string {
  return sizes ? sizesText(sizes) : '?';
}

/** "Over the same work, block 256 was fastest: 10 µs, against 12 µs for 128." */
export function describeComparison([fastest, ...others]: BlockComparison): string {
  const slower = others.map(({ block, microseconds }) => `${formatDuration(microseconds)} for ${formatSizes(block)}`);
  const verdict = others[0].microseconds === fastest.microseconds ? 'was among the fastest' : 'was fastest';
  const time = formatDuration(fastest.microseconds);
  return `Over the same work, block ${formatSizes(fastest.block)} ${verdict}: ${time}, against ${slower.join(', ')}.`;
}
