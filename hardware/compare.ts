import { kernelName } from './program';
import type { Trial } from './trial';

/** A line that the trial program prints. */
export interface Observation {
  readonly trial: number;
  /** `cudaSuccess`, or the name of the launch's error. */
  readonly error: string;
  readonly activeBlocks: number;
}

/** The part of a launch in `check --format json` that is compared. */
export interface LintedLaunch {
  readonly kernel: string;
  readonly configs: readonly { readonly occupancy: readonly { readonly activeBlocks: number }[] }[];
  readonly diagnostics: readonly { readonly code: string; readonly severity: string; readonly message: string }[];
}

export interface Comparison {
  readonly title: string;
  readonly agrees: boolean;
  readonly detail: string;
  /** Why it is known not to agree. */
  readonly knownDifference?: string | undefined;
}

export function launchOfTrial(launches: readonly LintedLaunch[], index: number): LintedLaunch | undefined {
  // The callee of an API launch may carry a cast.
  return launches.find(({ kernel }) => kernel.match(/\w+/g)?.includes(kernelName(index)));
}

/** A launch must fail exactly if the linter finds an error, and one that runs must have the linter's occupancy. */
export function compare(
  trials: readonly Trial[],
  launches: readonly LintedLaunch[],
  observations: readonly Observation[],
): Comparison[] {
  return trials.map(({ title }, index) => {
    const launch = launchOfTrial(launches, index);
    const observed = observations.find(({ trial }) => trial === index);
    if (!launch) return { title, agrees: false, detail: 'the linter did not find the launch' };
    if (!observed) return { title, agrees: false, detail: 'the program did not report the launch' };

    const errors = launch.diagnostics.filter(({ severity }) => severity === 'error').map(({ code }) => code);
    const blocks = launch.configs[0]?.occupancy[0]?.activeBlocks;
    const ran = observed.error === 'cudaSuccess';
    const ours = errors.length > 0 ? errors.join(', ') : `runs, ${blocks ?? 'unknown'} blocks an SM`;
    const theirs = ran ? `runs, ${observed.activeBlocks} blocks an SM` : observed.error;
    const agrees = ran ? errors.length === 0 && blocks === observed.activeBlocks : errors.length > 0;
    return { title, agrees, detail: `linter: ${ours}; runtime: ${theirs}` };
  });
}
