import { memoised } from '../../common/collections';
import type { Expression, Statement } from '../../frontend/cpp/ast';
import { resolveName } from '../../frontend/cpp/semantics/lookup';
import { hasSpecifier } from '../../frontend/cpp/semantics/overloads';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { lastName, mentionsAny, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { lookUp } from '../../frontend/cpp/semantics/visibility';
import { ENDING_FUNCTIONS } from '../../library/signatures';
import type { Machine } from '../machine';
import { hasRefusal, type State } from '../paths/state';

const WAYS_OUT: ReadonlySet<string> = new Set(['return', 'break', 'continue', 'goto', 'try', 'case', 'co_return']);

/** What a branch evaluates last, if nothing in it jumps. */
const lastExpressionIn = memoised((branch: Statement): Expression | undefined => {
  let last: Statement | undefined = branch;
  while (last?.kind === 'block' || (last?.kind === 'loop' && last.bodyFirst))
    last =
      last.kind === 'loop'
        ? last.body
        : last.statements.findLast((one) => one.kind !== 'block' || one.statements.length > 0);
  return last?.kind === 'expression' && !mentionsAny(branch, WAYS_OUT) ? last.expression : undefined;
});

function endsProgram(m: Machine, expression: Expression, scope: Scope): boolean {
  if (expression.kind !== 'call' || expression.callee.kind !== 'name') return expression.kind === 'throw';
  const { callee } = expression;
  const entity = resolveName(callee, scope);
  if (!entity)
    return ENDING_FUNCTIONS.has(lastName(callee)) && m.survey.isModelled(lastName(callee), callee.parts.at(-2)?.name);
  return entity.kind === 'functions' && entity.overloads.every((one) => hasSpecifier(one, 'noreturn'));
}

/** A name that only the state can tell from a launcher's. */
function mayBeCallable(name: string, scope: Scope, { cells }: State): boolean {
  const entity = lookUp(name, scope);
  if (entity?.kind !== 'local') return entity?.kind === 'argument' || entity?.kind === 'field';
  const value = cells[entity.slot]?.value;
  return value?.kind !== 'int' && value?.kind !== 'float' && value?.kind !== 'opaque';
}

/**
 * Whether a branch only reports a failure and ends the program. Nothing that it does can reach a launch, and wording the
 * message is most of what a check costs.
 */
export function isDeadEnd(m: Machine, branch: Statement, scope: Scope, states: readonly State[]): boolean {
  const last = lastExpressionIn(branch);
  if (!last || m.thrown || m.index.launches(branch) || !endsProgram(m, last, scope)) return false;
  // How the program ends is its answer to a refused opt-in.
  return states.every(
    (state) => !hasRefusal(state) && ![...mentionsOf(branch)].some((name) => mayBeCallable(name, scope, state)),
  );
}
