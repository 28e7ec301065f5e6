import { attached, Attached } from '../../../common/attached';
import type { Declaration, RecordDeclaration } from '../ast';
import { declare } from './declare';
import { argumentText, keyOfArguments, localTag } from './identity';
import { bounded, resolveType } from './lookup';
import { defineOutOfLine } from './out-of-line';
import type { FieldEntity, RecordEntity, Scope, VariableEntity } from './scope';
import { selectSpecialisation } from './specialisations';
import { lastName, mentionsOf } from './syntax-queries';
import { bindArguments, unknownArgument, withDefaults } from './templates';
import { type RecordType, type TemplateValue, type Type, UNKNOWN } from './types';
import { lookUp, lookUpMember } from './visibility';

const MAX_TYPE_NAME_LENGTH = 4000;
/** Each way to a base counts, since diamonds on top of each other double the work of every walk. */
const MAX_ANCESTORS = 500;

export function instantiateRecord(entity: RecordEntity, explicit: readonly TemplateValue[]): Type {
  const { declaration, scope } = entity;
  const parameters = declaration.template && withDefaults([declaration, ...entity.prototypes]);
  const binding = parameters ? bindArguments(parameters, explicit, scope) : { scope, args: [] };
  if (!binding) return UNKNOWN;
  const key = declaration.template ? keyOfArguments(binding.args) : '';
  const cached = entity.instances.get(key);
  if (cached && (cached.kind !== 'record' || cached.declaration.members || !declaration.members)) return cached;
  if (key.length > MAX_TYPE_NAME_LENGTH || scope.program.instancesLeft-- <= 0) return UNKNOWN;

  const select = () => selectSpecialisation(entity.specialisations, binding.args, { scope, parameters });
  const chosen = bounded(scope.program, select, 'unknown') ?? { declaration, scope: binding.scope };
  const type = chosen === 'unknown' ? UNKNOWN : buildRecord(entity, chosen.declaration, chosen.scope, binding.args);
  entity.instances.set(key, type);
  if (type.kind === 'record') declareMembers(type, entity);
  return type;
}

/** The class as written, with every template parameter unknown. */
export function genericRecord(entity: RecordEntity, declaration: RecordDeclaration): Type {
  if (!entity.declaration.template) return instantiateRecord(entity, []);
  const parameters = declaration.template ?? [];
  const binding = bindArguments(parameters, parameters.map(unknownArgument), entity.scope);
  if (!binding) return UNKNOWN;
  const type = buildRecord(entity, declaration, binding.scope, binding.args);
  declareMembers(type, entity);
  return type;
}

function buildRecord(
  entity: RecordEntity,
  declaration: RecordDeclaration,
  outer: Scope,
  args: readonly TemplateValue[],
): RecordType {
  const templated = entity.declaration.template !== undefined;
  const name = declaration.name ? lastName(declaration.name) : entity.typedefName;
  const tag = name === undefined || entity.scope.kind === 'block' ? localTag(declaration, entity.scope) : '';
  const members = outer.child('record', (name ?? '(unnamed)') + tag + (templated ? argumentText(args) : ''));
  const template = templated ? { entity, args } : undefined;
  return (members.record = { kind: 'record', name: members.path.join('::'), declaration, members, template });
}

function declareMembers(type: RecordType, entity: RecordEntity): void {
  const { declaration, members } = type;
  if (declaration.name) members.names.set(lastName(declaration.name), { kind: 'type', type });
  for (const member of declaration.members ?? []) {
    if (member.kind === 'record' && member.specifiers.has('anonymous')) declareOverlapping(member.members, members);
    else if (member.kind !== 'function' || !member.specifiers.has('friend')) declare(member, members);
  }
  defineOutOfLine(type, entity);
}

function declareOverlapping(declarations: readonly Declaration[] | undefined, scope: Scope): void {
  for (const declaration of declarations ?? []) {
    if (declaration.kind === 'record') declareOverlapping(declaration.members, scope);
    if (declaration.kind !== 'variable') continue;
    const name = lastName(declaration.name);
    scope.names.set(name, { kind: 'field', name, declaration, scope, irregular: true });
  }
}

