import type { Unknown } from '../../domain/terms';
import type { Local } from '../../frontend/cpp/semantics/scope';
import type { State } from './state';

export interface Outcome<T> {
  readonly state: State;
  readonly value: T;
}

interface Fork {
  readonly outcomes: readonly Outcome<unknown>[];
  readonly unknownsBefore: number;
  readonly localsBefore: number;
  taken: number;
}

/** The choices, unknowns and temporaries of one run of an expression, so that the next run can repeat all but the last choice. */
export class Journal {
  readonly forks: Fork[] = [];
  readonly unknowns: Unknown[] = [];
  readonly locals: Local[] = [];
  nextFork = 0;
  nextUnknown = 0;
  nextLocal = 0;

  advance(): boolean {
    this.nextFork = this.nextUnknown = this.nextLocal = 0;
    for (let fork = this.forks.at(-1); fork; fork = this.forks.at(-1)) {
      this.unknowns.length = fork.unknownsBefore;
      this.locals.length = fork.localsBefore;
      if (++fork.taken < fork.outcomes.length) return true;
      this.forks.pop();
    }
    return false;
  }
}
