import type { Excerpt } from '../../source/embedded';
import type { Span } from '../../source/source';

// Every node is also its span. That of an expression includes the parentheses around it.

export interface Argument {
  /** Undefined for a positional one. */
  readonly name: string | undefined;
  readonly value: Expression;
}

/** `{value}` in an f-string. With a format or a conversion it is not plain. */
export interface Hole {
  readonly value: Expression;
  readonly isPlain: boolean;
  readonly span: Span;
}

export interface Clause {
  readonly target: Expression;
  readonly iterable: Expression;
  readonly conditions: Expression[];
}

export type Expression = Span &
  (
    | { readonly kind: 'name'; readonly name: string }
    | { readonly kind: 'constant'; readonly value: bigint | number | boolean | null }
    | { readonly kind: 'string'; readonly parts: () => readonly (Excerpt | Hole)[] }
    | { readonly kind: 'tuple' | 'list' | 'set'; readonly items: readonly Expression[] }
    /** Each entry is a pair or a `**`. */
    | { readonly kind: 'dict'; readonly entries: readonly Expression[] }
    | { readonly kind: '*' | '**' | 'not' | 'yield'; readonly operand: Expression }
    | { readonly kind: 'attribute'; readonly object: Expression; readonly name: string }
    | { readonly kind: 'subscript'; readonly object: Expression; readonly index: Expression }
    | { readonly kind: 'slice'; readonly bounds: readonly (Expression | undefined)[] }
    | { readonly kind: 'call'; readonly callee: Expression; readonly args: readonly Argument[] }
    | { readonly kind: 'unary'; readonly operator: string; readonly operand: Expression }
    | { readonly kind: 'binary'; readonly operator: string; readonly left: Expression; readonly right: Expression }
    | { readonly kind: 'and' | 'or'; readonly left: Expression; readonly right: Expression }
    | { readonly kind: 'compare'; readonly operators: readonly string[]; readonly operands: readonly Expression[] }
    | {
        readonly kind: 'conditional';
        readonly condition: Expression;
        readonly then: Expression;
        readonly otherwise: Expression;
      }
    | { readonly kind: 'lambda'; readonly definition: FunctionDefinition }
    | {
        readonly kind: 'comprehension';
        readonly makes: 'list' | 'dict' | 'set' | 'generator';
        readonly item: Expression;
        readonly clauses: readonly Clause[];
      }
    | { readonly kind: 'walrus'; readonly target: Expression; readonly value: Expression }
    | { readonly kind: 'other' }
  );

export type Of<Kind> = Expression & { readonly kind: Kind };
export type Call = Of<'call'>;

export interface Parameter {
  readonly name: string;
  readonly span: Span;
  readonly takes: 'position' | 'keyword' | '*' | '**';
  readonly fallback: Expression | undefined;
  readonly annotation: string;
}

/** What a function's own code does, or a module's or a class's. */
export interface Outline {
  /** The names that it binds, less those of `outer`. */
  readonly bound: Set<string>;
  /** Declared `global` or `nonlocal`. */
  readonly outer: Map<string, 'global' | 'nonlocal'>;
  /** Names whose list, dict or object it may change in place. */
  readonly changed: Set<string>;
  /** The attributes that it assigns or changes in place, of any object. */
  readonly stored: Set<string>;
  /** Every name and attribute in it, and in the functions inside it. */
  readonly mentioned: Set<string>;
  readonly calls: Call[];
  /** Those directly inside it, methods and lambdas included. */
  readonly functions: FunctionDefinition[];
  isGenerator: boolean;
  /** It takes a subscript of several items. */
  hasTupleIndex: boolean;
}

export interface FunctionDefinition {
  readonly name: string;
  readonly nameSpan: Span;
  readonly span: Span;
  readonly parameters: readonly Parameter[];
  readonly decorators: readonly Expression[];
  readonly body: Block;
  readonly outline: Outline;
}

/** What a loop's body does to a variable. */
export interface Write {
  readonly name: string;
  readonly isInPlace: boolean;
}

export interface Handler {
  /** As written; empty for a bare `except`. */
  readonly caught: string;
  readonly target: Expression | undefined;
  readonly body: Block;
}

