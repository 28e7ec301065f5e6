import { BOOL } from '../../domain/integers';
import { chainOf } from '../../domain/trace';
import type { FunctionDeclaration } from '../../frontend/cpp/ast';
import { keyOfInstance } from '../../frontend/cpp/semantics/identity';
import { resolveType } from '../../frontend/cpp/semantics/lookup';
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { AUTO, UNKNOWN, VOID } from '../../frontend/cpp/semantics/types';
import type { Slice } from '../../survey/slice/slice';
import { HELPER_STEPS, LAUNCHING_STEPS, STEPS_FOR_ALL_CALLS } from '../budgets';
import type { Observation } from '../findings/observation';
import { type Machine } from '../machine';
import { escape, forgetShared } from '../memory/forgetting';
import { withDoubt } from '../paths/assumptions';
import type { Outcome } from '../paths/journal';
import type { OptInRequest } from '../paths/opt-in-requests';
import { hasEscaped, type State } from '../paths/state';
import { originFrom } from '../values/arithmetic';
import { retraced, tracesOf, tracesOfAll } from '../values/provenance';
import { signature } from '../values/signature';
import { isKnownInt, lost, type Passed, type Value } from '../values/values';
import { contextOf } from './call-context';

const RUNS_BEFORE_SKIPPING = 2;
const LONG_RUN_STEPS = 40;
const COSTLY_RUN_STEPS = 600;
const MANY_CALLS = 16;

const isBlind = (args: readonly Passed[]): boolean =>
  args.length > 0 &&
  args.every(
    ({ value }) =>
      value.kind === 'function' ||
      ((value.kind === 'opaque' || value.kind === 'int') && signature(value, false) === ''),
  );

/** It holds no constant, and no number that is computed from the arguments in a way that a formula could show. */
const isVague = (value: Value): boolean =>
  tracesOf(value).every((trace) => trace.value === null) &&
  value.kind !== 'function' &&
  (value.kind !== 'int' || chainOf(value.trace).at(-1)?.kind === 'input');

function tellsNothing(outcomes: readonly Outcome<Value>[]): boolean {
  const results = new Set(outcomes.map(({ value }) => signature(value, false)));
  const isPredicate = outcomes.every(({ value }) => value.type === BOOL);
  return isPredicate ? results.size > 1 || results.has('') : outcomes.every(({ value }) => isVague(value));
}

function constantsKey(instance: FunctionInstance, args: readonly Passed[]): string | undefined {
  const { declaration } = instance;
  const isPure =
    declaration.specifiers.has('constexpr') &&
    declaration.parameters.every(({ type }) => type.kind !== 'reference-type');
  if (!isPure || !args.every(({ value }) => isKnownInt(value))) return undefined;
  return [keyOfInstance(instance), ...args.map(({ value }) => signature(value, false))].join();
}

interface CostlyRun {
  readonly observations: readonly Observation[];
  readonly requests: readonly OptInRequest[];
}

interface History {
  calls: number;
  steps: number;
  /** The runs with unknown arguments, for each slice. */
  readonly blindCalls: Map<Slice | undefined, number>;
  /** Every run with unknown arguments was long, wrote nothing and gave no constant. */
  fruitless: boolean;
  /** Some run made a call that is not followed. */
  disturbs: boolean;
  /** Some run went on only under a condition. */
  guards: boolean;
  readonly costlyRuns: Map<string, CostlyRun>;
  /** What a `constexpr` function gave for constant arguments. */
  readonly results: Map<string, Value>;
}

/** What calls have cost and yielded so far, so that those which tell nothing new are not run over and over. */
export class CallHistory {
  private readonly histories = new Map<FunctionDeclaration, History>();

  /** Many long runs of one function. Short ones are never stopped, however many there are. */
  isExhausted(declaration: FunctionDeclaration, launches: boolean): boolean {
    const { calls = 0, steps = 0 } = this.histories.get(declaration) ?? {};
    if (steps / calls <= COSTLY_RUN_STEPS) return false;
    return launches
      ? (calls >= MANY_CALLS && steps > STEPS_FOR_ALL_CALLS) || steps > 2 * LAUNCHING_STEPS
      : steps > HELPER_STEPS;
  }

  charge(declaration: FunctionDeclaration, steps: number): History {
    const history = this.histories.get(declaration) ?? {
      calls: 0,
      steps: 0,
      blindCalls: new Map<Slice | undefined, number>(),
      fruitless: true,
      disturbs: false,
      guards: false,
      costlyRuns: new Map<string, CostlyRun>(),
      results: new Map<string, Value>(),
    };
    this.histories.set(declaration, history);
    history.calls++;
    history.steps += steps;
    return history;
  }

