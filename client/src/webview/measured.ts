// The explorer's account of what profiles measured.

import { formatCount, formatPercent, formatPlural } from '../../../server/src/gpu/format';
import type { LaunchVariant } from '../../../server/src/lsp/protocol';
import type { BlockComparison } from '../../../server/src/profiles/fastest';
import type { Measured } from '../../../server/src/profiles/match';
import { volumeOf } from '../../../server/src/profiles/profile';
import { formatDuration, formatSizes } from '../../../server/src/profiles/wording';
import { bar, element, headerCell, headerRow } from './dom';
import { fileName } from './wording';

const MAX_OTHER_RUNS = 12;

const keyOf = ({ profile, name, grid, block }: Measured): string => JSON.stringify([profile, name, grid, block]);

/** Only the times of a comparison get bars: other runs may have done other work. */
function table(runs: readonly Measured[], comparison?: BlockComparison): HTMLElement {
  const longest = comparison?.at(-1)?.microseconds;
  const rows = runs.map(({ block, grid, registers, microseconds, count, achievedOccupancy, profiler, ...run }) => {
    const isFastest = microseconds === comparison?.[0].microseconds;
    const cell = (text: string | false) => element('td', {}, text || '–');
    return element(
      'tr',
      { className: isFastest ? 'marked' : '' },
      headerCell('row', formatSizes(block)),
      element(
        'td',
        { title: `The mean of ${formatPlural(count, 'run')}` },
        microseconds === null ? '–' : formatDuration(microseconds),
        isFastest && ' (fastest)',
      ),
      element('td', { className: longest ? 'plot' : '' }, !!longest && bar((microseconds ?? 0) / longest)),
      cell(achievedOccupancy !== null && `${profiler === 'PyTorch' ? '≈ ' : ''}${formatPercent(achievedOccupancy)}`),
      cell(formatSizes(grid)),
      cell(registers !== null && formatCount(registers)),
      cell([fileName(run.profile), run.device].filter(Boolean).join(', ')),
    );
  });
  const header = headerRow('Block', 'Time', '', 'Achieved', 'Grid', 'Registers', 'Profile');
  return element('div', { className: 'scrolls' }, element('table', {}, header, element('tbody', {}, ...rows)));
}

export function measuredSection({ runs, comparisons }: LaunchVariant['measured']): HTMLElement[] {
  const compared = new Set(comparisons.flat().map(keyOf));
  const others = runs.filter((one) => !compared.has(keyOf(one)));
  const sections = comparisons.flatMap((comparison) => [
    element('h2', {}, 'Measured times over the same work'),
    table(
      comparison.toSorted((a, b) => volumeOf(a.block) - volumeOf(b.block)),
      comparison,
    ),
  ]);
  if (others.length === 0) return sections;
  const more = others.length - MAX_OTHER_RUNS;
  return [
    ...sections,
    element('h2', {}, comparisons.length > 0 ? 'Other measured runs' : 'Measured runs'),
    table(others.slice(0, MAX_OTHER_RUNS)),
    ...(more > 0 ? [element('p', { className: 'quiet' }, `And ${formatCount(more)} more.`)] : []),
  ];
}
