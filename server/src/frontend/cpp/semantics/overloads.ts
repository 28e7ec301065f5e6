import { attached } from '../../../common/attached';
import type { Expression, FunctionDeclaration, TypeSyntax } from '../ast';
import { chosenOnce } from './choices';
import { Fit, fitOfReference, Rank, rankOf } from './conversions';
import { resolveArguments, resolveType } from './lookup';
import type { FunctionEntity, Functions, Scope } from './scope';
import { plainName } from './syntax-queries';
import { bindArguments, deduceType, type Deductions, deductionsFor, unknownArgument, withDefaults } from './templates';
import {
  flattened,
  isFullyKnown,
  NULL_POINTER,
  OPEN_PACK,
  passedByValue,
  qualified,
  type QualifiedType,
  sameTemplateValue,
  sameType,
  targetOf,
  type TemplateValue,
  templateValueName,
  type Type,
  UNKNOWN,
  withoutReference,
} from './types';

/** A function with its template arguments bound. */
export interface FunctionInstance {
  readonly entity: FunctionEntity;
  /** The entity's own, or that of the explicit specialisation which the arguments select. */
  readonly declaration: FunctionDeclaration;
  readonly scope: Scope;
  readonly args: readonly TemplateValue[];
}

export type Resolution =
  | { readonly kind: 'chosen'; readonly instance: FunctionInstance; readonly exact: boolean }
  | { readonly kind: 'ambiguous' }
  | { readonly kind: 'none' };

export const declarationsOf = (entity: FunctionEntity): FunctionDeclaration[] => [
  entity.declaration,
  ...entity.prototypes,
];

export const hasSpecifier = (entity: FunctionEntity, specifier: string): boolean =>
  entity.declaration.specifiers.has(specifier) || entity.prototypes.some(({ specifiers }) => specifiers.has(specifier));

export const defaultArgument = (entity: FunctionEntity, index: number): Expression | undefined =>
  declarationsOf(entity)
    .map(({ parameters }) => parameters[index]?.fallback)
    .find(Boolean);

function bareName(type: TypeSyntax): string | undefined {
  if (type.kind === 'const-type' || type.kind === 'reference-type') return bareName(type.inner);
  return type.kind === 'named-type' ? plainName(type.name) : undefined;
}

/** `T &&`, which deduces a reference for a variable and none for a temporary. */
const isForwarding = (type: TypeSyntax): boolean =>
  type.kind === 'reference-type' &&
  type.rvalue &&
  type.inner.kind === 'named-type' &&
  plainName(type.inner.name) !== undefined;

/** What a parameter's type is deduced from. */
function offeredTo(parameter: TypeSyntax, argument: Type): QualifiedType {
  if (parameter.kind !== 'reference-type') return qualified(passedByValue(argument));
  if (isForwarding(parameter)) return qualified(withoutReference(argument), 'perhaps-reference');
  return argument.kind === 'reference' ? targetOf(argument) : qualified(argument);
}

function deduce(entity: FunctionEntity, explicitCount: number, argumentTypes: readonly Type[]): Deductions | undefined {
  const { template = [], parameters } = entity.declaration;
  // A pack takes all the explicit arguments that are left. Deduction may add to it, and gives what follows it.
  const firstPack = template.findIndex(({ pack }) => pack);
  const deductions = deductionsFor(template.slice(firstPack < 0 ? explicitCount : Math.min(explicitCount, firstPack)));
  for (const [i, { type, pack }] of parameters.entries()) {
    if (pack) {
      const name = bareName(type);
      const items = argumentTypes.slice(i).map((one) => {
        const offered = offeredTo(type, one);
        return 'inner' in type && type.inner.kind === 'const-type' ? qualified(offered.type) : offered;
      });
      if (name !== undefined && deductions.has(name) && !argumentTypes.includes(OPEN_PACK))
        deductions.set(name, { kind: 'pack', items });
      break;
    }
    const actual = argumentTypes[i];
    if (!actual || actual === NULL_POINTER || deductions.size === 0) continue;
    // A parameter that depends on no template parameter may still convert; ranking decides that.
    if (!deduceType(type, offeredTo(type, actual), deductions, entity.scope) && bareName(type) !== undefined)
      return undefined;
  }
  return deductions;
}

function instantiate(
  entity: FunctionEntity,
  explicit: readonly TemplateValue[] | undefined,
  argumentTypes: readonly Type[],
): FunctionInstance | undefined {
  const { declaration, scope } = entity;
  if (!declaration.template?.length)
    return explicit && !declaration.template ? undefined : { entity, declaration, scope, args: [] };
  const parameters = withDefaults(declarationsOf(entity));
  const deductions = deduce(entity, explicit?.length ?? 0, argumentTypes);
  if (!deductions) return undefined;
  const blind = argumentTypes.some((type) => sameType(type, type) === undefined && type !== NULL_POINTER);
  for (const parameter of parameters) {
    const { name, fallback, pack } = parameter;
    if (name === undefined || !deductions.has(name) || deductions.get(name)) continue;
    const inSignature = declaration.parameters.some(({ type }) => mentionsType(type, name));
    // A pack that no parameter names is empty.
    if (inSignature ? blind || !fallback : !fallback && blind && !pack)
      deductions.set(name, unknownArgument(parameter));
  }
  const binding = bindArguments(parameters, explicit ?? [], scope, deductions);
  return binding && { entity, declaration, scope: binding.scope, args: binding.args };
}

