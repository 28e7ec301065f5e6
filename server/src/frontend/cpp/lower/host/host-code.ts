import { memoised } from '../../../../common/collections';
import type * as ast from '../../ast';
import type { Scope } from '../../semantics/scope';
import type { Declaration, Definition, Expression, Initialiser, Routine, Statement } from './code';
import { lowerDeclaration, lowerDefinition } from './declarations';
import { Environment, Links } from './environment';
import { lowerExpression, lowerInitialiser } from './expressions';
import { type Gap, type HostLibrary, Lowering } from './lowering';
import { lowerSequence, lowerStatement } from './statements';

/** Code in the IR, with what its references meant in the scope of its last run. Runs mostly come an instantiation at a time. */
export class Lowered<Code> {
  private links: Links | undefined;

  constructor(readonly code: Code) {}

  in(scope: Scope): readonly [Code, Environment] {
    if (this.links?.scope !== scope) this.links = new Links(scope);
    return [this.code, new Environment(this.links)];
  }
}

/** The statements of a body that are to be run. */
export interface Selection {
  readonly gaps: ReadonlyMap<ast.Statement, Gap>;
}

function lowerRoutine(
  l: Lowering,
  declaration: ast.FunctionDeclaration,
  body: ast.Body,
  names: readonly string[],
): Routine {
  const { result, memberInits } = declaration;
  return {
    parameters: names.map((name) => l.declare(name)),
    result: result && result.kind !== 'decltype' ? l.type(result) : undefined,
    initialisers: memberInits.map(({ name, init }) => ({ name, init: lowerInitialiser(l, init) })),
    statements: lowerSequence(l, body.block().statements),
  };
}

/** A unit's host code. Each piece is lowered when it is first run. */
export class HostCode {
  // These lower code that stands in no routine, such as a global's initialiser or a template's argument.
  readonly expression = this.alone<ast.Expression, Expression>(lowerExpression);
  readonly initialiser = this.alone<ast.Initializer, Initialiser>(lowerInitialiser);
  readonly definition = this.alone<ast.VariableDeclaration, Definition>(lowerDefinition);
  readonly declaration = this.alone<ast.Declaration, Declaration>(lowerDeclaration);
  readonly statement = this.alone<ast.Statement, Statement>(lowerStatement);
  private readonly routines = new WeakMap<ast.Body | Selection, Lowered<Routine>>();

  constructor(private readonly library: HostLibrary) {}

  /** `given` are its captures and its parameters that have a name. */
  routine(
    declaration: ast.FunctionDeclaration,
    body: ast.Body,
    selection: Selection | undefined,
    given: readonly { readonly name: string }[],
  ): Lowered<Routine> {
    const earlier = this.routines.get(selection ?? body);
    const parameters = earlier?.code.parameters;
    if (parameters?.length === given.length && given.every(({ name }, i) => name === parameters[i]!.name))
      return earlier!;
    const names = given.map(({ name }) => name);
    const lowered = new Lowered(
      lowerRoutine(new Lowering(this.library, selection?.gaps, body), declaration, body, names),
    );
    this.routines.set(selection ?? body, lowered);
    return lowered;
  }

  private alone<Source extends object, Code>(lower: (l: Lowering, source: Source) => Code) {
    return memoised((source: Source) => new Lowered(lower(new Lowering(this.library), source)));
  }
}
