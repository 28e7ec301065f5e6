// The interpreter's one state. A way that may not be taken is run and then undone, and where ways meet, each cell that
// they leave differently gets a choice among their values.
import { Facts } from '../domain/facts';
import { BOOL } from '../domain/integers';
import { assuming, hull, onlyValue, rangeOf } from '../domain/ranges';
import type { Operand, Term } from '../domain/terms';
import type { Call, FunctionDefinition } from '../frontend/python/ast';
import type { Span } from '../source/source';
import { merged } from './merge';
import {
  allOf,
  type Assumption,
  assumptionsOf,
  type Decision,
  decisionAmong,
  followedBy,
  leaveNothingOut,
  type Path,
  pathWith,
  START,
} from './paths';
import type { Scope } from './scopes';
import { Session } from './session';
import { formulasBehind } from './subjects';
import { lost, shortText, Unknowns } from './unknowns';
import { type Cell, type Choice, NONE, type Opaque, type Plain, UNBOUND, type Value } from './values';

/** Thrown ready-made, since a stack trace would cost more than the step. */
const PATH_ENDS = new Error('The path ends.');
const OUT_OF_STEPS = new Error('The budget is spent.');

const MAX_TEST_SIZE = 32;
const STEPS_BETWEEN_POLLS = 4096;

interface End {
  readonly path: Path;
  readonly writes: ReadonlyMap<Cell, Value>;
  readonly result: Value;
}

/** Code with several ways to its end: a function, a loop or one round of it, or the arms of a branch. */
export interface Region {
  readonly mark: number;
  readonly start: Path;
  readonly ends: End[];
}

export interface Frame {
  readonly definition: FunctionDefinition | undefined;
  /** Undefined where evaluation begins. */
  readonly call: Call | undefined;
  readonly caller: Frame | undefined;
  readonly depth: number;
}

/** What holds for a stretch of code, and is put back after it. */
export interface Context {
  readonly scope: Scope;
  readonly frame: Frame;
  readonly returnTo?: Region | undefined;
  readonly breakTo?: Region | undefined;
  readonly continueTo?: Region | undefined;
  /** How many times the loops around it repeat it. */
  readonly repeats: number;
  readonly expectsFailure?: boolean;
  readonly capabilityGuard?: string | undefined;
  /** Evaluation began at a function, which others may call at any time. */
  readonly isLate?: boolean;
  /** Statements are run although no path was found to them. For `dead` ones it is known that there is none. */
  readonly forced?: 'missed' | 'dead' | undefined;
  /** Its launches are not noted, since it runs only to give an object or a value. */
  readonly isMuted?: boolean;
}

export class Machine {
  readonly unknowns = new Unknowns();
  path: Path = START;
  context!: Context;
  steps = 0;
  /** Every cell that was ever set, in order. */
  readonly written: Cell[] = [];
  private limit = Infinity;
  private trail: [Cell, Value][] = [];

  constructor(readonly session: Session) {}

  step(): void {
    if (++this.steps > this.limit) throw OUT_OF_STEPS;
    if (this.steps % STEPS_BETWEEN_POLLS === 0) this.session.request.throwIfCancelled();
  }

  /** Later on each call, and later than the id of any term so far. */
  now(): number {
    return this.unknowns.terms.count++;
  }

  cell(name: string, value: Value = UNBOUND, age = this.now()): Cell {
    return { name, value, age };
  }

  set(cell: Cell, value: Value): void {
    if (cell.value === value) return;
    this.trail.push([cell, cell.value]);
    this.written.push(cell);
    cell.value = value;
  }

  with<Result>(changes: Partial<Context>, run: () => Result): Result {
    const outer = this.context;
    this.context = { ...outer, ...changes };
    try {
      return run();
    } finally {
      this.context = outer;
    }
  }

  endPath(): never {
    throw PATH_ENDS;
  }

  /** Whether the path comes to the end of the code. Its writes stay either way. */
  completes(run: () => unknown): boolean {
    try {
      run();
      return true;
    } catch (error) {
      if (error !== PATH_ENDS) throw error;
      return false;
    }
  }

  /** Runs code and takes back all that it did to the state. */
  attempt(run: () => unknown): void {
    const region = this.open();
    this.completes(run);
    this.rewind(region);
  }

  /** Where the code takes more steps than this, it is taken back and `otherwise` stands in. */
  within<Result>(steps: number, run: () => Result, otherwise: () => Result): Result {
    const [outer, region] = [this.limit, this.open()];
    this.limit = Math.min(outer, this.steps + steps);
    try {
      return run();
    } catch (error) {
      if (error !== OUT_OF_STEPS || this.steps > outer) throw error;
    } finally {
      this.limit = outer;
    }
    this.rewind(region);
    return otherwise();
  }

  /** For what happens once and for all, as the import of a module does. It does not count against the caller's steps. */
  apart(context: Context, run: () => void): void {
    const { path, trail, limit, steps, context: outer } = this;
    const { length } = this.written;
    Object.assign(this, { path: START, trail: [], limit: Infinity, context });
    try {
      this.completes(run);
    } finally {
      Object.assign(this, { path, trail, limit: limit + this.steps - steps, context: outer });
      this.written.length = length;
    }
  }

  outcomeOf(test: Operand): boolean | undefined {
    const value = typeof test === 'bigint' ? test : onlyValue(rangeOf(test, this.path.facts));
    return value === undefined ? undefined : value !== 0n;
  }

