// The order in which host code does things. What cannot bear on a launch is left out, and only its effect is kept.
import type { Token, TokenRange } from '../../source/token';
import type { Expression, Initialiser, Named } from './expressions';
import type { Language } from './language';
import type { Code, Reference, Variable } from './variables';

/** What code may change besides the variables that it names. Each level includes those before it. */
export const enum Effect {
  None,
  /** Variables whose address got out. */
  Escaped,
  Heap,
  /** Globals too. */
  Shared,
}

/** A variable that holds a value. */
export interface Slot {
  readonly variable: Variable;
  readonly token: Token | undefined;
  readonly isReadOnly: boolean;
}

export interface TypedSlot<L extends Language> extends Slot {
  readonly type: Reference<L['type']>;
}

export interface Definition<L extends Language> extends Code<L['variable']>, TypedSlot<L> {
  readonly kind: 'variable';
  readonly init: Initialiser<L> | undefined;
  readonly label: L['label'];
  /** `static` outlasts the call, and `external` is another name for a global. */
  readonly storage: 'automatic' | 'static' | 'external' | 'shared';
  readonly isConstant: boolean;
  /** The compiler works its value out. */
  readonly isCompileTime: boolean;
  readonly isVolatile: boolean;
  /** The template that its type names, which may be left to take its arguments from the items of `init`. */
  readonly template: Reference<L['name']> | undefined;
  readonly typeArguments: Reference<L['typeArguments']> | undefined;
}

/** One variable for each part of a value. */
export interface Unpacking<L extends Language> extends Code<L['declaration']> {
  readonly kind: 'unpack';
  readonly parts: readonly (Slot & { readonly token: Token })[];
  readonly byReference: boolean;
  readonly value: Expression<L> | undefined;
}

export type Declaration<L extends Language> =
  | Definition<L>
  | Unpacking<L>
  /** Of types and of other names, which the front end enters. `holdsCode`: it has functions, which are not run here. */
  | (Code<L['declaration']> & {
      readonly kind: 'define';
      readonly variables: readonly Variable[];
      readonly imports: Variable | undefined;
      readonly holdsCode: boolean;
    })
  | (Code<L['declaration']> & { readonly kind: 'unseen' });

/** The last call of a branch reads as if it ended the program, as `die(…)` does. */
export interface Failure {
  readonly name: string;
  readonly call: TokenRange;
  readonly branch: readonly TokenRange[];
}

export interface Branch<L extends Language> {
  readonly body: Statement<L>;
  /** What it does last, if that is to throw or to call a name. */
  readonly ending:
    'throw' | { readonly target: Named<L>; readonly name: string; readonly qualifier: string | undefined } | undefined;
  readonly failure: Failure | undefined;
  /** Its condition, as it is written, can lead here in more than one way. */
  readonly hasAlternatives: boolean;
}

/** One condition of an `if` with its `else if`s. Its source reaches to the end of them all. */
export interface Arm<L extends Language> extends Code<L['statement']> {
  readonly init: Statement<L> | undefined;
  readonly condition: Expression<L>;
  readonly isCompileTime: boolean;
  readonly then: Branch<L>;
}

export interface Handler<L extends Language> {
  readonly exception: TypedSlot<L> | undefined;
  readonly body: Statement<L>;
  readonly catchesAll: boolean;
}

type Of<L extends Language, Kind, Fields = unknown> = Code<L['statement']> & { readonly kind: Kind } & Readonly<Fields>;

export type Statement<L extends Language> =
  | Of<L, 'block', { statements: readonly Statement<L>[] }>
  /** `writesOperands`: its result is dropped, so it may be an operator that is there for what it writes. */
  | Of<L, 'do', { expression: Expression<L>; writesOperands: boolean }>
  | Of<L, 'declare', { declarations: readonly Declaration<L>[] }>
  /** Statements in a row that are left out. The rest still names the variables that are `declared`. */
  | Of<L, 'skip', { declared: readonly TypedSlot<L>[]; effect: Effect; mayThrow: boolean }>
  | Of<L, 'if', { arms: readonly Arm<L>[]; otherwise: Branch<L> | undefined }>
  /** `isFlat`: all its cases stand among `statements`, and could be read. */
  | Of<
      L,
      'switch',
      { init: Statement<L> | undefined; subject: Expression<L>; statements: readonly Statement<L>[]; isFlat: boolean }
    >
  /** With no value, it is the default. */
  | Of<L, 'case', { value: Expression<L> | undefined; failure: Failure | undefined }>
  | Of<
      L,
      'loop',
      {
        init: Statement<L> | undefined;
        condition: Expression<L> | undefined;
        step: Expression<L> | undefined;
        body: Statement<L>;
        bodyFirst: boolean;
      }
    >
  /** A loop that never repeats, as macros are wrapped in. */
  | Of<L, 'once', { body: Statement<L> }>
  | Of<L, 'each', { element: Definition<L> | Unpacking<L>; range: Expression<L>; body: Statement<L> }>
  | Of<L, 'try', { body: Statement<L>; handlers: readonly Handler<L>[] }>
  | Of<L, 'return', { value: Expression<L> | undefined }>
  | Of<L, 'break'>
  | Of<L, 'continue'>
  | Of<L, 'goto', { label: string }>
  /** `repeated`: what a later `goto` to it may run again. */
  | Of<L, 'label', { label: string; repeated: readonly L['statement'][] }>;

/** A function's body, for one list of parameters and one choice of the statements that matter. */
export interface Routine<L extends Language> {
  /** A closure's captures come first. */
  readonly parameters: readonly Variable[];
  readonly result: Reference<L['type']> | undefined;
  /** Of a constructor: what it gives its bases and members. */
  readonly initialisers: readonly { readonly name: L['name']; readonly init: Initialiser<L> }[];
  readonly statements: readonly Statement<L>[];
}
