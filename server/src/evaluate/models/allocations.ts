import type { Type } from '../../frontend/cpp/semantics/types';
import { SIZE, VOID, pointerTo } from '../../frontend/cpp/semantics/types';
import { DEVICE_ALLOCATORS, HOST_ALLOCATORS } from '../../library/launch-api';
import type { Machine } from '../machine';
import { write, peek, nameOfPlace } from '../memory/memory';
import { toInt } from '../values/arithmetic';
import { type Allocation, lost, type Value } from '../values/values';
import { statusOf } from './cuda-runtime';
import type { Model } from './model';

export function allocated(m: Machine, name: string, type: Type, allocation: Allocation): Value {
  const pointer = m.unknown(lost(name, `\`${name}\` is allocated at run time`), type);
  return pointer.kind === 'opaque' ? { ...pointer, allocation } : pointer;
}

const onDevice: Model = ({ m, name, args: [target, size], node }) => {
  const place = target?.value.kind === 'pointer' ? target.value.place : undefined;
  const isOwn = place?.root.kind === 'local' || place?.root.kind === 'variable';
  const type = isOwn ? peek(m, place).type : undefined;
  if (!place || type?.kind !== 'pointer' || !size) return undefined;
  const bytes = size.value.kind === 'int' ? toInt(m, size.value, SIZE) : undefined;
  write(m, place, allocated(m, nameOfPlace(place), type, { space: 'device', bytes, offset: 0, node }));
  return statusOf(m, name);
};

const onHost: Model = ({ m, name, node }) =>
  allocated(m, `${name}(…)`, pointerTo(VOID), { space: 'host', bytes: undefined, offset: 0, node });

export const ALLOCATION_MODELS: Readonly<Record<string, Model>> = Object.fromEntries([
  ...[...DEVICE_ALLOCATORS].map((name): [string, Model] => [name, onDevice]),
  ...[...HOST_ALLOCATORS].map((name): [string, Model] => [name, onHost]),
]);
