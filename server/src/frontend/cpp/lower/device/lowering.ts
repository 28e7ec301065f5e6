import type { Label, Subscript } from '../../../../ir/device/statements';
import type { Buffer, Term, Variable } from '../../../../ir/device/terms';
import { TOO_LARGE, Writer } from '../../../../ir/device/writer';
import type { TokenRange } from '../../../../source/token';
import type { FunctionDeclaration, Lambda, VariableDeclaration } from '../../ast';
import type { Entity, Scope } from '../../semantics/scope';
import type { Type } from '../../semantics/types';

/** What an expression stands for. */
export type Operand = { readonly type: Type } & (
  | { readonly kind: 'value'; readonly term: Term; /** Set on the result of `&`. */ readonly target?: Operand }
  | { readonly kind: 'variable'; readonly variable: Variable }
  | {
      readonly kind: 'memory';
      readonly address: Term;
      readonly subscripts: readonly Subscript[];
      readonly node: TokenRange;
    }
  /** It has a field for each number and each pointer in it. */
  | { readonly kind: 'object'; readonly fields: ReadonlyMap<string, Operand> }
  | { readonly kind: 'closure'; readonly lambda: Lambda; readonly scope: Scope; readonly self: Operand | undefined }
);

/** What lowering asks about functions and classes that are out of sight, and about the unit. */
export interface DeviceLibrary {
  /** It neither writes its arguments nor keeps them, and always returns. */
  isPure(name: string, qualifier: string | undefined): boolean;
  endsThread(name: string): boolean;
  /** It reads and writes what its first argument points at. */
  isAtomic(name: string): boolean;
  /** Its arguments are a mask, a value, the distance to the other lane, and perhaps a width. */
  shufflesUpward(name: string): boolean;
  /** For a class that is told the size of its block: which of its template arguments are the axes. */
  blockArgumentsOf(name: string): readonly number[] | undefined;
  /** Whether such a class's method, given this many arguments, is told how many threads take part. */
  takesThreadCount(method: string, argumentCount: number): boolean;
  /** It may use shared memory, or work with other threads. */
  mayCooperate(code: TokenRange): boolean;
  /** What is found in the kernel now rests on this function too. */
  noteHelper(declaration: FunctionDeclaration): void;
}

/** A function whose body is being written out. */
export interface Frame {
  readonly declaration: FunctionDeclaration;
  readonly caller: Frame | undefined;
  readonly self: Operand | undefined;
  readonly label: Label;
  readonly resultType: Type;
  /** What its `return` statements have given so far. */
  result: Operand | undefined;
  returns: number;
  breakLabel: Label | undefined;
  continueLabel: Label | undefined;
}

export const KERNEL_LABEL: Label = 0;
const MAX_NESTING = 200;

/** The state of one kernel's lowering. */
export class Lowering extends Writer {
  frame!: Frame;
  readonly locals = new Map<Entity, Operand>();
  /** Variables whose address was taken, and which may therefore hold anything. */
  readonly exposed = new Set<Variable>();
  readonly buffers = new Map<VariableDeclaration, Buffer>();
  private nesting = 0;

  constructor(readonly library: DeviceLibrary) {
    super(KERNEL_LABEL);
  }

  enter(): void {
    this.count();
    if (++this.nesting > MAX_NESTING) throw TOO_LARGE;
  }

  leave(): void {
    this.nesting--;
  }

  /** The term's present value, whatever is assigned later. */
  pinned(term: Term): Term {
    return term.size === 1 && term.kind !== 'variable' ? term : this.newVariable('', term);
  }

  /** To constant evaluation, the name is a template argument that is not known. */
  bind(scope: Scope, name: string, operand: Operand): void {
    const entity: Entity = { kind: 'argument', value: { kind: 'unknown', name } };
    scope.names.set(name, entity);
    this.locals.set(entity, operand);
  }
}
