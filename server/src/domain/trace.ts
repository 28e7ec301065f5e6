import type { Span } from '../source/source';
import type { Expansion, TokenRange } from '../source/token';
import type { FormulaOperator } from './formula';
import type { Term, Unknown } from './terms';

/** A name that a value passes through. */
export interface Label {
  readonly name: string;
  readonly role: 'macro' | 'variable' | 'argument';
  /** The declaring token or `#define`, which all uses of the name share. */
  readonly identity: object;
  readonly at: Span | TokenRange;
  readonly expression: TokenRange | undefined;
  /** For an argument, the call that passes it. */
  readonly call?: TokenRange;
  readonly isTemplateParameter?: boolean;
}

export const labelOfMacro = ({ macro, definition }: Expansion, expression?: TokenRange): Label => ({
  name: macro,
  role: 'macro',
  identity: definition,
  at: definition,
  expression,
});

/** The fields and indexes that lead from a name to one of its numbers; none where the name is the number's own. */
export type Member = readonly (string | Term)[];

export interface NamedTrace {
  readonly kind: 'named';
  readonly value: number | null;
  readonly label: Label;
  readonly member: Member;
  readonly inner: Trace;
  /** The constant index by which it was taken from a table, or the known test that chose it. */
  readonly pickedBy?: Trace | undefined;
  /** It is a mutable variable's first value, and 0 or negative. */
  readonly isInitial?: boolean;
}

/** A type, and the code that names it. */
export interface SpelledType {
  readonly node: TokenRange;
  /** Of its elements, if it has any. */
  readonly name: string;
}

/** Where a value came from. It becomes a `Formula` only if it reaches a launch. */
export type Trace =
  | NamedTrace
  /** `measured`: it is the size of a type. */
  | {
      readonly kind: 'literal';
      readonly value: number;
      readonly node: TokenRange | undefined;
      readonly measured?: SpelledType;
      /** The compiler worked it out from this code. */
      readonly compiledFrom?: readonly TokenRange[];
    }
  /** `from` holds the values that it depends on in some unseen way. */
  | { readonly kind: 'input'; readonly value: null; readonly term: Unknown; readonly from: readonly Trace[] }
  | {
      readonly kind: 'operation';
      readonly value: number | null;
      /** `other` has no place in a formula: a comparison, a square root. */
      readonly operator: FormulaOperator | 'other';
      readonly operands: readonly Trace[];
      readonly nodes?: readonly TokenRange[];
    }
  /** An initial value that only a path which missed every assignment still holds. */
  | { readonly kind: 'placeholder'; readonly value: number | null; readonly inner: Trace }
  /** A 0 or a -1 that a function or a template gives in some cases, as if to say that it has no answer. */
  | { readonly kind: 'fallback'; readonly value: number | null; readonly inner: Trace }
  /** The last of `count` numbers in a comma expression; `shaped` once it has become a `dim3`. */
  | {
      readonly kind: 'comma';
      readonly value: number | null;
      readonly inner: Trace;
      readonly node: TokenRange;
      readonly count: number;
      readonly shaped: boolean;
    };

export const NO_TRACES: readonly Trace[] = [];

const MAX_VISITED = 600;

export function partsOf(trace: Trace): readonly Trace[] {
  switch (trace.kind) {
    case 'literal':
      return NO_TRACES;
    case 'input':
      return trace.from;
    case 'operation':
      return trace.operands;
    case 'named':
      return trace.pickedBy ? [trace.inner, trace.pickedBy] : [trace.inner];
    default:
      return [trace.inner];
  }
}

/** The trace and what it came from, nearest first. A name or a literal may be there more than once. */
export function ancestry(trace: Trace, parts = partsOf): Trace[] {
  const found = [trace];
  let branching: Set<Trace> | undefined;
  for (let i = 0; i < found.length && found.length <= MAX_VISITED; i++) {
    const current = found[i]!;
    if (current.kind === 'named' && !current.pickedBy) found.push(current.inner);
    else if (current.kind !== 'literal') {
      const own = parts(current);
      if (own.length === 0 || (i > 0 && branching?.has(current))) continue;
      if (i > 0) (branching ??= new Set()).add(current);
      for (const part of own) found.push(part);
    }
  }
  return found;
}

/** The names that hand a value on unchanged, outermost first, and last what they hold. */
export function chainOf(trace: Trace): Trace[] {
  const chain = [trace];
  for (let link = trace; 'inner' in link && chain.length <= MAX_VISITED;) chain.push((link = link.inner));
  return chain;
}

/** One known value that comes of several. */
export const allOf = (operands: readonly Trace[]): Trace => ({
  kind: 'operation',
  operator: 'other',
  operands,
  value: 1,
});

/** Adds a known value that has chosen this one among others. */
export function asPicked(trace: Trace, chooser: Trace): Trace {
  if (trace.kind === 'input') return { ...trace, from: [...trace.from, chooser] };
  if (trace.kind !== 'named') return trace;
  return { ...trace, pickedBy: trace.pickedBy ? allOf([trace.pickedBy, chooser]) : chooser };
}

export function firstInput(trace: Trace): Unknown | undefined {
  const queue = [trace];
  for (let i = 0; i < queue.length && i < MAX_VISITED; i++) {
    const part = queue[i]!;
    if (part.kind === 'input') return part.term;
    if (part.value !== null) continue;
    for (const inner of partsOf(part)) if (inner.value === null && !queue.includes(inner)) queue.push(inner);
  }
  return undefined;
}

export const hasAncestor = (trace: Trace, matches: (part: Trace) => boolean): boolean => ancestry(trace).some(matches);

/** 0 or negative, also once it has wrapped around to an unsigned number. */
export const isNonPositive = ({ value }: Trace): boolean => value !== null && (value <= 0 || value >= 2 ** 31);

export const isPicked = (trace: Trace): boolean => trace.kind === 'named' && trace.pickedBy !== undefined;
