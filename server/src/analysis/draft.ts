import { evaluateForEditing } from '../evaluate/evaluate';
import type { RevisableEvaluation } from '../evaluate/request';
import type { UnitParser } from '../syntax/unit';
import type { Workspace } from '../workspace/workspace';
import { moveSpans } from './move-spans';
import { type OpenUnit, openUnit, type UnitRequest, type UnitResult } from './unit-result';

/** Each leaves a little behind in the evaluation's tables. */
const MAX_REVISIONS = 50;

/** A unit that is being edited, with its syntax and states kept so that an edit costs only the function that it is in. */
export class Draft {
  private readonly opened: OpenUnit;
  private readonly evaluations: readonly RevisableEvaluation[];
  private revisions = 0;

  constructor(
    workspace: Workspace,
    parser: UnitParser,
    private request: UnitRequest,
  ) {
    this.opened = openUnit(workspace, parser, {
      ...request,
      covers: (header) => this.request.covers(header),
      throwIfCancelled: () => this.request.throwIfCancelled(),
    });
    this.evaluations = this.opened.requests.map(evaluateForEditing);
  }

  /** For the text that was evaluated whole. */
  get result(): UnitResult {
    return this.opened.resultOf(this.evaluations);
  }

  /** For a later text, where all else that `result` rests on still holds. Undefined if it takes the whole unit. */
  revise(request: UnitRequest): UnitResult | undefined {
    const { main } = (this.request = request);
    const edit = this.revisions++ < MAX_REVISIONS ? this.opened.unit.editIn(main) : undefined;
    if (!edit) return undefined;
    const evaluations = this.evaluations.flatMap((evaluation) => evaluation.revise(edit) ?? []);
    if (evaluations.length < this.evaluations.length) return undefined;

    const result = this.opened.resultOf(evaluations);
    const { launches, inactiveLaunches, missingHeaders, notes, files } = result;
    const moved = moveSpans(
      { launches, inactiveLaunches, missingHeaders, notes: [...notes, ...edit.notes] },
      edit,
      main,
    );
    return moved && { ...result, ...moved, main, files: new Map(files).set(main.path, main), isRevision: true };
  }
}
