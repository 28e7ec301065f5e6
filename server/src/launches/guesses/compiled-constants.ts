import { appendTo } from '../../common/collections';
import type { Declaration } from '../../frontend/cpp/ast';
import { isConstant, lastName, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import type { TokenRange } from '../../source/token';

function namesOf(one: Declaration): string[] {
  switch (one.kind) {
    case 'alias':
      return [one.name];
    case 'record':
      return one.name ? [lastName(one.name)] : [];
    case 'enum':
      return one.enumerators.map(({ name }) => name.text);
    case 'variable':
      return isConstant(one) ? [lastName(one.name)] : [];
    case 'function':
      return one.specifiers.has('constexpr') ? [lastName(one.name)] : [];
    default:
      return [];
  }
}

/** The declarations that a constant expression can use, by name. Members come with their class. */
export function compileTimeDeclarations(
  declarations: readonly Declaration[],
  found = new Map<string, Declaration[]>(),
) {
  for (const one of declarations) {
    if (one.kind === 'namespace') compileTimeDeclarations(one.declarations, found);
    for (const name of namesOf(one)) appendTo(found, name, one);
  }
  return found;
}

/** A declaration, less the bodies of the methods that run only with the program. */
export function compileTimePartsOf(declaration: Declaration): TokenRange[] {
  const { tokens, to } = declaration;
  const parts: TokenRange[] = [];
  let { from } = declaration;
  for (const member of (declaration.kind === 'record' && declaration.members) || []) {
    if (member.kind !== 'function' || member.specifiers.has('constexpr') || member.tokens !== tokens) continue;
    parts.push({ tokens, from, to: member.from });
    from = member.to;
  }
  return [...parts, { tokens, from, to }].filter((part) => part.from < part.to);
}

/** A compiler does not say how it came to a value, so all that the code leads to by name may have had a say. */
export function reachedFrom(code: readonly TokenRange[], partsNamed: (name: string) => readonly TokenRange[]) {
  const parts = new Set(code);
  const names = new Set<string>();
  for (const part of parts) {
    for (const name of mentionsOf(part)) {
      if (names.has(name)) continue;
      names.add(name);
      for (const next of partsNamed(name)) parts.add(next);
    }
  }
  return { parts: [...parts], names: [...names] };
}
