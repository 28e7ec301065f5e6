import type { Measured } from '../profiles/match';
import type { KernelRuns } from '../profiles/profile';
import { shownPath } from './check/results';

/** An entry of `profile`. Its fields are a contract. */
export function runsJson(runs: KernelRuns): object {
  const { kernel, grid, block, registers, staticShared, dynamicShared, microseconds, count } = runs;
  const { name, totalShared, achievedOccupancy, device } = runs;
  return {
    ...{ kernel, grid, block, registers, staticShared, dynamicShared, microseconds, count },
    ...{ name, totalShared, achievedOccupancy, device },
  };
}

/** An entry of a launch's `measured`. */
export function measuredJson(workingFolder: string, measured: Measured): object {
  return { ...runsJson(measured), profile: shownPath(workingFolder, measured.profile), agrees: measured.agrees };
}
