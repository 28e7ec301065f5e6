import type { Call, FunctionDeclaration, Statement, VariableDeclaration } from '../../frontend/cpp/ast';
import { Effect } from '../../ir/host/statements';
import type { Path, Read, Variable, Write } from './parts';

/** What one argument of a call to the unit's own function does. */
export interface Argument {
  /** Set if it is no more than part of a variable or, with `address`, that part's address. */
  readonly part:
    | { readonly variable: Variable; readonly path: Path; readonly address: boolean; readonly pointer: boolean }
    | undefined;
  readonly reads: Read[];
  readonly writes: Write[];
  /** It is a function, or holds something that outlasts the call. */
  readonly opaque: boolean;
}

/** A call whose reads and writes are found by slicing the callee. */
export interface SlicedCall {
  readonly node: Call;
  readonly overloads: readonly FunctionDeclaration[];
  readonly args: readonly Argument[];
  readonly resultUsed: boolean;
  /** The variable that alone receives the result. */
  receiver?: Variable;
  /** It may end the program over its arguments. */
  mayGuard: boolean;
}

export interface Declared {
  readonly variable: Variable;
  /** Undefined where the variable's type is known only by running the declaration. */
  readonly declaration: VariableDeclaration | undefined;
}

/** What a simple statement does, or the head of one that holds others. */
export class Action {
  readonly reads: Read[] = [];
  readonly writes: Write[] = [];
  /** The writes that are its own assignments and initialisers. */
  readonly targets: Write[] = [];
  /** Every variable that it names, whether or not the value matters. */
  readonly named: Variable[] = [];
  readonly declared: Declared[] = [];
  readonly calls: SlicedCall[] = [];
  /** It runs if any of these has a part in a launch: it may end the program over them, or takes their remainder. */
  readonly watched: Variable[] = [];
  /** It runs if any launch may follow. */
  essential = false;
  launches = false;
  private readonly repeatsFrom: Action | undefined;
  /** The token up to which it may run again: its own end, or that of the outermost loop around it. */
  readonly end: number;
  /** A `stop` never goes on, or is an unseen call that may not. */
  jump: 'stop' | 'return' | 'local' | undefined = undefined;
  /** It branches on something that no evaluation could know, such as an error code. */
  blind = false;
  /** With those of the statements that it holds. */
  effect = Effect.None;
  mayThrow = false;

  constructor(
    readonly index: number,
    readonly statement: Statement,
    readonly parent: Action | undefined,
    /** The innermost `if` around it. */
    readonly branch: Action | undefined,
    /** The innermost loop or `switch` around it. */
    readonly loop: Action | undefined,
  ) {
    const repeats = statement.kind === 'loop' || statement.kind === 'range-loop';
    this.repeatsFrom = parent?.repeatsFrom ?? (repeats ? this : undefined);
    this.end = (this.repeatsFrom ?? this).statement.to;
  }
}

/** A function's statements in source order, each after the one that holds it. */
export interface Outline {
  readonly actions: readonly Action[];
  readonly variables: readonly Variable[];
  readonly parameters: readonly (Variable | undefined)[];
  /** The token after which nothing launches. */
  readonly horizon: number;
  readonly hasGoto: boolean;
  readonly setsAttributes: boolean;
}
