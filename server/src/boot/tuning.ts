import { setFlagsFromString } from 'node:v8';

/** In bytes of bytecode run. Later versions have a cheaper optimiser before this one, and complain of the flag. */
function optimiseAfter(work: number): void {
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString(`--interrupt-budget=${work}`);
}

/**
 * Tunes V8 for short runs through much code, in which its optimisers would take more processor time than the analysis.
 * A changed flag voids Node's own code cache, so call this once its modules are loaded.
 */
export function tuneEngine(): void {
  setFlagsFromString('--always-sparkplug');
  setFlagsFromString('--no-turbo-inlining');
  // Optimising the grammar's WebAssembly takes longer than most runs, and holds up the exit.
  setFlagsFromString('--liftoff-only');
  // With memory to spare, V8 lets garbage grow to three times the live heap: gigabytes on a large repository.
  setFlagsFromString('--heap-growing-percent=50');
  optimiseAfter(200_000);
}

/** For a check of many files. In the editor it would only cost memory. */
export function tuneForManyUnits(): void {
  // What a launch keeps is made by the same code as the garbage around it, which would then be made in the old space too.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // No core is idle, so the optimiser's time is the check's.
  optimiseAfter(500_000);
}
