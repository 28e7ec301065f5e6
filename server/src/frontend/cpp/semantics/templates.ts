import { wrap } from '../../../domain/integers';
import type { TemplateArgument, TemplateParameter, TypeSyntax } from '../ast';
import { templateAsArgument } from './identity';
import { asTemplate, constructed, resolveArgument, resolveName, resolveType } from './lookup';
import { familyOf } from './records';
import type { Scope } from './scope';
import { isTypeSyntax, plainName } from './syntax-queries';
import {
  AUTO,
  flattened,
  isOpen,
  qualified,
  type QualifiedType,
  sameTemplateValue,
  SIZE,
  targetOf,
  type TemplateValue,
} from './types';

export interface Binding {
  /** Holds the parameters. */
  readonly scope: Scope;
  /** One for each parameter. */
  readonly args: readonly TemplateValue[];
}

/** The parameters being deduced, each undefined until it is. */
export type Deductions = Map<string, TemplateValue | undefined>;

export function deductionsFor(parameters: readonly TemplateParameter[]): Deductions {
  const deductions: Deductions = new Map();
  for (const { name } of parameters) if (name !== undefined) deductions.set(name, undefined);
  return deductions;
}

export function unknownArgument({ name = '?', type, pack }: TemplateParameter): TemplateValue {
  if (pack) return { kind: 'unknown', name, open: true };
  return type ? { kind: 'unknown', name } : { kind: 'type', type: { kind: 'unknown', name } };
}

export const isInvalid = (value: TemplateValue): boolean =>
  value.kind === 'type' && value.type.kind === 'unknown' && value.type.invalid === true;

/** Fits explicit, deduced and default arguments to the parameters. Undefined if the template does not take them. */
export function bindArguments(
  parameters: readonly TemplateParameter[],
  explicit: readonly TemplateValue[],
  outer: Scope,
  deduced?: Deductions,
): Binding | undefined {
  const open = explicit.findIndex(isOpen);
  if ((open < 0 ? explicit.length : open) > parameters.length && !parameters.some(({ pack }) => pack)) return undefined;
  const scope = outer.child();
  const args: TemplateValue[] = [];
  let next = 0;
  for (const parameter of parameters) {
    const inferred = parameter.name === undefined ? undefined : deduced?.get(parameter.name);
    let value: TemplateValue | undefined;
    if (open >= 0 && (parameter.pack || next >= open)) value = unknownArgument(parameter);
    else if (parameter.pack) {
      const isAuto = parameter.type?.kind === 'builtin-type' && parameter.type.name === 'auto';
      const items = explicit.slice(next).map((item) => (item.kind === 'constant' ? { ...item, typed: isAuto } : item));
      next = explicit.length;
      const further = inferred?.kind === 'pack' ? inferred.items.slice(items.length) : [];
      value = items.length === 0 && inferred ? inferred : { kind: 'pack', items: [...items, ...further] };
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
    // Inside a class template, its own name may stand for the template.
    const own = parameter.takesTemplate && value.kind === 'type' && value.type.kind === 'record' && value.type.template;
    if (own) return templateAsArgument(own.entity);
    return value.kind === 'constant' ? undefined : value;
  }
  const type = resolveType(parameter.type, scope);
  if (type.kind === 'unknown' && type.invalid) return undefined;
  if (value.kind === 'type')
    return value.type.kind === 'unknown' ? { kind: 'unknown', name: value.type.name } : undefined;
  if (value.kind !== 'constant') return value;
  if (type.kind === 'int') return { kind: 'constant', type, value: wrap(value.value, type) };
  return type === AUTO ? { ...value, typed: true } : value;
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
export function deduceType(pattern: TypeSyntax, actual: QualifiedType, deductions: Deductions, scope: Scope): boolean {
  const { type, qualifier } = actual;
  switch (pattern.kind) {
    case 'const-type':
      return deduceType(pattern.inner, qualifier === 'perhaps-reference' ? actual : qualified(type), deductions, scope);
    case 'reference-type':
      return deduceType(pattern.inner, type.kind === 'reference' ? targetOf(type) : actual, deductions, scope);
    case 'pointer-type':
      if (type.kind === 'pointer') return deduceType(pattern.inner, targetOf(type), deductions, scope);
      if (type.kind === 'array') return deduceType(pattern.inner, qualified(type.inner, qualifier), deductions, scope);
      return type.kind === 'unknown' || type.kind === 'function';
    case 'array-type':
      if (type.kind !== 'array')
        return deduceType({ kind: 'pointer-type', inner: pattern.inner }, actual, deductions, scope);
      if (pattern.length && type.length !== undefined)
        deduceArgument(pattern.length, { kind: 'constant', type: SIZE, value: BigInt(type.length) }, deductions, scope);
      return deduceType(pattern.inner, qualified(type.inner, qualifier), deductions, scope);
    case 'named-type':
      return deduceArgument(pattern.name, actual, deductions, scope);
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
  if (isTypeSyntax(pattern)) return actual.kind !== 'type' || deduceType(pattern, actual, deductions, scope);
  if (pattern.kind !== 'name') return true;
  const last = pattern.parts.at(-1);
  if (!last?.args) return record(plainName(pattern), actual, deductions);
  if (actual.kind !== 'type' || actual.type.kind === 'unknown') return true;
  const named = resolveName(
    { ...pattern, parts: [...pattern.parts.slice(0, -1), { ...last, args: undefined }] },
    scope,
  );
  const template = named && asTemplate(constructed(named) ?? named);
  if (template?.kind !== 'record') return true;
  // The prelude's classes have other parameters than the library's, so a pack would get the wrong length.
  if (template.scope.parent?.kind === 'prelude' && template.scope.name && last.args.some(({ kind }) => kind === 'pack'))
    return true;
  const instance = familyOf(actual.type).find((type) => type.template?.entity.declaration === template.declaration);
  return (
    instance?.template !== undefined && deduceList(last.args, flattened(instance.template.args), deductions, scope)
  );
}

export function deduceList(
  patterns: readonly TemplateArgument[],
  actual: readonly TemplateValue[],
  deductions: Deductions,
  scope: Scope,
): boolean {
  const open = actual.findIndex(isOpen);
  return patterns.every((pattern, i) => {
    if (open >= 0 && (i >= open || pattern.kind === 'pack')) return true;
    if (pattern.kind === 'pack')
      return deduceArgument(pattern.pattern, { kind: 'pack', items: actual.slice(i) }, deductions, scope);
    const value = actual[i];
    return value !== undefined && deduceArgument(pattern, value, deductions, scope);
  });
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
