interface Run<T> {
  readonly key: string;
  readonly controller: AbortController;
  readonly result: Promise<T | undefined>;
  waiting: number;
}

/** At most one run in each slot. Equal requests share it; another one supersedes it; it stops when nobody waits. */
export class SharedRuns<T> {
  private readonly runs = new Map<string, Run<T>>();

  /** Undefined when cancelled or superseded. */
  async join(
    slot: string,
    key: string,
    signal: AbortSignal | undefined,
    start: (signal: AbortSignal) => Promise<T | undefined>,
  ): Promise<T | undefined> {
    if (signal?.aborted) return undefined;
    let run = this.runs.get(slot);
    if (run?.key !== key || run.controller.signal.aborted) {
      run?.controller.abort();
      const controller = new AbortController();
      run = { key, controller, result: start(controller.signal), waiting: 0 };
      this.runs.set(slot, run);
    }

    const joined = run;
    const leave = (): void => {
      if (--joined.waiting === 0) joined.controller.abort();
    };
    joined.waiting++;
    signal?.addEventListener('abort', leave);
    try {
      const result = await joined.result;
      return joined.controller.signal.aborted ? undefined : result;
    } finally {
      signal?.removeEventListener('abort', leave);
      if (this.runs.get(slot) === joined) this.runs.delete(slot);
    }
  }
}
