import { appendTo } from '../common/collections';
import { typeOfEntity } from '../frontend/cpp/semantics/lookup';
import { classOfDefinition } from '../frontend/cpp/semantics/out-of-line';
import type { TokenRange } from '../source/token';
import type {
  AliasDeclaration,
  Body,
  Declaration,
  FunctionDeclaration,
  RecordDeclaration,
  TypeSyntax,
  VariableDeclaration,
} from '../frontend/cpp/ast';
import { API_LAUNCHES } from '../frontend/cpp/launch-functions';
import { genericRecord } from '../frontend/cpp/semantics/records';
import { defines, type FunctionEntity, type RecordEntity, type Scope } from '../frontend/cpp/semantics/scope';
import { isConstant, lastName, mentionsAny, mentionsOf } from '../frontend/cpp/semantics/syntax-queries';
import { type Type, UNKNOWN } from '../frontend/cpp/semantics/types';
import { lookUp } from '../frontend/cpp/semantics/visibility';
import { ALLOCATORS, ATTRIBUTE_SETTERS } from '../library/launch-api';
import { LaunchReach } from './launch-reach';
import { Mentions } from './mentions';
import { unseenLaunchersIn } from './unseen-launchers';
import { isOnDevice } from './variables';
import { isMutableReference } from './written-parameters';

/** A function with a body. */
export interface Definition {
  readonly name: string;
  readonly declaration: FunctionDeclaration;
  readonly body: Body;
  /** It may be one: a name with a qualifier counts, since the class may be out of sight. */
  readonly isMember: boolean;
  /** The class that it is known to be a member of. */
  readonly owner: RecordDeclaration | undefined;
  /** The class whose name, rather than the function's, shows that a constructor or an operator may run. */
  readonly className: string | undefined;
  /** For a member of a class template, as a member of the class with unknown arguments. */
  entity(): FunctionEntity | undefined;
}

export const LAUNCH_NAMES: ReadonlySet<string> = new Set(['<<<', ...API_LAUNCHES.keys()]);

export function methodsOf(type: Type): FunctionEntity[] {
  if (type.kind !== 'record') return [];
  return [...type.members.names.values()].flatMap((member) => {
    if (member.kind === 'record')
      return [member.declaration, ...member.specialisations].flatMap((nested) =>
        methodsOf(genericRecord(member, nested)),
      );
    return member.kind === 'functions' ? member.overloads : [];
  });
}

const isMutable = (variable: VariableDeclaration): boolean => !isConstant(variable) && !isOnDevice(variable);

/** Who mentions whom, read from tokens so that no body is parsed for it. Names stand for all their overloads. */
export class UnitIndex {
  readonly definitions: Definition[] = [];
  /** The names that lead to a launch or to an opt-in, those of the launches themselves included. */
  readonly launching: ReadonlySet<string>;
  /** What stands among the declarations and is none, such as `REGISTER(thing);`. */
  readonly unparsed: Declaration[] = [];
  /** The aliases, outside functions, that stand for a mutable reference. */
  readonly referenceAliases = new Set<string>();
  /** The globals and the members that have an initialiser. */
  readonly initialised: VariableDeclaration[] = [];
  /** The members that are mutable references, which a braced list may bind. */
  readonly referenceFields = new Set<string>();
  readonly noReturnNames = new Set<string>();
  private readonly reach: LaunchReach;
  private allocating: readonly Definition[] | undefined;
  private readonly mentioners: Mentions;
  private readonly verdicts = new Map<ReadonlySet<string>, Map<TokenRange, boolean>>();
  private readonly prototypes = new Map<string, FunctionDeclaration[]>();
  private readonly methods = new Set<FunctionDeclaration>();
  private readonly reaching = new Map<ReadonlySet<string>, ReadonlySet<string>>();

  private readonly users = new Map<string, ReadonlySet<string>>();
  private readonly globals = new Map<string, VariableDeclaration[]>();
  private readonly mutableStatics = new Set<string>();
  private readonly fields = new Map<string, TypeSyntax[]>();
  readonly kernels = new Set<string>();
  readonly dim3: Type;

