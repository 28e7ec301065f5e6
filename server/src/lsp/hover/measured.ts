// What a hover says of a profile. It may be old or from another GPU, so its file is always named.

import path from 'node:path';
import { formatBytes, formatList, formatPercent, formatPlural } from '../../gpu/format';
import type { Measured } from '../../profiles/match';
import { sharedBytesOf } from '../../profiles/profile';
import { describeComparison, formatDuration, formatSizes } from '../../profiles/wording';
import type { Measurements } from '../measurements';
import type { Filled } from '../protocol';
import { code, shorten, text } from './markdown';

const MAX_NAME_LENGTH = 32;
const MAX_SLOWER_BLOCKS = 2;

const fileText = (file: string): string => code(shorten(path.basename(file), MAX_NAME_LENGTH));

export function measuredLines({ runs: [first, ...others], comparisons: [comparison] }: Measurements): string[] {
  if (!first) return [];
  const { profile, device, agrees } = first;
  const where = `${fileText(profile)}${device === null ? '' : ` on ${text(shorten(device, MAX_NAME_LENGTH))}`}`;
  const more = others.length > 0 && !comparison ? ` · and ${others.length} more` : '';
  const lines = [
    `**Measured** in ${where}${agrees ? '' : ', with other sizes or arguments'}: ${outcomeOf(first).join(' · ') || 'no time'}`,
    `Ran with ${sizesOf(first).join(' · ') || 'sizes that the profile does not give'}${more}`,
  ];
  if (!comparison) return lines;
  const [fastest, second, ...slower] = comparison;
  const sentence = describeComparison([fastest, second, ...slower.slice(0, MAX_SLOWER_BLOCKS - 1)]).replace(/\.$/, '');
  const unnamed = slower.length - (MAX_SLOWER_BLOCKS - 1);
  return [
    ...lines,
    sentence +
      (unnamed > 0 ? `, and ${unnamed} more` : '') +
      (fastest.profile === profile ? '' : ` (${fileText(fastest.profile)})`),
  ];
}

function outcomeOf({ microseconds, count, achievedOccupancy, profiler }: Measured): string[] {
  const kind = profiler === 'PyTorch' ? 'estimated' : 'achieved';
  return [
    microseconds !== null &&
      formatDuration(microseconds) + (count > 1 ? `, mean of ${formatPlural(count, 'run')}` : ''),
    achievedOccupancy !== null && `${formatPercent(achievedOccupancy)} ${kind} occupancy`,
  ].filter((part) => part !== false);
}

function sizesOf(runs: Measured): string[] {
  const { block, grid, registers } = runs;
  const shared = sharedBytesOf(runs) ?? 0;
  return [
    block !== null && `block ${formatSizes(block)}`,
    grid !== null && `grid ${formatSizes(grid)}`,
    registers !== null && formatPlural(registers, 'register'),
    shared > 0 && `shared ${formatBytes(shared)}`,
  ].filter((part) => part !== false);
}

export function filledLine({ figures, query, occupancy }: Filled): string {
  const figure = `${query.registers === undefined ? 'at most ' : ''}${formatPercent(occupancy)}`;
  return `With the profile's ${formatList(figures)}, the occupancy here is **${figure}**`;
}
