import { resolveType } from '../../frontend/cpp/semantics/lookup';
import { resolveOverload } from '../../frontend/cpp/semantics/overloads';
import type { Functions, Scope } from '../../frontend/cpp/semantics/scope';
import { sameType } from '../../frontend/cpp/semantics/types';
import { isOnlyInStd } from '../../library/signatures';
import type { Model } from '../model';
import type { Passed } from '../values/values';
import { argumentTypes } from './argument-types';

function usesStd(scope: Scope | undefined): boolean {
  return !!scope && (scope.usings.some(({ name }) => name === 'std') || usesStd(scope.parent));
}

/** The templates of `std` deduce one type from all their arguments. */
const areOfOneType = (args: readonly Passed[]): boolean =>
  args.every(({ value }) => sameType(value.type, args[0]!.value.type) !== false);

/** Whether a call goes to the program's own functions, although a library has one of the same name. */
export function outranksLibrary(own: Functions, model: Model, args: readonly Passed[], scope: Scope): boolean {
  if (own.overloads.some(({ scope: home }) => home !== scope.global)) return true;
  const inStd = isOnlyInStd(own.name);
  if (inStd && !(usesStd(scope) && areOfOneType(args))) return true;

  // A global overload joins the library's own, which win unless it fits exactly.
  const resolution = resolveOverload(own, argumentTypes(args));
  if (resolution.kind !== 'chosen') return inStd;
  const { declaration, scope: inner } = resolution.instance;
  if (!resolution.exact || declaration.body || inStd) return resolution.exact;
  // A prototype may only repeat the library's.
  const result = declaration.result && resolveType(declaration.result, inner);
  return model.givesFloat === true && (result?.kind === 'int' || result?.kind === 'void');
}
