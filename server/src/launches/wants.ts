// What other files could tell about a launch.
import type { Want } from '../domain/launch';
import { rangeOf } from '../domain/ranges';
import { unknownsIn } from '../domain/terms';
import { ancestry } from '../domain/trace';
import type { EvaluatedUnit } from '../evaluate/findings/findings';
import type { Observation } from '../evaluate/findings/observation';
import { spanOf } from '../frontend/cpp/locate';
import { fieldNamed } from '../frontend/cpp/semantics/records';
import { mentionsOf } from '../frontend/cpp/semantics/syntax-queries';
import { isExported, wantOf } from '../survey/linkage';

const SAFE_SHARED_BYTES = 48n * 1024n;

/** The functions on the way that another file could give other sizes than this unit does: by an argument or a field. */
function openCalleesOf({ index, request: { unit } }: EvaluatedUnit, observation: Observation): Want[] {
  const { frame, block, shared, sharedNode } = observation;
  const calls = [];
  for (let current = frame; current; current = current.caller)
    if (current.call && isExported(unit, current.instance)) calls.push(current);
  if (calls.length === 0 || index.functionsNamed('main').some(({ name }) => spanOf(name).file === unit.main)) return [];

  const labels = [...block.axes, shared].flatMap(({ trace }) =>
    ancestry(trace).flatMap((part) => (part.kind === 'named' ? part.label : [])),
  );
  const names = [...block.nodes, sharedNode, ...labels.map(({ expression }) => expression)].flatMap((code) =>
    code ? [...mentionsOf(code)] : [],
  );
  return calls
    .filter(({ call, instance }) => {
      const owner = instance.entity.scope.enclosingRecord;
      return labels.some((label) => label.call === call) || (owner && names.some((name) => fieldNamed(owner, name)));
    })
    .map(({ instance }) => ({ ...wantOf('callers', instance), isCalled: true }));
}

export function wantsOf(unit: EvaluatedUnit, observation: Observation): Want[] {
  const { block, shared, instance, state } = observation;
  const mayBeLarge = rangeOf(shared.operand, state.facts).max > SAFE_SHARED_BYTES;
  const wants = [...block.axes, ...(mayBeLarge ? [shared] : [])].flatMap(({ operand }) =>
    unknownsIn(operand).flatMap(({ origin }) => origin.want ?? []),
  );
  return [
    ...new Set(wants),
    ...openCalleesOf(unit, observation),
    ...(instance && !instance.declaration.body ? [wantOf('definition', instance)] : []),
  ];
}
