import { attached } from '../../common/attached';
import { memoised } from '../../common/collections';
import type { SpelledType } from '../../domain/trace';
import type { Body, Declaration, Statement, VariableDeclaration } from '../../frontend/cpp/ast';
import { isReadOnly } from '../../frontend/cpp/lower/host/declarations';
import { layoutOf } from '../../frontend/cpp/semantics/layout';
import { resolveType } from '../../frontend/cpp/semantics/lookup';
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import type { Entity, Program, Scope } from '../../frontend/cpp/semantics/scope';
import { isConstant, lastName, mentionsAny, mentionsOf, nameToken } from '../../frontend/cpp/semantics/syntax-queries';
import { innermost, typeName } from '../../frontend/cpp/semantics/types';
import { lookUp } from '../../frontend/cpp/semantics/visibility';
import { HELPER_STEPS } from '../budgets';
import { evaluate } from '../expressions/expressions';
import type { Machine } from '../machine';
import { introduce } from '../memory/introduce';
import { INITIAL_STATE, newLocal, type State } from '../paths/state';
import { branchLoosely, looseConstantOn, runLooseDeclaration, runLooseStatement } from '../statements/loose';
import { type Int, lost } from '../values/values';
import { SharedReads } from './shared-reads';

export interface StaticShared {
  /** Bytes that are certainly allocated. */
  readonly bytes: number;
  readonly doubt: string | undefined;
  /** The lengths of the arrays, with where they come from. */
  readonly lengths?: readonly Int[];
  readonly elements?: readonly SpelledType[];
}

type Of<Kind> = Extract<Statement, { kind: Kind }>;

const JUMPS: ReadonlySet<string> = new Set(['return', 'break', 'continue']);
const SHARED: ReadonlySet<string> = new Set(['__shared__']);

const isStaticShared = ({ specifiers }: VariableDeclaration): boolean =>
  specifiers.has('__shared__') && !specifiers.has('extern');

/** The position of the last `__shared__` that is not plainly `extern`; -1 if there is none. */
const lastStaticSharedIn = memoised(({ tokens, from, to }: Body): number => {
  for (let at = to - 1; at >= from; at--)
    if (tokens[at]!.text === '__shared__' && tokens[at - 1]?.text !== 'extern') return at;
  return -1;
});

const sharedGlobalsOf = attached(({ variables }: Program) =>
  variables.filter(({ declaration }) => isStaticShared(declaration)),
);

/** Walks a kernel's declarations. Only constants are evaluated, and only constant conditions choose a branch. */
class SharedWalk {
  doubt: string | undefined;
  readonly lengths: Int[] = [];
  readonly elements: SpelledType[] = [];
  readonly reads: SharedReads;
  /** Set from a jump that is always taken to the next place that something else leads to. */
  private jumped = false;
  private lastDeclaration = -1;

  constructor(private readonly m: Machine) {
    this.reads = new SharedReads(m);
  }

  add(entity: Entity, declaration: VariableDeclaration, scope: Scope, state: State): void {
    const name = lastName(declaration.name);
    const size = this.m.explore(state, () => {
      const type = resolveType(declaration.type, scope);
      this.elements.push({
        node: { tokens: declaration.tokens, from: declaration.from, to: declaration.name.from },
        name: typeName(innermost(type)),
      });
      return layoutOf(type)?.size;
    })[0]?.value;
    for (let { type } = declaration; type.kind === 'array-type'; type = type.inner) {
      const { length } = type;
      const value =
        length && this.m.explore(state, () => evaluate(this.m, ...this.m.code.expression(length).in(scope)))[0]?.value;
      if (value?.kind === 'int') this.lengths.push(value);
    }
    if (size === undefined) this.doubt ??= `the size of \`${name}\` is not known`;
    else this.reads.expect({ entity, name, size });
  }

  private declare(declaration: Declaration, scope: Scope, state: State): State {
    const { m } = this;
    if (declaration.kind !== 'variable')
      return declaration.kind === 'bindings' || declaration.kind === 'unparsed'
        ? state
        : (runLooseDeclaration(m, declaration, scope, [state])[0] ?? state);
    const local = newLocal(
      lastName(declaration.name),
      nameToken(declaration.name),
      state.cells.length,
      isReadOnly(declaration),
    );
    if (isStaticShared(declaration)) this.add(local, declaration, scope, state);
    else this.reads.findIn(declaration, scope, state);
    const isNumber = declaration.type.kind !== 'const-type' || declaration.type.inner.kind !== 'pointer-type';
    const evaluated = isConstant(declaration) && isNumber ? runLooseDeclaration(m, declaration, scope, [state]) : [];
    if (evaluated.length === 1 && evaluated[0]) return { ...state, cells: evaluated[0].cells };
    const [next = state] = introduce(m, local, [state], () =>
      m.unknown(lost(local.name, `\`${local.name}\` is not constant`), resolveType(declaration.type, scope)),
    );
    scope.names.set(local.name, local);
    return next;
  }