export interface Import {
  /** With its leading dots. */
  readonly module: string;
  /** Undefined for `import module`. */
  readonly member: string | undefined;
  readonly alias: string | undefined;
}

export type Statement = Span &
  (
    | { readonly kind: 'expression'; readonly value: Expression }
    /** With no value it only annotates. */
    | {
        readonly kind: 'assign';
        readonly targets: readonly Expression[];
        readonly value: Expression | undefined;
        readonly isAnnotated: boolean;
      }
    | { readonly kind: 'update'; readonly target: Expression; readonly value: Of<'binary'> }
    | { readonly kind: 'if'; readonly condition: Expression; readonly then: Block; readonly otherwise: Block }
    | {
        readonly kind: 'while';
        readonly condition: Expression;
        readonly body: Block;
        readonly writes: readonly Write[];
        readonly otherwise: Block;
      }
    | {
        readonly kind: 'for';
        readonly target: Expression;
        readonly iterable: Expression;
        readonly body: Block;
        readonly writes: readonly Write[];
        readonly otherwise: Block;
      }
    | {
        readonly kind: 'try';
        readonly body: Block;
        readonly handlers: readonly Handler[];
        readonly otherwise: Block;
        readonly last: Block;
      }
    | {
        readonly kind: 'with';
        readonly items: readonly { readonly value: Expression; readonly target: Expression | undefined }[];
        readonly body: Block;
      }
    /** `options` are the values that a case equals, where that is all it asks; `names` are those that it may bind. */
    | { readonly kind: 'match'; readonly subject: Expression; readonly cases: readonly MatchCase[] }
    | { readonly kind: 'return'; readonly value: Expression | undefined }
    | { readonly kind: 'assert'; readonly condition: Expression }
    | { readonly kind: 'raise' | 'break' | 'continue' }
    | { readonly kind: 'delete'; readonly target: Expression }
    | { readonly kind: 'function'; readonly definition: FunctionDefinition }
    | {
        readonly kind: 'class';
        readonly name: string;
        readonly bases: readonly Expression[];
        readonly decorators: readonly Expression[];
        readonly body: Block;
        readonly outline: Outline;
      }
    | { readonly kind: 'import'; readonly imports: readonly Import[] }
    | { readonly kind: 'unparsed'; readonly names: readonly string[] }
  );

export interface MatchCase {
  /** The values of which the subject must equal one; `any` for `_`; undefined for any other pattern. */
  readonly options: readonly Expression[] | 'any' | undefined;
  readonly names: readonly string[];
  readonly body: Block;
}

export type Block = readonly Statement[];
export type StatementOf<Kind> = Statement & { readonly kind: Kind };

/** A file, or one cell of a notebook. */
export interface Script {
  readonly body: Block;
  readonly outline: Outline;
  readonly comments: readonly Span[];
  /** The statements that did not parse. */
  readonly unparsed: readonly Span[];
  /** It has a `print` statement or uses `xrange`, so `/` divides whole numbers as Python 2 does. */
  readonly isPython2: boolean;
  /** The variables that its top level assigns more than once, or changes in place. */
  readonly reassigned: ReadonlySet<string>;
  /** What a `%%timeit` cell assigns is gone after it. */
  readonly dropsNames: boolean;
}

/** Without the tree below it, for what outlasts the evaluation. */
export const spanOf = ({ file, start, end }: Span): Span => ({ file, start, end });

/** `a.b.c`, or undefined for anything but names and attributes. */
export function dottedName(expression: Expression): string | undefined {
  if (expression.kind === 'name') return expression.name;
  const owner = expression.kind === 'attribute' ? dottedName(expression.object) : undefined;
  return owner && expression.kind === 'attribute' ? `${owner}.${expression.name}` : undefined;
}

/** The `c` of `a.b.c`, `c[0]` and `c(x)`. */
export function lastName(expression: Expression): string {
  if (expression.kind === 'subscript') return lastName(expression.object);
  if (expression.kind === 'call') return lastName(expression.callee);
  return 'name' in expression ? expression.name : '';
}
