import type { Name, TemplateArgument, TypeSyntax } from '../ast';
import { textOf } from '../locate';
import { nameOfFunctions, templateAsArgument } from './identity';
import { hasUnknownBase, instantiateRecord, instantiateVariable } from './records';
import type { Entity, Program, Scope } from './scope';
import { isTypeSyntax, unexpandedIn } from './syntax-queries';
import { bindArguments } from './templates';
import { TYPE_TRANSFORMS } from './type-transforms';
import {
  FUNCTION,
  qualified,
  type QualifiedType,
  type TemplateValue,
  type Type,
  UNKNOWN,
  withoutReference,
} from './types';
import { lookUp, lookUpMember } from './visibility';

const MAX_RESOLUTION_DEPTH = 100;
const UNRESOLVED = qualified(UNKNOWN);

/** Runs `resolve` unless definitions refer to each other too deeply. */
export function bounded<T>(program: Program, resolve: () => T, otherwise: T): T {
  if (program.depth >= MAX_RESOLUTION_DEPTH) return otherwise;
  program.depth++;
  try {
    return resolve();
  } finally {
    program.depth--;
  }
}

const INVALID: Entity = { kind: 'type', type: { kind: 'unknown', name: '?', invalid: true } };

/** What a name stands for, with its template arguments applied. */
export function resolveName(name: Name, scope: Scope): Entity | undefined {
  let entity: Entity | undefined;
  for (let i = 0; i < name.parts.length; i++) {
    const part = name.parts[i];
    if (!part) break;
    if (i === 0) entity = lookUpFirstPart(name, name.global ? scope.global : scope);
    else if (entity) entity = memberOf(entity, part.name);
    if (!entity || entity === INVALID) return entity;
    // Inside a class its own name finds the constructors; as a qualifier or with arguments it means the class.
    if (entity.kind === 'functions' && (part.args || i < name.parts.length - 1)) entity = constructed(entity) ?? entity;
    entity = applyArguments(entity, part.args && resolveArguments(part.args, scope));
  }
  return entity;
}

const VALUE_KINDS: ReadonlySet<Entity['kind']> = new Set(['local', 'variable', 'field', 'enumerator', 'functions']);

/** A variable or a function hides no namespace or class before a `::`. */
function lookUpFirstPart(name: Name, scope: Scope): Entity | undefined {
  const entity = lookUp(name.parts[0]!.name, scope, name.tokens[name.from]);
  const isPassedOver = entity && name.parts.length > 1 && VALUE_KINDS.has(entity.kind) && !constructed(entity);
  return isPassedOver ? scope.parent && lookUpFirstPart(name, scope.parent) : entity;
}

/** The class, if these functions are its constructors. */
export function constructed(entity: Entity): Entity | undefined {
  const first = entity.kind === 'functions' ? entity.overloads[0] : undefined;
  const type = first && !first.declaration.result ? first.scope.enclosingRecord : undefined;
  const className = type?.declaration.name?.parts.at(-1)?.name;
  return type && entity.kind === 'functions' && className === entity.name ? { kind: 'type', type } : undefined;
}

function memberOf(owner: Entity, name: string): Entity | undefined {
  if (owner.kind === 'namespace') return lookUpMember(name, owner.scope);
  const type = typeOfEntity(owner);
  if (type?.kind === 'int') return type.enumerators?.names.get(name);
  if (type?.kind !== 'record' || !type.declaration.members) return undefined;
  const lacksIt = name === 'type' && !hasUnknownBase(type);
  return lookUpMember(name, type.members) ?? (lacksIt ? INVALID : undefined);
}

/** Inside a class template, its own name also stands for the template. */
export const asTemplate = (entity: Entity): Entity =>
  (entity.kind === 'type' && entity.type.kind === 'record' && entity.type.template?.entity) || entity;

export function applyArguments(found: Entity, args: readonly TemplateValue[] | undefined): Entity | undefined {
  let entity = found.kind === 'argument' && found.value.kind === 'entity' ? found.value.entity : found;
  if (!args) return entity;
  entity = asTemplate(entity);
  switch (entity.kind) {
    case 'functions':
      return { kind: 'functions', name: entity.name, overloads: entity.overloads, explicit: args };
    case 'record':
      return { kind: 'type', type: instantiateRecord(entity, args) };
    case 'variable':
      return instantiateVariable(entity, args);
    case 'alias': {
      const bound = bindArguments(entity.declaration.template ?? [], args, entity.scope);
      const { name, type } = entity.declaration;
      const meant = bound && bounded(entity.scope.program, () => resolveQualified(type, bound.scope), UNRESOLVED);
      const transform = entity.scope.name === 'std' ? TYPE_TRANSFORMS.get(name) : undefined;
      return meant && transform ? transform(meant) : meant;
    }
    default:
      return undefined;
  }
}

/** Undefined if the entity is no type. */
export const typeOfEntity = (entity: Entity): Type | undefined => qualifiedTypeOf(entity)?.type;