  private visit(statement: Statement, scope: Scope, state: State): State {
    this.m.step();
    if (statement.kind === 'label' || statement.kind === 'case') this.jumped = false;
    if (this.jumped) return state;
    if (statement.kind === 'declarations')
      return statement.declarations.reduce((current, declaration) => this.declare(declaration, scope, current), state);
    const declares = mentionsOf(statement).has('__shared__');
    const mayJump = statement.kind !== 'loop' && statement.kind !== 'switch' && mentionsAny(statement, JUMPS);
    if (!declares && !this.reads.mayBeIn(statement) && !(mayJump && this.mayMatterAfter(statement))) return state;
    if (statement.kind === 'block') this.visitAll(statement.statements, scope, state);
    else if (statement.kind === 'if') this.visitIf(statement, scope, state);
    else if (statement.kind === 'switch') {
      this.visitAll(this.liveCases(statement, scope, state), scope, state);
      this.jumped = false;
    } else if (statement.kind === 'loop') {
      if (this.mayEnter(statement, scope, state)) this.visitAll([statement.init, statement.body], scope, state);
      this.jumped = false;
    } else {
      if (declares) this.doubt ??= 'part of its body is not followed';
      this.reads.findIn(statement, scope, state);
      this.jumped = JUMPS.has(statement.kind);
    }
    return state;
  }

  private mayMatterAfter({ to }: Statement): boolean {
    return this.reads.unread.length > 0 || to <= this.lastDeclaration;
  }

  private visitAll(statements: readonly (Statement | undefined)[], outer: Scope, state: State): void {
    const scope = outer.child();
    statements.reduce((current, one) => (one ? this.visit(one, scope, current) : current), state);
  }

  /** Walks an `else if` chain in a loop, since it may be thousands of arms long. */
  private visitIf(first: Of<'if'>, scope: Scope, state: State): void {
    const reachesEnd = (arm: Statement | undefined): boolean => {
      this.jumped = false;
      this.visitAll([arm], scope, state);
      return !this.jumped;
    };
    let goesOn = false;
    for (let statement = first; ;) {
      const { init, condition, constexpr, then, otherwise } = statement;
      this.reads.findIn(condition, scope, state);
      const { yes, no } = init ? { yes: [state], no: [state] } : branchLoosely(this.m, condition, scope, [state]);
      // Which side a template argument that is not known would keep, no one can say.
      if (constexpr && yes.length > 0 && no.length > 0) {
        this.doubt ??= 'an `if constexpr` in it is not decided';
        goesOn ||= !mentionsOf(statement).has('return');
        break;
      }
      if (yes.length > 0 && reachesEnd(then)) goesOn = true;
      if (no.length === 0) break;
      if (otherwise?.kind !== 'if') {
        if (reachesEnd(otherwise)) goesOn = true;
        break;
      }
      statement = otherwise;
    }
    this.jumped = !goesOn;
  }

  /** For a constant selector, what follows its label, less the later labels. */
  private liveCases({ init, condition, statements }: Of<'switch'>, scope: Scope, state: State): readonly Statement[] {
    const selector = init ? undefined : looseConstantOn(this.m, state, condition, scope);
    if (selector === undefined) return statements;
    const values = statements.map((one) =>
      one.kind !== 'case' ? null : one.value ? looseConstantOn(this.m, state, one.value, scope) : 'default',
    );
    if (values.includes(undefined)) return statements;
    const start = values.indexOf(values.includes(selector) ? selector : 'default');
    return start < 0 ? [] : statements.slice(start).filter(({ kind }) => kind !== 'case');
  }

  private mayEnter({ init, condition, bodyFirst }: Of<'loop'>, outer: Scope, state: State): boolean {
    if (bodyFirst || !condition) return true;
    const scope = outer.child();
    const starts = init ? runLooseStatement(this.m, init, scope, [state]) : [state];
    return branchLoosely(this.m, condition, scope, starts).yes.length > 0;
  }

  run(instance: FunctionInstance, body: Body): void {
    const { m } = this;
    const scope = instance.scope.child();
    let state = INITIAL_STATE;
    for (const { name, type } of instance.declaration.parameters) {
      if (!name) continue;
      const local = newLocal(name.text, name, state.cells.length);
      state =
        introduce(m, local, [state], () =>
          m.unknown(lost(local.name, `\`${local.name}\` is a parameter`), resolveType(type, scope)),
        )[0] ?? state;
      scope.names.set(local.name, local);
    }
    this.lastDeclaration = lastStaticSharedIn(body);
    this.visit(body.block(), scope, state);
    const [unread] = this.reads.unread;
    if (unread) this.doubt ??= `the compiler may drop \`${unread.name}\``;
  }
}

export function staticSharedOf(m: Machine, instance: FunctionInstance): StaticShared {
  const { body } = instance.declaration;
  if (!body) return { bytes: 0, doubt: 'its body is not in sight' };
  const walk = new SharedWalk(m);
  const { index } = m;
  const names = mentionsOf(body);
  const globals = sharedGlobalsOf(instance.scope.program).filter(({ declaration }) =>
    names.has(lastName(declaration.name)),
  );
  if (lastStaticSharedIn(body) >= 0 || globals.length > 0) {
    for (const global of globals) walk.add(global, global.declaration, global.scope, INITIAL_STATE);
    m.within(
      HELPER_STEPS,
      () => walk.run(instance, body),
      () => (walk.doubt = 'its body takes too many steps to follow'),
    );
  }
  const users = index.namesReaching(SHARED);
  const helper = [...names].find(
    (name) => users.has(name) && name !== lastName(instance.declaration.name) && lookUp(name, instance.scope),
  );
  return {
    bytes: walk.reads.bytes,
    lengths: walk.lengths,
    elements: walk.elements,
    doubt: walk.doubt ?? (helper && `\`${helper}\` has shared memory of its own`),
  };
}
