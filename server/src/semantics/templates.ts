import type { TemplateArgument, TemplateParameter, TypeSyntax } from '../syntax/ast';
import { resolveArgument, resolveArguments, resolveName, resolveType } from './lookup';
import { basesOf } from './records';
import type { Scope } from './scope';
import { isTypeSyntax, plainName } from './syntax-queries';
import {
  decayed,
  flattened,
  type RecordType,
  sameTemplateValue,
  SIZE,
  type TemplateValue,
  type Type,
  wrap,
} from './types';

export interface Binding {
  /** Holds the parameters. */
  readonly scope: Scope;
  /** One for each parameter. */
  readonly args: readonly TemplateValue[];
}

/** The parameters being deduced, each undefined until it is. */
export type Deductions = Map<string, TemplateValue | undefined>;

export const deductionsFor = (parameters: readonly TemplateParameter[]): Deductions =>
  new Map(parameters.flatMap(({ name }) => (name === undefined ? [] : [[name, undefined]])));

export const unknownArgument = ({ name = '?', type }: TemplateParameter): TemplateValue =>
  type ? { kind: 'unknown', name } : { kind: 'type', type: { kind: 'unknown', name } };

const isInvalid = (value: TemplateValue): boolean =>
  value.kind === 'type' && value.type.kind === 'unknown' && value.type.invalid === true;

/** Fits explicit, deduced and default arguments to the parameters. Undefined if the template does not take them. */
export function bindArguments(
  parameters: readonly TemplateParameter[],
  explicit: readonly TemplateValue[],
  outer: Scope,
  deduced?: Deductions,
): Binding | undefined {
  if (explicit.length > parameters.length && !parameters.some(({ pack }) => pack)) return undefined;
  const scope = outer.child();
  const args: TemplateValue[] = [];
  let next = 0;
  for (const parameter of parameters) {
    const inferred = parameter.name === undefined ? undefined : deduced?.get(parameter.name);
    let value: TemplateValue | undefined;
    if (parameter.pack) {
      const items = explicit.slice(next);
      next = explicit.length;
      value = items.length === 0 && inferred ? inferred : { kind: 'pack', items };
    } else {
      value = explicit[next++] ?? inferred ?? (parameter.fallback && resolveArgument(parameter.fallback, scope));
      value = value && fitted(value, parameter, scope);
    }
    if (!value || isInvalid(value)) return undefined;
    args.push(value);
    if (parameter.name !== undefined) scope.names.set(parameter.name, { kind: 'argument', value });
  }
  return { scope, args };
}

function fitted(value: TemplateValue, parameter: TemplateParameter, scope: Scope): TemplateValue | undefined {
  if (!parameter.type) {
    if (value.kind === 'unknown') return { kind: 'type', type: { kind: 'unknown', name: value.name } };
    return value.kind === 'constant' ? undefined : value;
  }
  const type = resolveType(parameter.type, scope);
  if (type.kind === 'unknown' && type.invalid) return undefined;
  if (value.kind === 'type')
    return value.type.kind === 'unknown' ? { kind: 'unknown', name: value.type.name } : undefined;
  return value.kind === 'constant' && type.kind === 'int'
    ? { kind: 'constant', type, value: wrap(value.value, type) }
    : value;
}

function record(name: string | undefined, value: TemplateValue, deductions: Deductions): boolean {
  if (name === undefined || !deductions.has(name)) return true;
  const earlier = deductions.get(name);
  const same = earlier && sameTemplateValue(earlier, value);
  const improves = !earlier || (same === undefined && sameTemplateValue(value, value));
  if (improves) deductions.set(name, value);
  return same !== false;
}

