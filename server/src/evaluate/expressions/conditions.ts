import type { Trace } from '../../domain/trace';
import type { Expression } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import type { Machine } from '../machine';
import { decide } from '../paths/assumptions';
import { type State, truncated } from '../paths/state';
import { toCondition } from '../values/arithmetic';
import { evaluateNumber } from './expressions';

/** Decides an expression, short-circuiting as C does. `tested` collects the conditions that it met. */
export function test(m: Machine, expression: Expression, env: Environment, tested?: Trace[]): boolean {
  if (expression.kind === 'logical') {
    m.nesting++;
    m.step();
    const left = test(m, expression.left, env, tested);
    m.nesting--;
    return left === (expression.operator === '||') ? left : test(m, expression.right, env, tested);
  }
  if (expression.kind === 'unary' && expression.operator === '!') return !test(m, expression.operand, env, tested);
  const condition = toCondition(m, evaluateNumber(m, expression, env));
  tested?.push(condition.trace);
  return decide(m, condition);
}

export interface Branches {
  readonly yes: State[];
  readonly no: State[];
  /** Some state could go either way. */
  readonly undecided: boolean;
  readonly tested: readonly Trace[];
}

export function branch(m: Machine, condition: Expression, env: Environment, states: readonly State[]): Branches {
  const yes: State[] = [];
  const no: State[] = [];
  const tested: Trace[] = [];
  let undecided = false;
  for (const start of states) {
    const outcomes = m.explore(start, () => test(m, condition, env, tested));
    for (const { state, value } of outcomes) (value ? yes : no).push(truncated(state, start.cells.length));
    undecided ||= outcomes.some(({ value }) => value) && outcomes.some(({ value }) => !value);
  }
  return { yes, no, undecided, tested };
}
