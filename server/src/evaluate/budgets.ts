// All budgets count steps or states, never time, so that results repeat.
import type { TokenRange } from '../source/token';

/** An entry point. */
export const ENTRY_STEPS = 400_000;
/** Once an entry point has used this many, fewer paths are kept apart. */
export const THRIFTY_STEPS = 20_000;
/** A unit that is joined to a file that calls it. A run that is cut short may have missed calls, so it counts for nothing. */
export const JOINED_STEPS = 100_000;
/** Once a unit has used this many, each entry point gets only `SPARE_ENTRY_STEPS`. */
export const UNIT_STEPS = 4_000_000;
export const SPARE_ENTRY_STEPS = 2000;
/** All entry points in headers that hold no launch themselves. One shared name can make thousands of a library's. */
export const HEADER_WRAPPER_STEPS = 500_000;
/** A call or a loop that reaches a launch. */
export const LAUNCHING_STEPS = 150_000;
/** All calls of one function together. */
export const STEPS_FOR_ALL_CALLS = 100_000;
/** Shorter runs are neither limited in number nor worth remembering. */
export const LONG_RUN_STEPS = 600;
/** A call or a loop that reaches no launch. */
export const HELPER_STEPS = 12_000;
/** Instantiations that are run because unseen code was given them. */
export const MAX_HANDED_OVER = 100;

export const MAX_CALL_DEPTH = 40;
export const MAX_NESTED_EVALUATIONS = 700;
export const LAUNCHING_ITERATIONS = 40;
export const HELPER_ITERATIONS = 130;
export const WIDENING_PASSES = 8;

/** Paths that are kept apart although they differ only in run-time values. */
export const PRECISE_STATES = 4;
/** Beyond this many paths, variables that feed no launch are forgotten. */
export const PLENTY_OF_STATES = 6;
export const MAX_STATES = 48;
/** The ways in which one expression may turn out. */
export const MAX_OUTCOMES = 256;
export const MAX_TERM_SIZE = 48;
export const MAX_CONFIGS = 600;

const STEPS_PER_TOKEN = 6;

/** A budget, with a few steps for each of the code's own tokens. */
export const stepsFor = ({ from, to }: TokenRange, steps: number): number => steps + (to - from) * STEPS_PER_TOKEN;
