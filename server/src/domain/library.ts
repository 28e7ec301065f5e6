/** The Python library through which a launch goes: what it does about a fault, and its words for things. */
export interface Library {
  readonly name: string;
  /** The exception for a launch that cannot start; undefined if it only returns a code. */
  readonly raises: string | undefined;
  /** By a rule's code, where it is another. */
  readonly raisesFor?: Readonly<Record<string, string>>;
  /** What older releases raise in place of both. */
  readonly raisedFormerly?: string;
  /** It skips an empty launch, or makes it 1. */
  readonly allowsZero: boolean;
  /** How a kernel opts in to more than 48 KiB; undefined if it cannot. */
  readonly optIn: string | undefined;
  /** The statement that does so, if it needs no import, with `KERNEL` and `BYTES` to be filled in. */
  readonly optInCode?: string;
  /** The order of the two, as a clause. */
  readonly order: string;
}