function mentionsType(type: TypeSyntax, name: string): boolean {
  if (type.kind === 'named-type')
    return type.name.tokens.slice(type.name.from, type.name.to).some(({ text }) => text === name);
  if (type.kind === 'function-type') return true;
  return 'inner' in type && mentionsType(type.inner, name);
}

/** The instance with every template parameter unknown. */
export function genericInstance(entity: FunctionEntity, declaration = entity.declaration): FunctionInstance {
  const parameters = declaration.template ?? [];
  const args = parameters.map(unknownArgument);
  const scope = entity.scope.child();
  parameters.forEach(({ name }, i) => {
    const value = args[i];
    if (name !== undefined && value) scope.names.set(name, { kind: 'argument', value });
  });
  return { entity, declaration, scope, args };
}

const typesOfParameters = ({ declaration, scope }: FunctionInstance): readonly Type[] =>
  declaration.parameters.map(({ type, pack }) => (pack ? UNKNOWN : resolveType(type, scope)));

export const parameterTypes = attached(typesOfParameters);

/** Undefined if unknown arguments leave open which body runs. */
function specialised(instance: FunctionInstance): FunctionInstance | undefined {
  const { entity } = instance;
  if (entity.specialisations.length === 0) return instance;
  const args = flattened(instance.args);
  const types = typesOfParameters(instance);
  for (const declaration of entity.specialisations) {
    const candidate = { ...instance, declaration, scope: entity.scope };
    const written = resolveArguments(declaration.name.parts.at(-1)?.args ?? [], entity.scope);
    const byArguments = written.map((value, i) => args[i] && sameTemplateValue(value, args[i]));
    const byTypes = typesOfParameters(candidate).map((type, i) => sameType(type, types[i] ?? UNKNOWN));
    if (byArguments.includes(false) || byTypes.includes(false)) continue;
    const settled =
      !byArguments.includes(undefined) && (written.length === args.length || !byTypes.includes(undefined));
    if (!settled) return undefined;
    if (declaration.body || !entity.specialisations.some((other) => other.body)) return candidate;
  }
  return instance;
}

function takes(entity: FunctionEntity, count: number): boolean {
  const { parameters, variadic } = entity.declaration;
  if (count > parameters.length) return variadic || parameters.some(({ pack }) => pack);
  return parameters.every(({ pack }, i) => i < count || pack || defaultArgument(entity, i));
}

interface Candidate {
  readonly instance: FunctionInstance;
  readonly types: readonly Type[];
  readonly ranks: readonly Rank[];
  /** Undefined for a parameter that is no reference. */
  readonly fits: readonly (Fit | undefined)[];
}

function candidateFor(
  entity: FunctionEntity,
  functions: Functions,
  argumentTypes: readonly Type[],
): Candidate | undefined {
  const instance = takes(entity, argumentTypes.length)
    ? instantiate(entity, functions.explicit, argumentTypes)
    : undefined;
  if (!instance) return undefined;
  const { result, parameters, template } = instance.declaration;
  const types = typesOfParameters(instance);
  const signature =
    result && template && functions.overloads.length > 1 ? [...types, resolveType(result, instance.scope)] : types;
  if (signature.some((type) => type.kind === 'unknown' && type.invalid)) return undefined;
  const ranks = argumentTypes.map((type, i) => {
    const parameter = parameters[Math.min(i, parameters.length - 1)];
    if (parameter?.pack) return Rank.Exact;
    return i < types.length ? rankOf(type, types[i] ?? UNKNOWN) : Rank.Ellipsis;
  });
  if (ranks.includes(Rank.None)) return undefined;
  if (functions.overloads.length === 1) return { instance, types, ranks, fits: [] };
  const fits = argumentTypes.map((type, i) => {
    const written = parameters[i]?.type;
    const forwards = !!written && isForwarding(written) && !!template?.some(({ name }) => name === bareName(written));
    return fitOfReference(type, types[i] ?? UNKNOWN, forwards);
  });
  return fits.includes(Fit.None) ? undefined : { instance, types, ranks, fits };
}

/** How many parameters accept any type at all: the fewer, the more specialised a template is. */
const generality = ({ instance: { declaration } }: Candidate): number =>
  declaration.parameters.filter(({ type }) =>
    declaration.template?.some(({ name }) => name !== undefined && name === bareName(type)),
  ).length;

