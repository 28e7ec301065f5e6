import type { Effect } from '../../../../ir/host/statements';
import { type Reference, Sight, type Variable } from '../../../../ir/host/variables';
import type { TokenRange } from '../../../../source/token';
import type * as ast from '../../ast';
import { isTypeSyntax } from '../../semantics/syntax-queries';
import type { ArgumentsReference, NameReference, TypeReference } from './code';

/** Statements in a row that are not run. */
export interface Gap {
  length: number;
  /** Their variables that the statements which do run still name. */
  readonly declared: ast.VariableDeclaration[];
  effect: Effect;
  mayThrow: boolean;
}

/** What is guessed from names, which is not the front end's to know. */
export interface HostLibrary {
  /** For an expression whose result is dropped. */
  writesOperands(expression: ast.Expression): boolean;
  makesView(expression: ast.Expression): boolean;
  /** The name by which a call reads as if it ended the program. */
  failureNamedBy(call: ast.Call): string | undefined;
}

/** The variables that some syntax names, and whether a run could change its meaning in another way. */
class Mentions {
  variables: readonly Variable[];
  varies = false;

  constructor(private readonly sight: Sight) {
    this.variables = sight.imports;
  }

  addRange({ tokens, from, to }: TokenRange): this {
    for (let at = from; at < to; at++) {
      const { kind, text } = tokens[at]!;
      const variable = kind === 'identifier' ? this.sight.find(text) : undefined;
      if (variable) this.variables = [...this.variables, variable];
    }
    return this;
  }

  add(syntax: ast.TemplateArgument): this {
    if (!isTypeSyntax(syntax)) return this.addRange(syntax);
    if (syntax.kind === 'named-type') return this.addRange(syntax.name);
    // A class in a function is another one in each run.
    this.varies ||= syntax.kind === 'defined-type';
    const operand = syntax.kind === 'array-type' ? syntax.length : syntax.kind === 'decltype' && syntax.expression;
    // A length may be a global's or a member's value.
    if (operand && operand.kind !== 'number') this.addRange(operand).varies = true;
    return 'inner' in syntax ? this.add(syntax.inner) : this;
  }
}

/** The point that the lowering of one routine has come to. */
export class Lowering {
  sight = Sight.NOTHING;
  private variables = 0;
  private links = 0;

  constructor(
    readonly library: HostLibrary,
    /** By the first statement of each. */
    readonly gaps?: ReadonlyMap<ast.Statement, Gap>,
    readonly body?: ast.Body,
  ) {}

  /** A name that its block has already keeps its variable. */
  declare(name: string): Variable {
    const earlier = this.sight.own(name);
    if (earlier) return earlier;
    const variable = { index: this.variables++, name };
    this.sight = this.sight.with(variable);
    return variable;
  }

  declareImport(): Variable {
    const variable = { index: this.variables++, name: '' };
    this.sight = this.sight.importing(variable);
    return variable;
  }

  inBlock<Result>(lower: () => Result): Result {
    const { sight } = this;
    this.sight = sight.inner();
    const result = lower();
    this.sight = sight;
    return result;
  }

  name(name: ast.Name): NameReference {
    return this.reference(name, new Mentions(this.sight).addRange(name));
  }

  type(type: ast.TypeSyntax): TypeReference {
    return this.reference(type, new Mentions(this.sight).add(type));
  }

  /** Of the parts of a name. Undefined if none has any. */
  typeArguments(parts: readonly ast.NamePart[]): ArgumentsReference | undefined {
    if (!parts.some(({ args }) => args)) return undefined;
    const all = parts.flatMap(({ args }) => args ?? []);
    return this.reference(
      all,
      all.reduce((mentions, argument) => mentions.add(argument), new Mentions(this.sight)),
    );
  }

  private reference<Syntax>(syntax: Syntax, { variables, varies }: Mentions): Reference<Syntax> {
    return { syntax, variables, link: varies || variables.length > 0 ? undefined : this.links++ };
  }
}
