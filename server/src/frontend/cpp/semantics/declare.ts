import { memoised } from '../../../common/collections';
import type { TokenRange } from '../../../source/token';
import type {
  Declaration,
  EnumDeclaration,
  FunctionDeclaration,
  Name,
  RecordDeclaration,
  TypeSyntax,
  VariableDeclaration,
} from '../ast';
import type { Unit } from '../unit';
import { localTag, qualifiedName } from './identity';
import { resolveName, resolveType } from './lookup';
import {
  type Constants,
  type Entity,
  type FunctionEntity,
  type MemberDeclaration,
  type Program,
  type RecordEntity,
  Scope,
} from './scope';
import { lastName, nameToken } from './syntax-queries';
import { BUILTIN_TYPES, INT, LONG, WINDOWS_TYPES } from './types';
import { lookUp, lookUpMember } from './visibility';

const MAX_CLASS_INSTANCES = 20_000;

/** Enters a unit's declarations and gives its global scope. Types and initialisers are left for their first use. */
export function declareUnit(unit: Unit, constants: Constants): Scope {
  const program: Program = {
    constants,
    builtinTypes: unit.isForWindows ? WINDOWS_TYPES : BUILTIN_TYPES,
    functions: [],
    records: [],
    variables: [],
    instantiations: [],
    defined: new Map(),
    localTypes: new Map(),
    depth: 0,
    choosing: new Set(),
    instancesLeft: MAX_CLASS_INSTANCES,
  };
  const prelude = new Scope(program, undefined, 'prelude');
  for (const declaration of unit.prelude) declare(declaration, prelude);
  program.functions.length = program.records.length = program.variables.length = 0;
  const global = prelude.child('namespace');
  for (const declaration of unit.declarations) declare(declaration, global);
  return global;
}

export function declare(declaration: Declaration, scope: Scope): void {
  switch (declaration.kind) {
    case 'namespace': {
      const inner = openNamespace(declaration.name, scope);
      if (declaration.inline && inner !== scope) scope.use(inner);
      for (const member of declaration.declarations) declare(member, inner);
      return;
    }
    case 'namespace-alias':
    case 'using':
    case 'using-enum':
    case 'using-namespace':
      return declareImport(declaration, scope);
    case 'alias': {
      // `typedef struct S S;` must not hide the class that it names.
      const { type, name } = declaration;
      if (type.kind === 'named-type' && type.name.parts.length === 1 && lastName(type.name) === name) return;
      const defined = type.kind === 'defined-type' ? scope.program.defined.get(type.definition) : undefined;
      if (defined?.kind === 'record') defined.typedefName ??= name;
      enter(scope, name, { kind: 'alias', declaration, scope }, declaration);
      return;
    }
    case 'enum':
    case 'record':
    case 'function':
    case 'variable':
      return declareMember(declaration, scope);
    case 'instantiation':
      scope.program.instantiations.push({ target: declaration.target, scope });
      return;
    case 'bindings':
    case 'unparsed':
      return;
  }
}

function enter(scope: Scope, name: string, entity: Entity, { tokens, from }: TokenRange): void {
  if (scope.kind === 'namespace' && scope.name !== undefined && !scope.names.has(name))
    (scope.introduced ??= new Map()).set(name, tokens[from]);
  scope.names.set(name, entity);
}

function openNamespace(name: string | undefined, scope: Scope): Scope {
  if (name === undefined) return scope;
  const existing =
    scope.names.get(name) ?? (scope.parent?.kind === 'prelude' ? scope.parent.names.get(name) : undefined);
  // Code that reopens the prelude's `std` must still see the unit's own globals.
  const reopensPrelude = existing?.kind === 'namespace' && !scope.names.has(name);
  if (existing?.kind === 'namespace' && !reopensPrelude) return existing.scope;
  const inner = scope.child('namespace', name);
  if (reopensPrelude) inner.use(existing.scope);
  scope.names.set(name, { kind: 'namespace', scope: inner });
  return inner;
}

