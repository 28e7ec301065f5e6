import type { BinaryOperator } from '../../ir/host/operators';
import type { Token, TokenRange } from '../../source/token';
import type { SyntaxNote } from './unit';

// Parentheses leave no node; the range of a parenthesised expression includes them.

export interface NamePart {
  /** An identifier, `operator()`, `operator+`, `operator dim3` or `~Name`. */
  readonly name: string;
  readonly args: readonly TemplateArgument[] | undefined;
}

/** `a`, `::a::b<T>::c`. */
export interface Name extends TokenRange {
  readonly kind: 'name';
  readonly global: boolean;
  readonly parts: readonly NamePart[];
}

/** A bare name may be a type or a value, so here and in `sizeof` it is a `Name`, never a `named-type`. */
export type TemplateArgument = Expression | TypeSyntax;

export type BuiltinTypeName =
  | 'void'
  | 'auto'
  | 'bool'
  | 'char'
  | 'signed char'
  | 'unsigned char'
  | 'short'
  | 'unsigned short'
  | 'int'
  | 'unsigned int'
  | 'long'
  | 'unsigned long'
  | 'long long'
  | 'unsigned long long'
  | 'float'
  | 'double'
  | 'long double';

/** Declarators are folded in: `const int *a[3]` is an array of pointers to const int. `size_t` is a `named-type`. */
export type TypeSyntax =
  | { readonly kind: 'builtin-type'; readonly name: BuiltinTypeName }
  | { readonly kind: 'named-type'; readonly name: Name }
  | { readonly kind: 'const-type'; readonly inner: TypeSyntax }
  | { readonly kind: 'pointer-type'; readonly inner: TypeSyntax }
  | { readonly kind: 'reference-type'; readonly inner: TypeSyntax; readonly rvalue: boolean }
  | { readonly kind: 'array-type'; readonly inner: TypeSyntax; readonly length: Expression | undefined }
  | { readonly kind: 'function-type'; readonly result: TypeSyntax; readonly parameters: readonly Parameter[] }
  | { readonly kind: 'decltype'; readonly expression: Expression }
  /** `struct { … } s;` and `typedef enum { … } e;`. The definition also precedes, as a declaration of its own. */
  | { readonly kind: 'defined-type'; readonly definition: RecordDeclaration | EnumDeclaration }
  | { readonly kind: 'unknown-type' };

export interface Call extends TokenRange {
  readonly kind: 'call';
  /** A `Name` also when it names a type, as in `dim3(1, 2)`. */
  readonly callee: Expression;
  readonly args: readonly Expression[];
}

/** `kernel<<<config…>>>(args…)`. */
export interface LaunchExpression extends TokenRange {
  readonly kind: 'launch';
  readonly kernel: Expression;
  /** The first token of the opening chevrons. */
  readonly chevrons: Token;
  readonly config: readonly Expression[];
  readonly args: readonly Expression[];
}

/** `{1, .y = 2}`. */
export interface BracedList extends TokenRange {
  readonly kind: 'braces';
  readonly items: readonly { readonly designator: string | undefined; readonly value: Expression }[];
}

export interface Capture {
  /** `this` for both `this` and `*this`. */
  readonly name: string;
  readonly byReference: boolean;
  readonly init: Expression | undefined;
}

export interface Lambda extends TokenRange {
  readonly kind: 'lambda';
  readonly defaultCapture: '=' | '&' | undefined;
  readonly captures: readonly Capture[];
  /** Named `operator()`; its result is `auto` unless one is written. */
  readonly function: FunctionDeclaration;
}

/** `(left op ... op right)`, with its parentheses. One side names a pack, and the other may be left out. */
export interface Fold extends TokenRange {
  readonly kind: 'fold';
  readonly operator: BinaryOperator | '&&' | '||' | ',';
  readonly left: Expression | undefined;
  readonly right: Expression | undefined;
}

/** Text that did not parse, or that has no node of its own (`asm`, `typeid`). It may write what it names. */
export interface Unparsed extends TokenRange {
  readonly kind: 'unparsed';
  /** The launches inside that parse when taken alone. */
  readonly launches: readonly LaunchExpression[];
}

type Node<Kind extends string, Fields = unknown> = TokenRange & { readonly kind: Kind } & Readonly<Fields>;

