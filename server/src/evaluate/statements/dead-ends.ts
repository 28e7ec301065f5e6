import type { Branch } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { hasSpecifier } from '../../frontend/cpp/semantics/overloads';
import type { Entity } from '../../frontend/cpp/semantics/scope';
import { mentionsAny, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { ENDING_FUNCTIONS } from '../../library/signatures';
import type { Machine } from '../machine';
import { hasRefusal, type State } from '../paths/state';

const WAYS_OUT: ReadonlySet<string> = new Set(['return', 'break', 'continue', 'goto', 'try', 'case', 'co_return']);

function endsProgram(m: Machine, { ending }: Branch, env: Environment): boolean {
  if (typeof ending !== 'object') return ending === 'throw';
  const { target, name, qualifier } = ending;
  const entity = env.entityOf(target);
  if (!entity) return ENDING_FUNCTIONS.has(name) && m.survey.isModelled(name, qualifier);
  return entity.kind === 'functions' && entity.overloads.every((one) => hasSpecifier(one, 'noreturn'));
}

/** Only the state can tell it from a launcher. */
function mayBeCallable(entity: Entity | undefined, { cells }: State): boolean {
  if (entity?.kind !== 'local') return entity?.kind === 'argument' || entity?.kind === 'field';
  const value = cells[entity.slot]?.value;
  return value?.kind !== 'int' && value?.kind !== 'float' && value?.kind !== 'opaque';
}

/**
 * Whether a branch only reports a failure and ends the program. Nothing that it does can reach a launch, and wording the
 * message is most of what a check costs.
 */
export function isDeadEnd(m: Machine, branch: Branch, env: Environment, states: readonly State[]): boolean {
  const { source } = branch.body;
  if (m.thrown || !endsProgram(m, branch, env) || mentionsAny(source, WAYS_OUT) || m.index.launches(source))
    return false;
  const named = [...mentionsOf(source)].map((name) => env.lookUp(name, branch.body));
  // How the program ends is its answer to a refused opt-in.
  return states.every((state) => !hasRefusal(state) && !named.some((entity) => mayBeCallable(entity, state)));
}
