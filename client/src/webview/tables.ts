import { formatBytes, formatCount, formatLimits, formatPlural } from '../../../server/src/gpu/format';
import { type Limit, LIMITS } from '../../../server/src/gpu/occupancy';
import { bar, element, headerCell, headerRow } from './dom';
import { obstacleOf } from './obstacle';
import type { Trial } from './trial';
import { occupancyText } from './wording';

/** Each limit's name, and what one block takes of what a multiprocessor has. */
function describeLimits({ gpu: { architecture }, query, result }: Trial): Record<Limit, [string, string]> {
  const { warpSize, maxWarpsPerSM, registersPerSM, sharedPerSM, maxBlocksPerSM, barriersPerSM } = architecture;
  const registers = `${formatCount(result.allocatedRegisters)} of ${formatCount(registersPerSM)}`;
  return {
    warps: ['Warps', `${formatCount(Math.ceil(query.threads / warpSize))} of ${maxWarpsPerSM}`],
    registers: ['Registers', query.registers === undefined ? 'unknown' : registers],
    shared: ['Shared memory', `${formatBytes(result.allocatedShared)} of ${formatBytes(sharedPerSM)}`],
    blocks: ['Block count', `1 of ${maxBlocksPerSM}`],
    barriers: ['Barriers', `${query.barriers} of ${barriersPerSM}`],
  };
}

/** The blocks that each limit would allow on its own. The shortest bar decides. */
export function limitTable(trial: Trial): HTMLElement[] {
  const { limits, limitedBy } = trial.result;
  const descriptions = describeLimits(trial);
  const rows = LIMITS.filter((limit) => limit !== 'barriers' || limits.barriers !== null).map((limit) => {
    const [name, use] = descriptions[limit];
    const blocks = limits[limit];
    const binds = limitedBy.includes(limit);
    return element(
      'tr',
      { className: binds ? 'marked' : '' },
      headerCell('row', name),
      element('td', {}, use),
      element('td', {}, blocks === null ? '–' : formatPlural(blocks, 'block'), binds && ' (limit)'),
      element('td', { className: 'wide' }, blocks !== null && bar(blocks / trial.gpu.architecture.maxBlocksPerSM)),
    );
  });
  return [headerRow('Resource', 'A block takes', 'Allows'), element('tbody', {}, ...rows)];
}

/** The first trial is the GPU in use. Bars compare warps, because per cent hides that multiprocessors differ in size. */
export function gpuTable(trials: readonly Trial[]): HTMLElement[] {
  const mostWarps = Math.max(...trials.map(({ result }) => result.maxWarps));
  const rows = trials.map((trial, index) => {
    const { activeWarps, maxWarps, limitedBy, occupancy } = trial.result;
    const obstacle = obstacleOf(trial);
    const cells = obstacle
      ? [element('td', { colSpan: 4, className: 'error' }, `${obstacle.verdict}: ${obstacle.reason}`)]
      : [
          element('td', {}, occupancyText(trial, trial.result)),
          element('td', {}, `${activeWarps} of ${maxWarps}`),
          element('td', { className: 'wide' }, bar(activeWarps / mostWarps)),
          element('td', {}, occupancy < 1 ? formatLimits(limitedBy) : '–'),
        ];
    return element('tr', { className: index === 0 ? 'marked' : '' }, headerCell('row', trial.gpu.name), ...cells);
  });
  return [headerRow('GPU', 'Occupancy', 'Warps', '', 'Limited by'), element('tbody', {}, ...rows)];
}
