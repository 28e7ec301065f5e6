import type { Call } from '../frontend/cpp/ast';
import type { HostLibrary } from '../frontend/cpp/lower/host/lowering';
import { lastName } from '../frontend/cpp/semantics/syntax-queries';
import { isFatalLevel } from '../library/names';
import { isFailureName, isFatalName } from '../library/signatures';
import { UnitIndex } from './unit-index';
import { actsOnOperands, callsOwn, pipesIntoView } from './writes';

/** As `die(…)` and `LOG(FATAL)`. */
function failureNamedBy({ callee, args: [first] }: Call): string | undefined {
  const name = callee.kind === 'name' ? lastName(callee) : callee.kind === 'member' ? callee.member.name : undefined;
  if (name === undefined) return undefined;
  const hasFatalLevel = first?.kind === 'name' && isFatalLevel(lastName(first));
  // `HANDLE_ERROR(cudaMalloc(…))` fails only if the call in it does.
  return hasFatalLevel || isFatalName(name) || (isFailureName(name) && first?.kind !== 'call') ? name : undefined;
}

/** What the lowering of a unit's host code asks about names. */
export const hostLibraryOf = (index: UnitIndex): HostLibrary => ({
  writesOperands: (expression) => actsOnOperands(expression) && !callsOwn(expression, index),
  makesView: pipesIntoView,
  failureNamedBy(call) {
    const name = failureNamedBy(call);
    return name !== undefined && !index.functionsNamed(name).some(({ body }) => body) ? name : undefined;
  },
});
