import { firstInput } from '../../domain/trace';
import type { Expression } from '../../frontend/cpp/ast';
import { fieldNamed } from '../../frontend/cpp/semantics/records';
import { INT, UNSIGNED } from '../../frontend/cpp/semantics/types';
import {
  CLUSTER_ATTRIBUTE,
  CLUSTER_MODE_ATTRIBUTE,
  COOPERATIVE_ATTRIBUTE,
  namesLaunchAttribute,
  PORTABLE_MODE,
  SHARED_MODE_ATTRIBUTE,
} from '../../library/launch-api';
import type { Observation } from '../findings/observation';
import type { Memory } from '../memory/context';
import { partPlace, read } from '../memory/memory';
import { axesOf, partOf } from '../memory/parts';
import { toInt } from '../values/arithmetic';
import type { Value } from '../values/values';

type Attributes = Pick<Observation, 'cluster' | 'cooperative' | 'lifted'>;

const MAX_ATTRIBUTES = 16;

/** The elements of the config's list, as far as they can be read. */
function listedIn(m: Memory, config: Value): { attributes: Value[]; isWhole: boolean } {
  const { operand: count } = toInt(m, partOf(m, config, 'numAttrs'), UNSIGNED);
  const list = partOf(m, config, 'attrs');
  const place = list.kind === 'pointer' ? list.place : undefined;
  if (typeof count !== 'bigint' || !place)
    return { attributes: [], isWhole: count === 0n || (list.kind === 'pointer' && !place) };
  const first = place.path.at(-1);
  const inArray = typeof first === 'string' && /^\d/.test(first);
  const array = { ...place, path: place.path.slice(0, -1) };
  const length = Math.min(Number(count), inArray ? MAX_ATTRIBUTES : 1);
  const attributes = Array.from({ length }, (_, i) =>
    read(m, inArray ? partPlace(array, `${Number(first) + i}`) : place),
  );
  return { attributes, isWhole: length === Number(count) };
}

/** What the attributes in a launch's config say. One that cannot be read may lift either limit. */
export function attributesOf(m: Memory, config: Value, node: Expression | undefined): Attributes {
  const { attributes, isWhole } = listedIn(m, config);
  const lifted = new Set<Attributes['lifted'][number]>(isWhole ? [] : ['shared', 'cluster']);
  let cluster: Attributes['cluster'];
  let cooperative = false;
  for (const attribute of attributes) {
    const { operand: id, trace } = toInt(m, partOf(m, attribute, 'id'), INT);
    const value = partOf(m, attribute, fieldNamed(attribute.type, 'value') ? 'value' : 'val');
    const numberIn = (field: string) => toInt(m, partOf(m, value, field), INT).operand;
    const lifts = (field: string): boolean => ![0n, PORTABLE_MODE].some((mode) => mode === numberIn(field));
    const isUnread = typeof id !== 'bigint' && !namesLaunchAttribute(firstInput(trace)?.origin.name ?? '');
    if (id === CLUSTER_ATTRIBUTE && node) cluster = { axes: axesOf(m, partOf(m, value, 'clusterDim')), node };
    if (id === COOPERATIVE_ATTRIBUTE) cooperative = numberIn('cooperative') === 1n;
    if (isUnread || (id === SHARED_MODE_ATTRIBUTE && lifts('sharedMemoryMode'))) lifted.add('shared');
    if (isUnread || (id === CLUSTER_MODE_ATTRIBUTE && lifts('portableClusterSizeMode'))) lifted.add('cluster');
  }
  return { cluster, cooperative, lifted: [...lifted] };
}
