import { kept } from '../common/collections';
import type { FunctionDeclaration } from '../frontend/cpp/ast';
import type { SourceFile } from '../source/source';
import { HELPER_STEPS, LAUNCHING_STEPS, LONG_RUN_STEPS, STEPS_FOR_ALL_CALLS } from './budgets';
import type { Findings } from './findings/findings';
import type { Activation } from './findings/observation';
import type { Invocation, Situation } from './frame';
import type { Outcome } from './paths/journal';
import type { Value } from './values/values';

/** Repeating more runs than this would save little. */
const MAX_RUNS_OF_ONE = 400;
const MAX_RUNS = 4000;
const MANY_CALLS = 16;

export interface ParameterUses {
  /** It is a kernel, and unseen code gets it. */
  readonly escapes: boolean;
  /** Its remainder is taken. */
  readonly isDivided: boolean;
  /** Where it, or a verdict on it, may have been put. */
  readonly holders: ReadonlySet<string>;
}

/** What a function gives, and takes for granted, as terms of its parameters. */
export interface HelperSummary {
  readonly parameters: readonly Value[];
  readonly ways: readonly Outcome<Value>[];
  readonly uses: readonly ParameterUses[];
  /** Some global whose value depends on the path. */
  readonly readsGlobals: boolean;
  readonly unseenCalls: number;
  readonly unfollowedCalls: number;
}

/** One run of a function, and the launches and opt-ins that it came to. */
export interface Run extends Invocation, Situation {
  /** Undefined while it goes on, and if it was cut short. A caller's loop may have taken them back. */
  found: Pick<Findings, 'observations' | 'optInRequests'> | undefined;
}

/** All that is kept of one function. */
class Summaries {
  calls = 0;
  steps = 0;
  /** By instantiation, slice and what is known of the arguments. Undefined where each call has to be run. */
  readonly helpers = new Map<string, HelperSummary | undefined>();
  /** By context, the long runs that stand for any other call in it. */
  readonly standIns = new Map<string, Run>();
  /** Every run, while all can be repeated after an edit. */
  runs: Run[] | undefined = [];
}

function functionsOn(innermost: Activation | undefined): FunctionDeclaration[] {
  const running = [];
  for (let frame = innermost; frame; frame = frame.caller) running.push(frame.instance.declaration);
  return running;
}

/** What the functions of a unit have given so far. It spares later calls their run, and an edit all runs but its own. */
export class SummaryCache {
  /** The file whose runs are kept for repeating. */
  edited: SourceFile | undefined;
  private readonly functions = new Map<FunctionDeclaration, Summaries>();
  private runCount = 0;

  of(declaration: FunctionDeclaration): Summaries {
    return kept(this.functions, declaration, () => new Summaries());
  }

  charge(declaration: FunctionDeclaration, steps: number): void {
    const own = this.of(declaration);
    own.calls++;
    own.steps += steps;
  }

  /** Many long runs of one function. Short ones are never stopped, however many there are. */
  isExhausted(declaration: FunctionDeclaration, launches: boolean): boolean {
    const { calls, steps } = this.of(declaration);
    if (steps <= calls * LONG_RUN_STEPS) return false;
    return launches
      ? (calls >= MANY_CALLS && steps > STEPS_FOR_ALL_CALLS) || steps > 2 * LAUNCHING_STEPS
      : steps > HELPER_STEPS;
  }

  begin(run: Run): void {
    const { declaration } = run.instance;
    if (!this.edited || declaration.tokens[declaration.to - 1]?.file !== this.edited) return;
    const { runs } = this.of(declaration);
    if (!runs) return;
    const isTooMany = runs.length >= MAX_RUNS_OF_ONE || this.runCount++ >= MAX_RUNS;
    if (isTooMany || functionsOn(run.caller).includes(declaration)) this.giveUp(declaration);
    else runs.push(run);
  }

  /** An earlier run stands for a call from this frame, so the callers that it had now speak for others too. */
  noteStandIn(earlier: Run, frame: Activation | undefined): void {
    const running = functionsOn(frame);
    for (const caller of functionsOn(earlier.caller)) if (!running.includes(caller)) this.giveUp(caller);
  }

  /** Undefined if they cannot all be repeated. */
  runsOf(declaration: FunctionDeclaration): readonly Run[] | undefined {
    const { runs } = this.of(declaration);
    return runs?.every(({ found }) => found) ? runs : undefined;
  }

  /** An edit to it takes the whole unit. */
  giveUp(declaration: FunctionDeclaration): void {
    this.of(declaration).runs = undefined;
  }
}
