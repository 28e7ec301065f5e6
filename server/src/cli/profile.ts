import path from 'node:path';
import { groupBy } from '../common/collections';
import { formatCount, formatPercent, formatPlural } from '../gpu/format';
import { compareBlocks } from '../profiles/fastest';
import { type KernelRuns, type Profile, sharedBytesOf, totalTimeOf } from '../profiles/profile';
import { readProfile } from '../profiles/read';
import { describeComparison, formatDuration, formatSizes } from '../profiles/wording';
import { runsJson } from './measured-json';
import { alignColumns, printable, printDiagnosis, printResult } from './terminal';

export interface ProfileFlags {
  readonly format: 'text' | 'json';
}

export async function runProfile(file: string, { format }: ProfileFlags): Promise<void> {
  const profile = await readProfile(path.resolve(file), { shownAs: printable(file) });
  for (const warning of profile.warnings) printDiagnosis(`warning: ${warning}`);
  printResult(format === 'json' ? JSON.stringify(profile.kernels.map(runsJson), undefined, 2) : profileText(profile));
}

const shown = (figure: number | null, format: (figure: number) => string = formatCount): string =>
  figure === null ? '' : format(figure);

const COLUMNS: Readonly<Record<string, (runs: KernelRuns) => string>> = {
  Total: (runs) => (runs.microseconds === null ? '' : formatDuration(totalTimeOf(runs))),
  Runs: ({ count }) => formatCount(count),
  Mean: ({ microseconds }) => shown(microseconds, formatDuration),
  Grid: ({ grid }) => formatSizes(grid),
  Block: ({ block }) => formatSizes(block),
  Registers: ({ registers }) => shown(registers),
  'Shared bytes': (runs) => shown(sharedBytesOf(runs)),
  Achieved: ({ achievedOccupancy }) => shown(achievedOccupancy, formatPercent),
  Kernel: ({ kernel }) => kernel,
};

function profileText({ path: profile, profiler, kernels }: Profile): string {
  if (kernels.length === 0) return '';
  const columns = Object.entries(COLUMNS).filter(([, cellOf]) => kernels.some(cellOf));
  const rows = kernels
    .toSorted((a, b) => totalTimeOf(b) - totalTimeOf(a))
    .map((runs) => columns.map(([, cellOf]) => cellOf(runs)));

  const byKernel = groupBy(kernels, ({ kernel }) => kernel);
  const comparisons = [...byKernel].flatMap(([kernel, all]) =>
    compareBlocks(all.map((runs) => ({ ...runs, profile, profiler, agrees: true }))).map((comparison) =>
      printable(`${kernel}: ${describeComparison(comparison)}`),
    ),
  );
  const devices = [...new Set(kernels.flatMap(({ device }) => device ?? []))].join(', ');
  const runs = formatPlural(
    kernels.reduce((sum, { count }) => sum + count, 0),
    'run',
  );
  const summary = `${profiler}${devices && ` on ${devices}`}: ${runs} of ${formatPlural(byKernel.size, 'kernel')}.`;
  return [...alignColumns([columns.map(([title]) => title), ...rows]), '', ...comparisons, printable(summary)].join(
    '\n',
  );
}
