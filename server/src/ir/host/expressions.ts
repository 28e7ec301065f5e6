// What host code computes. Its own variables are resolved, and its idioms are recognised.
import type { Language } from './language';
import type { BinaryOperator } from './operators';
import type { Statement } from './statements';
import type { Code, Reference, Variable } from './variables';

export interface Node<L extends Language, Source = L['expression']> extends Code<Source> {
  /** It has no call, assignment or choice, so evaluating it needlessly does no harm. */
  readonly isPlain: boolean;
  /** Set where it is the whole body of a macro. */
  readonly macro: L['label'] | undefined;
}

export type Named<L extends Language> =
  | (Node<L, L['name']> & { readonly kind: 'variable'; readonly variable: Variable })
  | (Node<L, L['name']> & { readonly kind: 'name'; readonly reference: Reference<L['name']> });

export interface Member<L extends Language> {
  readonly object: Expression<L>;
  /** `object` points at it. */
  readonly isIndirect: boolean;
  readonly name: string;
  readonly typeArguments: Reference<L['typeArguments']> | undefined;
}

export interface Callee<L extends Language> {
  readonly target: Named<L>;
  readonly name: string;
  readonly qualifier: string | undefined;
  /** The types of the arguments may lead to more functions of its name. */
  readonly isOpen: boolean;
  readonly typeArguments: Reference<L['typeArguments']> | undefined;
  /** With those of its qualifiers. */
  readonly allTypeArguments: Reference<L['typeArguments']> | undefined;
  /** The plain expressions among its own. */
  readonly numbers: readonly Expression<L>[];
}

export type Initialiser<L extends Language> =
  | { readonly kind: 'value'; readonly value: Expression<L> }
  | { readonly kind: 'arguments'; readonly args: readonly Expression<L>[] };

/** For numbers, it says in one value what the expression that has it says in two paths. */
export type Idiom<L extends Language> =
  | { readonly kind: 'min' | 'max'; readonly left: Expression<L>; readonly right: Expression<L> }
  /** A quotient, and one more if that leaves a remainder. */
  | { readonly kind: 'round-up'; readonly quotient: Binary<L> }
  /** `p ? p->n : 0`. */
  | { readonly kind: 'or-zero'; readonly pointer: Expression<L>; readonly value: Expression<L> };

export interface Binary<L extends Language> extends Node<L> {
  readonly kind: 'binary';
  readonly operator: BinaryOperator;
  readonly left: Expression<L>;
  readonly right: Expression<L>;
  readonly idiom: Idiom<L> | undefined;
  /** The left side can be written through the result. */
  readonly makesView: boolean;
}

export interface Capture<L extends Language> {
  readonly byReference: boolean;
  readonly init: Expression<L> | undefined;
}

export interface Launch<L extends Language> extends Node<L, L['launch']> {
  readonly kind: 'launch';
  readonly kernel: Expression<L>;
  /** The plain expressions among the kernel's template arguments. */
  readonly numbers: readonly Expression<L>[];
  /** The grid, the block, the shared bytes and the stream, as far as they are given. */
  readonly config: readonly Expression<L>[];
  readonly args: readonly Expression<L>[];
}

type Of<L extends Language, Kind, Fields = unknown, Source = L['expression']> = Node<L, Source> & {
  readonly kind: Kind;
} & Readonly<Fields>;

export type Place<L extends Language> =
  | Named<L>
  | Of<L, 'member', { member: Member<L> }>
  | Of<L, 'element', { object: Expression<L>; index: Expression<L> }>
  | Of<L, 'pointee', { pointer: Expression<L> }>;

