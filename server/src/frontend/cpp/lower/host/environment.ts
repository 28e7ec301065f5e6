import type { Code, Reference, Variable } from '../../../../ir/host/variables';
import type { Name } from '../../ast';
import { declare } from '../../semantics/declare';
import { resolveArguments, resolveName, resolveType, typeOfEntity } from '../../semantics/lookup';
import type { Entity, Scope } from '../../semantics/scope';
import { mentionsOf } from '../../semantics/syntax-queries';
import type { TemplateValue, Type } from '../../semantics/types';
import { lookUp } from '../../semantics/visibility';
import type { ArgumentsReference, Declaration, Named, NameReference, Region, TypeReference } from './code';

/** What the references of some code mean in one scope, as far as they have been asked for. */
export class Links {
  /** Null where nothing is declared. */
  readonly entities: (Entity | null)[] = [];
  readonly types: Type[] = [];
  readonly arguments: (readonly TemplateValue[])[] = [];

  constructor(readonly scope: Scope) {}
}

const entityOrNull = (name: Name, scope: Scope): Entity | null => resolveName(name, scope) ?? null;

/** `imported` has had a `using namespace` or a `using enum`, and nothing else. */
function importInto(scope: Scope, imported: Scope): void {
  for (const namespace of imported.usings) scope.use(namespace);
  imported.names.forEach((entity, name) => scope.names.set(name, entity));
}

/** What names mean during one run of a routine. */
export class Environment {
  /** The one around the routine. */
  readonly scope: Scope;

  constructor(
    private readonly links: Links,
    /** By variable. There is none where its declaration has not run. */
    private readonly entities: (Entity | undefined)[] = [],
  ) {
    this.scope = links.scope;
  }

  /** A copy in another scope, as one element of a pack needs. */
  within(scope: Scope): Environment {
    return new Environment(new Links(scope), this.entities.slice());
  }

  bind({ index }: Variable, entity: Entity | undefined): void {
    this.entities[index] = entity;
  }

  /** Gives a name that is in sight another meaning. Only for a copy. */
  rebind(name: string, { sight }: Code<unknown>, entity: Entity): void {
    const variable = sight.find(name);
    if (variable) this.bind(variable, entity);
    else this.scope.names.set(name, entity);
  }

  entityOf(named: Named): Entity | undefined {
    if (named.kind === 'name') return this.resolve(named.reference);
    return this.entities[named.variable.index] ?? this.lookUp(named.variable.name, named);
  }

  resolve(reference: NameReference): Entity | undefined {
    return this.linked(reference, this.links.entities, entityOrNull) ?? undefined;
  }

  typeOf(reference: TypeReference): Type {
    return this.linked(reference, this.links.types, resolveType);
  }

  argumentsOf(reference: ArgumentsReference | undefined): readonly TemplateValue[] | undefined {
    return reference && this.linked(reference, this.links.arguments, resolveArguments);
  }

  /** As `Traits<T>::size`, where the template is in sight and `T` is not. */
  isInUnknownType(named: Named): boolean {
    const { source } = named;
    if (named.kind !== 'name' || source.parts.length < 2) return false;
    const owner = resolveName(
      { ...source, parts: source.parts.slice(0, -1) },
      this.scopeWith(named.reference.variables),
    );
    return owner !== undefined && typeOfEntity(owner)?.kind === 'unknown';
  }

  /** What a word means where some code stands. */
  lookUp(name: string, { sight }: Code<unknown>): Entity | undefined {
    const variable = sight.find(name);
    return (variable && this.entities[variable.index]) ?? lookUp(name, this.scopeWith(sight.imports));
  }

  /** A new scope for the front end, in which the names mean what they do where the code stands. */
  scopeAt({ source, sight }: Region, names: Iterable<string> = mentionsOf(source)): Scope {
    const variables = [...sight.imports];
    for (const name of names) {
      const variable = sight.find(name);
      if (variable) variables.push(variable);
    }
    return this.enter(variables, this.scope.child());
  }

  scopeWith(variables: readonly Variable[]): Scope {
    return variables.length === 0 ? this.scope : this.enter(variables, this.scope.child());
  }

  /** Declares these variables in a scope, as they are now. */
  enter(variables: readonly Variable[], scope: Scope): Scope {
    for (const { index, name } of variables) {
      const entity = this.entities[index];
      if (entity?.kind === 'namespace' && name === '') importInto(scope, entity.scope);
      else if (entity) scope.names.set(name, entity);
    }
    return scope;
  }

  /** Enters a type or another name that holds no value. */
  define(definition: Extract<Declaration, { kind: 'define' }>): void {
    const { source, variables, imports } = definition;
    if (source.kind === 'function') return;
    const own = this.scopeAt(definition).child();
    declare(source, own);
    for (const variable of variables)
      this.bind(variable, own.names.get(variable.name) ?? this.entities[variable.index]);
    if (imports) this.bind(imports, { kind: 'namespace', scope: own });
    // An alias may name local constants, so it is resolved while they are at hand.
    const alias = source.kind === 'alias' && own.names.get(source.name);
    if (alias) typeOfEntity(alias);
  }

  private linked<Syntax, Meaning>(
    { syntax, variables, link }: Reference<Syntax>,
    table: Meaning[],
    resolve: (syntax: Syntax, scope: Scope) => Meaning,
  ): Meaning {
    if (link === undefined) return resolve(syntax, this.scopeWith(variables));
    const known = table[link];
    if (known !== undefined) return known;
    const { constants } = this.scope.program;
    const { passingAnswers } = constants;
    const meaning = resolve(syntax, this.scope);
    if (constants.passingAnswers === passingAnswers) table[link] = meaning;
    return meaning;
  }
}