function declareImport(declaration: Extract<Declaration, { target: Name }>, scope: Scope): void {
  if (declaration.kind === 'using-enum') {
    const type = resolveType({ kind: 'named-type', name: declaration.target }, scope);
    const enumerators = type.kind === 'int' ? type.enumerators?.names : undefined;
    for (const [name, enumerator] of enumerators ?? []) enter(scope, name, enumerator, declaration);
    return;
  }
  // Those of a class are resolved when they are looked up.
  if (scope.kind === 'record') return;
  const target = resolveName(declaration.target, scope);
  if (declaration.kind === 'using-namespace') {
    if (target?.kind === 'namespace') scope.use(target.scope);
    return;
  }
  if (!target) return;
  const name = declaration.kind === 'using' ? lastName(declaration.target) : declaration.name;
  const own = scope.names.get(name);
  const earlier = own?.kind === 'functions' ? own.overloads : [];
  const entity = target.kind === 'functions' ? { ...target, overloads: [...earlier, ...target.overloads] } : target;
  enter(scope, name, entity, declaration);
}

const WIDE_NUMBER = /l|^\d{10}|^0x[\da-f]{9}/i;

const mayNeedLong = ({ tokens, from, to, scoped, underlying }: EnumDeclaration): boolean =>
  !scoped &&
  !underlying &&
  tokens.slice(from, to).some(({ kind, text }) => kind === 'number' && WIDE_NUMBER.test(text));

export function declareEnum(declaration: EnumDeclaration, scope: Scope): void {
  const name = declaration.name && lastName(declaration.name);
  if (name && declaration.enumerators.length === 0 && lookUp(name, scope)) return;
  const written = declaration.underlying && resolveType(declaration.underlying, scope);
  const enumerators = scope.child();
  const isWide = mayNeedLong(declaration);
  const tag = scope.kind === 'block' ? localTag(declaration, scope) : '';
  const type = {
    ...(written?.kind === 'int' ? written : isWide ? LONG : INT),
    fitted: written ? written.kind !== 'int' : isWide || declaration.packed,
    name: qualifiedName(name ?? `enum ${declaration.enumerators[0]?.name.text}`, scope) + tag,
    enumerators,
  };
  const entity: Entity = { kind: 'type', type };
  scope.program.defined.set(declaration, entity);
  if (name) enter(scope, name, entity, declaration);
  declaration.enumerators.forEach(({ name: { text } }, index) => {
    const enumerator: Entity = { kind: 'enumerator', declaration, index, type };
    enumerators.names.set(text, enumerator);
    if (!declaration.scoped) enter(scope, text, enumerator, declaration);
  });
}

/** `home` is where the members' names are looked up, if not in `scope`. */
export function declareRecord(declaration: RecordDeclaration, scope: Scope, home = scope): void {
  const name = declaration.name && lastName(declaration.name);
  const existing = name === undefined ? undefined : scope.names.get(name);
  if (declaration.name?.parts.at(-1)?.args) {
    const primary = name === undefined ? undefined : lookUp(name, scope);
    if (primary?.kind === 'record' && declaration.members) primary.specialisations.push(declaration);
    return;
  }
  if (existing?.kind === 'record' && home === scope) {
    if (!declaration.members) return;
    existing.prototypes.push(existing.declaration);
    existing.declaration = declaration;
    scope.program.defined.set(declaration, existing);
    return;
  }
  if (name !== undefined && !declaration.members && (declaration.specifiers.has('friend') || lookUp(name, scope)))
    return;
  const entity: RecordEntity = {
    kind: 'record',
    declaration,
    prototypes: [],
    scope: home,
    specialisations: [],
    outOfLine: [],
    instances: new Map(),
  };
  scope.program.defined.set(declaration, entity);
  if (name !== undefined) enter(scope, name, entity, declaration);
  if (scope.kind === 'namespace') scope.program.records.push(entity);
}

/** The namespace or the outermost class that qualifies a declared name. */
function ownerOf(name: Name, scope: Scope): Entity | undefined {
  let owner: Entity | undefined;
  for (const part of name.parts.slice(0, -1)) {
    owner = owner?.kind === 'namespace' ? lookUpMember(part.name, owner.scope) : lookUp(part.name, scope);
    if (owner?.kind !== 'namespace') break;
  }
  return owner;
}

