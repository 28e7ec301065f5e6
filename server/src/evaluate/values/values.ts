import { BOOL } from '../../domain/integers';
import type { Want } from '../../domain/launch';
import type { Operand, Origin, Term, Unknown } from '../../domain/terms';
import type { Label, Trace } from '../../domain/trace';
import type { Expression, Lambda } from '../../frontend/cpp/ast';
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import type { Functions, Local, Scope, VariableEntity } from '../../frontend/cpp/semantics/scope';
import {
  flattened,
  type FloatType,
  FUNCTION,
  type IntType,
  NULL_POINTER,
  type RecordType,
  type TemplateValue,
  type Type,
  UNKNOWN,
  VOID,
} from '../../frontend/cpp/semantics/types';
import type { TokenRange } from '../../source/token';

export interface Int {
  readonly kind: 'int';
  readonly type: IntType;
  readonly operand: Operand;
  readonly trace: Trace;
}

export type KnownInt = Int & { readonly operand: bigint };

export const isKnownInt = (value: Value): value is KnownInt =>
  value.kind === 'int' && typeof value.operand === 'bigint';

export interface Float {
  readonly kind: 'float';
  readonly type: FloatType;
  /** Its value is the trace's. */
  readonly trace: Trace;
}

/** A struct or an array. Inherited fields stand beside the class's own, and indexes are in decimal. */
export interface Aggregate {
  readonly kind: 'aggregate';
  readonly type: Type;
  readonly parts: ReadonlyMap<string, Value>;
  /** What the parts that are not listed hold. */
  readonly rest: Unknown | 'zero';
  /** It was seen being constructed, so it is of this very class and not of a derived one. */
  readonly constructed?: boolean;
  /** Its constructor has kept or passed on a pointer to it. */
  readonly knowsAddress?: boolean;
}

/** Memory that was seen being allocated. */
export interface Allocation {
  /** On the `host`, only the processor can reach it. */
  readonly space: 'device' | 'host';
  readonly bytes: Int | undefined;
  /** How many bytes into it the pointer is. */
  readonly offset: number;
  readonly node: TokenRange;
}

/** A pointer to memory that is not followed, or an object of an unknown type. */
export interface Opaque {
  readonly kind: 'opaque';
  readonly type: Type;
  readonly term: Unknown;
  readonly trace: Trace;
  readonly allocation?: Allocation | undefined;
  /** The number that the compiler has found it to convert to, as CuTe's `Int<8>` does. */
  readonly number?: Int | undefined;
}

export interface Pointer {
  readonly kind: 'pointer';
  readonly type: Type;
  /** Undefined for the null pointer. */
  readonly place: Place | undefined;
}

export interface FunctionValue {
  readonly kind: 'function';
  readonly type: Type;
  readonly functions: Functions;
  /** Set where only this one can be meant. */
  readonly instance: FunctionInstance | undefined;
}

export interface Closure {
  readonly kind: 'closure';
  readonly type: Type;
  readonly lambda: Lambda;
  readonly scope: Scope;
  /** A capture by reference is a `reference`. */
  readonly captures: ReadonlyMap<string, Value>;
  readonly self: Value | undefined;
}

/** An evaluated expression with the place that it names, so that it can bind a reference. */
export interface Passed {
  readonly value: Value;
  readonly place: Place | undefined;
  readonly node: Expression | undefined;
  /** It stands for all of a pack whose length is not known. */
  readonly open?: boolean;
}

export type Value =
  | Int
  | Float
  | Aggregate
  | Opaque
  | Pointer
  | FunctionValue
  | Closure
  | { readonly kind: 'reference'; readonly type: Type; readonly place: Place }
  /** Braces that have not met their type yet, or the elements of a parameter pack. */
  | {
      readonly kind: 'list';
      readonly type: Type;
      readonly items: readonly (Passed & { readonly designator?: string })[];
    }
  | { readonly kind: 'void'; readonly type: Type };

