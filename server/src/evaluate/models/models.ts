import type { Model } from '../model';
import { ALLOCATION_MODELS } from './allocations';
import { CUDA_MODELS } from './cuda-runtime';
import { STANDARD_MODELS } from './standard-library';

const MODELS: ReadonlyMap<string, Model> = new Map(
  Object.entries({ ...STANDARD_MODELS, ...CUDA_MODELS, ...ALLOCATION_MODELS }),
);
const STANDARD_NAMESPACES = new Set([undefined, 'std', 'thrust']);

/** The library function that a name means when the program does not declare it. */
export function findModel(name: string, qualifier: string | undefined, argumentCount?: number): Model | undefined {
  const model = STANDARD_NAMESPACES.has(qualifier) ? MODELS.get(name) : undefined;
  return argumentCount === undefined || (model?.argumentCounts?.includes(argumentCount) ?? true) ? model : undefined;
}
