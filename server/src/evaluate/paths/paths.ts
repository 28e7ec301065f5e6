import type { Facts } from '../../domain/facts';
import { type Origin, type Range, Terms, type Unknown } from '../../domain/terms';
import type { Trace } from '../../domain/trace';
import type { Local } from '../../frontend/cpp/semantics/scope';
import { type IntType, LONG, SIZE, type Type, UNKNOWN, withoutReference } from '../../frontend/cpp/semantics/types';
import { MAX_NESTED_EVALUATIONS, MAX_OUTCOMES } from '../budgets';
import type { Numbers } from '../values/numbers';
import { type Int, type Value, valueOfUnknown } from '../values/values';
import { Journal, type Outcome } from './journal';
import { INITIAL_STATE, newLocal, type State, truncated, withCell } from './state';

/** Thrown as ready-made objects, since a stack trace for each would cost more than the evaluation. */
class Signal extends Error {}
const PATH_ENDED = new Signal('the path has ended');
const OUT_OF_BUDGET = new Signal('the budget is spent');

const CANCEL_POLL_MASK = 0x3ff;
const EPOCH: Origin = { name: '', why: 'epoch', source: 'lost' };

/**
 * Statements run on sets of states. An expression runs on the one current `state`; where it can go several ways it
 * calls `fork`, and `explore` runs it again for each way.
 */
export class Paths implements Numbers {
  readonly terms = new Terms();
  state = INITIAL_STATE;
  steps = 0;
  nesting = 0;
  private deadline = Infinity;
  private journal: Journal | undefined;

  constructor(private readonly throwIfCancelled: () => void) {}

  get facts(): Facts {
    return this.state.facts;
  }

  get stepsLeft(): number {
    return this.deadline - this.steps;
  }

  step(count = 1): void {
    this.steps += count;
    if ((this.steps & CANCEL_POLL_MASK) < count) this.throwIfCancelled();
    if (this.steps > this.deadline || this.nesting > MAX_NESTED_EVALUATIONS) throw OUT_OF_BUDGET;
  }

  /** Runs `otherwise` from the same state if `run` takes too many steps. An enclosing budget may end both. */
  within<T>(steps: number, run: () => T, otherwise: () => T): T {
    const { deadline, state, nesting } = this;
    this.deadline = Math.min(deadline, this.steps + steps);
    try {
      return run();
    } catch (error) {
      if (error !== OUT_OF_BUDGET || this.steps > deadline) throw error;
    } finally {
      this.deadline = deadline;
    }
    this.state = state;
    this.nesting = nesting;
    return otherwise();
  }

  explore<T>(start: State, run: () => T): Outcome<T>[] {
    const { state, journal } = this;
    const own = new Journal();
    const outcomes: Outcome<T>[] = [];
    const { nesting } = this;
    try {
      do {
        if (outcomes.length > MAX_OUTCOMES) throw OUT_OF_BUDGET;
        this.state = start;
        this.journal = own;
        try {
          const value = run();
          outcomes.push({ state: this.state, value });
        } catch (error) {
          if (error !== PATH_ENDED) throw error;
          this.nesting = nesting;
        }
      } while (own.advance());
    } finally {
      this.state = state;
      this.journal = journal;
    }
    return outcomes;
  }

  /** The states after running something on each, for its effects. Its temporaries are dropped. */
  applyTo(states: readonly State[], run: () => unknown): State[] {
    const after: State[] = [];
    for (const start of states)
      for (const { state } of this.explore(start, run)) after.push(truncated(state, start.cells.length));
    return after;
  }

  /** Goes on as one of the outcomes. They are computed once, however often the expression is run. */
  fork<T>(compute: () => readonly Outcome<T>[]): T {
    const { journal } = this;
    if (!journal) throw new Error('fork outside explore');
    let fork = journal.forks[journal.nextFork++];
    if (!fork) {
      fork = {
        outcomes: this.unjournaled(compute),
        unknownsBefore: journal.nextUnknown,
        localsBefore: journal.nextLocal,
        taken: 0,
      };
      journal.forks.push(fork);
    }
    const outcome = fork.outcomes[fork.taken];
    if (!outcome) this.endPath();
    this.state = outcome.state;
    return outcome.value as T;
  }

  /** For work that a repeated run of the expression will not do again. */
  unjournaled<T>(run: () => T): T {
    const { journal, state } = this;
    this.journal = undefined;
    try {
      return run();
    } finally {
      this.journal = journal;
      this.state = state;
    }
  }

  /** Gives up the innermost call, loop or statement, as if its budget had run out. */
  abandon(): never {
    throw OUT_OF_BUDGET;
  }

  endPath(): never {
    throw PATH_ENDED;
  }

  /** A new unknown; the same one when the expression is run again. */
  freshTerm(origin: Origin, type: Type, bounds?: Range): Unknown {
    const { journal } = this;
    const index = journal ? journal.nextUnknown++ : 0;
    const repeated = journal?.unknowns[index];
    if (repeated?.origin.why === origin.why && repeated.type === termType(type)) return repeated;
    const term = this.termFor(origin, type, bounds);
    if (journal) journal.unknowns[index] = term;
    return term;
  }

  /** The unknown that this key has stood for before, else a new one. */
  namedTerm(key: string, type: Type, origin: () => Origin, bounds?: Range): Unknown {
    return this.terms.named(`${key} ${termType(type).name}`, () => this.termFor(origin(), type, bounds));
  }

  /** The unknown that a part of another is: the same one at each reading. `suffix` extends the other's name. */
  derivedTerm(whole: Unknown, key: string | number, type: Type, suffix: string): Unknown {
    const derived = (whole.derived ??= new Map<string | number, Unknown>());
    const known = derived.get(key);
    const typeName = termType(type).name;
    if (known)
      return known.type.name === typeName ? known : this.derivedTerm(whole, `${key} ${typeName}`, type, suffix);

    const { name, why, source, want, isUnseen } = whole.origin;
    const joined = name === 'this' ? suffix.replace(/^\./, '') || name : name + suffix;
    const term = this.termFor(suffix ? { name: joined, why, source, want, isUnseen } : whole.origin, type, undefined);
    term.from = whole.from;
    derived.set(key, term);
    return term;
  }

  private termFor(origin: Origin, type: Type, bounds: Range | undefined): Unknown {
    return this.terms.fresh(origin, termType(type), bounds, withoutReference(type).kind === 'unknown');
  }

  /** A number that no other state of the heap or the globals has. */
  newEpoch(): number {
    return this.freshTerm(EPOCH, UNKNOWN).id;
  }

  unknown(origin: Origin, type: Type, from?: readonly Trace[]): Value {
    return valueOfUnknown(this.freshTerm(origin, type), type, from);
  }

  unknownInt(origin: Origin, type: IntType, from: readonly Trace[] = [], bounds?: Range): Int {
    const term = this.freshTerm(origin, type, bounds);
    return { kind: 'int', type, operand: term, trace: { kind: 'input', value: null, term, from } };
  }

  /** Puts a temporary in the current state's next slot. */
  push(name: string, value: Value): Local {
    const { journal } = this;
    const slot = this.state.cells.length;
    const index = journal ? journal.nextLocal++ : 0;
    const repeated = journal?.locals[index];
    const local = repeated?.slot === slot ? repeated : newLocal(name, undefined, slot);
    if (journal) journal.locals[index] = local;
    this.state = withCell(this.state, local, value);
    return local;
  }
}

function termType(type: Type): IntType {
  const own = withoutReference(type);
  return own.kind === 'int' ? own : own.kind === 'pointer' ? SIZE : LONG;
}
