// Runs a piece of a function apart from the rest. Its names are those of a scope, which also gets what it declares.
import type { Declaration, Statement } from '../../frontend/cpp/ast';
import type { Declaration as Lowered } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { Scope } from '../../frontend/cpp/semantics/scope';
import { Machine } from '../machine';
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
