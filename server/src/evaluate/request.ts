import type { Target } from '../gpu/gpu';
import type { SourceFile } from '../source/source';
import type { ConstantAnswers, ConstantQuestion } from '../domain/compile-time';
import type { Launch } from '../domain/launch';
import type { OuterEdit } from '../frontend/cpp/edits/outer-edits';
import type { InnerEdit, SyntaxNote, Unit } from '../frontend/cpp/unit';
import type { Host } from '../library/host';

/** What the rest of the workspace may do to this unit. Each is asked rarely, and only when the answer matters. */
export interface OtherFiles {
  /** A file outside this unit declares the global `extern`. */
  declareExtern(name: string): boolean;
  /** A file outside this unit names the kernel and sets function attributes. */
  maySetAttributeOf(kernel: string): boolean;
  /** A file outside this unit passes the kernel on or stores it, and so may have a helper set its attributes. */
  handOn(kernel: string): boolean;
}

/** How far the unit is known to be read as its build reads it. */
export interface BuildKnowledge {
  /** A compile database has a command for it. */
  readonly hasCommand: boolean;
  readonly lacksForcedInclude: boolean;
  /** The paths of headers that may be mere namesakes of those meant. */
  readonly doubtfulHeaders: ReadonlySet<string>;
  readonly host: Host;
}

export interface EvaluationRequest {
  readonly unit: Unit;
  readonly build: BuildKnowledge;
  readonly target: Target;
  readonly otherFiles: OtherFiles;
  /** For a unit that was joined with a file that calls it: that file, and the functions that it is there for. */
  readonly caller?: { readonly file: SourceFile; readonly callees: ReadonlySet<string> } | undefined;
  /** Set where a compiler can be asked for constants: what it has said so far. */
  readonly answers?: ConstantAnswers | undefined;
  /** The unit as the device code of a GPU, such as 860, is compiled. Asked only if `unit.readsCudaArch`. */
  devicePass(cudaArch: number): Unit;
  /**
   * Whether this header's launches are wanted even where the unit does not call them. Once a run is enough for each
   * header. The main file's always are.
   */
  coversHeader(file: SourceFile): boolean;
  /** Polled while evaluating; it throws to cancel. */
  throwIfCancelled(): void;
}

export interface Evaluation {
  /** In any file of the unit. */
  readonly launches: readonly Launch[];
  /** Budgets that ran out. */
  readonly notes: readonly SyntaxNote[];
  readonly steps: number;
  /** Where there are `answers`: what a compiler might know of the sizes that are still unknown. */
  readonly questions?: readonly ConstantQuestion[] | undefined;
}

export interface RevisableEvaluation extends Evaluation {
  /**
   * The evaluation after an edit; undefined if that takes the whole unit. Spans outside the new parts still lie in the
   * old text. Each edit is to the unit as it was evaluated, not to the last revision.
   */
  revise(edit: InnerEdit): Evaluation | undefined;
  /** Whether an edit to the unit, or to one of its device passes, changes nothing in it but positions. */
  holdsAfter(edit: OuterEdit): boolean;
}