export type Expression =
  | Name
  | Call
  | LaunchExpression
  | BracedList
  | Lambda
  | Fold
  | Unparsed
  /** The token's text, with no sign. */
  | Node<'number', { text: string }>
  | Node<'character', { text: string }>
  | Node<'string'>
  | Node<'boolean', { value: boolean }>
  | Node<'null'>
  | Node<'this'>
  | Node<'unary', { operator: '+' | '-' | '!' | '~' | '*' | '&'; operand: Expression }>
  | Node<'update', { operator: '++' | '--'; prefix: boolean; operand: Expression }>
  | Node<'binary', { operator: BinaryOperator; left: Expression; right: Expression }>
  | Node<'logical', { operator: '&&' | '||'; left: Expression; right: Expression }>
  /** `operator` is undefined for `=`, and `+` for `+=`. */
  | Node<'assign', { operator: BinaryOperator | undefined; target: Expression; value: Expression }>
  | Node<'comma', { left: Expression; right: Expression }>
  | Node<'conditional', { condition: Expression; then: Expression; otherwise: Expression }>
  | Node<'member', { object: Expression; arrow: boolean; member: NamePart }>
  | Node<'index', { object: Expression; index: Expression }>
  /** `(T)x` and the four named casts. */
  | Node<'cast', { type: TypeSyntax; operand: Expression; dynamic?: boolean }>
  /** `int(x)`, `T{…}` and `(T){…}`. */
  | Node<'construct', { type: TypeSyntax; init: Initializer }>
  | Node<'sizeof', { operator: 'sizeof' | 'alignof' | 'sizeof...'; operand: TemplateArgument }>
  /** `new T[n]` has an `array-type`. */
  | Node<'new', { type: TypeSyntax; init: Initializer | undefined }>
  | Node<'delete', { operand: Expression }>
  | Node<'throw', { operand: Expression | undefined }>
  /** `args...`, also as a template argument. */
  | Node<'pack', { pattern: Expression }>
  /** GNU's `({ … })`. */
  | Node<'statements', { block: Block }>;

/** `= {…}` and `{…}` are both a `value` that is a `BracedList`. */
export type Initializer =
  | { readonly kind: 'value'; readonly value: Expression }
  | { readonly kind: 'arguments'; readonly args: readonly Expression[] };

export type Block = Node<'block', { statements: readonly Statement[] }>;

/** `if (int n = f())` has the declaration as `init` and the name as `condition`; so has `switch`. */
export type Statement =
  | Block
  | Unparsed
  | Node<'expression', { expression: Expression }>
  | Node<'declarations', { declarations: readonly Declaration[] }>
  | Node<
      'if',
      {
        constexpr: boolean;
        init: Statement | undefined;
        condition: Expression;
        then: Statement;
        otherwise: Statement | undefined;
      }
    >
  /** Labels stand flat among `statements`, before the statements that they mark. */
  | Node<'switch', { init: Statement | undefined; condition: Expression; statements: readonly Statement[] }>
  /** `value` is undefined for `default`. */
  | Node<'case', { value: Expression | undefined }>
  /** `for`, `while` and, with `bodyFirst`, `do`. */
  | Node<
      'loop',
      {
        init: Statement | undefined;
        condition: Expression | undefined;
        step: Expression | undefined;
        body: Statement;
        bodyFirst: boolean;
      }
    >
  | Node<'range-loop', { variable: VariableDeclaration | BindingsDeclaration; range: Expression; body: Statement }>
  | Node<'return', { value: Expression | undefined }>
  | Node<'break'>
  | Node<'continue'>
  | Node<'goto', { label: string }>
  /** Stands flat in its block, like `case`. */
  | Node<'label', { label: string }>
  | Node<'try', { body: Block; handlers: readonly { parameter: Parameter | undefined; body: Block }[] }>;

/**
 * Keywords and attributes by their plain spelling: `static`, `extern`, `inline`, `constexpr` (also for `consteval`),
 * `virtual`, `mutable`, `volatile`, `thread_local`, `friend`, `explicit`, `const` (of a method), `noreturn` (in any
 * spelling), `requires` (after the parameters), `packed` (for any attribute that changes a layout), `extern "C"`,
 * `weak`, `__global__`, `__device__`, `__host__`, `__shared__`, `__constant__`, `__managed__`. A tile kernel has
 * both `__global__` and `__tile_global__`.
 */
export type Specifiers = ReadonlySet<string>;

/** `__launch_bounds__`, `__cluster_dims__`, `__maxnreg__`, `__block_size__`, and `alignas` in any spelling. */
export interface Attribute extends TokenRange {
  readonly name: string;
  readonly args: readonly TemplateArgument[];
}

