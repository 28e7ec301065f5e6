/** What the caller gives an example's `run`: each number, and the length of each buffer. */
export interface Input {
  readonly count: number;
  readonly elements: number;
}

export const ORDINARY: Input = { count: 1000, elements: 2 ** 17 };

export type Fate = 'is refused' | 'makes an invalid access' | 'runs clean';

/** A small program with a function `run` that launches once. */
export interface Example {
  readonly title: string;
  readonly file: 'example.cu' | 'example.py';
  readonly source: string;
  readonly input?: Input;
  /** What must happen on a GPU for which the linter finds no error. By default it runs clean. */
  readonly fate?: Fate;
  /** Why the linter is known to differ from the runtime here. */
  readonly knownDifference?: string | undefined;
  /** The code of the rule on whose page it stands. Only these run under compute-sanitizer too. */
  readonly page?: string;
}
