// The state of one Python kernel's lowering, and what its expressions stand for.
import type { Label, Statement, Subscript } from '../../../ir/device/statements';
import { type Buffer, constant, somewhereIn, type Term, UNKNOWN, type Variable } from '../../../ir/device/terms';
import { Writer } from '../../../ir/device/writer';
import type { Span } from '../../../source/source';
import { type FunctionDefinition, spanOf } from '../ast';
import type { Globals, Meaning } from './meanings';

/** An argument's addresses count elements, since their size is not written anywhere. */
export interface View {
  readonly kind: 'array';
  readonly address: Term;
  /** Of a shared array: the lengths of the axes that are left, and the bytes of an element. */
  readonly lengths?: readonly (number | undefined)[];
  readonly bytes?: number | undefined;
  readonly subscripts: readonly Subscript[];
}

export type Operand =
  | Exclude<Meaning, { kind: 'number' | 'tuple' }>
  | View
  | { readonly kind: 'value'; readonly term: Term }
  | { readonly kind: 'tuple'; readonly items: readonly Operand[] }
  /** A number or an array, as it is used. */
  | { readonly kind: 'parameter' | 'shape'; readonly buffer: Buffer };

export interface Frame {
  readonly definition: FunctionDefinition;
  readonly globals: Globals;
  readonly caller: Frame | undefined;
  readonly label: Label;
  /** The names that are assigned once, and so may stand for more than a number. */
  readonly once: ReadonlySet<string>;
  readonly locals: Map<string, Operand>;
  readonly result: Variable;
  /** What its only `return` gives, where that is a tuple. */
  returned?: Operand | undefined;
  breakLabel?: Label | undefined;
  continueLabel?: Label | undefined;
}

export const value = (term: Term): Operand => ({ kind: 'value', term });
export const DATA = value(UNKNOWN);

export function operandOf(meaning: Meaning): Operand {
  if (meaning.kind === 'number') return value(Number.isSafeInteger(meaning.value) ? constant(meaning.value) : UNKNOWN);
  if (meaning.kind === 'library' && meaning.role === 'warp size') return value(constant(32));
  return meaning.kind === 'tuple' ? { kind: 'tuple', items: meaning.items.map(operandOf) } : meaning;
}

export class Lowering extends Writer {
  frame!: Frame;
  /** By the call that declares each. */
  readonly shared = new Map<Span, View>();
  /** By the path of each array among the arguments, the most indices that it is given. */
  readonly ranks = new Map<string, number>();
  sharedDoubt: string | undefined;
  /** The kernel may notice how its threads are divided into blocks. */
  seesBlocks = false;

  /** The kernel's own body gets the label 0. */
  constructor() {
    super(-1);
  }

  override emit(statement: Statement): void {
    this.seesBlocks ||= statement.kind === 'unseen';
    super.emit(statement);
  }

  /** The operand as it is now, whatever is assigned later. */
  pinned(operand: Operand, name = ''): Operand {
    if (operand.kind === 'tuple') return { kind: 'tuple', items: operand.items.map((item) => this.pinned(item)) };
    if (operand.kind === 'array' && operand.subscripts.length > 0)
      return this.lend(operand, operand.address.buffer!.span);
    return operand.kind === 'value' && operand.term.kind !== 'constant'
      ? value(this.newVariable(name, operand.term))
      : operand;
  }

  /** Code that is not followed may now read and write the arrays in the operand. */
  lend(operand: Operand, node: Span): Operand {
    if (operand.kind === 'tuple') for (const item of operand.items) this.lend(item, node);
    const buffer =
      operand.kind === 'array' ? operand.address.buffer : operand.kind === 'parameter' ? operand.buffer : undefined;
    if (buffer)
      this.emit({
        kind: 'access',
        mode: 'lend',
        address: somewhereIn(buffer, 0),
        bytes: undefined,
        subscripts: [],
        span: spanOf(node),
      });
    return DATA;
  }
}