export type Root =
  | Local
  | VariableEntity
  | { readonly kind: 'heap'; readonly pointer: Unknown; readonly type: Type }
  /** A temporary or a constant, which nothing writes. */
  | { readonly kind: 'value'; readonly value: Value };

/** A field's name, an index, or a run-time index. */
export type Step = string | Term;

export interface Place {
  readonly root: Root;
  readonly path: readonly Step[];
  /** It was reached through something const, so unseen code cannot write it. */
  readonly constant: boolean;
  /** The type that a cast pointer sees, if it is not the type of what is stored. */
  readonly punnedAs?: Type;
  /** The base class that it was reached as, if it is of another. */
  readonly viewedAs?: RecordType | undefined;
  /** The reference parameters that it was passed through, each with the length of `path` at that time. */
  readonly labels?: readonly { readonly label: Label; readonly depth: number }[];
  /** The constant index that led to it, or to what it is part of. */
  readonly pickedBy?: Trace | undefined;
}

/** The prelude's containers keep their elements in this field. */
export const ITEMS = '__items';

export const AXES = ['x', 'y', 'z'] as const;
export const NOTHING: Value = { kind: 'void', type: VOID };
export const NULL: Pointer = { kind: 'pointer', type: NULL_POINTER, place: undefined };

export const constant = (value: bigint, type: IntType, node?: TokenRange): Int => ({
  kind: 'int',
  type,
  operand: value,
  trace: { kind: 'literal', value: Number(value), node },
});

export const truthValue = (truth: boolean): Int => constant(truth ? 1n : 0n, BOOL);
export const passed = (value: Value, node?: Expression): Passed => ({ value, place: undefined, node });
export const placeOfValue = (value: Value): Place => ({ root: { kind: 'value', value }, path: [], constant: true });
export const reference = (place: Place): Value => ({ kind: 'reference', type: UNKNOWN, place });
export const list = (items: readonly Passed[]): Value => ({ kind: 'list', type: UNKNOWN, items });

export const functionValue = (functions: Functions, instance: FunctionInstance | undefined): FunctionValue => ({
  kind: 'function',
  type: FUNCTION,
  functions,
  instance,
});

export const isIndex = (step: Step): boolean => typeof step !== 'string' || (step[0] ?? '') <= '9';

export function suffixOf(step: Step): string {
  if (step === ITEMS) return '';
  return typeof step !== 'string' ? '[…]' : isIndex(step) ? `[${step}]` : `.${step}`;
}

export const withParts = (
  { type, rest, constructed, knowsAddress }: Aggregate,
  parts: Aggregate['parts'],
): Aggregate => ({
  kind: 'aggregate',
  type,
  parts,
  rest,
  constructed,
  knowsAddress,
});

const NO_PARTS: Aggregate['parts'] = new Map();

/** The value of any type that an unknown stands for. */
export function valueOfUnknown(term: Unknown, type: Type, from = term.from): Value {
  const trace: Trace = { kind: 'input', value: null, term, from };
  switch (type.kind) {
    case 'int':
      return { kind: 'int', type, operand: term, trace };
    case 'float':
      return { kind: 'float', type, trace };
    case 'record':
    case 'array':
      return { kind: 'aggregate', type, parts: NO_PARTS, rest: term, constructed: undefined, knowsAddress: undefined };
    case 'reference':
      return valueOfUnknown(term, type.inner, from);
    case 'void':
      return NOTHING;
    default:
      return { kind: 'opaque', type, term, trace, allocation: undefined, number: undefined };
  }
}

export const lost = (name: string, why: string, want?: Want, isUnseen?: boolean): Origin => ({
  name,
  why,
  source: 'lost',
  want,
  isUnseen,
});

/** The functions among template arguments, with those that their own template arguments name. */
export const functionsAmong = (args: readonly TemplateValue[]): Functions[] =>
  flattened(args).flatMap((value) =>
    value.kind === 'entity' && value.entity.kind === 'functions'
      ? [value.entity, ...functionsAmong(value.entity.explicit ?? [])]
      : [],
  );
