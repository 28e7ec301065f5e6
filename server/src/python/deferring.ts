// Much that a module does when it is imported has no bearing on a launch, so it is run only if its result is used.
// What such code may change is forgotten in any case, once its module has run.
import {
  type Argument,
  type Expression,
  type FunctionDefinition,
  lastName,
  type Statement,
} from '../frontend/python/ast';
import { kernelLanguageOf, mayMakeKernel } from '../library/python/guesses';
import { type Span, textOf } from '../source/source';
import { evaluate } from './expressions';
import type { Machine } from './machine';
import { IMPORTED_STEPS, startIn } from './modules';
import { named } from './naming';
import { cellNamed, variable } from './scopes';
import { lazy, type Value } from './values';

/** Evaluates in the present scope, on first use. */
export function deferred(m: Machine, node: Span, compute: () => Value): Value {
  const context = { ...startIn(m.context.scope), isMuted: true };
  const unknown = (): Value => m.unknown(node);
  return lazy(() => {
    let value: Value | undefined;
    m.apart(context, () => (value = m.within(IMPORTED_STEPS, compute, unknown)));
    return value ?? unknown();
  }, unknown);
}

/** Run later, it would see the last value of a variable that is assigned twice. */
const readsReassigned = (m: Machine, node: Span): boolean => {
  const names = m.context.scope.module.scripts[0]!.reassigned;
  return (
    names.size > 0 &&
    textOf(node)
      .split(/\W+/)
      .some((word) => names.has(word))
  );
};

/** Its decorators come from another module, and it is no kernel. */
export function mayDeferDecorators(m: Machine, { decorators, outline }: FunctionDefinition): boolean {
  const { scope } = m.context;
  const isImported = (node: Expression): boolean =>
    cellNamed(scope, /\w+/.exec(textOf(node))?.[0] ?? '')?.value.kind === 'lazy';
  if (scope.kind === 'function' || decorators.length === 0 || decorators.some((node) => readsReassigned(m, node)))
    return false;
  return (
    !scope.module.isMain ||
    (decorators.every((node) => isImported(node) && !mayMakeKernel(lastName(node))) &&
      !kernelLanguageOf(outline.mentioned))
  );
}

/** True if the statement, at the top of an imported module, calls a function of the workspace and has been put off. */
export function deferCall(m: Machine, statement: Statement): boolean {
  const call = statement.kind === 'assign' || statement.kind === 'expression' ? statement.value : undefined;
  if (
    call?.kind !== 'call' ||
    call.callee.kind !== 'name' ||
    m.context.scope.module.isMain ||
    readsReassigned(m, statement)
  )
    return false;
  const [target, more] = statement.kind === 'assign' ? statement.targets : [];
  const callee = cellNamed(m.context.scope, call.callee.name)?.value.kind;
  const mayChange = ({ value }: Argument): boolean =>
    value.kind === 'name' &&
    !['int', 'text', 'tuple', 'lazy', 'function', 'opaque'].includes(
      cellNamed(m.context.scope, value.name)?.value.kind ?? 'opaque',
    );
  if (
    more ||
    (target && target.kind !== 'name') ||
    !['lazy', 'function', 'class'].includes(callee ?? '') ||
    call.args.some(mayChange)
  )
    return false;
  const naming = target && ({ name: target.name, role: 'variable', span: target, spelling: call } as const);
  if (naming)
    m.set(
      variable(m, naming.name),
      deferred(m, call, () => named(m, evaluate(m, call), naming)),
    );
  return true;
}