function beats(a: Candidate, b: Candidate): boolean {
  let better = false;
  for (const [i, rank] of a.ranks.entries()) {
    const other = b.ranks[i] ?? Rank.None;
    if (rank === Rank.Unknown || other === Rank.Unknown) {
      const [mine, theirs] = [a.types[i] ?? UNKNOWN, b.types[i] ?? UNKNOWN].map(withoutReference);
      const alike =
        mine &&
        theirs &&
        (sameType(mine, theirs) ?? (mine.kind === 'unknown' && theirs.kind === 'unknown' && mine.name === theirs.name));
      if (!alike && rank !== Rank.Exact) return false;
    } else if (rank > other) return false;
    else if (rank < other) better = true;
    const [fit, otherFit] = [a.fits[i], b.fits[i]];
    if (fit === Fit.Unknown && otherFit !== fit) return false;
    if (fit === undefined || otherFit === undefined || fit === otherFit || rank !== other) continue;
    if (fit > otherFit || otherFit === Fit.Unknown) return false;
    better = true;
  }
  if (better) return true;
  const mine = a.instance.declaration;
  const theirs = b.instance.declaration;
  if (!mine.template !== !theirs.template) return !mine.template;
  if (mine.template && generality(a) !== generality(b)) return generality(a) < generality(b);
  // What is left is one function spelled in two ways, or a method beside its const twin.
  if (!mine.body !== !theirs.body) return mine.body !== undefined;
  return !mine.specifiers.has('const') && theirs.specifiers.has('const');
}

/** Whether it rests on a condition that is not decided. */
function mayBeRuledOut({ instance: { declaration, args } }: Candidate): boolean {
  const { template, result, specifiers, body } = declaration;
  if (specifiers.has('requires')) return true;
  if (!template) return false;
  if (result?.kind === 'decltype' || template.some(({ constrained }) => constrained)) return true;
  const head = declaration.tokens.slice(declaration.from, body?.from ?? declaration.to);
  return !args.map(templateValueName).every(isFullyKnown) && head.some(({ text }) => text.startsWith('enable_if'));
}

/** Lets a pack of unknown length fill the remaining parameters. It cannot choose among overloads. */
function spreadOver({ overloads }: Functions, passed: readonly Type[]): readonly Type[] | undefined {
  if (overloads.length !== 1) return undefined;
  const known = passed.slice(0, passed.indexOf(OPEN_PACK));
  const { parameters } = overloads[0]!.declaration;
  const length = Math.max(parameters.length, known.length + Number(parameters.some(({ pack }) => pack)));
  return Array.from({ length }, (_, i) => known[i] ?? OPEN_PACK);
}

/** An argument has a reference type as far as it is known to be const, a variable or a temporary. */
export function resolveOverload(functions: Functions, passed: readonly Type[]): Resolution {
  const argumentTypes = passed.includes(OPEN_PACK) ? spreadOver(functions, passed) : passed;
  const [first] = functions.overloads;
  if (!first) return { kind: 'none' };
  // A signature that calls its own name means other overloads, or other arguments, which are not told apart here.
  const { choosing } = first.scope.program;
  if (!argumentTypes || choosing.has(first)) return { kind: 'ambiguous' };
  return chosenOnce(first, functions, argumentTypes, () => {
    choosing.add(first);
    try {
      return chooseAmong(functions, argumentTypes);
    } finally {
      choosing.delete(first);
    }
  });
}

function chooseAmong(functions: Functions, argumentTypes: readonly Type[]): Resolution {
  const candidates = functions.overloads
    .map((entity) => candidateFor(entity, functions, argumentTypes))
    .filter((candidate) => candidate !== undefined);
  if (candidates.length === 0) return { kind: 'none' };
  const best = candidates.find((a) => candidates.every((b) => a === b || beats(a, b)));
  const instance = best && !(candidates.length > 1 && mayBeRuledOut(best)) && specialised(best.instance);
  return instance
    ? { kind: 'chosen', instance, exact: best.ranks.every((rank) => rank <= Rank.AddsConst) }
    : { kind: 'ambiguous' };
}

/** The one function that a name stands for when it is not called, as in `&kernel<64>`. */
export function soleInstance(functions: Functions): FunctionInstance | undefined {
  const [first] = functions.overloads;
  const resolution = first && chosenOnce(first, functions, undefined, () => chooseUncalled(functions));
  return resolution?.kind === 'chosen' ? resolution.instance : undefined;
}

function chooseUncalled({ overloads, explicit }: Functions): Resolution {
  const [only, another] = overloads.flatMap((entity) => instantiate(entity, explicit, []) ?? []);
  const instance = only && !another && specialised(only);
  return instance ? { kind: 'chosen', instance, exact: true } : { kind: 'ambiguous' };
}
