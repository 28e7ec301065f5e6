// Runs a piece of a function apart from the rest. Its names are those of a scope, which also gets what it declares.
import type { Declaration, Expression, Statement } from '../../frontend/cpp/ast';
import type { Declaration as Lowered } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { branch } from '../expressions/conditions';
import { constantOn } from '../expressions/expressions';
import type { Machine } from '../machine';
import type { State } from '../paths/state';
import { runDeclaration } from './declarations';
import { runStatement, type States } from './statements';

function publish(declaration: Lowered, env: Environment, scope: Scope): void {
  if (declaration.kind === 'variable') env.enter([declaration.variable], scope);
  else if (declaration.kind === 'unpack')
    env.enter(
      declaration.parts.map(({ variable }) => variable),
      scope,
    );
  else if (declaration.kind === 'define') env.enter(declaration.variables.concat(declaration.imports ?? []), scope);
}

export function runLooseDeclaration(m: Machine, source: Declaration, scope: Scope, states: States): States {
  const [declaration, env] = m.code.declaration(source).in(scope);
  const after = runDeclaration(m, declaration, env, states);
  publish(declaration, env, scope);
  return after;
}

export function runLooseStatement(m: Machine, source: Statement, scope: Scope, states: States): States {
  const [statement, env] = m.code.statement(source).in(scope);
  const after = runStatement(m, statement, env, states);
  if (statement.kind === 'declare') for (const declaration of statement.declarations) publish(declaration, env, scope);
  return after;
}

export const branchLoosely = (m: Machine, condition: Expression, scope: Scope, states: States) =>
  branch(m, ...m.code.expression(condition).in(scope), states);

export const looseConstantOn = (m: Machine, state: State, source: Expression, scope: Scope): bigint | undefined =>
  constantOn(m, state, ...m.code.expression(source).in(scope))?.operand;
