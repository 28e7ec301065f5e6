// Whole numbers and addresses, as one thread of a kernel computes them. The constructors fold what is constant.
import type { Span } from '../../source/source';
import { apply, wrapped, type Operator } from './arithmetic';

export type Axis = 0 | 1 | 2;

/** A thread's place in its block, the block's in the grid, and how many of each there are. */
export const INDICES = ['thread', 'block', 'threads', 'blocks'] as const;
export type Index = (typeof INDICES)[number];

/** Bits of `uses`. */
export const usesIndex = (index: Index, axis: Axis): number => 1 << (3 * INDICES.indexOf(index) + axis);
export const USES_POSITION = 0b111111;
export const USES_PARAMETER = 1 << 12;
export const USES_VARIABLE = 1 << 13;
export const USES_DATA = 1 << 14;

/** Memory that a kernel is given or declares. */
export interface Buffer {
  readonly name: string;
  readonly space: 'argument' | 'static shared' | 'dynamic shared';
  readonly span: Span;
  /** For an argument: its position, and the members that lead to it, as in `2.rows`. */
  readonly path?: string;
  readonly bytes?: number | undefined;
  readonly elementBytes: number | undefined;
}

interface Base {
  /** What its value depends on. */
  readonly uses: number;
  /** Its nodes, with repeats. */
  readonly size: number;
  /** Set for an address, whose value counts bytes from the start of this. */
  readonly buffer?: Buffer | undefined;
}

export type Variable = Base & { readonly kind: 'variable'; readonly id: number; readonly name: string };

export type Operation = Base & {
  readonly kind: 'operation';
  readonly operator: Operator;
  readonly left: Term;
  readonly right: Term;
  /** Of a comparison that the program has written as a test. */
  readonly span?: Span | undefined;
};

export type Term =
  | Variable
  | Operation
  | (Base & { readonly kind: 'constant'; readonly value: number })
  /** `max` is set where it may be any number from 0 to that. */
  | (Base & { readonly kind: 'unknown'; readonly max?: number | undefined })
  | (Base & { readonly kind: 'index'; readonly index: Index; readonly axis: Axis })
  /** Of a pointer, it tells only whether that is null. */
  | (Base & { readonly kind: 'parameter'; readonly path: string; readonly name: string })
  | (Base & { readonly kind: 'start' })
  | (Base & { readonly kind: 'not'; readonly operand: Term })
  | (Base & { readonly kind: 'wrap'; readonly bits: number; readonly signed: boolean; readonly operand: Term })
  | (Base & { readonly kind: 'choice'; readonly condition: Term; readonly then: Term; readonly otherwise: Term });

const MAX_SIZE = 300;

export const constant = (value: number): Term =>
  Number.isNaN(value) ? UNKNOWN : { kind: 'constant', value, uses: 0, size: 1 };
export const unknown = (uses = 0, max?: number): Term => ({ kind: 'unknown', max, uses: uses | USES_DATA, size: 1 });

export const UNKNOWN = unknown();
export const [FALSE, TRUE] = [constant(0), constant(1)];

export const indexTerm = (index: Index, axis: Axis): Term => ({
  kind: 'index',
  index,
  axis,
  uses: usesIndex(index, axis),
  size: 1,
});
export const parameter = (path: string, name: string): Term => ({
  kind: 'parameter',
  path,
  name,
  uses: USES_PARAMETER,
  size: 1,
});
export const startOf = (buffer: Buffer): Term => ({ kind: 'start', buffer, uses: 0, size: 1 });

/** `like` is a value that it stands for. */
export const variable = (id: number, name: string, like?: Term): Variable => ({
  kind: 'variable',
  id,
  name,
  uses: USES_VARIABLE | (like?.uses ?? 0),
  size: 1,
  buffer: like?.buffer,
});

export const valueOf = (term: Term): number | undefined => (term.kind === 'constant' ? term.value : undefined);

export const unwrapped = (term: Term): Term => (term.kind === 'wrap' ? unwrapped(term.operand) : term);

export function not(operand: Term): Term {
  if (operand.kind === 'constant') return operand.value === 0 ? TRUE : FALSE;
  if (operand.kind === 'unknown') return unknown(operand.uses);
  return operand.kind === 'not'
    ? operand.operand
    : { kind: 'not', operand, uses: operand.uses, size: operand.size + 1 };
}

export function wrap(operand: Term, bits: number, signed: boolean): Term {
  if (operand.kind === 'constant') return constant(wrapped(operand.value, bits, signed));
  if (operand.kind === 'unknown') return (operand.max ?? 0) < 2 ** (bits - Number(signed)) ? operand : UNKNOWN;
  if (operand.buffer) return unknown(operand.uses);
  return { kind: 'wrap', bits, signed, operand, uses: operand.uses, size: operand.size + 1 };
}

