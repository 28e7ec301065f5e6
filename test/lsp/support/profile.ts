const HEADER =
  '"ID","Kernel Name","Block Size","Grid Size","Device","CC","Section Name","Metric Name","Metric Unit","Metric Value"';

export interface Run {
  kernel: string;
  grid: number;
  block: number;
  microseconds: number;
  registers?: number;
}

/** What `ncu --csv` would print for these runs. */
export function ncuProfile(runs: readonly Run[]): string {
  const rows = runs.flatMap(({ kernel, grid, block, microseconds, registers = 64 }, id) =>
    [
      ['GPU Speed Of Light Throughput', 'Duration', 'us', microseconds],
      ['Launch Statistics', 'Registers Per Thread', 'register/thread', registers],
      ['Occupancy', 'Achieved Occupancy', '%', 58.2],
    ].map((metric) => [id, kernel, `(${block}, 1, 1)`, `(${grid}, 1, 1)`, 0, '8.6', ...metric]),
  );
  return `${[HEADER, ...rows.map((row) => row.map((cell) => `"${cell}"`).join(','))].join('\n')}\n`;
}

/** One kernel over 2^20 elements, fastest with blocks of 128. */
export const tuningRuns = (kernel: string): Run[] =>
  [
    [64, 19.5],
    [128, 14.2],
    [256, 15.1],
    [1024, 21.8],
  ].map(([block, microseconds]) => ({ kernel, grid: 2 ** 20 / block, block, microseconds }));
