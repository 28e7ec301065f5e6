import { memoised } from '../common/collections';
import { layoutOf } from '../semantics/layout';
import { resolveType } from '../semantics/lookup';
import type { FunctionInstance } from '../semantics/overloads';
import type { Program, Scope } from '../semantics/scope';
import { lastName, mentionsOf } from '../semantics/syntax-queries';
import { lookUp } from '../semantics/visibility';
import type { Body, Declaration, Statement, VariableDeclaration } from '../syntax/ast';
import type { TokenRange } from '../syntax/token';
import { HELPER_STEPS } from './budgets';
import { branch } from './conditions';
import { introduce, localFor, runDeclaration } from './declarations';
import { evaluate } from './expressions';
import { isConstant } from './globals';
import { lost, type Machine, newLocal } from './machine';
import { INITIAL_STATE, type State, truncated } from './state';
import type { Int } from './values';

export interface StaticShared {
  /** Bytes that are certainly allocated. */
  readonly bytes: number;
  readonly doubt: string | undefined;
  /** The lengths of the arrays, with where they come from. */
  readonly lengths?: readonly Int[];
}

const SHARED: ReadonlySet<string> = new Set(['__shared__']);

const isStaticShared = ({ specifiers }: VariableDeclaration): boolean =>
  specifiers.has('__shared__') && !specifiers.has('extern');

const sharedGlobalsOf = memoised(({ variables }: Program) =>
  variables.filter(({ declaration }) => isStaticShared(declaration)),
);

/** The compiler drops an array that nothing reads, and `name[…] = ` is no read. */
function reads({ tokens, from, to }: TokenRange, name: string): boolean {
  for (let i = from; i < to; i++) {
    if (tokens[i]?.text !== name) continue;
    let next = i + 1;
    for (let depth = 0; next < to && (depth > 0 || tokens[next]?.text === '['); next++)
      depth += tokens[next]?.text === '[' ? 1 : tokens[next]?.text === ']' ? -1 : 0;
    if (tokens[next]?.text !== '=') return true;
  }
  return false;
}

/** Walks a kernel's declarations. Only constants are evaluated, and only constant conditions choose a branch. */
class SharedWalk {
  bytes = 0;
  doubt: string | undefined;
  readonly lengths: Int[] = [];
  private unread: { readonly name: string; readonly size: number }[] = [];

  constructor(private readonly m: Machine) {}

  add(declaration: VariableDeclaration, scope: Scope, state: State): void {
    const name = lastName(declaration.name);
    const size = this.m.explore(state, () => layoutOf(resolveType(declaration.type, scope))?.size)[0]?.value;
    for (let { type } = declaration; type.kind === 'array-type'; type = type.inner) {
      const { length } = type;
      const value = length && this.m.explore(state, () => evaluate(this.m, length, scope))[0]?.value;
      if (value?.kind === 'int') this.lengths.push(value);
    }
    if (size === undefined) this.doubt ??= `the size of \`${name}\` is not known`;
    else this.unread.push({ name, size });
  }

  private use(code: TokenRange): void {
    const used = this.unread.filter(({ name }) => mentionsOf(code).has(name) && reads(code, name));
    for (const { size } of used) this.bytes += size;
    if (used.length > 0) this.unread = this.unread.filter((array) => !used.includes(array));
  }

  private declare(declaration: Declaration, scope: Scope, state: State): State {
    const { m } = this;
    if (declaration.kind !== 'variable')
      return declaration.kind === 'bindings' || declaration.kind === 'unparsed'
        ? state
        : (runDeclaration(m, declaration, scope, [state])[0] ?? state);
    if (isStaticShared(declaration)) this.add(declaration, scope, state);
    else this.use(declaration);
    const isNumber = declaration.type.kind !== 'const-type' || declaration.type.inner.kind !== 'pointer-type';
    const evaluated = isConstant(declaration) && isNumber ? runDeclaration(m, declaration, scope, [state]) : [];
    if (evaluated.length === 1 && evaluated[0]) return { ...state, cells: evaluated[0].cells };
    const local = localFor(declaration, state.cells.length);
    const [next = state] = introduce(m, local, [state], () =>
      m.unknown(lost(local.name, `\`${local.name}\` is not constant`), resolveType(declaration.type, scope)),
    );
    scope.names.set(local.name, local);
    return next;
  }

  visit(statement: Statement, scope: Scope, state: State): State {
    this.m.step();
    const declares = mentionsOf(statement).has('__shared__');
    if (statement.kind === 'declarations')
      return statement.declarations.reduce((current, declaration) => this.declare(declaration, scope, current), state);
    if (!declares && !this.unread.some(({ name }) => mentionsOf(statement).has(name))) return state;
    const inner = scope.child();
    const visitAll = (statements: readonly (Statement | undefined)[]): State =>
      truncated(
        statements.reduce((current, one) => (one ? this.visit(one, inner, current) : current), state),
        state.cells.length,
      );
    switch (statement.kind) {
      case 'block':
      case 'switch':
        return visitAll(statement.statements);
      case 'loop':
        return visitAll([statement.init, statement.body]);
      case 'if': {
        this.use(statement.condition);
        const { yes, no } = statement.init
          ? { yes: [state], no: [state] }
          : branch(this.m, statement.condition, scope, [state]);
        // Which side a template argument that is not known would keep, no one can say.
        if (statement.constexpr && yes.length > 0 && no.length > 0)
          this.doubt ??= 'an `if constexpr` in it is not decided';
        else
          return visitAll([
            yes.length > 0 ? statement.then : undefined,
            no.length > 0 ? statement.otherwise : undefined,
          ]);
        return state;
      }
      default:
        if (declares) this.doubt ??= 'part of its body is not followed';
        this.use(statement);
        return state;
    }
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
    this.visit(body.block(), scope, state);
    if (this.unread.length > 0) this.doubt ??= `the compiler may drop \`${this.unread[0]?.name}\``;
  }
}

export function staticSharedOf(m: Machine, instance: FunctionInstance): StaticShared {
  const { body } = instance.declaration;
  if (!body) return { bytes: 0, doubt: 'its body is not in sight' };
  const walk = new SharedWalk(m);
  const { index } = m.session;
  const names = mentionsOf(body);
  const globals = sharedGlobalsOf(instance.scope.program).filter(({ declaration }) =>
    names.has(lastName(declaration.name)),
  );
  if (names.has('__shared__') || globals.length > 0) {
    for (const { declaration, scope } of globals) walk.add(declaration, scope, INITIAL_STATE);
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
    bytes: walk.bytes,
    lengths: walk.lengths,
    doubt: walk.doubt ?? (helper && `\`${helper}\` has shared memory of its own`),
  };
}
