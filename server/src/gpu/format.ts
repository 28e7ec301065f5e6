import type { Limit } from './occupancy';

const LIMIT_NAMES: Readonly<Record<Limit, string>> = {
  warps: 'warps',
  registers: 'registers',
  shared: 'shared memory',
  blocks: 'the block count',
  barriers: 'barriers',
};

/** "1,024". By hand, because the first use of `Intl` costs tens of milliseconds. */
export function formatCount(count: number | bigint): string {
  return String(count).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ',');
}

/** "1 block", "1,024 blocks". */
export function formatPlural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** "48 KiB" for a whole number of them, else "49,153 bytes". */
export function formatBytes(bytes: number): string {
  return bytes > 0 && bytes % 1024 === 0 ? `${formatCount(bytes / 1024)} KiB` : formatPlural(bytes, 'byte');
}

/** "67%" for two thirds. */
export function formatPercent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}

/** "a, b and c". */
export function formatList(names: readonly string[]): string {
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names.join('');
}

/** "registers and shared memory". */
export function formatLimits(limits: readonly Limit[]): string {
  return formatList(limits.map((limit) => LIMIT_NAMES[limit]));
}
