import { textOf } from '../../frontend/cpp/locate';
import { type ExpressionOf, isNamed } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { layoutOf } from '../../frontend/cpp/semantics/layout';
import { typeOfEntity } from '../../frontend/cpp/semantics/lookup';
import type { Entity } from '../../frontend/cpp/semantics/scope';
import { plainName } from '../../frontend/cpp/semantics/syntax-queries';
import { innermost, SIZE, typeName, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { Machine } from '../machine';
import { asConstant } from '../values/provenance';
import { constant, type Int, lost, type Value } from '../values/values';
import { staticType } from './static-types';

type Measure = ExpressionOf<'measure'>;

function lengthOfPack(m: Machine, entity: Entity | undefined): Int | undefined {
  const local = entity?.kind === 'local' ? m.state.cells[entity.slot]?.value : undefined;
  const pack = entity?.kind === 'argument' ? entity.value : local;
  return pack?.kind === 'pack' || pack?.kind === 'list' ? constant(BigInt(pack.items.length), SIZE) : undefined;
}

function bytesOf(m: Machine, node: Measure, entity: Entity | undefined, env: Environment): Int | undefined {
  const { of, operand, source } = node;
  if (of === 'count' || operand?.kind === 'string') return undefined;
  const named = node.type ? env.typeOf(node.type) : entity && typeOfEntity(entity);
  // A variable may ask for more alignment than its type does.
  const type = named ?? (of === 'size' && operand ? staticType(m, operand, env) : UNKNOWN);
  const bytes = layoutOf(type)?.[of];
  if (bytes === undefined) return undefined;
  const measured = { node: source, name: typeName(innermost(type)) };
  return {
    kind: 'int',
    type: SIZE,
    operand: BigInt(bytes),
    trace: { kind: 'literal', value: bytes, node: undefined, measured },
  };
}

export function measure(m: Machine, node: Measure, env: Environment): Value {
  const named = node.operand && isNamed(node.operand) ? node.operand : undefined;
  const entity = named && env.entityOf(named);
  const known = node.of === 'count' ? lengthOfPack(m, entity) : bytesOf(m, node, entity, env);
  if (known) return known;
  const text = textOf(node.source);
  const undeclared = named && !entity ? plainName(named.source) : undefined;
  const why = undeclared ? m.survey.undeclared.why(undeclared) : `the type in \`${text}\` is not fully known`;
  return asConstant(m.unknownInt(lost(text, why), SIZE, [], { min: 0n, max: BigInt(Number.MAX_SAFE_INTEGER) }));
}
