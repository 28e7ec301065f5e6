import { SIZE, VOID, pointerTo } from '../../frontend/cpp/semantics/types';
import { DEVICE_ALLOCATORS, HOST_ALLOCATORS } from '../../library/launch-api';
import { allocated, statusOf } from '../memory/library-values';
import { write, peek, nameOfPlace } from '../memory/memory';
import type { Model } from '../model';
import { toInt } from '../values/arithmetic';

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
