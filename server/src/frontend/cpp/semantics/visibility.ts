import { attached } from '../../../common/attached';
import { memoised } from '../../../common/collections';
import type { Token } from '../../../source/token';
import type { Name, RecordDeclaration } from '../ast';
import { signatureOf } from './declare';
import { bounded, resolveName } from './lookup';
import { basesOf, familyOf, isInDependentBase, virtualBasesOf } from './records';
import type { Entity, Functions, Scope } from './scope';
import { lastName } from './syntax-queries';
import { flattened, innermost, type RecordType, type Type } from './types';

/** Functions add up; anything else that is found first stands. */
export function joined(first: Entity | undefined, second: Entity | undefined): Entity | undefined {
  if (first?.kind !== 'functions' || second?.kind !== 'functions') return first ?? second;
  return { ...first, overloads: [...new Set([...first.overloads, ...second.overloads])] };
}

/** The members that a class names with `using Base::member`. */
const importsOf = memoised((declaration: RecordDeclaration): readonly Name[] =>
  (declaration.members ?? []).flatMap((member) => {
    if (member.kind !== 'using') return [];
    const inheritsConstructors = member.target.parts.at(-2)?.name === lastName(member.target);
    return inheritsConstructors ? [] : [member.target];
  }),
);

/** They are resolved at each use, since a base's arguments may not be resolvable while the class is declared. */
function withImports(name: string, own: Functions | undefined, scope: Scope, declaration: RecordDeclaration) {
  let found: Entity | undefined = own;
  const isHidden = (signature: string): boolean =>
    own?.overloads.some((method) => signatureOf(method.declaration) === signature) ?? false;
  for (const target of importsOf(declaration)) {
    if (lastName(target) !== name || target.parts[0]?.name === name) continue;
    const imported = bounded(scope.program, () => resolveName(target, scope), undefined);
    found = joined(
      found,
      imported?.kind === 'functions'
        ? { ...imported, overloads: imported.overloads.filter((one) => !isHidden(signatureOf(one.declaration))) }
        : imported,
    );
  }
  return found;
}

function inheritedMember(name: string, type: RecordType): Entity | undefined {
  const bases = basesOf(type);
  let ofVirtualBase: Entity | undefined;
  for (const base of bases) {
    const member = base.kind === 'record' ? lookUpMember(name, base.members) : undefined;
    if (!member) continue;
    // Another base may hide it in the virtual base that they share.
    const isShared = bases.length > 1 && virtualBasesOf(type).some(({ members }) => members.names.get(name) === member);
    if (!isShared) return member;
    ofVirtualBase ??= member;
  }
  return ofVirtualBase;
}

/** Looks in one scope, the namespaces that it uses and its bases. */
export function lookUpMember(name: string, scope: Scope, seen?: Set<Scope>): Entity | undefined {
  const own = scope.names.get(name);
  if (own && own.kind !== 'functions') return own;
  if (scope.record) {
    const { declaration } = scope.record;
    if (declaration.bases.length === 0) return own;
    return withImports(name, own, scope, declaration) ?? inheritedMember(name, scope.record);
  }
  if (scope.usings.length === 0) return own;
  const visited = seen ?? new Set([scope]);
  let found: Entity | undefined = own;
  for (const used of scope.usings)
    if (!visited.has(used)) found = joined(found, lookUpMember(name, used, visited.add(used)));
  return found;
}

function standsAfter(declared: Token | undefined, use: Token | undefined): boolean {
  if (!declared || !use || declared.expansion || use.expansion) return false;
  const place = declared.file === use.file ? use : use.file.replaces;
  return place?.file === declared.file && declared.start > place.start;
}

const isVariableAfter = (entity: Entity, use: Token | undefined): boolean =>
  entity.kind === 'variable' && entity.scope.kind === 'namespace' && standsAfter(entity.firstDeclared, use);

/** The overloads that a call can see, unless its arguments lead to the namespace of later ones. */
export function declaredBefore(functions: Functions, use: Token | undefined): Functions {
  if (functions.overloads.length === 1) return functions;
  const overloads = functions.overloads.filter(
    ({ scope, declaration, prototypes }) =>
      scope.kind !== 'namespace' ||
      ![declaration, ...prototypes].every(({ tokens, from }) => standsAfter(tokens[from], use)),
  );
  return overloads.length > 0 && overloads.length < functions.overloads.length
    ? { ...functions, overloads }
    : functions;
}

/** The names of a used namespace count as those of the nearest one that holds both it and the directive. */
function receives(scope: Scope, used: Scope): boolean {
  if (scope.kind !== 'namespace') return scope.kind === 'prelude';
  for (let outer: Scope | undefined = used; outer; outer = outer.parent) if (outer === scope) return true;
  return scope.parent?.kind === 'prelude';
}

function isHiddenBehindBase(name: string, { record }: Scope): boolean {
  if (!record?.declaration.bases.length || importsOf(record.declaration).some((target) => lastName(target) === name))
    return false;
  return isInDependentBase(name, record);
}

export function lookUp(name: string, scope: Scope, use?: Token): Entity | undefined {
  let waiting: readonly Scope[] | undefined;
  // Better than nothing, should the rules that put it out of sight leave nothing else.
  let passedOver: Entity | undefined;
  for (let current: Scope | undefined = scope; current; current = current.parent) {
    if (current.usings.length > 0) waiting = waiting ? [...waiting, ...current.usings] : current.usings;
    let entity = current.record ? lookUpMember(name, current) : current.names.get(name);
    if (current.kind === 'block' && (!entity || entity.kind === 'local' || entity.kind === 'argument')) {
      if (entity) return entity;
      continue;
    }
    if (entity && isVariableAfter(entity, use)) entity = undefined;
    if (entity && (standsAfter(current.introduced?.get(name), use) || isHiddenBehindBase(name, current))) {
      passedOver ??= entity;
      entity = undefined;
    }
    if (waiting && (!entity || entity.kind === 'functions'))
      for (const used of waiting) {
        const other = receives(current, used) ? lookUpMember(name, used) : undefined;
        if (other && !isVariableAfter(other, use)) entity = joined(entity, other);
      }
    if (entity) return entity;
  }
  return passedOver;
}

export function namespaceAround(scope: Scope | undefined): Scope[] {
  if (!scope) return [];
  return scope.kind === 'namespace' ? [scope] : namespaceAround(scope.parent);
}

const namespacesOfRecord = attached((type: RecordType): readonly Scope[] => {
  const args = flattened(type.template?.args ?? []).flatMap((value) => (value.kind === 'type' ? [value.type] : []));
  // A base may have this very class as an argument, so only the namespaces of the bases themselves count.
  const homes = familyOf(type).flatMap(({ members }) => namespaceAround(members));
  return [...new Set([...homes, ...args.flatMap(associatedNamespaces)])];
});

/** Where a call also looks for its function, given an argument of this type. */
export function associatedNamespaces(argument: Type): readonly Scope[] {
  const type = innermost(argument);
  if (type.kind === 'record') return namespacesOfRecord(type);
  return type.kind === 'int' ? namespaceAround(type.enumerators) : [];
}
