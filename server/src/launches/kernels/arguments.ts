// What a launch gives the parameters that its kernel's facts speak of.
import type { Value, Place, Int } from '../../evaluate/values/values';
import { isKnownInt } from '../../evaluate/values/values';
import { sizeOf } from '../../evaluate/values/sizes';
import { innermost, type Type } from '../../frontend/cpp/semantics/types';
import type { Kernel, Given } from '../../domain/launch';
import { assignedIn } from '../../survey/writes';
import { nodesIn } from '../../ir/terms';
import { memoised } from '../../common/collections';
import { hasAncestor } from '../../domain/trace';
import { ITEMS } from '../../evaluate/expressions/braces';
import type { Observation } from '../../evaluate/launching/observations';
import type { Machine } from '../../evaluate/machine';
import { partOf } from '../../evaluate/memory/memory';
import { asNumber } from '../../evaluate/values/arithmetic';
import { signature } from '../../evaluate/values/signature';
import { siteOf, spanOf } from '../../frontend/cpp/locate';
import { mentionsAny } from '../../frontend/cpp/semantics/syntax-queries';
import { type KernelFacts, parametersAmong, nodesBehind } from '../../kernel/facts';
import { HOST_REGISTRATIONS } from '../../library/launch-api';
import type { Span } from '../../source/source';
import { parameterTypes } from '../../frontend/cpp/semantics/overloads';

/** The standard allocator is left out of a vector's type. */
const isPlainVector = (type: Type): boolean =>
  type.kind === 'record' && /^std::(array<|vector<.*, void>$)/.test(type.name);

/** A variable of the running host function, or the elements of a vector that is one. */
function hostVariableAt({ root, path }: Place, { cells }: Observation): Span | undefined {
  const type = root.kind === 'local' ? cells[root.slot]?.value.type : undefined;
  if (root.kind !== 'local' || !root.token || !type) return undefined;
  const isOwnMemory = path.includes(ITEMS)
    ? path[0] === ITEMS && isPlainVector(type)
    : innermost(type).kind !== 'unknown';
  return isOwnMemory ? siteOf(root.token) : undefined;
}

function givenOf(m: Machine, value: Value, observation: Observation): Given | undefined {
  const { session } = m;
  const mayBeRegistered = (): boolean => session.index.mentioningAny(HOST_REGISTRATIONS).length > 0;
  if (value.kind === 'pointer') {
    if (!value.place) return { kind: 'null' };
    const span = hostVariableAt(value.place, observation);
    return span && !mayBeRegistered() ? { kind: 'host', span, bytes: undefined, offset: 0 } : undefined;
  }
  if (value.kind === 'opaque' && value.type.kind === 'pointer') {
    if (!value.allocation) return undefined;
    const { space, node, bytes, offset } = value.allocation;
    if (space === 'host' && mayBeRegistered()) return undefined;
    return { kind: space, span: spanOf(node), bytes: bytes && sizeOf(session, bytes, observation.state), offset };
  }
  const number = asNumber(value);
  return number?.kind === 'int' ? { kind: 'number', size: sizeOf(session, number, observation.state) } : undefined;
}

function valueAt(m: Machine, { args }: Observation, path: string): Value | undefined {
  const [position, ...members] = path.split('.');
  const whole = args[Number(position)];
  return whole && members.reduce((value, member) => partOf(m, value, member), whole);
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
  m: Machine,
  facts: KernelFacts,
  observation: Observation,
  alike: readonly Observation[],
): Kernel['arguments'] {
  const given: Record<string, Given> = {};
  const types = observation.instance ? parameterTypes(observation.instance) : [];
  m.apart(() => {
    for (const path of pathsIn(facts)) {
      const value = valueAt(m, observation, path);
      const isAgreed =
        value &&
        alike.every((other) => other === observation || keyOfGiven(valueAt(m, other, path)) === keyOfGiven(value));
      const own = isAgreed ? givenOf(m, value, observation) : undefined;
      const isAddress = own?.kind === 'number' && own.size.value === null && types[Number(path)]?.kind === 'pointer';
      if (own) given[path] = isAddress ? { kind: 'pointer' } : own;
    }
  });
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

export function takesOnePiece({ session: { remainders } }: Machine, observation: Observation): boolean {
  const hasTail = ({ trace }: Int): boolean =>
    hasAncestor(trace, (part) => part.kind === 'named' && remainders.has(part.label.identity));
  const constants = [...observation.grid.axes, ...observation.args].filter(isKnownInt);
  return movesAlong(observation) || (remainders.size > 0 && constants.some(hasTail));
}

export function unusedCountsOf(
  m: Machine,
  facts: KernelFacts,
  { instance, args, state }: Observation,
): Kernel['counts'] {
  if (facts.conditions.length > 0) return [];
  return (instance?.declaration.parameters ?? []).flatMap(({ name }, i) => {
    const given = args[i];
    return name && given?.kind === 'int' && !pathsIn(facts).includes(`${i}`)
      ? { name: name.text, size: sizeOf(m.session, given, state) }
      : [];
  });
}