export interface TemplateParameter {
  readonly name: string | undefined;
  /** Undefined for a type or template parameter. */
  readonly type: TypeSyntax | undefined;
  readonly fallback: TemplateArgument | undefined;
  readonly pack: boolean;
  readonly takesTemplate?: boolean;
  /** By a concept, or by the `requires` clause after its list. */
  readonly constrained?: boolean;
}

export interface Parameter {
  readonly name: Token | undefined;
  readonly type: TypeSyntax;
  readonly fallback: Expression | undefined;
  readonly pack: boolean;
}

/** Empty for `template <>`; undefined for what is no template. */
export type TemplateHead = readonly TemplateParameter[] | undefined;

/** One for each declarator; also a field. */
export interface VariableDeclaration extends TokenRange {
  readonly kind: 'variable';
  /** `template <> const int S<1>::n = 2;` */
  readonly forOneClass?: boolean;
  readonly template: TemplateHead;
  readonly name: Name;
  readonly type: TypeSyntax;
  readonly specifiers: Specifiers;
  readonly attributes: readonly Attribute[];
  readonly init: Initializer | undefined;
  readonly bitField: boolean;
}

/** `auto [a, b] = value;`. */
export interface BindingsDeclaration extends TokenRange {
  readonly kind: 'bindings';
  readonly names: readonly Token[];
  readonly type: TypeSyntax;
  readonly value: Expression | undefined;
}

/** The range is the braces and what they hold. It is parsed at the first `block()`, and only once. */
export interface Body extends TokenRange {
  block(): Block;
  /**
   * Reads other tokens in this body's scope: those from `open` on. Undefined if the code around the two could be read
   * differently. Parsing the new body may add to `notes`.
   */
  reread(tokens: readonly Token[], open: number, notes: SyntaxNote[]): Body | undefined;
}

export interface FunctionDeclaration extends TokenRange {
  readonly kind: 'function';
  /** For a member defined outside its class template, the class's head is in `outerTemplates`. */
  readonly template: TemplateHead;
  readonly outerTemplates: readonly (readonly TemplateParameter[])[];
  readonly name: Name;
  /** Undefined for a constructor, a destructor, and a definition that an unseen macro heads: `TEST(a, b) { … }`. */
  readonly result: TypeSyntax | undefined;
  readonly parameters: readonly Parameter[];
  /** C's `...`. */
  readonly variadic: boolean;
  readonly specifiers: Specifiers;
  readonly attributes: readonly Attribute[];
  readonly memberInits: readonly { readonly name: Name; readonly init: Initializer }[];
  /** Undefined for a prototype, `= default` and `= delete`; the last two add the specifier `default` or `delete`. */
  readonly body: Body | undefined;
}

export interface RecordDeclaration extends TokenRange {
  readonly kind: 'record';
  readonly template: TemplateHead;
  /** With arguments for a specialisation. */
  readonly name: Name | undefined;
  readonly union: boolean;
  readonly bases: readonly { readonly name: Name; readonly virtual: boolean }[];
  /** Holds `packed` also under a `#pragma pack`. */
  readonly specifiers: Specifiers;
  readonly attributes: readonly Attribute[];
  /** Undefined for a forward declaration. An anonymous member struct or union has the specifier `anonymous`. */
  readonly members: readonly Declaration[] | undefined;
}

export interface EnumDeclaration extends TokenRange {
  readonly kind: 'enum';
  readonly name: Name | undefined;
  readonly scoped: boolean;
  readonly packed: boolean;
  readonly underlying: TypeSyntax | undefined;
  readonly enumerators: readonly { readonly name: Token; readonly value: Expression | undefined }[];
}

/** `typedef` and `using A = B`. */
export type AliasDeclaration = Node<'alias', { template: TemplateHead; name: string; type: TypeSyntax }>;

/** `extern "C" { … }` leaves no node, nor does `static_assert`; `namespace a::b` nests. */
export type Declaration =
  | VariableDeclaration
  | BindingsDeclaration
  | FunctionDeclaration
  | RecordDeclaration
  | EnumDeclaration
  | AliasDeclaration
  | Unparsed
  | Node<'namespace', { name: string | undefined; inline: boolean; declarations: readonly Declaration[] }>
  | Node<'namespace-alias', { name: string; target: Name }>
  | Node<'using-namespace', { target: Name }>
  | Node<'using-enum', { target: Name }>
  | Node<'using', { target: Name }>
  /** `template void f<1>(int);` or `template struct S<1>;`. `extern template` leaves no node. */
  | Node<'instantiation', { target: FunctionDeclaration | RecordDeclaration }>;