  /** Stands in for a helper whose earlier runs tell what this one would give. */
  recall(m: Machine, instance: FunctionInstance, slice: Slice | undefined, args: readonly Passed[]): Value | undefined {
    const { declaration, scope } = instance;
    const history = this.histories.get(declaration);
    if (!history) return undefined;
    const traces = tracesOfAll(args.map(({ value }) => value));
    const known = history.results.size > 0 ? history.results.get(constantsKey(instance, args) ?? '') : undefined;
    if (known)
      return retraced(known, ({ value }) => ({ kind: 'operation', operator: 'other', operands: traces, value }));
    if (
      declaration.template ||
      !history.fruitless ||
      (history.blindCalls.get(slice) ?? 0) < RUNS_BEFORE_SKIPPING ||
      !isBlind(args)
    )
      return undefined;
    const name = lastName(declaration.name);
    const result = declaration.result ? resolveType(declaration.result, scope) : UNKNOWN;
    if (history.disturbs) {
      for (const { value } of args) escape(m, value);
      forgetShared(m, `\`${name}\``);
    }
    m.state = withDoubt(m.state, result === VOID && history.guards ? traces : []);
    const { why } = originFrom(traces, `\`${name}\` computes it at run time`);
    return m.unknown(lost(`${name}(…)`, why), result === AUTO ? UNKNOWN : result, traces);
  }

  /** True if a long run in the same context has been made, whose launches then stand for this call's. */
  repeatsCostlyRun(m: Machine, instance: FunctionInstance, args: readonly Value[]): boolean {
    const runs = this.histories.get(instance.declaration)?.costlyRuns;
    const run = runs?.size ? runs.get(contextOf(m, instance, args)) : undefined;
    const { observations, optInRequests } = m.findings;
    const [first] = run?.observations ?? [];
    // A loop may have taken them back since.
    if (run && first && observations.lastIndexOf(first) < 0) observations.push(...run.observations);
    if (first) m.runLog?.noteStandIn(m, instance.declaration, first);
    if (run) optInRequests.push(...run.requests.filter((request) => !optInRequests.includes(request)));
    return run !== undefined;
  }

  /** Makes a run and remembers it. `self` is the object of a method. */
  record(
    m: Machine,
    instance: FunctionInstance,
    slice: Slice | undefined,
    args: readonly Passed[],
    self: Value | undefined,
    run: () => Outcome<Value>[],
  ): Outcome<Value>[] {
    const { observations, optInRequests } = m.findings;
    const { state: start, steps: stepsBefore } = m;
    const [observed, requested] = [observations.length, optInRequests.length];
    const outcomes = run();
    const steps = m.steps - stepsBefore;
    const history = this.charge(instance.declaration, steps);
    const keepsCaller = ({ state }: Outcome<Value>): boolean =>
      state.cells.every((cell, slot) => signature(cell.value, false) === '' || cell === start.cells[slot]);
    const [only] = outcomes;
    const key =
      steps > LONG_RUN_STEPS && only && outcomes.length === 1 && only.state.assumptions === start.assumptions
        ? constantsKey(instance, args)
        : undefined;
    if (key !== undefined && only && !self && tracesOf(only.value).every(({ value }) => value !== null))
      history.results.set(key, only.value);
    if (isBlind(args)) {
      history.disturbs ||= outcomes.some(
        ({ state }) => state.heapEpoch !== start.heapEpoch || state.globalEpoch !== start.globalEpoch,
      );
      history.guards ||= outcomes.some(({ state }) => state.assumptions.length > start.assumptions.length);
      history.blindCalls.set(slice, (history.blindCalls.get(slice) ?? 0) + 1);
      history.fruitless &&=
        steps > LONG_RUN_STEPS &&
        outcomes.length > 0 &&
        outcomes.every(({ state }) => writesNothing(start, state)) &&
        tellsNothing(outcomes);
    }
    if (
      steps > COSTLY_RUN_STEPS &&
      observations.length > observed &&
      outcomes.length > 0 &&
      outcomes.every(keepsCaller)
    ) {
      const context = contextOf(m, instance, [...args.map(({ value }) => value), ...(self ? [self] : [])]);
      history.costlyRuns.set(context, {
        observations: observations.slice(observed),
        requests: optInRequests.slice(requested),
      });
    }
    return outcomes;
  }
}

const writesNothing = (before: State, after: State): boolean =>
  after.globals.size <= before.globals.size &&
  after.cells.every((cell, slot) => cell === before.cells[slot] || hasEscaped(after, cell.local));