function qualifiedTypeOf(entity: Entity): QualifiedType | undefined {
  switch (entity.kind) {
    case 'type':
      return entity;
    case 'argument':
      return entity.value.kind === 'type' ? entity.value : undefined;
    case 'record':
      return entity.declaration.template ? UNRESOLVED : qualified(instantiateRecord(entity, []));
    case 'alias':
      if (entity.declaration.template) return UNRESOLVED;
      return (entity.resolved ??= bounded(
        entity.scope.program,
        () => resolveQualified(entity.declaration.type, entity.scope),
        UNRESOLVED,
      ));
    case 'functions': {
      const record = constructed(entity);
      return record && qualifiedTypeOf(record);
    }
    default:
      return undefined;
  }
}

export function resolveQualified(syntax: TypeSyntax, scope: Scope): QualifiedType {
  switch (syntax.kind) {
    case 'named-type': {
      const entity = resolveName(syntax.name, scope);
      return (entity && qualifiedTypeOf(entity)) ?? qualified({ kind: 'unknown', name: textOf(syntax.name) });
    }
    case 'const-type': {
      const inner = resolveQualified(syntax.inner, scope);
      const mayIgnoreConst = inner.type.kind === 'reference' || inner.qualifier === 'perhaps-reference';
      return mayIgnoreConst ? inner : qualified(inner.type, 'const');
    }
    case 'pointer-type':
    case 'reference-type': {
      const target = resolveQualified(syntax.inner, scope);
      const { type, qualifier } = target;
      if (type.kind === 'unknown' && type.invalid) return target;
      const isReference = syntax.kind === 'reference-type';
      const constant =
        type.kind === 'reference' ? type.constant : qualifier === 'const' || syntax.inner.kind === 'const-type';
      // Of two references in a row, a plain one wins.
      const rvalue = isReference && syntax.rvalue && (type.kind !== 'reference' || type.rvalue === true);
      return qualified(
        { kind: isReference ? 'reference' : 'pointer', inner: withoutReference(type), constant, rvalue },
        qualifier === 'const' ? undefined : qualifier,
      );
    }
    case 'array-type': {
      const length = syntax.length && scope.program.constants.valueOf(syntax.length, scope);
      const { type: inner, qualifier } = resolveQualified(syntax.inner, scope);
      return qualified(
        { kind: 'array', inner, length: length?.kind === 'constant' ? Number(length.value) : undefined },
        qualifier,
      );
    }
    case 'decltype':
      return scope.program.constants.typeOf(syntax.expression, scope);
    case 'defined-type': {
      const entity = scope.program.defined.get(syntax.definition);
      return (entity && qualifiedTypeOf(entity)) ?? UNRESOLVED;
    }
    case 'builtin-type':
      return qualified(scope.program.builtinTypes[syntax.name]);
    case 'function-type':
      return qualified(FUNCTION);
    case 'unknown-type':
      return UNRESOLVED;
  }
}

export function resolveType(syntax: TypeSyntax, scope: Scope): Type {
  if (syntax.kind === 'const-type') return resolveType(syntax.inner, scope);
  return syntax.kind === 'builtin-type'
    ? scope.program.builtinTypes[syntax.name]
    : resolveQualified(syntax, scope).type;
}

export function resolveArgument(argument: TemplateArgument, scope: Scope): TemplateValue {
  if (isTypeSyntax(argument)) return resolveQualified(argument, scope);
  const name = argument.kind === 'unary' && argument.operator === '&' ? argument.operand : argument;
  const entity = name.kind === 'name' ? resolveName(name, scope) : undefined;
  if (entity?.kind === 'argument') return entity.value;
  if (entity && name.kind === 'name') {
    if ((entity.kind === 'record' || entity.kind === 'alias') && entity.declaration.template)
      return templateAsArgument(entity);
    const type = qualifiedTypeOf(entity);
    if (type) return type;
    if (entity.kind === 'functions') {
      scope.program.constants.noteFunction(entity.name);
      return { kind: 'entity', entity, name: `&${nameOfFunctions(entity)}` };
    }
  }
  return scope.program.constants.valueOf(argument, scope);
}

/** One scope for each element of the template packs that a pattern names; undefined if it names none of known length. */
export function expandPacks(names: Iterable<string>, scope: Scope): Scope[] | undefined {
  let scopes: Scope[] | undefined;
  for (const name of names) {
    const entity = lookUp(name, scope);
    if (entity?.kind !== 'argument' || entity.value.kind !== 'pack') continue;
    const { items } = entity.value;
    scopes ??= items.map(() => scope.child());
    items.forEach((value, i) => scopes?.[i]?.names.set(name, { ...entity, value }));
  }
  return scopes;
}

export function resolveArguments(args: readonly TemplateArgument[], scope: Scope): TemplateValue[] {
  const values: TemplateValue[] = [];
  for (const argument of args) {
    if (argument.kind !== 'pack') {
      values.push(resolveArgument(argument, scope));
      continue;
    }
    const scopes = expandPacks(unexpandedIn(argument.pattern), scope);
    if (scopes) values.push(...scopes.map((one) => resolveArgument(argument.pattern, one)));
    else values.push({ kind: 'unknown', name: textOf(argument), open: true });
  }
  return values;
}
