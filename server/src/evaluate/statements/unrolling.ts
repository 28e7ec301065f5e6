import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { mentionsAny, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { assignedIn } from '../../survey/writes';
import { HELPER_ITERATIONS, LAUNCHING_ITERATIONS, PLENTY_OF_STATES } from '../budgets';
import { constantOn } from '../expressions/expressions';
import { constantSizesOf } from '../findings/observation';
import type { Frame } from '../frame';
import type { Machine } from '../machine';
import type { State } from '../paths/state';
import { signature } from '../values/signature';
import { NOTHING } from '../values/values';
import type { Loop } from './loop-guards';
import type { States } from './statements';

const SHORT_LOOP_TRIPS = 12;
const JUMPS: ReadonlySet<string> = new Set(['return', 'break', 'goto']);

/** How far the two sides of `i < n` are apart: `unknown` if one is no constant, undefined for another condition. */
function distanceOf(m: Machine, { condition }: Loop, env: Environment, state: State): bigint | 'unknown' | undefined {
  if (condition?.kind !== 'binary' || !/^([<>]=?|!=)$/.test(condition.operator)) return undefined;
  if (!condition.left.isPlain || !condition.right.isPlain) return undefined;
  const [left, right] = [condition.left, condition.right].map((side) => constantOn(m, state, side, env)?.operand);
  return left === undefined || right === undefined ? 'unknown' : right - left;
}

/** What `i++` or `i += k` adds or takes away. */
function strideOf(m: Machine, { step }: Loop, env: Environment, state: State): bigint | undefined {
  if (step?.kind === 'update') return 1n;
  const adds = step?.kind === 'assign' && (step.operator === '+' || step.operator === '-');
  return adds && step.value.isPlain ? constantOn(m, state, step.value, env)?.operand : undefined;
}

/** Decides for how long a loop is run one iteration at a time: while that tells something that widening would not. */
export class Unrolling {
  private readonly launches: boolean;
  /** How often `for (…; i < n; i += k)` runs, roughly. */
  private readonly trips: number | undefined;
  private readonly hasUnknownBound: boolean;
  private readonly isLong: boolean;
  /** Its body does not name its counter. */
  private readonly countsOnly: boolean;
  private limit: number;
  private iterations = 0;
  private lastLaunched: string | undefined;

  constructor(
    private readonly m: Machine,
    private readonly loop: Loop,
    env: Environment,
    first: State | undefined,
    /** The slot from which the variables are the loop's own. */
    private readonly firstOwn: number,
  ) {
    const launches = (this.launches = m.index.launches(loop.source));
    const stride = first && strideOf(m, loop, env, first);
    const distance = first && stride ? distanceOf(m, loop, env, first) : undefined;
    const trips = stride && typeof distance === 'bigint' ? Math.abs(Number(distance / stride)) : undefined;
    this.trips = trips;
    this.hasUnknownBound = distance === 'unknown';
    const named = mentionsOf(loop.body.source);
    this.isLong = trips === undefined || trips > SHORT_LOOP_TRIPS;
    this.countsOnly = trips !== undefined && !first?.cells.slice(firstOwn).some(({ local }) => named.has(local.name));
    this.limit = launches ? LAUNCHING_ITERATIONS : HELPER_ITERATIONS;
    if (!first || trips === undefined) return;
    if (trips > this.limit) this.limit = launches ? 1 : 0;
    if (!launches && trips > 2 && !this.isWorthwhile(env, first)) this.limit = 0;
  }

  get isOver(): boolean {
    return this.iterations >= this.limit;
  }

  /** Runs one iteration, and judges by it whether to run the next. */
  iterate(frame: Frame, entering: States, advance: (states: States) => States): States {
    const { m, loop, launches, trips, isLong } = this;
    const { observations } = m.findings;
    const [jumps, observed] = [frame.breaks.length + frame.returns.length, observations.length];
    const states = advance(entering);

    const isEndless = loop.condition?.kind !== 'binary' || (trips === undefined && !loop.step);
    const leftEarly = isEndless && frame.breaks.length + frame.returns.length > jumps;
    const launched = constantSizesOf(observations.slice(observed));
    const repeats = launched === this.lastLaunched && launched !== '' && isLong;
    const multiplies = states.length > entering.length;
    const [before, after] = [entering[0], states[0]];
    const isIdle = before && after && (multiplies ? !launches && isLong : !this.gainedConstant(before, after));
    // With no number of trips in sight, a loop that can be left may be searching a table.
    const isNoSearch =
      trips !== undefined || (this.iterations >= SHORT_LOOP_TRIPS && !mentionsAny(loop.body.source, JUMPS));
    // Such a loop is decided only by its body's tests of the bound, which make a path for each number of trips.
    const spreads = this.hasUnknownBound && multiplies && entering.length > PLENTY_OF_STATES;
    if (leftEarly || repeats || spreads || (isIdle && (this.countsOnly || (!launches && isLong && isNoSearch))))
      this.limit = 0;
    this.lastLaunched = launched;
    this.iterations++;
    return states;
  }

  /** Whether running each iteration could tell more than forgetting what the loop writes. */
  private isWorthwhile(env: Environment, state: State): boolean {
    return [...mentionsOf(this.loop.source)].some((name) => {
      const entity = env.lookUp(name, this.loop.body);
      if (entity?.kind !== 'local') return name === 'return' || entity?.kind === 'field';
      const value = entity.constant || entity.slot >= this.firstOwn ? undefined : state.cells[entity.slot]?.value;
      if (value?.kind === 'int' || value?.kind === 'float') return assignedIn(this.loop.source).has(name);
      return value !== undefined && value.kind !== 'opaque';
    });
  }

  /** Whether an iteration gave a new constant to anything but the loop's own variables. */
  private gainedConstant(before: State, after: State): boolean {
    if (after.globals !== before.globals) return true;
    return after.cells.slice(0, this.firstOwn).some(({ value }, slot) => {
      const old = before.cells[slot]?.value ?? NOTHING;
      return value !== old && ![signature(old, false), ''].includes(signature(value, false));
    });
  }
}
