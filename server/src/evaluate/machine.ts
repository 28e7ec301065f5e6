import { spanOf } from '../frontend/cpp/locate';
import { HostCode } from '../frontend/cpp/lower/host/host-code';
import { formatCount } from '../gpu/format';
import type { TokenRange } from '../source/token';
import { hostLibraryOf } from '../survey/host-library';
import type { Survey } from '../survey/survey';
import type { UnitIndex } from '../survey/unit-index';
import type { Entry } from './entry';
import type { Findings } from './findings/findings';
import type { Frame } from './frame';
import { InitialValues } from './initial-values';
import type { Memory, Statics } from './memory/context';
import { Paths } from './paths/paths';
import { INITIAL_STATE, type State } from './paths/state';
import type { EvaluationRequest } from './request';
import type { Services } from './services';
import { SummaryCache } from './summary-cache';
import type { Value } from './values/values';

/** Where in a unit's code the current path is. Only what walks the syntax sees it. */
export class Machine extends Paths implements Memory {
  readonly index: UnitIndex;
  readonly code: HostCode;
  readonly statics: Statics;
  readonly initialValues = new InitialValues();
  summaries = new SummaryCache();
  entry: Entry = { kind: 'root', uncalled: false };
  frame: Frame | undefined;
  /** The pointer `this`. */
  self: Value | undefined;
  /** Where a thrown path goes; undefined outside any `try`. */
  thrown: State[] | undefined;
  /** Calls whose body was not run, and among them those that are not to a known library. */
  unseenCalls = 0;
  unfollowedCalls = 0;
  /** Readings of a global whose value depends on the path. */
  globalReads = 0;

  constructor(
    readonly request: EvaluationRequest,
    readonly survey: Survey,
    public findings: Findings,
    readonly services: Services,
  ) {
    super(() => request.throwIfCancelled());
    this.index = survey.index;
    this.code = new HostCode(hostLibraryOf(this.index));
    this.statics = services.statics;
  }

  get entryStart(): number {
    return this.entry.firstStep ?? 0;
  }

  /** Runs work that belongs to no path, and whose result is kept for later. */
  apart<T>(run: () => T): T {
    const { frame, self, thrown } = this;
    this.frame = this.self = this.thrown = undefined;
    try {
      return this.unjournaled(() => {
        this.state = INITIAL_STATE;
        return run();
      });
    } finally {
      this.frame = frame;
      this.self = self;
      this.thrown = thrown;
    }
  }

  withSelf<T>(self: Value | undefined, run: () => T): T {
    const outer = this.self;
    this.self = self;
    try {
      return run();
    } finally {
      this.self = outer;
    }
  }

  checkpoint(): () => void {
    const { frame, thrown, findings } = this;
    const lists = [frame?.returns, frame?.gotos, frame?.breaks, thrown, findings.observations, findings.optInRequests];
    const lengths = lists.map((items) => items?.length ?? 0);
    return () => lists.forEach((items, i) => items?.splice(lengths[i] ?? 0));
  }

  /** Only code that launches earns a note; elsewhere the unknown values say why. */
  noteOutOfBudget(code: TokenRange, subject: string, steps: number): void {
    if (!this.index.launches(code)) return;
    const message = `${subject} was cut short at the evaluation limit of ${formatCount(steps)} steps, so some of its launch sizes are unknown.`;
    this.findings.notes.set(code, { span: spanOf(code), message });
  }
}
