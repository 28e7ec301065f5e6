import type { Declaration, Name } from '../../frontend/cpp/ast';
import type { OuterEdit } from '../../frontend/cpp/edits/outer-edits';
import { lastName, mentionsAny, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import type { Survey } from '../../survey/survey';

/** Undefined stands for whatever takes effect without being named. */
type Declared = string | undefined;

function ownName(name: Name | undefined): Declared[] {
  if (!name) return [];
  const isPlain = name.parts.length === 1 && !name.parts[0]!.args && !lastName(name).startsWith('operator');
  return [isPlain ? lastName(name) : undefined];
}

/** Members count too, since much is looked up by name alone. */
function declaredBy(declaration: Declaration): Declared[] {
  switch (declaration.kind) {
    case 'function':
      return ownName(declaration.name);
    case 'variable':
      return declaration.type.kind === 'reference-type' ? [undefined] : ownName(declaration.name);
    case 'record':
      return [...ownName(declaration.name), ...(declaration.members ?? []).flatMap(declaredBy)];
    case 'enum':
      return [...ownName(declaration.name), ...declaration.enumerators.map(({ name }) => name.text)];
    case 'alias':
      return [declaration.name];
    case 'unparsed':
      return [];
    default:
      return [undefined];
  }
}

/**
 * Whether an edit leaves every launch as it was, because all that it changes is code that nothing else names, and that
 * itself names no launcher, no kernel, and no variable whose value was relied on.
 */
export function changesOnlyBystanders(
  { index, globals, undeclared }: Survey,
  { after, changed, kept, redefined }: OuterEdit,
): boolean {
  const declared = [...redefined, ...changed.flatMap(({ declaration }) => declaredBy(declaration))];
  if (!declared.every((name) => name !== undefined) || !undeclared.explainsAlike(after)) return false;

  const own = new Set(declared.flatMap((name) => [name, `std::${name}`]));
  const matters = (name: string): boolean =>
    index.launching.has(name) || (index.isKernel(name) && !own.has(name)) || globals.wasAskedAbout(name);
  return (
    !changed.some((code) => [...mentionsOf(code)].some(matters)) &&
    ![...after.prelude, ...kept].some((code) => mentionsAny(code, own))
  );
}
