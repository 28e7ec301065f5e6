import type { FunctionDeclaration } from '../../frontend/cpp/ast';
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import type { SourceFile } from '../../source/source';
import type { TokenRange } from '../../source/token';
import type { Slice } from '../../survey/slice/slice';
import type { Binding } from '../calls/parameters';
import type { Entry } from '../entry';
import type { Activation, Observation } from '../findings/observation';
import type { Frame } from '../frame';
import type { Machine } from '../machine';
import type { State } from '../paths/state';
import type { Value } from '../values/values';

/** Repeating more runs than this would save little. */
const MAX_RUNS_OF_ONE = 400;
const MAX_RUNS = 4000;

export interface Invocation {
  readonly instance: FunctionInstance;
  readonly slice: Slice | undefined;
  readonly bindings: readonly Binding[];
  readonly self: Value | undefined;
  readonly call: TokenRange | undefined;
}

/** All that one run of a function began with. */
export interface Run extends Invocation {
  readonly state: State;
  readonly caller: Frame | undefined;
  readonly entry: Entry;
  /** Evaluation began here, so nothing goes on from its outcomes. */
  readonly isEntry: boolean;
  readonly steps: number;
  readonly stepsLeft: number;
  readonly nesting: number;
  readonly inTry: boolean;
  /** Undefined for a run that was cut short. A caller's loop may have taken them back. */
  observations: readonly Observation[] | undefined;
}

function functionsOn(innermost: Activation | undefined): FunctionDeclaration[] {
  const running = [];
  for (let frame = innermost; frame; frame = frame.caller) running.push(frame.instance.declaration);
  return running;
}

/** The runs of the main file's functions, so that they can be repeated with another body. */
export class RunLog {
  private readonly runs = new Map<FunctionDeclaration, Run[]>();
  private readonly unrepeatable = new Set<FunctionDeclaration>();
  private count = 0;

  constructor(private readonly main: SourceFile) {}

  /** Gives what to call once the run is over. */
  begin(m: Machine, invocation: Invocation): (() => void) | undefined {
    const { declaration } = invocation.instance;
    if (declaration.tokens[declaration.to - 1]?.file !== this.main || this.unrepeatable.has(declaration)) return;
    const runs = this.runs.get(declaration) ?? [];
    const isTooMany = runs.length >= MAX_RUNS_OF_ONE || this.count++ >= MAX_RUNS;
    if (isTooMany || functionsOn(m.frame).includes(declaration)) return this.giveUp(declaration);

    const { state, entry, findings } = m;
    const run: Run = {
      ...invocation,
      state,
      caller: m.frame,
      entry,
      isEntry: !m.frame && invocation.instance === entry.instance,
      steps: m.steps,
      stepsLeft: m.stepsLeft,
      nesting: m.nesting,
      inTry: m.thrown !== undefined,
      observations: undefined,
    };
    runs.push(run);
    this.runs.set(declaration, runs);
    const observed = findings.observations.length;
    return () => (run.observations = findings.observations.slice(observed));
  }

  /** An earlier run of `callee` stands for the call that is being made, so its callers now speak for others too. */
  noteStandIn(m: Machine, callee: FunctionDeclaration, { frame }: Observation): void {
    const [earlier, running] = [functionsOn(frame), functionsOn(m.frame)];
    for (const caller of earlier.slice(earlier.lastIndexOf(callee) + 1))
      if (!running.includes(caller)) this.giveUp(caller);
  }

  /** Undefined if they cannot all be repeated. */
  runsOf(declaration: FunctionDeclaration): readonly Run[] | undefined {
    const runs = this.runs.get(declaration) ?? [];
    return this.unrepeatable.has(declaration) || runs.some((run) => !run.observations) ? undefined : runs;
  }

  /** An edit to it takes the whole unit. */
  giveUp(declaration: FunctionDeclaration): undefined {
    this.unrepeatable.add(declaration);
    this.runs.delete(declaration);
  }
}
