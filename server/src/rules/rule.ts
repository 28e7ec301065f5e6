import type { Gpu } from '../gpu/gpu';
import type { SourceFile, Span } from '../source/source';
import type { Config, Kernel, Launch, Size } from '../domain/launch';

export type Severity = 'hint' | 'info' | 'warning' | 'error';
export type RuleLevel = Severity | 'off';

/** Replaces the span; an empty span inserts. */
export interface Edit {
  readonly span: Span;
  readonly text: string;
}

export interface Fix {
  readonly title: string;
  /** It cannot change a working program. */
  readonly safe: boolean;
  /** They do not overlap. The fix is offered only on a finding in the one file that holds them all. */
  readonly edits: readonly Edit[];
}

export interface Related {
  readonly span: Span;
  readonly message: string;
}

/** Findings of one rule that agree in both have one cause. */
export interface Cause {
  readonly span: Span;
  readonly about: string;
}

export interface Finding {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  readonly span: Span;
  readonly related: readonly Related[];
  readonly fixes: readonly Fix[];
  /** Equal for the findings of one launch that say the same thing about other configurations. */
  readonly key: string;
  readonly cause: Cause;
  /** Another finding of this launch says the same: JSON lists both, people see one. */
  readonly folded: boolean;
}

/** What the compiler measured for one instantiation on one GPU. */
export interface Resources {
  readonly registers: number;
  readonly staticShared: number;
  readonly barriers: number;
  readonly spillStores: number;
  readonly spillLoads: number;
  /** The build passes `-G`. */
  readonly isDebug: boolean;
  /** Why the build's own figures may differ, as a clause. */
  readonly doubt?: string | undefined;
}

/** Undefined when the kernel is unmeasured on that GPU, or the figures are stale. */
export type Measured = (kernel: Kernel, gpu: Gpu) => Resources | undefined;

/** Why a kernel compiles only for a newer GPU than the target. */
export interface Refusal {
  /** nvcc's own words. */
  readonly error: string;
  /** The line that they are about. */
  readonly span: Span | undefined;
  /** An architecture for which it compiles. */
  readonly newer: string;
}

export type Refused = (kernel: Kernel) => Refusal | undefined;

/** The text around a launch, in which a fix looks for the other uses of what it edits. */
export interface Surroundings {
  /** The main files of the units that hold the launch. */
  readonly mains: readonly SourceFile[];
  /** All that those units may read, in any branch of an `#if`. */
  files(): readonly SourceFile[];
  /** Whether another file may include this one. */
  isShared(file: SourceFile): boolean;
  /** Whether only a search of the workspace led to this header, so that the build may use another. */
  isGuessed(file: SourceFile): boolean;
}

/** What a rule looks at: one way in which a launch runs. */
export interface Subject {
  readonly launch: Launch;
  readonly config: Config;
  /** The GPUs that the program may run on. */
  readonly gpus: readonly Gpu[];
  readonly measured: Measured;
  readonly refused?: Refused | undefined;
  readonly surroundings: Surroundings;
}

/** What a rule found, before it is given a severity and merged with those of the launch's other configurations. */
export interface Fault {
  readonly span: Span;
  readonly message: string;
  /** The guilty sizes. Their constants and callers become related locations. */
  readonly sizes: readonly Size[];
  readonly related?: readonly Related[];
  /** Tells apart the faults of one rule that may share a span, as all the sizes of a launch in a macro do. */
  readonly about?: string;
  /** The place to mend, where it is not that of the guilty sizes. Findings that share it are shown once. */
  readonly cause?: Span | undefined;
  readonly fixes?: readonly Fix[];
}

interface RuleDocs {
  /** One sentence. */
  readonly summary: string;
  readonly why: string;
  /** What the user sees when the program runs. */
  readonly atRunTime: string;
  /** Whole programs, of which the first draws this finding and the second draws none. A rule for Python alone has neither. */
  readonly bad?: string;
  readonly good?: string;
  readonly python?: { readonly bad: string; readonly good: string };
  /** The target of the examples. */
  readonly gpu: string;
  readonly needsNvcc?: boolean;
  /** The examples compile only with PyTorch's headers. */
  readonly needsTorch?: boolean;
  /** What the quick fixes do, and whether they are safe. */
  readonly fix?: string;
  readonly turnOff: string;
}

export interface Rule {
  readonly code: string;
  readonly defaultLevel: RuleLevel;
  readonly docs: RuleDocs;
  /**
   * `limit`: the launch cannot start. `mistake`: the source does not say what was meant, whether or not it starts.
   * `running`: matters only for a launch that can start. `coverage`: about what is known, so no doubt excuses it.
   */
  readonly kind: 'limit' | 'mistake' | 'running' | 'coverage';
  /** When that rule fires on the same range it says the same, and people are shown only that one. */
  readonly foldsInto?: string;
  /** When that rule fires, this one is a consequence of it and is left out. */
  readonly replacedBy?: string;
  check(subject: Subject): readonly Fault[];
}