export function instantiateVariable(
  entity: VariableEntity,
  explicit: readonly TemplateValue[],
): VariableEntity | undefined {
  const binding = bindArguments(entity.declaration.template ?? [], explicit, entity.scope);
  if (!binding) return undefined;
  const key = keyOfArguments(binding.args);
  const cached = entity.instances.get(key);
  if (cached) return cached;
  const chosen = selectSpecialisation(entity.specialisations, binding.args, {
    scope: entity.scope,
    parameters: entity.declaration.template,
  });
  if (chosen === 'unknown') return undefined;
  const instance = { ...entity, scope: binding.scope, ...chosen };
  entity.instances.set(key, instance);
  return instance;
}

const baseLists = new Attached<RecordType, readonly Type[]>();

export function basesOf(type: RecordType): readonly Type[] {
  if (type.declaration.bases.length === 0) return [];
  let bases = baseLists.get(type);
  if (!bases) {
    baseLists.set(type, [UNKNOWN]);
    const outer = type.members.parent ?? type.members;
    const resolve = (name: RecordDeclaration['bases'][number]['name']): Type => {
      const base = resolveType({ kind: 'named-type', name }, outer);
      return base.kind === 'record' && !derivesFrom(base, type) ? base : UNKNOWN;
    };
    bases = type.declaration.bases.map(({ name }) => bounded(outer.program, () => resolve(name), UNKNOWN));
    if (countWithAncestors(bases) > MAX_ANCESTORS) bases = bases.map(() => UNKNOWN);
    baseLists.set(type, bases);
  }
  return bases;
}

const countWithAncestors = (types: readonly Type[]): number =>
  types.reduce((count, type) => count + 1 + (type.kind === 'record' ? countWithAncestors(basesOf(type)) : 0), 0);

/** A plain name is not looked for in a base that depends on a template parameter. */
export function isInDependentBase(name: string, type: RecordType): boolean {
  if (type.members.names.has(name)) return false;
  const isParameter = (word: string): boolean => lookUp(word, type.members.parent!)?.kind === 'argument';
  const position = basesOf(type).findIndex((base) => base.kind === 'record' && lookUpMember(name, base.members));
  const written = type.declaration.bases[position]?.name;
  return written !== undefined && [...mentionsOf(written)].some(isParameter);
}

/** A class and all its bases that are in sight. */
export const familyOf = (type: Type): RecordType[] =>
  type.kind === 'record' ? [type, ...basesOf(type).flatMap(familyOf)] : [];

export const hasUnknownBase = (type: RecordType): boolean =>
  basesOf(type).some((base) => base.kind !== 'record' || hasUnknownBase(base));

export function derivesFrom(type: RecordType, base: RecordType): boolean {
  return type.name === base.name || basesOf(type).some((next) => next.kind === 'record' && derivesFrom(next, base));
}

export const ownFields = attached((type: RecordType): readonly FieldEntity[] =>
  [...type.members.names.values()].filter((member) => member.kind === 'field'),
);

/** Inherited fields first. */
export function fieldsOf(type: RecordType): readonly FieldEntity[] {
  if (type.declaration.bases.length === 0) return ownFields(type);
  return [...basesOf(type).flatMap((base) => (base.kind === 'record' ? fieldsOf(base) : [])), ...ownFields(type)];
}

export const hasMutableField = (type: RecordType): boolean =>
  ownFields(type).some(({ declaration }) => declaration.specifiers.has('mutable')) ||
  basesOf(type).some((base) => base.kind === 'record' && hasMutableField(base));

export function fieldNamed(type: Type, name: string): FieldEntity | undefined {
  const member = type.kind === 'record' ? lookUpMember(name, type.members) : undefined;
  return member?.kind === 'field' ? member : undefined;
}

export const typeOfField = attached((field: FieldEntity): Type => resolveType(field.declaration.type, field.scope));

/** The names of the class's conversion operators, inherited ones included. */
export const conversionsOf = attached((type: RecordType): readonly string[] => {
  const own = [...type.members.names.keys()].filter((name) => /^operator \w/.test(name));
  const inherited = basesOf(type).flatMap((base) => (base.kind === 'record' ? conversionsOf(base) : []));
  return [...new Set([...own, ...inherited])];
});

/** Those of its bases too. */
export const virtualBasesOf = (type: RecordType): RecordType[] =>
  basesOf(type).flatMap((base, i) =>
    base.kind === 'record' ? [...virtualBasesOf(base), ...(type.declaration.bases[i]?.virtual ? [base] : [])] : [],
  );
