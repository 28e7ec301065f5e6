import type { Trace } from '../../domain/trace';
import type { ExpressionOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import type { Machine } from '../machine';
import { commonType } from '../values/arithmetic';
import { type Passed, reference, type Value } from '../values/values';
import { test } from './conditions';
import { decidedBy } from './decisions';
import { pass } from './expressions';
import { evaluateIdiom } from './idioms';
import { convert } from './initialise';
import { staticType } from './static-types';

type Choice = ExpressionOf<'choice'>;

/** For a choice that is written to, which no idiom may turn into a mere value. */
export function passArm(m: Machine, { condition, then, otherwise }: Choice, env: Environment): Passed {
  const arm = test(m, condition, env) ? then : otherwise;
  return arm.kind === 'choice' ? passArm(m, arm, env) : pass(m, arm, env);
}

export function evaluateChoice(m: Machine, { condition, then, otherwise, idiom }: Choice, env: Environment): Value {
  const meant = idiom && evaluateIdiom(m, idiom, env);
  if (meant) return meant;
  const tests: Trace[] = [];
  const [taken, skipped] = test(m, condition, env, tests) ? [then, otherwise] : [otherwise, then];
  const result = pass(m, taken, env);
  const { type } = result.value;
  const other = type.kind === 'int' || type.kind === 'float' ? staticType(m, skipped, env) : type;
  const common = other === type ? undefined : commonType(type, other);
  if (!common && result.place) return reference(result.place);
  return decidedBy(common ? convert(m, result, common) : result.value, tests);
}
