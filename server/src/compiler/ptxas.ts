/** What ptxas says of one kernel. */
export interface KernelUsage {
  readonly symbol: string;
  readonly registers: number;
  readonly staticShared: number;
  readonly spillStores: number;
  readonly spillLoads: number;
  readonly barriers: number;
}

/** Reads the output of `-Xptxas -v`. Device functions have spill lines too, but no "Used" line. */
export function readPtxas(output: string): KernelUsage[] {
  const kernels: KernelUsage[] = [];
  const spills = new Map<string, string>();
  let entry: string | undefined;
  let described: string | undefined;
  for (const line of output.split(/\r?\n/)) {
    entry = /Compiling entry function '([^']+)'/.exec(line)?.[1] ?? entry;
    described = /Function properties for (\S+)/.exec(line)?.[1] ?? described;
    if (described !== undefined && line.includes('spill stores')) spills.set(described, line);
    if (entry === undefined || !/: Used \d+ registers?/.test(line)) continue;
    kernels.push({
      symbol: entry,
      registers: numberIn(line, /(\d+) register/) ?? 0,
      staticShared: numberIn(line, /(\d+) bytes smem/) ?? 0,
      spillStores: numberIn(spills.get(entry), /(\d+) bytes spill stores/) ?? 0,
      spillLoads: numberIn(spills.get(entry), /(\d+) bytes spill loads/) ?? 0,
      // Older versions do not say; one barrier is what `__syncthreads` takes.
      barriers: numberIn(line, /(\d+) barrier/) ?? 1,
    });
    entry = undefined;
  }
  return kernels;
}

function numberIn(line: string | undefined, pattern: RegExp): number | undefined {
  const digits = pattern.exec(line ?? '')?.[1];
  return digits === undefined ? undefined : Number(digits);
}