  constructor(
    readonly global: Scope,
    declarations: readonly Declaration[],
  ) {
    const dim3 = lookUp('dim3', global.parent ?? global);
    this.dim3 = (dim3 && typeOfEntity(dim3)) ?? UNKNOWN;
    this.addUnscoped(declarations);
    for (const { declaration } of global.program.variables) {
      appendTo(this.globals, lastName(declaration.name), declaration);
      if (declaration.init) this.initialised.push(declaration);
    }
    for (const entity of global.program.functions)
      for (const declaration of [entity.declaration, ...entity.specialisations])
        this.add(declaration, undefined, () => entity);
    for (const record of global.program.records) {
      for (const declaration of [record.declaration, ...record.specialisations])
        this.addMembers(declaration.members ?? [], record, declaration);
      for (const member of record.outOfLine) this.addMembers([member], record, classOfDefinition(member, record));
    }
    this.mentioners = new Mentions(this.definitions);
    this.reach = new LaunchReach(this, declarations, [
      ...LAUNCH_NAMES,
      ...ATTRIBUTE_SETTERS,
      ...unseenLaunchersIn(this),
    ]);
    this.launching = this.reach.names;
  }

  /** What the scopes keep no list of. */
  private addUnscoped(declarations: readonly Declaration[]): void {
    for (const one of declarations) {
      if (one.kind === 'namespace') this.addUnscoped(one.declarations);
      else if (one.kind === 'unparsed') this.unparsed.push(one);
      else if (one.kind === 'alias') this.addAlias(one);
    }
  }

  private addAlias({ name, type }: AliasDeclaration): void {
    if (isMutableReference(type, this)) this.referenceAliases.add(name);
  }

  private addMembers(
    members: readonly Declaration[],
    record: RecordEntity,
    outermost: RecordDeclaration,
    owner = outermost,
  ): void {
    for (const member of members) {
      if (member.kind === 'record')
        this.addMembers(member.members ?? [], record, outermost, member.name ? member : owner);
      if (member.kind === 'variable') this.addField(member);
      // Every trait has a `type`, so that name tells nothing.
      if (member.kind === 'alias' && member.name !== 'type') this.addAlias(member);
      if (member.kind === 'function')
        this.add(member, owner, () =>
          methodsOf(genericRecord(record, outermost)).find((method) => defines(method, member)),
        );
    }
  }

  private addField(field: VariableDeclaration): void {
    const { name, type, init } = field;
    appendTo(this.fields, lastName(name), type);
    if (init) this.initialised.push(field);
    if (field.specifiers.has('static') && isMutable(field)) this.mutableStatics.add(lastName(name));
    if (isMutableReference(type, this)) this.referenceFields.add(lastName(name));
  }

  private add(
    declaration: FunctionDeclaration,
    owner: RecordDeclaration | undefined,
    entity: Definition['entity'],
  ): void {
    const name = lastName(declaration.name);
    appendTo(this.prototypes, name, declaration);
    if (owner && !declaration.specifiers.has('friend')) this.methods.add(declaration);
    if (declaration.specifiers.has('__global__')) this.kernels.add(name);
    if (declaration.specifiers.has('noreturn')) this.noReturnNames.add(name);
    const { body, result } = declaration;
    const className = owner?.name && (!result || name.startsWith('operator')) ? lastName(owner.name) : undefined;
    const isMember = owner !== undefined || declaration.name.parts.length > 1;
    if (body) this.definitions.push({ name, declaration, body, isMember, owner, className, entity });
  }

  functionsNamed(name: string, qualifier?: string): readonly FunctionDeclaration[] {
    return (qualifier !== 'std' && this.prototypes.get(name)) || [];
  }

  isMethod(declaration: FunctionDeclaration): boolean {
    return this.methods.has(declaration);
  }

  functionNames(): Iterable<string> {
    return this.prototypes.keys();
  }

  globalsNamed(name: string): readonly VariableDeclaration[] {
    return this.globals.get(name) ?? [];
  }

