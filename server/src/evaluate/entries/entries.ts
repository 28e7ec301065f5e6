import { appendTo } from '../../common/collections';
import type { Declaration, FunctionDeclaration, RecordDeclaration } from '../../frontend/cpp/ast';
import { siteOf } from '../../frontend/cpp/locate';
import { resolveArguments, resolveName, resolveType } from '../../frontend/cpp/semantics/lookup';
import {
  type FunctionInstance,
  genericInstance,
  parameterTypes,
  resolveOverload,
} from '../../frontend/cpp/semantics/overloads';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { lastName, mentionsAny, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { withoutReference } from '../../frontend/cpp/semantics/types';
import { lookUp } from '../../frontend/cpp/semantics/visibility';
import { mayReferTo } from '../../survey/namesakes';
import { type Site, sitesIn } from '../../survey/sites';
import { type Definition, LAUNCH_NAMES, methodsOf, type UnitIndex } from '../../survey/unit-index';
import { ENTRY_STEPS, HEADER_WRAPPER_STEPS } from '../budgets';
import { callClosure } from '../calls/closures';
import type { Entry } from '../entry';
import { evaluate } from '../expressions/expressions';
import type { Coverage } from '../findings/coverage';
import type { Machine } from '../machine';
import { INITIAL_STATE } from '../paths/state';
import { runOrphan } from './orphans';
import { runEntry } from './run-entry';

/** The functions that `template void f<1>(int);` or `template struct S<1>;` brings about. */
function explicitInstances(target: FunctionDeclaration | RecordDeclaration, scope: Scope): FunctionInstance[] {
  if (!target.name) return [];
  if (target.kind === 'record') {
    const methods = methodsOf(resolveType({ kind: 'named-type', name: target.name }, scope));
    return methods.filter(({ declaration }) => !declaration.template).map((entity) => genericInstance(entity));
  }
  const functions = resolveName(target.name, scope);
  if (functions?.kind !== 'functions') return [];
  const types = parameterTypes({
    entity: { declaration: target, prototypes: [], scope, specialisations: [] },
    declaration: target,
    scope,
    args: [],
  });
  const explicit = target.name.parts.at(-1)?.args;
  const resolution = resolveOverload(
    { ...functions, explicit: explicit && resolveArguments(explicit, scope) },
    types.map((type) => (type.kind === 'reference' && type.constant ? type : withoutReference(type))),
  );
  return resolution.kind === 'chosen' ? [resolution.instance] : [];
}

/** Runs every function that leads to a launch: from its callers where it has any, else on its own. */
export class Entries {
  private readonly index: UnitIndex;
  private readonly coverage: Coverage;
  private readonly launchers: readonly Definition[];
  private readonly ranAlone = new Set<Definition>();
  private readonly ranInstances = new Set<string>();
  private wrapperSteps = 0;
  /** Launchers in headers that this unit is not asked to cover. */
  readonly skipped = new Set<Declaration>();

  constructor(private readonly m: Machine) {
    const { index } = m;
    this.index = index;
    this.coverage = m.findings.coverage;
    this.launchers = index.definitions.filter(({ body }) => index.launches(body));
  }

  private isOwn({ declaration: { name }, body }: Definition): boolean {
    const { index, request } = this.m;
    const token = name.tokens[name.from];
    const file = token && siteOf(token).file;
    const { caller } = request;
    return (
      file === request.unit.main ||
      (!!caller && file === caller.file && index.mentions(body, index.namesReaching(caller.callees)))
    );
  }

  private isCovered(definition: Definition): boolean {
    const token = definition.body.tokens[definition.body.from];
    return this.isOwn(definition) || (token !== undefined && this.m.request.coversHeader(siteOf(token).file));
  }

  /** The unit's own functions have their turn first, and those of its headers in the `uncalled` round. */
  private isDue(definition: Definition, uncalled: boolean): boolean {
    const { entered } = this.coverage;
    return this.isOwn(definition) !== uncalled && !entered.has(definition.declaration) && this.isCovered(definition);
  }

  private runAlone(definition: Definition, entry: Entry): void {
    this.ranAlone.add(definition);
    const { m, coverage } = this;
    const isWrapper = !this.isOwn(definition) && !mentionsAny(definition.body, LAUNCH_NAMES);
    const entity = isWrapper && this.wrapperSteps > HEADER_WRAPPER_STEPS ? undefined : definition.entity();
    if (!entity) return coverage.lose(definition.body);
    const before = m.steps;
    runEntry(this.m, genericInstance(entity, definition.declaration), entry);
    if (isWrapper) this.wrapperSteps += m.steps - before;
  }

  /** The launchers that nothing calls. Those that only share their name with something else come last. */
  private *roots(): Generator<Definition> {
    const { index, coverage } = this;
    const users = new Map<string, Definition[]>();
    for (const user of this.launchers)
      for (const name of mentionsOf(user.body))
        if (name !== user.name && index.launching.has(name)) appendTo(users, name, user);
    const candidates = this.launchers.filter(({ className }) => className === undefined);
    yield* candidates.filter(({ name }) => !users.has(name));
    for (const definition of candidates) {
      if (coverage.entered.has(definition.declaration) || coverage.lostNames.has(definition.name)) continue;
      if (users.get(definition.name)?.every((user) => !mayReferTo(user, definition, index.global))) yield definition;
    }
  }

  private runHandedOver(uncalled: boolean): void {
    const { handedOver } = this.coverage;
    for (const [key, instance] of handedOver) {
      if (this.ranInstances.has(key)) continue;
      this.ranInstances.add(key);
      runEntry(this.m, instance, { kind: 'root', uncalled });
    }
  }

  /** In a program, a function whose own calls are all in dead code is not reached by a call of a method of its name. */
  private isNamesakeOfMethod(definition: Definition): boolean {
    const { index, coverage } = this;
    const { name, className } = definition;
    return (
      className === undefined &&
      !coverage.escapedFunctions.has(name) &&
      index.functionsNamed('main').length > 0 &&
      index.functionsNamed(name).some((other) => index.isMethod(other)) &&
      index
        .mentioning(name)
        .some(
          (user) =>
            user.className === undefined &&
            coverage.entered.has(user.declaration) &&
            mayReferTo(user, definition, index.global),
        )
    );
  }

  /** Runs what was called, or named, in a way that could not be followed. */
  private runMissed(uncalled: boolean): void {
    const { coverage } = this;
    for (let progress = true; progress;) {
      progress = false;
      this.runHandedOver(uncalled);
      for (const definition of this.launchers) {
        const { name, className, declaration } = definition;
        const entered = coverage.entered.has(declaration);
        const isLost = coverage.lostNames.has(name) || (className !== undefined && coverage.lostNames.has(className));
        const isNamed =
          coverage.escapedFunctions.has(name) || (!entered && (coverage.reached.has(name) || className !== undefined));
        if (this.ranAlone.has(definition) || !(isLost || isNamed)) continue;
        if (!isLost && (!this.isCovered(definition) || this.isNamesakeOfMethod(definition))) continue;
        // An overload that no call chose has, like any function, callers in other files.
        this.runAlone(definition, {
          kind: isLost ? 'missed' : 'root',
          uncalled: uncalled || (!isLost && !this.isOwn(definition)),
        });
        progress = true;
      }
    }
  }

  run(): void {
    const { m } = this;
    const { index } = m;
    for (const { target, scope } of index.global.program.instantiations) {
      const relevant = target.kind === 'record' || index.launching.has(lastName(target.name));
      for (const instance of relevant ? explicitInstances(target, scope) : [])
        if (instance.declaration.body && index.launches(instance.declaration.body))
          runEntry(m, instance, { kind: 'root', uncalled: false });
    }
    for (const uncalled of [false, true]) {
      for (const definition of this.roots())
        if (this.isDue(definition, uncalled)) this.runAlone(definition, { kind: 'root', uncalled });
      this.runMissed(uncalled);
    }
    for (const uncalled of [false, true]) {
      this.runCycles(uncalled);
      this.runMissed(uncalled);
    }
    this.runUnreached();
    this.runHandedOver(true);
  }

  /** Launchers that only each other call have no root among them. */
  private runCycles(uncalled: boolean): void {
    for (const definition of this.launchers)
      if (this.isDue(definition, uncalled) && !this.isBehindDeadCode(definition))
        this.runAlone(definition, { kind: 'missed', uncalled });
  }

  /** What no call in this unit leads to may be reached from another file. */
  private runUnreached(): void {
    const { coverage } = this;
    const observed = new Set(this.m.findings.observations.map(({ node }) => node));
    const hasUnreached = ({ declaration, body }: Definition): boolean =>
      !coverage.entered.has(declaration) ||
      (mentionsAny(body, LAUNCH_NAMES) && sitesIn(declaration).some(({ node }) => !observed.has(node)));
    for (const definition of this.launchers) {
      const { declaration } = definition;
      const isExternal = !declaration.specifiers.has('static') && !declaration.template && definition.name !== 'main';
      if (!coverage.entered.has(declaration) && !this.isCovered(definition)) this.skipped.add(declaration);
      else if (isExternal && !this.ranAlone.has(definition) && this.isCovered(definition) && hasUnreached(definition))
        this.runAlone(definition, { kind: 'unreached', uncalled: true });
    }
  }

  private isBehindDeadCode(definition: Definition): boolean {
    const { index, coverage } = this;
    const callers = new Set([definition]);
    for (const { name } of callers) {
      for (const caller of index.mentioning(name)) {
        if (coverage.entered.has(caller.declaration)) return true;
        callers.add(caller);
      }
    }
    return false;
  }

  /** Evaluates a launch without the way to it. */
  runOrphan(site: Site): void {
    const { owner } = site;
    const { m, index } = this;
    const entity = this.launchers.find(({ declaration }) => declaration === owner)?.entity();
    this.m.entry = { kind: owner.kind === 'unparsed' ? 'missed' : 'orphan', uncalled: false };
    runOrphan(m, site, entity && owner.kind === 'function' ? genericInstance(entity, owner).scope : index.global);
  }

  /** Calls a lambda that a global holds, with parameters that are not known. */
  runGlobal(owner: Declaration): void {
    const { m, index, coverage } = this;
    const init = owner.kind === 'variable' && owner.init?.kind === 'value' ? owner.init.value : undefined;
    if (owner.kind !== 'variable' || init?.kind !== 'lambda') return coverage.lose(owner);
    const entity = lookUp(lastName(owner.name), index.global);
    if (coverage.entered.has(init.function)) return;
    this.m.entry = { kind: 'missed', uncalled: false };
    const run = (): void => {
      const closure = evaluate(
        m,
        ...m.code.expression(init).in(entity?.kind === 'variable' ? entity.scope : index.global),
      );
      if (closure.kind === 'closure') callClosure(m, closure, [], undefined);
    };
    m.within(
      ENTRY_STEPS,
      () => void m.explore(INITIAL_STATE, run),
      () => coverage.lose(owner),
    );
  }
}
