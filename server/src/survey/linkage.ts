// What other files can see of a unit.
import { attached } from '../common/attached';
import { contains } from '../source/token';
import type { Want } from '../domain/launch';
import type { Declaration } from '../frontend/cpp/ast';
import { siteOf } from '../frontend/cpp/locate';
import { type FunctionInstance, hasSpecifier } from '../frontend/cpp/semantics/overloads';
import { lastName } from '../frontend/cpp/semantics/syntax-queries';
import type { Unit } from '../frontend/cpp/unit';

const unnamedNamespacesIn = (declarations: readonly Declaration[]): Declaration[] =>
  declarations.flatMap((one) => {
    if (one.kind !== 'namespace') return [];
    return one.name === undefined ? [one] : unnamedNamespacesIn(one.declarations);
  });

const unnamedNamespacesOf = attached(({ declarations }: Unit) => unnamedNamespacesIn(declarations));

/** Defined in the unit's own file, for other files to call. */
export function isExported(unit: Unit, { entity, declaration }: FunctionInstance): boolean {
  const { tokens, from, name } = declaration;
  const isInternal =
    hasSpecifier(entity, 'inline') || (hasSpecifier(entity, 'static') && !entity.scope.enclosingRecord);
  const isInClass = entity.scope.enclosingRecord !== undefined && name.parts.length === 1;
  return (
    !isInternal &&
    !isInClass &&
    lastName(name) !== 'main' &&
    siteOf(tokens[from]!).file === unit.main &&
    !unnamedNamespacesOf(unit).some((namespace) => contains(namespace, declaration))
  );
}

export function wantOf(kind: Want['kind'], { entity, declaration }: FunctionInstance): Want {
  const owner = entity.scope.enclosingRecord?.declaration.name;
  return { kind, name: lastName(declaration.name), owner: owner && lastName(owner) };
}
