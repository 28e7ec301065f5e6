import { attached } from '../common/attached';
import type { FunctionDeclaration } from '../frontend/cpp/ast';
import { siteOf } from '../frontend/cpp/locate';
import { argumentText } from '../frontend/cpp/semantics/identity';
import type { FunctionInstance } from '../frontend/cpp/semantics/overloads';
import { lastName, nameToken } from '../frontend/cpp/semantics/syntax-queries';

export function placeOfKernel({ name }: FunctionDeclaration): string {
  const token = nameToken(name);
  const site = token && siteOf(token);
  return `${lastName(name)} ${site?.file.path}:${site?.start}`;
}

/** Holds a `?` unless the instantiation is fully known. */
export const keyOfKernel = attached(
  (instance: FunctionInstance): string =>
    `${placeOfKernel(instance.entity.declaration).replaceAll('?', '')}${argumentText(instance.args)}`,
);
