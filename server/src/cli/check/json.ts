import type { ConfigReport, Diagnostic, Location, SizeReport } from '../../analysis/report';
import type { Target } from '../../gpu/gpu';
import { measuredJson } from '../measured-json';
import { occupancyJson, type OccupancyJson } from '../occupancy-json';
import { notesIn, type Results, shownPath } from './results';

// Scripts rely on this shape: add to it, but rename and remove nothing.

export function renderJson(results: Results): string {
  const { report, workingFolder, withUnusedSuppressions, measuredOf, baseline } = results;
  const place = ({ path, cell, line, column, endLine, endColumn }: Location): object => {
    return { path: shownPath(workingFolder, path), cell, line, column, endLine, endColumn };
  };
  const diagnosticJson = ({ code, severity, message, cause, gpus, location, related }: Diagnostic): object => ({
    code,
    severity,
    message,
    cause,
    gpus,
    ...place(location),
    related: related.map((note) => ({ message: note.message, ...place(note.location) })),
  });
  const files = report.files.map((file) => ({
    path: shownPath(workingFolder, file.path),
    notes: notesIn(file, results),
    launches: file.launches.map((launch) => ({
      cell: launch.at.cell,
      line: launch.at.line,
      column: launch.at.column,
      kernel: launch.kernel,
      library: launch.library,
      configs: configsJson(launch.configs, report.targets),
      diagnostics: launch.diagnostics.map(diagnosticJson),
      measured: measuredOf?.(launch).map((runs) => measuredJson(workingFolder, runs)),
    })),
    ...(withUnusedSuppressions && { unusedSuppressions: file.unusedSuppressions.map(place) }),
  }));
  const baselineJson = baseline && {
    path: shownPath(workingFolder, baseline.path),
    accepted: baseline.accepted.length,
    stale: baseline.stale.map(({ path, code, kernel, message }) => ({
      path: shownPath(workingFolder, path),
      code,
      kernel,
      message,
    })),
  };
  return JSON.stringify({ version: 1, gpus: report.targets.map(({ name }) => name), files, baseline: baselineJson });
}

const valueOf = ({ value }: SizeReport): number | null => value;
const sizesOf = ({ grid, block, shared }: ConfigReport): (number | null)[] => [...grid, ...block, shared].map(valueOf);

function compareSizes(a: ConfigReport, b: ConfigReport): number {
  const others = sizesOf(b);
  for (const [index, size] of sizesOf(a).entries()) {
    const other = others[index] ?? null;
    if (size !== other) return (size ?? Infinity) < (other ?? Infinity) ? -1 : 1;
  }
  return 0;
}

/** One entry for each distinct set of sizes, whatever the kernel, caller or target. */
function configsJson(configs: readonly ConfigReport[], targets: readonly Target[]): object[] {
  const bySizes = new Map<string, [ConfigReport, ...ConfigReport[]]>();
  for (const config of configs.toSorted(compareSizes)) {
    const key = sizesOf(config).join();
    if (!bySizes.get(key)?.push(config)) bySizes.set(key, [config]);
  }
  return [...bySizes.values()].map((alike) => ({
    grid: alike[0].grid.map(valueOf),
    block: alike[0].block.map(valueOf),
    shared: alike[0].shared.value,
    occupancy: targets.flatMap((target) => lowestOccupancy(alike, target) ?? []),
  }));
}

/** Instantiations that share their sizes may differ in registers or static shared memory. */
function lowestOccupancy(configs: readonly ConfigReport[], target: Target): OccupancyJson | undefined {
  const [lowest] = configs
    .flatMap(({ occupancy }) => occupancy.filter((entry) => entry.target === target.name))
    .sort((a, b) => a.result.activeWarps - b.result.activeWarps || (b.query.registers ?? 0) - (a.query.registers ?? 0));
  return lowest && occupancyJson(target.assumed, lowest.result, lowest.query.registers);
}