  /** A static member counts too. */
  isMutableGlobal(name: string): boolean {
    return this.mutableStatics.has(name) || this.globalsNamed(name).some(isMutable);
  }

  get replacesNew(): boolean {
    return ['operator new', 'operator new[]'].some((name) => this.prototypes.has(name));
  }

  /** Whether the function, or one that calls it, allocates memory that it may then give a kernel. */
  isNearAllocation({ name, body }: FunctionDeclaration): boolean {
    this.allocating ??= this.mentioningAny(ALLOCATORS);
    return (
      (!!body && mentionsAny(body, ALLOCATORS)) ||
      this.allocating.some((caller) => mentionsOf(caller.body).has(lastName(name)))
    );
  }

  isKernel(name: string): boolean {
    return this.kernels.has(name);
  }

  typesOfField(name: string): readonly TypeSyntax[] | undefined {
    return this.fields.get(name);
  }

  isField(name: string): boolean {
    return this.fields.has(name);
  }

  isPreludeName(name: string): boolean {
    return this.global.parent?.names.has(name) ?? false;
  }

  /** Whether any function sets an attribute of a kernel, or, given a body, whether that leads to one that does. */
  setsAttributes(body?: Body): boolean {
    const names = this.namesReaching(ATTRIBUTE_SETTERS);
    return body ? this.mentions(body, names) : names.size > ATTRIBUTE_SETTERS.size;
  }

  membersOf(className: string): readonly Declaration[] {
    const entity = lookUp(className, this.global);
    return (entity?.kind === 'record' && entity.declaration.members) || [];
  }

  isTypeName(name: string): boolean {
    const kind = lookUp(name, this.global)?.kind;
    return kind === 'record' || kind === 'alias' || kind === 'type';
  }

  /** The seeds, and the functions that mention them directly or through one another. */
  namesReaching(seeds: ReadonlySet<string>): ReadonlySet<string> {
    const cached = this.reaching.get(seeds);
    if (cached) return cached;
    const names = new Set(seeds);
    for (let added: ReadonlySet<string> = seeds; added.size > 0;) {
      const next = new Set<string>();
      for (const { name, className } of this.mentioningAny(added))
        for (const one of [name, className]) if (one !== undefined && !names.has(one)) next.add(one);
      for (const name of next) names.add(name);
      added = next;
    }
    this.reaching.set(seeds, names);
    return names;
  }

  /** The name, and the functions that mention it directly or through one another. */
  namesUsing(name: string): ReadonlySet<string> {
    const names = this.users.get(name) ?? this.namesReaching(new Set([name]));
    this.users.set(name, names);
    return names;
  }

  launches(range: TokenRange): boolean {
    return this.reach.includes(range);
  }

  /** Has code that was read apart count as standing where other code does. */
  placeLike(code: TokenRange, other: TokenRange): void {
    this.reach.placeLike(code, other);
  }

  /** Whether some code could take the other's place without changing an answer about who leads to what. */
  mentionAlike(one: TokenRange, other: TokenRange): boolean {
    const [a, b] = [mentionsOf(one), mentionsOf(other)];
    const differing = [...a, ...b].filter((name) => a.has(name) !== b.has(name));
    return (
      !differing.some((name) => this.launching.has(name) || this.isKernel(name)) &&
      this.launches(one) === this.launches(other) &&
      [...this.reaching.values()].every((names) => mentionsAny(one, names) === mentionsAny(other, names))
    );
  }

  /** As `mentionsAny`, for a question that is asked often. */
  mentions(range: TokenRange, names: ReadonlySet<string>): boolean {
    let verdicts = this.verdicts.get(names);
    if (!verdicts) this.verdicts.set(names, (verdicts = new Map<TokenRange, boolean>()));
    let verdict = verdicts.get(range);
    if (verdict === undefined) verdicts.set(range, (verdict = mentionsAny(range, names)));
    return verdict;
  }

  mentioning(name: string): readonly Definition[] {
    return this.mentioningAny(new Set([name]));
  }

  mentioningAny(names: ReadonlySet<string>): readonly Definition[] {
    return this.mentioners.ofAny(names);
  }
}
