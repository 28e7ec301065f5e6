import { memoised } from '../../common/collections';
import type { Call, Expression, Statement } from '../../frontend/cpp/ast';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { isFatalLevel } from '../../library/names';
import { isFailureName, isFatalName } from '../../library/signatures';
import type { Machine } from '../machine';
import { type Assumption, type State, withKnowledge } from '../paths/state';

/** The call that an expression begins with, also under a stream's `<<`. */
function leadingCall(expression: Expression): Call | undefined {
  let first = expression;
  while (first.kind === 'binary' && first.operator === '<<') first = first.left;
  return first.kind === 'call' ? first : undefined;
}

function lastCallIn(statements: readonly Statement[]): Call | undefined {
  const last = statements.findLast(
    (one) => one.kind !== 'break' && (one.kind !== 'block' || one.statements.length > 0),
  );
  if (last?.kind === 'block') return lastCallIn(last.statements);
  return last?.kind === 'expression' ? leadingCall(last.expression) : undefined;
}

/** The name of a function or macro that reads as if it ended the program: `die(…)`, `LOG(FATAL)`. */
const failureName = memoised(({ callee, args: [first] }: Call): string | undefined => {
  const name = callee.kind === 'name' ? lastName(callee) : callee.kind === 'member' ? callee.member.name : undefined;
  if (name === undefined) return undefined;
  const hasFatalLevel = first?.kind === 'name' && isFatalLevel(lastName(first));
  // `HANDLE_ERROR(cudaMalloc(…))` fails only if the call in it does.
  return hasFatalLevel || isFatalName(name) || (isFailureName(name) && first?.kind !== 'call') ? name : undefined;
});

/** Marks the paths through a branch that probably ends the program. They go on, since it may not. */
export function throughBranch(m: Machine, branch: readonly Statement[], states: readonly State[]): readonly State[] {
  const call = states.length === 0 ? undefined : lastCallIn(branch);
  const failure = call && failureName(call);
  if (failure === undefined) return states;
  const { index } = m;
  const isSeen = index.functionsNamed(failure).some(({ body }) => body);
  if (isSeen || branch.some((statement) => index.launches(statement))) return states;
  const returned: Assumption = {
    term: undefined,
    truth: true,
    trace: { kind: 'literal', value: 1, node: call },
    failure,
  };
  return states.map((state) => withKnowledge(state, state.facts, [...state.assumptions, returned]));
}