  assume(test: Operand, truth: boolean, isIncidental = false, picks = false): void {
    const outcome = this.outcomeOf(test);
    if (outcome === truth) return;
    this.path =
      (outcome === undefined && pathWith(this.path, { term: test as Term, truth, isIncidental, picks })) ||
      this.endPath();
  }

  branch(
    test: Operand,
    then: () => Value | void,
    otherwise: () => Value | void,
    isIncidental = false,
    picks = false,
  ): Value {
    const outcome = this.outcomeOf(test);
    if (outcome !== undefined) return (outcome ? then() : otherwise()) ?? NONE;
    const region = this.open();
    for (const truth of [true, false]) {
      this.step();
      this.completes(() => {
        this.assume(test, truth, isIncidental, picks);
        this.note(region, (truth ? then() : otherwise()) ?? NONE);
      });
      this.rewind(region);
    }
    return this.join(region);
  }

  region(run: (region: Region) => Value | void): Value {
    const region = this.open();
    let result: Value = NONE;
    if (this.completes(() => (result = run(region) ?? NONE))) {
      if (region.ends.length === 0) return result;
      this.note(region, result);
    }
    this.rewind(region);
    return this.join(region);
  }

  /** As `return` and `break` do. */
  leave(region: Region | undefined, result: Value = NONE): never {
    if (region) this.note(region, result);
    return this.endPath();
  }

  /** The value with the choices made that the path has decided. */
  resolve(value: Value): Plain | Choice {
    if (value.kind === 'lazy') return this.resolve(value.force());
    const outcome = value.kind === 'choice' ? this.outcomeOf(value.test) : undefined;
    return value.kind === 'choice' && outcome !== undefined
      ? this.resolve(outcome ? value.then : value.otherwise)
      : value;
  }

  /** Goes on with each of the things that the value may be. */
  split(given: Value, use: (value: Plain) => Value | void): Value {
    const value = this.resolve(given);
    if (value.kind !== 'choice') return use(value) ?? NONE;
    return this.branch(
      value.test,
      () => this.split(value.then, use),
      () => this.split(value.otherwise, use),
      false,
      true,
    );
  }

  splitAll(values: readonly Value[], use: (values: Plain[]) => Value | void): Value {
    const own = values.map((value) => this.resolve(value));
    const at = own.findIndex(({ kind }) => kind === 'choice');
    if (at < 0) return use(own as Plain[]) ?? NONE;
    return this.split(own[at]!, (value) => this.splitAll(own.with(at, value), use));
  }

  /** The result of what is not understood. */
  unknown(node: Span, why?: string): Opaque {
    return this.unknowns.opaque(lost(shortText(node), why));
  }

  private open(): Region {
    return { mark: this.trail.length, start: this.path, ends: [] };
  }

  private note(region: Region, result: Value): void {
    const writes = new Map<Cell, Value>();
    for (let i = region.mark; i < this.trail.length; i++) writes.set(this.trail[i]![0], this.trail[i]![0].value);
    region.ends.push({ path: this.path, writes, result });
  }

  private rewind({ mark, start }: Region): void {
    while (this.trail.length > mark) {
      const [cell, value] = this.trail.pop()!;
      cell.value = value;
    }
    this.path = start;
  }

  private asTest(condition: Operand, parts: readonly Assumption[]): Term {
    if (typeof condition !== 'bigint' && condition.size <= MAX_TEST_SIZE) return condition;
    return this.unknowns.flag(
      lost('?', 'the conditions on the way are too many'),
      parts.flatMap(({ term }) => formulasBehind(this.unknowns, term)),
    );
  }

  private join({ ends, start }: Region): Value {
    const [first, second] = ends;
    if (!first) return this.endPath();
    if (!second) {
      first.writes.forEach((value, cell) => this.set(cell, value));
      this.path = first.path;
      return first.result;
    }
    const { terms } = this.unknowns;
    const ways = ends.map((end) => ({ end, assumptions: assumptionsOf(end.path, start) }));
    const decision = decisionAmong(ways, (rest) => this.asTest(allOf(terms, rest), rest));
    const valueOn = (node: Decision<End>, name: string, of: (end: End) => Value): Value =>
      'end' in node
        ? of(node.end)
        : merged(this.unknowns, node.test, valueOn(node.then, name, of), valueOn(node.otherwise, name, of), name);
    for (const cell of new Set(ends.flatMap(({ writes }) => [...writes.keys()])))
      this.set(
        cell,
        valueOn(decision, cell.name, ({ writes }) => writes.get(cell) ?? cell.value),
      );

    if (!leaveNothingOut(ways)) {
      const either = ways
        .map(({ assumptions }) => allOf(terms, assumptions))
        .reduce((a, b) => terms.compound('||', BOOL, a, b));
      const all = ways.flatMap(({ assumptions }) => assumptions);
      const term = this.asTest(either, all);
      const facts = Facts.common(
        ends.map(({ path }) => path.facts),
        hull,
      );
      const isIncidental = ways.every(({ assumptions }) => assumptions.length <= 1 || assumptions.at(-1)!.isIncidental);
      this.path = followedBy(start, { term, truth: true, isIncidental }, assuming(facts, term, true) ?? facts);
    }
    return valueOn(decision, '?', ({ result }) => result);
  }
}
