import type { Choice } from './choices';
import type { Token } from '../../../source/token';
import type {
  AliasDeclaration,
  BuiltinTypeName,
  EnumDeclaration,
  Expression,
  FunctionDeclaration,
  RecordDeclaration,
  VariableDeclaration,
} from '../ast';
import type { IntType, QualifiedType, RecordType, TemplateValue, Type } from './types';

/** What name lookup needs from evaluation. */
export interface Constants {
  valueOf(expression: Expression, scope: Scope): TemplateValue;
  /** What `decltype` gives. */
  typeOf(expression: Expression, scope: Scope): QualifiedType;
  /** A function has become a template argument, so the template may call it. */
  noteFunction(name: string): void;
  /** Counts the answers that another path might not get. */
  readonly passingAnswers: number;
}

/** A global, a static member or a static local. */
export interface VariableEntity {
  readonly kind: 'variable';
  /** The definition, once one is seen. */
  declaration: VariableDeclaration;
  readonly firstDeclared: Token | undefined;
  /** Some declaration says `extern`, so other files are meant to use it. */
  announced?: boolean;
  readonly scope: Scope;
  readonly specialisations: VariableDeclaration[];
  readonly instances: Map<string, VariableEntity>;
}

/** A parameter or an automatic variable: one for each time that its declaration runs. */
export interface Local {
  readonly kind: 'local';
  readonly name: string;
  readonly token: Token | undefined;
  readonly slot: number;
  readonly constant: boolean;
  readonly isReferenceParameter: boolean;
}

export interface FunctionEntity {
  /** The definition, once one is seen. */
  declaration: FunctionDeclaration;
  /** Earlier declarations, which may hold default arguments and attributes. */
  readonly prototypes: FunctionDeclaration[];
  readonly scope: Scope;
  readonly specialisations: FunctionDeclaration[];
  /** The latest choices among the overloads that begin with this one. */
  choices?: Map<number, readonly Choice[]>;
}

export const defines = (entity: FunctionEntity, declaration: FunctionDeclaration): boolean =>
  entity.declaration === declaration || entity.specialisations.includes(declaration);

export interface Functions {
  readonly kind: 'functions';
  readonly name: string;
  readonly overloads: FunctionEntity[];
  readonly explicit: readonly TemplateValue[] | undefined;
}

export type MemberDeclaration = FunctionDeclaration | VariableDeclaration | RecordDeclaration | EnumDeclaration;

export interface RecordEntity {
  readonly kind: 'record';
  declaration: RecordDeclaration;
  /** What a class with no name of its own is called by its first `typedef`. */
  typedefName?: string;
  readonly prototypes: RecordDeclaration[];
  readonly scope: Scope;
  readonly specialisations: RecordDeclaration[];
  /** Members that are defined outside the class. */
  readonly outOfLine: MemberDeclaration[];
  readonly instances: Map<string, Type>;
}

export interface Enumerator {
  readonly kind: 'enumerator';
  readonly declaration: EnumDeclaration;
  readonly index: number;
  readonly type: IntType & { readonly enumerators: Scope };
}

export interface FieldEntity {
  readonly kind: 'field';
  readonly name: string;
  readonly declaration: VariableDeclaration;
  readonly scope: Scope;
  /** It shares bytes with another field, or is narrower than its type, so its value is not followed. */
  readonly irregular: boolean;
}

export type Entity =
  | VariableEntity
  | Local
  | Functions
  | RecordEntity
  | Enumerator
  | FieldEntity
  | { readonly kind: 'namespace'; readonly scope: Scope }
  | { readonly kind: 'alias'; readonly declaration: AliasDeclaration; readonly scope: Scope; resolved?: QualifiedType }
  | QualifiedType
  | { readonly kind: 'argument'; readonly value: TemplateValue };

/** What all the scopes of one unit share. */
export interface Program {
  readonly constants: Constants;
  readonly builtinTypes: Readonly<Record<BuiltinTypeName, Type>>;
  /** Those declared in a namespace, in order. */
  readonly functions: FunctionEntity[];
  readonly records: RecordEntity[];
  readonly variables: VariableEntity[];
  readonly instantiations: { readonly target: FunctionDeclaration | RecordDeclaration; readonly scope: Scope }[];
  /** The types of `struct { … } s;`. */
  readonly defined: Map<RecordDeclaration | EnumDeclaration, Entity>;
  /** The numbers that tell local and unnamed types apart. */
  readonly localTypes: Map<string, number>;
  /** How deeply aliases, bases and instances are being resolved, which bounds cycles. */
  depth: number;
  /** The first of each set of overloads among which a choice is being made. */
  readonly choosing: Set<FunctionEntity>;
  /** How many more class instances may be made. */
  instancesLeft: number;
}

const NO_SCOPES: readonly Scope[] = [];

export class Scope {
  readonly names = new Map<string, Entity>();
  /** Namespaces whose names are visible here. */
  usings = NO_SCOPES;
  /** Where each name of an inner namespace is first declared: up to there, it hides no outer one. */
  introduced: Map<string, Token | undefined> | undefined;
  /** Set on the scope of a class's members. */
  record: RecordType | undefined;

  constructor(
    readonly program: Program,
    readonly parent: Scope | undefined,
    readonly kind: 'prelude' | 'namespace' | 'record' | 'block',
    readonly name?: string,
  ) {}

  /** A library reopens its inline namespace in every header. */
  use(namespace: Scope): void {
    if (!this.usings.includes(namespace)) this.usings = [...this.usings, namespace];
  }

  child(kind: Scope['kind'] = 'block', name?: string): Scope {
    return new Scope(this.program, this, kind, name);
  }

  /** The named namespaces and classes around this scope, outermost first. */
  get path(): string[] {
    const outer = this.parent?.path ?? [];
    return this.name === undefined ? outer : [...outer, this.name];
  }

  get global(): Scope {
    return this.parent && this.parent.kind !== 'prelude' ? this.parent.global : this;
  }

  get enclosingRecord(): RecordType | undefined {
    return this.record ?? this.parent?.enclosingRecord;
  }
}
