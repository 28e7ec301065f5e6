import type { Trace } from '../../domain/trace';
import type { Call, Declaration, Expression } from '../../frontend/cpp/ast';
import type { SyntaxNote } from '../../frontend/cpp/unit';
import type { TokenRange } from '../../source/token';
import type { Survey } from '../../survey/survey';
import type { UnitIndex } from '../../survey/unit-index';
import type { Losses } from '../memory/context';
import type { OptInAttempt, OptInRequest } from '../paths/opt-in-requests';
import { attemptsWith, type State } from '../paths/state';
import { Verdicts } from '../paths/verdicts';
import type { EvaluationRequest } from '../request';
import { Coverage } from './coverage';
import type { Observation } from './observation';

/** What evaluation comes across. Runs add to it, and it decides nothing on their paths. */
export class Findings implements Losses {
  readonly observations: Observation[] = [];
  readonly optInRequests: OptInRequest[] = [];
  readonly survived = new Set<OptInAttempt>();
  /** The calls out of sight that are taken to launch. */
  readonly guessedLaunches = new Map<Call, { kernel: Expression; owner: Declaration | undefined }>();
  /** The unknowns and the named constants of which the host takes a remainder. */
  readonly remainders = new Set<object>();
  readonly verdicts = new Verdicts();

  constructor(
    readonly coverage = new Coverage(),
    readonly notes = new Map<TokenRange, SyntaxNote>(),
  ) {}

  /** Notes that the program goes on after each opt-in that was refused on this path. */
  noteSurvival(state: State): void {
    for (const attempt of attemptsWith(state, 'refused')) this.survived.add(attempt);
  }
}

/** A unit with what its evaluation has come across. */
export interface EvaluatedUnit {
  readonly request: EvaluationRequest;
  readonly index: UnitIndex;
  readonly survey: Survey;
  readonly findings: Findings;
  /** By value, the expressions that name lookup has had evaluated, such as the arguments of templates. */
  readonly constantTraces: ReadonlyMap<number, ReadonlyMap<object, Trace>>;
}
