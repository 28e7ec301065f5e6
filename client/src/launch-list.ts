// What the overview lists, and in which order.

import { groupBy } from '../../server/src/common/collections';
import { formatCount, formatPlural } from '../../server/src/gpu/format';
import type { LaunchOverview } from '../../server/src/lsp/protocol';

export interface Row {
  /** It stays the same while lines are typed above the launch. */
  readonly id: string;
  /** Relative to the workspace. */
  readonly file: string;
  readonly launch: LaunchOverview;
}

export interface Filter {
  readonly title: string;
  readonly keeps: (row: Row) => boolean;
}

/** In the order in which they are listed. */
const GROUPS = ['Errors', 'Warnings', 'Notes', 'By occupancy', 'Block unknown', 'Never run'] as const;
type Group = (typeof GROUPS)[number];

const hasUnknownBlock = ({ launch }: Row): boolean => launch.occupancy === null && launch.size !== undefined;

function groupOf(row: Row): Group {
  const has = (level: string): boolean => row.launch.findings.some(({ severity }) => severity === level);
  if (has('error')) return 'Errors';
  if (has('warning')) return 'Warnings';
  if (has('info')) return 'Notes';
  if (hasUnknownBlock(row)) return 'Block unknown';
  return row.launch.occupancy === null ? 'Never run' : 'By occupancy';
}

/** The worst first. Rows that are as bad keep their order. */
export function grouped(rows: readonly Row[]): { title: Group; rows: Row[] }[] {
  const rank = ({ launch }: Row): number => launch.occupancy ?? Number.MAX_VALUE;
  const byGroup = groupBy(
    rows.toSorted((a, b) => rank(a) - rank(b)),
    groupOf,
  );
  return GROUPS.map((title) => ({ title, rows: byGroup.get(title) ?? [] })).filter(({ rows }) => rows.length > 0);
}

export const FILTERS: readonly Filter[] = [
  { title: 'Errors and warnings', keeps: (row) => ['Errors', 'Warnings'].includes(groupOf(row)) },
  { title: 'Any finding', keeps: ({ launch }) => launch.findings.length > 0 },
  { title: 'Occupancy of 50% or less', keeps: ({ launch }) => (launch.occupancy ?? 1) <= 0.5 },
  { title: 'Block unknown', keeps: hasUnknownBlock },
];

/** Each word is in the kernel's name, the path, the figures or the code of a finding. */
export function textFilter(text: string): Filter {
  const words = text.toLowerCase().split(/\s+/);
  const keeps = ({ file, launch: { kernel, summary, findings } }: Row): boolean => {
    const all = [kernel, file, summary, ...findings.map(({ code }) => code)].join('\n').toLowerCase();
    return words.every((word) => all.includes(word));
  };
  return { title: `“${text.trim()}”`, keeps };
}

/** "663 launches in 201 files: 2 with errors, 80 with an unknown block." */
export function countsText(rows: readonly Row[], filter: Filter | undefined): string {
  const calls = rows.filter(({ launch }) => launch.isCall).length;
  const launches =
    formatPlural(rows.length - calls, 'launch', 'launches') +
    (calls > 0 ? ` and ${formatPlural(calls, 'wrapper call')}` : '');
  if (filter) return `${filter.title}: ${formatCount(rows.filter(filter.keeps).length)} of ${launches}.`;
  const byGroup = groupBy(rows, groupOf);
  const counted = {
    errors: byGroup.get('Errors'),
    warnings: byGroup.get('Warnings'),
    'an unknown block': rows.filter(hasUnknownBlock),
  };
  const counts = Object.entries(counted).flatMap(([what, some]) =>
    some?.length ? `${formatCount(some.length)} with ${what}` : [],
  );
  const files = formatPlural(new Set(rows.map(({ file }) => file)).size, 'file');
  return `${launches} in ${files}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}.`;
}