export type Expression<L extends Language> =
  | Place<L>
  | Binary<L>
  | Launch<L>
  /** `isSpelled`: its text is a number, which a fix could replace. */
  | Of<L, 'integer', { value: bigint; type: L['integerType']; isSpelled: boolean }>
  | Of<L, 'float', { value: number; type: L['floatType'] }>
  /** Any other literal. It may be a number that the function `converter` gives a meaning. */
  | Of<L, 'literal', { text: string; converter: { readonly name: string; readonly value: bigint } | undefined }>
  | Of<L, 'string'>
  | Of<L, 'null'>
  | Of<L, 'self'>
  | Of<L, 'address', { operand: Expression<L> }>
  | Of<L, 'unary', { operator: '+' | '-' | '!' | '~'; operand: Expression<L> }>
  | Of<L, 'logical', { operator: '&&' | '||'; left: Expression<L>; right: Expression<L> }>
  | Of<
      L,
      'choice',
      { condition: Expression<L>; then: Expression<L>; otherwise: Expression<L>; idiom: Idiom<L> | undefined }
    >
  | Of<L, 'sequence', { left: Expression<L>; right: Expression<L> }>
  /** `parts`: the target stands for these places, which each get one element. Undefined drops that element. */
  | Of<
      L,
      'assign',
      {
        operator: BinaryOperator | undefined;
        target: Expression<L>;
        value: Expression<L>;
        parts: readonly (Expression<L> | undefined)[] | undefined;
      }
    >
  | Of<L, 'update', { operator: '++' | '--'; givesNew: boolean; target: Expression<L> }>
  /** `isChecked`: it gives null unless the object has that type. */
  | Of<L, 'convert', { type: Reference<L['type']>; operand: Expression<L>; isChecked: boolean }>
  | Of<L, 'construct', { type: Reference<L['type']>; init: Initialiser<L> }>
  | Of<L, 'allocate', { type: Reference<L['type']>; init: Initialiser<L> | undefined }>
  | Of<L, 'release', { operand: Expression<L> }>
  /** `hasGap`: some of its items are in a file that was not found. */
  | Of<
      L,
      'list',
      { items: readonly { readonly designator: string | undefined; readonly value: Expression<L> }[]; hasGap: boolean }
    >
  /** Of a type, or of an operand that is not run. `count` is the length of a pack. */
  | Of<
      L,
      'measure',
      { of: 'size' | 'alignment' | 'count'; type: Reference<L['type']> | undefined; operand: Expression<L> | undefined }
    >
  | Of<L, 'call', { callee: Callee<L>; args: readonly Expression<L>[] }, L['call']>
  | Of<L, 'method-call', { method: Member<L>; args: readonly Expression<L>[] }, L['call']>
  | Of<L, 'indirect-call', { target: Expression<L>; args: readonly Expression<L>[] }, L['call']>
  /** `names` are all that its body has. Each that is a local and not among `captures` is taken as `byReference` says. */
  | Of<
      L,
      'closure',
      {
        names: ReadonlySet<string>;
        captures: ReadonlyMap<string, Capture<L>>;
        byReference: boolean;
        copiesSelf: boolean;
      },
      L['lambda']
    >
  /** Among arguments or items: the pattern, once for each element of the packs among `names`. */
  | Of<L, 'spread', { pattern: Expression<L>; names: ReadonlySet<string>; forwarded: Named<L> | undefined }>
  /** An argument whose paths are joined before the next one is evaluated. */
  | Of<L, 'joined', { operand: Expression<L> }>
  | Of<
      L,
      'fold',
      { operator: BinaryOperator | '&&' | '||' | ','; left: FoldSide<L> | undefined; right: FoldSide<L> | undefined }
    >
  | Of<L, 'statements', { statements: readonly Statement<L>[]; result: Expression<L> | undefined }>
  | Of<L, 'throw', { operand: Expression<L> | undefined }>
  /** Code that was not understood, but for these launches in it. */
  | Of<L, 'unseen', { launches: readonly Launch<L>[] }>;

export interface FoldSide<L extends Language> {
  readonly pattern: Expression<L>;
  readonly names: ReadonlySet<string>;
}