/** Learns parameters from a type. False only if the type certainly does not have the pattern's form. */
export function deduceType(pattern: TypeSyntax, actual: Type, deductions: Deductions, scope: Scope): boolean {
  switch (pattern.kind) {
    case 'const-type':
      return deduceType(pattern.inner, actual, deductions, scope);
    case 'reference-type':
      return deduceType(pattern.inner, actual.kind === 'reference' ? actual.inner : actual, deductions, scope);
    case 'pointer-type': {
      const pointer = decayed(actual);
      if (pointer.kind === 'pointer') return deduceType(pattern.inner, pointer.inner, deductions, scope);
      return actual.kind === 'unknown' || actual.kind === 'function';
    }
    case 'array-type':
      if (actual.kind !== 'array')
        return deduceType({ kind: 'pointer-type', inner: pattern.inner }, actual, deductions, scope);
      if (pattern.length && actual.length !== undefined)
        deduceArgument(
          pattern.length,
          { kind: 'constant', type: SIZE, value: BigInt(actual.length) },
          deductions,
          scope,
        );
      return deduceType(pattern.inner, actual.inner, deductions, scope);
    case 'named-type':
      return deduceArgument(pattern.name, { kind: 'type', type: actual }, deductions, scope);
    default:
      return true;
  }
}

function deduceArgument(
  pattern: TemplateArgument,
  actual: TemplateValue,
  deductions: Deductions,
  scope: Scope,
): boolean {
  if (isTypeSyntax(pattern)) return actual.kind !== 'type' || deduceType(pattern, actual.type, deductions, scope);
  if (pattern.kind !== 'name') return true;
  const last = pattern.parts.at(-1);
  if (!last?.args) return record(plainName(pattern), actual, deductions);
  if (actual.kind !== 'type' || actual.type.kind === 'unknown') return true;
  const template = resolveName(
    { ...pattern, parts: [...pattern.parts.slice(0, -1), { ...last, args: undefined }] },
    scope,
  );
  if (template?.kind !== 'record') return true;
  const family = (type: Type): RecordType[] => (type.kind === 'record' ? [type, ...basesOf(type).flatMap(family)] : []);
  const instance = family(actual.type).find((type) => type.template?.entity.declaration === template.declaration);
  return (
    instance?.template !== undefined && deduceList(last.args, flattened(instance.template.args), deductions, scope)
  );
}

function deduceList(
  patterns: readonly TemplateArgument[],
  actual: readonly TemplateValue[],
  deductions: Deductions,
  scope: Scope,
): boolean {
  return patterns.every((pattern, i) => {
    if (pattern.kind === 'pack')
      return deduceArgument(pattern.pattern, { kind: 'pack', items: actual.slice(i) }, deductions, scope);
    const value = actual[i];
    return value !== undefined && deduceArgument(pattern, value, deductions, scope);
  });
}

interface Specialisation {
  readonly template: readonly TemplateParameter[] | undefined;
  readonly name: { readonly parts: readonly { readonly args: readonly TemplateArgument[] | undefined }[] } | undefined;
}

function matchSpecialisation(
  candidate: Specialisation,
  args: readonly TemplateValue[],
  outer: Scope,
): Scope | 'unknown' | undefined {
  const parameters = candidate.template ?? [];
  const patterns = candidate.name?.parts.at(-1)?.args ?? [];
  // Types do not keep their own const or reference, so such a pattern is taken to describe another type.
  if (patterns.some(({ kind }) => kind === 'const-type' || kind === 'reference-type')) return undefined;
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

/** The specialisation that these arguments select; undefined for the primary template. */
export function selectSpecialisation<T extends Specialisation>(
  candidates: readonly T[],
  args: readonly TemplateValue[],
  outer: Scope,
): { readonly declaration: T; readonly scope: Scope } | 'unknown' | undefined {
  const matches: { declaration: T; scope: Scope }[] = [];
  for (const declaration of candidates) {
    const scope = matchSpecialisation(declaration, flattened(args), outer);
    if (scope === 'unknown') return scope;
    if (scope) matches.push({ declaration, scope });
  }
  const freedom = (match: { declaration: T } | undefined): number => match?.declaration.template?.length ?? Infinity;
  const [best, second] = matches.sort((a, b) => freedom(a) - freedom(b));
  return second && freedom(second) === freedom(best) ? 'unknown' : best;
}

/** A template's parameters with the defaults that any of its declarations gives. */
export function withDefaults(
  declarations: readonly { readonly template: readonly TemplateParameter[] | undefined }[],
): readonly TemplateParameter[] {
  const own = declarations[0]?.template ?? [];
  if (declarations.length === 1) return own;
  return own.map((parameter, i) => ({
    ...parameter,
    fallback: declarations.map(({ template }) => template?.[i]?.fallback).find(Boolean),
  }));
}
