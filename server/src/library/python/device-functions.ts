// What the names of Numba and of `cupyx.jit` mean inside a kernel.
import type { Role } from '../../frontend/python/lower/meanings';

const BY_NAME: Readonly<Record<string, Role>> = {
  threadIdx: 'thread',
  blockIdx: 'block',
  blockDim: 'threads',
  gridDim: 'blocks',
  grid: 'grid',
  gridsize: 'gridsize',
  warpsize: 'warp size',
  'shared.array': 'shared array',
  shared_memory: 'shared memory',
  shfl_down_sync: 'shuffle',
};

export function roleInKernel(path: string): Role | undefined {
  const builtin = /^builtins\.(len|min|max|range|int)$/.exec(path)?.[1];
  if (builtin) return builtin === 'int' ? 'integer' : (builtin as Role);
  if (/^(?:numba|numpy|cupy)\.u?int(?:32|64|p|c)$/.test(path)) return 'integer';
  const name = /^(?:numba\.cuda|cupyx\.jit)\.(.*)$/.exec(path)?.[1];
  if (name !== undefined && Object.hasOwn(BY_NAME, name)) return BY_NAME[name];
  if (name?.startsWith('atomic')) return 'atomic';
  if (name !== undefined && /sync|lane|warp|activemask|^cg\b/.test(name)) return 'collective';
  if (name === 'range') return 'range';
  return /^(?:builtins|c?math|numpy)\.|^numba\.(?:u?int|float|complex|bool)/.test(path) ||
    (name !== undefined && !name.startsWith('random'))
    ? 'pure'
    : undefined;
}
