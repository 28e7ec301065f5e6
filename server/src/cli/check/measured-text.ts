import type { LaunchReport } from '../../analysis/report';
import { formatPercent, formatPlural } from '../../gpu/format';
import { compareBlocks } from '../../profiles/fastest';
import type { Measured } from '../../profiles/match';
import { describeComparison, formatDuration, formatSizes } from '../../profiles/wording';
import { printable } from '../terminal';
import { type Results, shownPath, shownPlace } from './results';

const RUNS_SHOWN = 5;

/** What the profiles say of each launch that they know. */
export function measuredLines({ report, workingFolder, measuredOf }: Results): string[] {
  const describe = (runs: Measured): string => {
    const { grid, block, registers, microseconds, achievedOccupancy, device } = runs;
    const facts = [
      `grid ${formatSizes(grid)}, block ${formatSizes(block)}${runs.agrees ? '' : ' (not what the source gives)'}`,
      registers !== null && formatPlural(registers, 'register'),
      microseconds !== null && formatDuration(microseconds),
      achievedOccupancy !== null && `${formatPercent(achievedOccupancy)} achieved occupancy`,
    ];
    const origin = `${formatPlural(runs.count, 'run')}${device ? ` on ${device}` : ''}`;
    return `${facts.filter(Boolean).join(', ')}; ${origin} in ${shownPath(workingFolder, runs.profile)}`;
  };
  const linesOf = (launch: LaunchReport): string[] => {
    const all = measuredOf?.(launch) ?? [];
    if (all.length === 0) return [];
    const details = [
      ...all.slice(0, RUNS_SHOWN).map(describe),
      ...(all.length > RUNS_SHOWN ? [`and ${formatPlural(all.length - RUNS_SHOWN, 'more size')}`] : []),
      ...compareBlocks(all, launch.library).map(describeComparison),
    ];
    return [
      `${shownPlace(workingFolder, launch.at)}: measured: ${launch.kernel}`,
      ...details.map((line) => `  ${line}`),
    ];
  };
  return report.files.flatMap((file) => file.launches.flatMap(linesOf)).map(printable);
}
