// Works a kernel's facts out for one thread of one launch. NaN is a number that is not known.
import { lastPassing } from '../common/bisect';
import { memoised } from '../common/collections';
import { apply, wrapped } from '../ir/device/arithmetic';
import { INDICES, nodesIn, unwrapped, type Axis, type Index, type Term } from '../ir/device/terms';
import type { Loop, Site } from './facts';

export interface Dimensions {
  readonly grid: readonly number[];
  readonly block: readonly number[];
  parameter(path: string): number;
}

export const WARP = 32;

export const threadsIn = (block: readonly number[]): number => block.reduce((product, axis) => product * axis);

const MAX_ITERATIONS = 64;
const MAX_TRIPS = 2 ** 31;

function isOrdering(condition: Term): boolean {
  const test = condition.kind === 'not' ? condition.operand : condition;
  return test.kind === 'operation' && (test.operator === '<' || test.operator === '<=');
}

/** For each counter, whether every iteration adds the same to it. */
const steadyCountersOf = memoised(({ counters }: Loop): boolean[] =>
  counters.map(({ variable, next }) => {
    const sum = unwrapped(next);
    if (sum.kind !== 'operation') return sum === variable;
    const step = nodesIn([sum.right]);
    const adds = sum.operator === '+' || sum.operator === '-';
    return adds && unwrapped(sum.left) === variable && !counters.some((other) => step.has(other.variable));
  }),
);

export class Thread {
  private readonly indices: number[];
  private readonly counters: number[] = [];

  /** It begins as the first of the first block. */
  constructor(readonly launch: Dimensions) {
    this.indices = [0, 0, 0, 0, 0, 0, ...launch.block, ...launch.grid];
  }

  get(index: Index, axis: Axis): number {
    return this.indices[3 * INDICES.indexOf(index) + axis]!;
  }

  set(index: 'thread' | 'block', axis: Axis, value: number): this {
    this.indices[(index === 'thread' ? 0 : 3) + axis] = value;
    return this;
  }

  valueOf(term: Term): number {
    switch (term.kind) {
      case 'constant':
        return term.value;
      case 'unknown':
        return NaN;
      case 'index':
        return this.get(term.index, term.axis);
      case 'parameter':
        return this.launch.parameter(term.path);
      case 'variable':
        return this.counters[term.id] ?? NaN;
      case 'start':
        return 0;
      case 'not':
        return 1 - this.valueOf(term.operand);
      case 'wrap':
        return wrapped(this.valueOf(term.operand), term.bits, term.signed);
      case 'operation':
        return apply(term.operator, this.valueOf(term.left), this.valueOf(term.right));
      case 'choice': {
        const truth = this.valueOf(term.condition);
        return Number.isNaN(truth) ? NaN : this.valueOf(truth === 0 ? term.otherwise : term.then);
      }
    }
  }

  /** 1 if they all hold, 0 if one does not. */
  truthOf(conditions: readonly Term[]): number {
    let truth = 1;
    for (let i = 0; i < conditions.length && truth !== 0; i++)
      truth = apply('and', truth, this.valueOf(conditions[i]!));
    return truth;
  }

  /** Whether it comes to the site in the first iteration of each loop, where it then stands. */
  reaches(site: Site): number {
    for (const loop of site.loops) this.begin(loop);
    return this.truthOf(site.guards);
  }

  /**
   * Stands at the site in each iteration that may come to it, until `visit` gives true. With `ends`, the middle of a
   * steady loop is passed over. False if iterations were left out for another reason.
   */
  visit(site: Site, which: 'all' | 'ends', visit: (isCertain: boolean) => boolean | void): boolean {
    let isComplete = true;
    const iterate = (depth: number): boolean => {
      const loop = site.loops[depth];
      if (!loop) {
        const truth = this.truthOf(site.guards);
        return truth !== 0 && visit(truth === 1) === true;
      }
      this.begin(loop);
      for (let count = 0; !iterate(depth + 1); count++) {
        const repeats = this.truthOf(loop.repeats);
        if (repeats !== 1 || count === MAX_ITERATIONS >> depth) {
          isComplete &&= repeats === 0;
          return false;
        }
        if (which === 'all' || count > 0 || !this.skipToLast(loop)) this.advance(loop);
      }
      return true;
    };
    iterate(0);
    return isComplete;
  }

  private begin({ counters }: Loop): void {
    for (const { variable, start } of counters) this.counters[variable.id] = this.valueOf(start);
  }

  private place({ counters }: Loop, values: readonly number[]): void {
    counters.forEach(({ variable }, i) => (this.counters[variable.id] = values[i]!));
  }

  advance(loop: Loop): void {
    this.place(
      loop,
      loop.counters.map(({ next }) => this.valueOf(next)),
    );
  }

  private skipToLast(loop: Loop): boolean {
    if (!loop.repeats.every(isOrdering)) return false;
    const isSteady = steadyCountersOf(loop);
    const firsts = loop.counters.map(({ variable }) => this.valueOf(variable));
    const steps = loop.counters.map(({ next }, i) => (isSteady[i] ? this.valueOf(next) - firsts[i]! : NaN));
    const repeatsAfter = (trips: number): boolean => {
      this.place(
        loop,
        firsts.map((first, i) => first + trips * steps[i]!),
      );
      return this.truthOf(loop.repeats) === 1;
    };
    let beyond = 1;
    while (beyond < MAX_TRIPS && repeatsAfter(beyond)) beyond *= 8;
    if (beyond > 1 && beyond < MAX_TRIPS) return repeatsAfter(lastPassing(beyond / 8, beyond, repeatsAfter));
    this.place(loop, firsts);
    return false;
  }
}
