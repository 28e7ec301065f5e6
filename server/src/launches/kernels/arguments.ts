// What a launch gives the parameters that its kernel's facts speak of.
import { memoised } from '../../common/collections';
import type { Kernel, Given } from '../../domain/launch';
import { hasAncestor } from '../../domain/trace';
import type { Evaluator } from '../../evaluate/evaluator';
import type { EvaluatedUnit, Findings } from '../../evaluate/findings/findings';
import type { Observation } from '../../evaluate/findings/observation';
import { asNumber } from '../../evaluate/values/arithmetic';
import { signature } from '../../evaluate/values/signature';
import { type Int, isKnownInt, ITEMS, type Place, type Value } from '../../evaluate/values/values';
import { siteOf, spanOf } from '../../frontend/cpp/locate';
import { parameterTypes } from '../../frontend/cpp/semantics/overloads';
import { mentionsAny } from '../../frontend/cpp/semantics/syntax-queries';
import { innermost, type Type } from '../../frontend/cpp/semantics/types';
import { nodesIn } from '../../ir/device/terms';
import { type KernelFacts, parametersAmong, nodesBehind } from '../../kernel/facts';
import { HOST_REGISTRATIONS } from '../../library/launch-api';
import type { Span } from '../../source/source';
import { assignedIn } from '../../survey/writes';
import { sizeOf } from '../sizes';

/** The standard allocator is left out of a vector's type. */
const isPlainVector = (type: Type): boolean =>
  type.kind === 'record' && /^std::(array<|vector<.*, void>$)/.test(type.name);

/** A variable of the running host function, or the elements of a vector that is one. */
function hostVariableAt({ root, path }: Place, { pointees }: Observation): Span | undefined {
  const type = root.kind === 'local' ? pointees.get(root) : undefined;
  if (root.kind !== 'local' || !root.token || !type) return undefined;
  const isOwnMemory = path.includes(ITEMS)
    ? path[0] === ITEMS && isPlainVector(type)
    : innermost(type).kind !== 'unknown';
  return isOwnMemory ? siteOf(root.token) : undefined;
}

function givenOf(unit: EvaluatedUnit, value: Value, observation: Observation): Given | undefined {
  const mayBeRegistered = (): boolean => unit.index.mentioningAny(HOST_REGISTRATIONS).length > 0;
  if (value.kind === 'pointer') {
    if (!value.place) return { kind: 'null' };
    const span = hostVariableAt(value.place, observation);
    return span && !mayBeRegistered() ? { kind: 'host', span, bytes: undefined, offset: 0 } : undefined;
  }
  if (value.kind === 'opaque' && value.type.kind === 'pointer') {
    if (!value.allocation) return undefined;
    const { space, node, bytes, offset } = value.allocation;
    if (space === 'host' && mayBeRegistered()) return undefined;
    return { kind: space, span: spanOf(node), bytes: bytes && sizeOf(unit, bytes, observation.state), offset };
  }
  const number = asNumber(value);
  return number?.kind === 'int' ? { kind: 'number', size: sizeOf(unit, number, observation.state) } : undefined;
}

function valueAt(evaluator: Evaluator, { args }: Observation, path: string): Value | undefined {
  const [position, ...members] = path.split('.');
  const whole = args[Number(position)];
  return whole && members.reduce((value, member) => evaluator.memberOf(value, member), whole);
}

const keyOfGiven = (value: Value | undefined): string =>
  value?.kind === 'opaque' && value.allocation?.bytes
    ? signature(value.allocation.bytes, true)
    : value
      ? signature(value, false)
      : '';

const pathsIn = memoised(({ sites, conditions }: KernelFacts): readonly string[] => [
  ...new Set([...parametersAmong(nodesIn(conditions)), ...parametersAmong(nodesBehind(...sites))]),
]);

/** `alike` are the paths that launch with the same sizes. Which of them are real is not known, so all must agree. */
export function argumentsFor(
  evaluator: Evaluator,
  facts: KernelFacts,
  observation: Observation,
  alike: readonly Observation[],
): Kernel['arguments'] {
  const given: Record<string, Given> = {};
  const types = observation.instance ? parameterTypes(observation.instance) : [];
  for (const path of pathsIn(facts)) {
    const value = valueAt(evaluator, observation, path);
    const isAgreed =
      value &&
      alike.every(
        (other) => other === observation || keyOfGiven(valueAt(evaluator, other, path)) === keyOfGiven(value),
      );
    const own = isAgreed ? givenOf(evaluator, value, observation) : undefined;
    const isAddress = own?.kind === 'number' && own.size.value === null && types[Number(path)]?.kind === 'pointer';
    if (own) given[path] = isAddress ? { kind: 'pointer' } : own;
  }
  return given;
}

/** As `<<<256, 256>>>(p + done, n - done)` in a loop: a fixed grid that moves along the data. */
function movesAlong({ node, args, grid, frame }: Observation): boolean {
  if (node.kind !== 'launch' || !frame || typeof grid.axes[0].operand !== 'bigint') return false;
  return node.args.some((argument, i) => {
    const moves = argument.kind === 'binary' || (argument.kind === 'unary' && argument.operand.kind === 'index');
    return moves && args[i]?.type.kind === 'pointer' && mentionsAny(argument, assignedIn(frame.instance.declaration));
  });
}

export function takesOnePiece({ remainders }: Findings, observation: Observation): boolean {
  const hasTail = ({ trace }: Int): boolean =>
    hasAncestor(trace, (part) => part.kind === 'named' && remainders.has(part.label.identity));
  const constants = [...observation.grid.axes, ...observation.args].filter(isKnownInt);
  return movesAlong(observation) || (remainders.size > 0 && constants.some(hasTail));
}

export function unusedCountsOf(
  unit: EvaluatedUnit,
  facts: KernelFacts,
  { instance, args, state }: Observation,
): Kernel['counts'] {
  if (facts.conditions.length > 0) return [];
  return (instance?.declaration.parameters ?? []).flatMap(({ name }, i) => {
    const given = args[i];
    return name && given?.kind === 'int' && !pathsIn(facts).includes(`${i}`)
      ? { name: name.text, size: sizeOf(unit, given, state) }
      : [];
  });
}
