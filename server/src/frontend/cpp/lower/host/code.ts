// The IR as it is for C++.
import type { Label } from '../../../../domain/trace';
import type * as expressions from '../../../../ir/host/expressions';
import type * as statements from '../../../../ir/host/statements';
import type { Code, Reference } from '../../../../ir/host/variables';
import type * as ast from '../../ast';
import type { FloatType, IntType } from '../../semantics/types';
import type { SyntaxNode } from '../../semantics/walk';

export interface Cpp {
  readonly expression: ast.Expression;
  readonly statement: ast.Statement;
  readonly declaration: ast.Declaration;
  readonly variable: ast.VariableDeclaration;
  readonly call: ast.Call;
  readonly launch: ast.LaunchExpression;
  readonly lambda: ast.Lambda;
  readonly name: ast.Name;
  readonly type: ast.TypeSyntax;
  readonly typeArguments: readonly ast.TemplateArgument[];
  readonly integerType: IntType;
  readonly floatType: FloatType;
  readonly label: Label;
}

export type Expression = expressions.Expression<Cpp>;
export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;
export type Named = expressions.Named<Cpp>;
export type Member = expressions.Member<Cpp>;
export type Callee = expressions.Callee<Cpp>;
export type Idiom = expressions.Idiom<Cpp>;
export type Initialiser = expressions.Initialiser<Cpp>;
export type FoldSide = expressions.FoldSide<Cpp>;

export type Statement = statements.Statement<Cpp>;
export type StatementOf<Kind extends Statement['kind']> = Extract<Statement, { kind: Kind }>;
export type Declaration = statements.Declaration<Cpp>;
export type Definition = statements.Definition<Cpp>;
export type Unpacking = statements.Unpacking<Cpp>;
export type TypedSlot = statements.TypedSlot<Cpp>;
export type Arm = statements.Arm<Cpp>;
export type Branch = statements.Branch<Cpp>;
export type Handler = statements.Handler<Cpp>;
export type Routine = statements.Routine<Cpp>;

export type Region = Code<SyntaxNode>;
export type NameReference = Reference<ast.Name>;
export type TypeReference = Reference<ast.TypeSyntax>;
export type ArgumentsReference = Reference<readonly ast.TemplateArgument[]>;

/** What an initialiser gives, with braces taken off. */
export function itemsOf(init: Initialiser | undefined): readonly Expression[] {
  if (init?.kind !== 'value') return init?.args ?? [];
  return init.value.kind === 'list' ? init.value.items.map(({ value }) => value) : [init.value];
}

export const isNamed = (node: Expression): node is Named => node.kind === 'variable' || node.kind === 'name';