export function choice(condition: Term, then: Term, otherwise: Term): Term {
  if (condition.kind === 'constant') return condition.value === 0 ? otherwise : then;
  if (then === otherwise) return then;
  const uses = condition.uses | then.uses | otherwise.uses;
  const size = 1 + condition.size + then.size + otherwise.size;
  const { buffer } = then;
  if (buffer !== otherwise.buffer) return unknown(uses);
  if (size > MAX_SIZE || condition.kind === 'unknown') return somewhereIn(buffer, uses);
  return { kind: 'choice', condition, then, otherwise, uses, size, buffer };
}

/** An address that is not known but for its buffer. */
export const somewhereIn = (buffer: Buffer | undefined, uses: number): Term =>
  buffer ? operation('+', startOf(buffer), unknown(uses)) : unknown(uses);

function connect(operator: 'and' | 'or', left: Term, right: Term): Term | undefined {
  const decisive = operator === 'or';
  if (left.kind === 'constant') return (left.value !== 0) === decisive ? left : right;
  if (right.kind === 'constant') return (right.value !== 0) === decisive ? right : left;
  return undefined;
}

/** Undefined where the operation is one that addresses take part in like numbers. */
function withAddress(operator: Operator, left: Term, right: Term): Term | undefined {
  const { buffer } = left;
  if (buffer && operator === '==' && valueOf(right) === 0)
    return buffer.path === undefined ? FALSE : operation('==', parameter(buffer.path, buffer.name), FALSE);
  const isSound = right.buffer
    ? buffer === right.buffer && ['-', '<', '<=', '=='].includes(operator)
    : operator === '+' || operator === '-';
  return isSound ? undefined : unknown(left.uses | right.uses);
}

function maxOf(operator: Operator, left: Term, right: Term): number | undefined {
  const [max, other] = [left.kind === 'unknown' ? left.max : undefined, valueOf(right)];
  if (max === undefined || other === undefined || other <= 0) return undefined;
  if (operator === '&' || operator === 'min') return Math.min(max, other);
  return operator === '%' ? Math.min(max, other - 1) : undefined;
}

export function operation(operator: Operator, left: Term, right: Term, span?: Span): Term {
  if (left.kind === 'constant' && right.kind === 'constant') return constant(apply(operator, left.value, right.value));
  const isLogical = operator === 'and' || operator === 'or';
  const simpler = isLogical
    ? connect(operator, left, right)
    : left.buffer || right.buffer
      ? withAddress(operator, left, right)
      : undefined;
  if (simpler) return simpler;
  if (valueOf(right) === (operator === '*' ? 1 : operator === '+' ? 0 : NaN)) return left;

  const uses = left.uses | right.uses;
  const size = 1 + left.size + right.size;
  const buffer = right.buffer ? undefined : left.buffer;
  if (size > MAX_SIZE) return somewhereIn(buffer, uses);
  if (!isLogical && !buffer && (left.kind === 'unknown' || right.kind === 'unknown'))
    return unknown(uses, maxOf(operator, left, right));
  return { kind: 'operation', operator, left, right, span, uses, size, buffer };
}

export const allOf = (conditions: readonly Term[]): Term => conditions.reduce((a, b) => operation('and', a, b), TRUE);

export function partsOf(term: Term): readonly Term[] {
  switch (term.kind) {
    case 'operation':
      return [term.left, term.right];
    case 'not':
    case 'wrap':
      return [term.operand];
    case 'choice':
      return [term.condition, term.then, term.otherwise];
    default:
      return [];
  }
}

/** The terms and all within them, each once. */
export function nodesIn(terms: Iterable<Term>): Set<Term> {
  const nodes = new Set(terms);
  for (const node of nodes) for (const part of partsOf(node)) nodes.add(part);
  return nodes;
}

export function substituted(term: Term, valueOfVariable: (one: Variable) => Term): Term {
  if (!(term.uses & USES_VARIABLE)) return term;
  const inner = (part: Term): Term => substituted(part, valueOfVariable);
  switch (term.kind) {
    case 'variable':
      return valueOfVariable(term);
    case 'operation':
      return operation(term.operator, inner(term.left), inner(term.right), term.span);
    case 'not':
      return not(inner(term.operand));
    case 'wrap':
      return wrap(inner(term.operand), term.bits, term.signed);
    case 'choice':
      return choice(inner(term.condition), inner(term.then), inner(term.otherwise));
    default:
      return term;
  }
}
