export interface Progress {
  readonly done: number;
  readonly total: number;
  /** The file that is being worked on. */
  readonly path: string;
}

export interface CheckOptions {
  /** Polled often. What it throws leaves `check`, and the units finished so far stay cached. */
  readonly throwIfCancelled?: () => void;
  readonly onProgress?: (progress: Progress) => void;
  /** For typing in a header: check it through at most this many includers, those with an open buffer first. */
  readonly maxIncluders?: number;
  /** For typing: evaluate again only the functions that an edit concerns, where the rest would go as it did. */
  readonly mayRevise?: boolean;
}

export interface MeasureOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface MeasureResult {
  /** New figures arrived, so `check` has more to say. */
  readonly changed: boolean;
  /** Each with its cause, and each given only once. A file's failure is also in its notes. */
  readonly failures: readonly string[];
}
