// What a Python expression may stand for.
import type { Formula } from '../domain/formula';
import type { Operand, Term, Unknown } from '../domain/terms';
import type { Call, FunctionDefinition } from '../frontend/python/ast';
import type { Excerpt } from '../source/embedded';
import type { Span } from '../source/source';
import type { KernelObject } from './launching/observations';
import type { Path } from './paths';
import type { Scope } from './scopes';

/** A variable, an attribute, or what a list or a dict holds. Only `Machine.set` changes it. */
export interface Cell {
  readonly name: string;
  value: Value;
  /** When it, or what it is part of, was made. */
  readonly age: number;
  /** Until it is set, an attribute of the class stands in for it. */
  hidesDefault?: boolean;
}

/** The variables of a scope, or the attributes of an object. Each is made when it is first set. */
export class Cells extends Map<string, Cell> {
  constructor(readonly age: number) {
    super();
  }
}

export interface Int {
  readonly kind: 'int';
  /** A `number` may be a float or an array, and `any` may be a tuple too. */
  readonly type: 'int' | 'bool' | 'number' | 'any';
  readonly operand: Operand;
  readonly formula: Formula;
}

export interface Float {
  readonly kind: 'float';
  readonly value: number | null;
  /** It is the first divided by the second. */
  readonly ratio: readonly [Operand, Operand] | undefined;
  readonly formula: Formula;
}

/** Something of which not even the type is known. Used as a number, it is `term`. */
export interface Opaque {
  readonly kind: 'opaque';
  readonly term: Unknown;
  readonly formula: Formula;
  /** For what is imported from outside the workspace: `numpy.zeros`. */
  readonly path?: string | undefined;
}

export interface Text {
  readonly kind: 'text';
  readonly excerpt: Excerpt;
  /** What has been put in that is not known. */
  readonly holes: 'none' | 'numbers' | 'any';
}

export interface Tuple {
  readonly kind: 'tuple';
  readonly items: readonly Value[];
  /** The text of each item, where it is written out. */
  readonly spans?: readonly Span[] | undefined;
}

/** What a dict holds, by `keyOf`. An open one may have other keys too. */
export interface Entries {
  readonly kind: 'entries';
  readonly pairs: ReadonlyMap<string, readonly [Value, Value]>;
  readonly isOpen: boolean;
}

/** Its cell holds a `Tuple` for a list and `Entries` for a dict, or else is opaque. */
export interface Container {
  readonly kind: 'list' | 'dict';
  readonly cell: Cell;
}

export interface ArrayValue {
  readonly kind: 'array';
  readonly shape: readonly Int[];
  readonly itemSize: number | undefined;
  readonly span: Span;
}

export interface Closure {
  readonly kind: 'function';
  readonly definition: FunctionDefinition;
  readonly scope: Scope;
  readonly defaults: ReadonlyMap<string, Value>;
  /** The conditions under which it was made. */
  readonly path: Path;
  /** What its first parameter gets, if it is found in a class. */
  readonly binding: 'method' | 'staticmethod' | 'classmethod' | 'property';
}

export interface ClassValue {
  readonly kind: 'class';
  readonly span: Span;
  readonly scope: Scope;
  readonly bases: readonly Value[];
  /** Of a dataclass or a named tuple. */
  readonly fields: readonly string[] | undefined;
}

export interface Instance {
  readonly kind: 'instance';
  readonly of: ClassValue;
  readonly fields: Cells;
}

/** An object of a library. What it leaves out, or gives undefined for, is unknown. */
export interface Modelled {
  readonly kind: 'modelled';
  call?(args: Arguments): Value | undefined;
  attribute?(name: string, node: Span): Value | undefined;
  item?(index: Passed): Value | undefined;
  store?(name: string, given: Passed): void;
  /** The object whose method it is. */
  readonly owner?: Instance | ClassValue;
  /** Code out of sight has been given it. */
  forget?(): void;
  /** For the models that take it as an argument. */
  readonly kernel?: KernelObject;
  readonly settings?: Arguments;
  readonly range?: readonly [start: Int, stop: Int, step: Int];
  readonly itemSize?: number;
}

/** One value or the other, as a condition that is not known turns out. */
export interface Choice {
  readonly kind: 'choice';
  readonly test: Term;
  readonly then: Value;
  readonly otherwise: Value;
  readonly leaves: number;
}

/** What an import gives, which is read only if it is used. */
export interface Lazy {
  readonly kind: 'lazy';
  force(): Value;
}

export type Plain =
  | Int
  | Float
  | Opaque
  | Text
  | Tuple
  | Entries
  | Container
  | ArrayValue
  | Closure
  | ClassValue
  | Instance
  | Modelled
  | { readonly kind: 'none' }
  | { readonly kind: 'unbound' };

export type Value = Plain | Choice | Lazy;

export interface Passed {
  readonly value: Value;
  readonly node: Span;
  /** The node is a function, and the value what that gave. */
  readonly isResult?: boolean;
}

export interface Arguments {
  readonly call: Call;
  readonly positional: readonly Passed[];
  readonly named: ReadonlyMap<string, Passed>;
  /** What follows a `*` of an unknown length, with that. */
  readonly rest: readonly Value[];
  /** A `**` may hold any keyword. */
  readonly hasMoreNames: boolean;
}

export const NONE: Plain = { kind: 'none' };
export const UNBOUND: Plain = { kind: 'unbound' };

export const tuple = (items: readonly Value[], spans?: readonly Span[]): Tuple => ({ kind: 'tuple', items, spans });

export const callable = (call: (args: Arguments) => Value | undefined): Modelled => ({ kind: 'modelled', call });

/** `meanwhile` answers where the value is needed for its own making. */
export function lazy(compute: () => Value, meanwhile: () => Value): Lazy {
  let value: Value | undefined;
  function force(): Value {
    if (value) return value;
    value = meanwhile();
    return (value = compute());
  }
  return { kind: 'lazy', force };
}

export const integerOf = (value: Value): number | undefined =>
  value.kind === 'int' && typeof value.operand === 'bigint' ? Number(value.operand) : undefined;

export const stringOf = (value: Value): string | undefined =>
  value.kind === 'text' && value.holes === 'none' ? value.excerpt.text : undefined;

/** Equal for equal keys of a dict; undefined if the value is not known. */
export function keyOf(value: Value): string | undefined {
  if (value.kind === 'none') return 'None';
  if (value.kind === 'text') return value.holes === 'none' ? JSON.stringify(value.excerpt.text) : undefined;
  if (value.kind === 'int') return typeof value.operand === 'bigint' ? `${value.operand}` : undefined;
  if (value.kind === 'float') return value.value?.toString();
  const keys = value.kind === 'tuple' ? value.items.map(keyOf) : [undefined];
  return keys.includes(undefined) ? undefined : `(${keys.join()})`;
}

export const valuesOf = ({ positional, named, rest }: Arguments): Value[] => [
  ...[...positional, ...named.values()].map(({ value }) => value),
  ...rest,
];
