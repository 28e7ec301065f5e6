import type { TemplateArgument, TemplateParameter } from '../syntax/ast';
import { resolveArguments } from './lookup';
import type { Scope } from './scope';
import { bindArguments, deduceList, deductionsFor, isInvalid } from './templates';
import { flattened, qualified, sameTemplateValue, type TemplateValue, VOID } from './types';

interface Specialisation {
  readonly template: readonly TemplateParameter[] | undefined;
  readonly name: { readonly parts: readonly { readonly args: readonly TemplateArgument[] | undefined }[] } | undefined;
}

const patternsOf = ({ name }: Specialisation): readonly TemplateArgument[] => name?.parts.at(-1)?.args ?? [];

function match(candidate: Specialisation, args: readonly TemplateValue[], outer: Scope): Scope | 'unknown' | undefined {
  const parameters = candidate.template ?? [];
  const patterns = patternsOf(candidate);
  const deductions = deductionsFor(parameters);
  if (!deduceList(patterns, args, deductions, outer)) return undefined;
  const binding = bindArguments(parameters, [], outer, deductions);
  if (!binding) return 'unknown';
  const spelled = resolveArguments(patterns, binding.scope);
  if (spelled.some(isInvalid)) return undefined;
  const verdicts = spelled.map((value, i) => args[i] && sameTemplateValue(value, args[i]));
  if (verdicts.includes(false)) return undefined;
  return verdicts.includes(undefined) ? 'unknown' : binding.scope;
}

/** An argument that equals nothing but itself. */
function standIn({ type }: TemplateParameter, position: number): TemplateValue {
  const name = `#${position}`;
  return type ? { kind: 'entity', entity: qualified(VOID), name } : qualified({ kind: 'float', name, bytes: 1 });
}

/** Whether `general` takes all that `special` does. */
function includes(general: Specialisation, special: Specialisation, outer: Scope): boolean {
  const parameters = special.template ?? [];
  if (parameters.length === 0) return true;
  const binding = bindArguments(parameters, parameters.map(standIn), outer);
  return typeof (binding && match(general, resolveArguments(patternsOf(special), binding.scope), outer)) === 'object';
}

/** The specialisation that these arguments select; undefined for the primary template. */
export function selectSpecialisation<T extends Specialisation>(
  candidates: readonly T[],
  args: readonly TemplateValue[],
  outer: Scope,
): { readonly declaration: T; readonly scope: Scope } | 'unknown' | undefined {
  const matches: { declaration: T; scope: Scope }[] = [];
  for (const declaration of candidates) {
    const scope = match(declaration, flattened(args), outer);
    if (scope === 'unknown') return scope;
    if (scope) matches.push({ declaration, scope });
  }
  if (matches.length <= 1) return matches[0];
  const narrowest = matches.filter((one) =>
    matches.every((other) => other === one || includes(other.declaration, one.declaration, outer)),
  );
  return narrowest.length === 1 ? narrowest[0] : 'unknown';
}
