/** A name that a routine declares: a parameter, a local, or a type of its own. */
export interface Variable {
  /** Counts the routine's variables in the order of their declarations. */
  readonly index: number;
  readonly name: string;
}

/** The variables that are in sight at one point of a routine. */
export class Sight {
  private constructor(
    private readonly outer: Sight | undefined,
    /** All of the innermost block's. Those after `last` are not declared yet. */
    private readonly block: Map<string, Variable> | undefined,
    private readonly last: number,
    /** They stand for whole namespaces, and so may bear on any name. */
    readonly imports: readonly Variable[],
  ) {}

  static readonly NOTHING = new Sight(undefined, undefined, -1, []);

  /** At the start of a block within this one. */
  inner(): Sight {
    return new Sight(this.block ? this : this.outer, undefined, -1, this.imports);
  }

  with(variable: Variable): Sight {
    const block = (this.block ?? new Map<string, Variable>()).set(variable.name, variable);
    return new Sight(this.outer, block, variable.index, this.imports);
  }

  importing(namespace: Variable): Sight {
    return new Sight(this.outer, this.block, this.last, [...this.imports, namespace]);
  }

  /** The innermost block's own. */
  own(name: string): Variable | undefined {
    const variable = this.block?.get(name);
    return variable && variable.index <= this.last ? variable : undefined;
  }

  find(name: string): Variable | undefined {
    return this.own(name) ?? this.outer?.find(name);
  }
}

/** A name or a type that the front end resolves. */
export interface Reference<Syntax> {
  readonly syntax: Syntax;
  /** Those that it names. */
  readonly variables: readonly Variable[];
  /** Set where it means the same throughout an instantiation: the place of that meaning in the routine's table. */
  readonly link: number | undefined;
}

/** A piece of a routine. One that is not run may still write and call whatever it names. */
export interface Code<Source> {
  readonly source: Source;
  readonly sight: Sight;
}
