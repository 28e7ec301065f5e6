import type { SourceFile } from '../syntax/source';
import { CUDA_DECLARATIONS } from './prelude/cuda';
import { STANDARD_DECLARATIONS } from './prelude/standard';
import { TORCH_DECLARATIONS } from './prelude/torch';

/** What every unit is taken to include. It is parsed at each start, so it holds only what sizes pass through. */
export const PRELUDE: SourceFile = {
  path: '<prelude>',
  text: STANDARD_DECLARATIONS + CUDA_DECLARATIONS + TORCH_DECLARATIONS,
};