function declareMember(declaration: MemberDeclaration, written: Scope): void {
  const owner = declaration.name && ownerOf(declaration.name, written);
  if (owner?.kind === 'record') {
    if (declaration.kind !== 'record' || declaration.members) owner.outOfLine.push(declaration);
    return;
  }
  const scope = owner?.kind === 'namespace' ? owner.scope : written;
  if (declaration.kind === 'record') declareRecord(declaration, scope);
  else if (declaration.kind === 'enum') declareEnum(declaration, scope);
  else if (declaration.name.parts.length > 1 && owner?.kind !== 'namespace') {
    // A member of a class that is out of sight: any name in it may be another member.
    if (declaration.kind === 'function') declareFunction(declaration, scope.child('namespace'));
  } else if (declaration.kind === 'function') declareFunction(declaration, scope);
  else declareVariable(declaration, scope);
}

export function declareVariable(declaration: VariableDeclaration, scope: Scope): void {
  const name = lastName(declaration.name);
  const existing = scope.names.get(name);
  if (existing?.kind === 'variable') {
    existing.announced ||= [existing.declaration, declaration].some(({ specifiers }) => specifiers.has('extern'));
    if (declaration.name.parts.at(-1)?.args) existing.specialisations.push(declaration);
    else if (declaration.init || (!existing.declaration.init && !declaration.specifiers.has('extern')))
      existing.declaration = declaration;
    return;
  }
  if (scope.kind === 'record' && !declaration.specifiers.has('static')) {
    const irregular = declaration.bitField || scope.record?.declaration.union === true;
    scope.names.set(name, { kind: 'field', name, declaration, scope, irregular });
    return;
  }
  const firstDeclared = nameToken(declaration.name);
  const entity: Entity = {
    kind: 'variable',
    declaration,
    firstDeclared,
    scope,
    specialisations: [],
    instances: new Map(),
  };
  scope.names.set(name, entity);
  if (scope.kind === 'namespace') scope.program.variables.push(entity);
}

/** `home` is where the body's names are looked up, if not in `scope`. */
export function declareFunction(declaration: FunctionDeclaration, scope: Scope, home = scope): void {
  const name = lastName(declaration.name);
  let functions = scope.names.get(name);
  if (functions?.kind !== 'functions') {
    const builtin = scope.parent?.kind === 'prelude' ? scope.parent.names.get(name) : undefined;
    const overloads = builtin?.kind === 'functions' ? [...builtin.overloads] : [];
    functions = { kind: 'functions', name, overloads, explicit: undefined };
    enter(scope, name, functions, declaration);
  }
  const { overloads } = functions;
  if (declaration.template?.length === 0) {
    const primaries = overloads.filter(
      (other) => other.declaration.template && other.declaration.parameters.length === declaration.parameters.length,
    );
    for (const primary of primaries) primary.specialisations.push(declaration);
    if (primaries.length > 0) return;
  }
  const entity: FunctionEntity = { declaration, prototypes: [], scope: home, specialisations: [] };
  const index = overloads.findIndex((other) => redeclares(declaration, other.declaration));
  const earlier = overloads[index];
  if (!earlier) {
    overloads.push(entity);
    if (scope.kind === 'namespace') scope.program.functions.push(entity);
  } else if (!declaration.body) earlier.prototypes.push(declaration);
  else if (home !== earlier.scope) overloads[index] = { ...entity, prototypes: [earlier.declaration] };
  else {
    earlier.prototypes.push(earlier.declaration);
    earlier.declaration = declaration;
  }
}

function redeclares(a: FunctionDeclaration, b: FunctionDeclaration): boolean {
  if ((a.body && b.body) || a.parameters.length !== b.parameters.length) return false;
  return a.template?.length === b.template?.length && signatureOf(a) === signatureOf(b);
}

export const signatureOf = memoised(({ parameters, template, specifiers }: FunctionDeclaration): string => {
  const spell = (type: TypeSyntax, outermost: boolean): string => {
    switch (type.kind) {
      case 'builtin-type':
        return type.name;
      case 'named-type': {
        const position = template?.findIndex(({ name }) => name === lastName(type.name)) ?? -1;
        return position >= 0 ? `$${position}` : lastName(type.name);
      }
      case 'const-type':
        return `${spell(type.inner, outermost)}${outermost ? '' : ' const'}`;
      case 'pointer-type':
      case 'array-type':
        return `${spell(type.inner, false)}*`;
      case 'reference-type':
        return `${spell(type.inner, false)}&`;
      default:
        return type.kind;
    }
  };
  return `${parameters.map(({ type }) => spell(type, true)).join()} ${specifiers.has('const')}`;
});
