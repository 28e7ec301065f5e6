// The functions of libraries whose results are computed, by their paths.
import { isSetOnOtherPlatforms } from '../../library/python/modules';
import { Machine } from '../machine';
import { bool } from '../numbers';
import { type Arguments, NONE, type Opaque, type Value } from '../values';
import { ARRAY_MODELS } from './arrays';
import { BUILTIN_MODELS } from './builtins';
import { device, DEVICE_MODELS } from './devices';
import { MATH_MODELS } from './math';
import type { Model } from './model';
import { NUMBA_MODELS } from './numba';
import { SOURCE_MODELS } from './sources';
import { TRITON_MODELS } from './triton';

let table: ReadonlyMap<string, Model> | undefined;

/** A key lists paths, and `{a,b}.c` stands for two. */
function buildTable(): ReadonlyMap<string, Model> {
  const expand = (pattern: string): string[] => {
    const [group, options] = /\{([^{}]*)\}/.exec(pattern) ?? [];
    return group ? options!.split(',').flatMap((option) => expand(pattern.replace(group, option))) : [pattern];
  };
  const all = [
    BUILTIN_MODELS,
    MATH_MODELS,
    ARRAY_MODELS,
    DEVICE_MODELS,
    NUMBA_MODELS,
    SOURCE_MODELS,
    TRITON_MODELS,
  ].flatMap((part) => Object.entries(part));
  return new Map(
    all.flatMap(([paths, model]) =>
      paths
        .split(' ')
        .flatMap(expand)
        .map((path) => [path, model] as const),
    ),
  );
}

/** Built on first use, as the models refer back to the interpreter. */
const models = (): ReadonlyMap<string, Model> => (table ??= buildTable());

export const isModelled = (path: string): boolean => models().has(path);

export const callModel = (m: Machine, { path }: Opaque, args: Arguments): Value | undefined =>
  models().get(path ?? '')?.(m, args);

/** The few objects of libraries that are used without being called. */
export function modelledValue(m: Machine, value: Opaque): Value {
  if (value.path === 'pycuda.autoinit.device') return device(m, 'pycuda');
  if (value.path === 'numba.cuda.gpus.current') return device(m, 'numba');
  if (value.path === 'torch.version.hip') return NONE;
  return isSetOnOtherPlatforms(value.path ?? '') ? bool(0n) : value;
}
