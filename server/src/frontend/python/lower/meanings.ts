// What the lowering of a kernel is told about the names that it does not bind itself.
import type { Index } from '../../../ir/device/terms';
import type { Expression, FunctionDefinition } from '../ast';

export type Role =
  | Index
  | 'grid'
  | 'gridsize'
  | 'warp size'
  | 'shared array'
  | 'shared memory'
  | 'shuffle'
  | 'atomic'
  /** It involves the other threads of the warp or the block. */
  | 'collective'
  | 'len'
  | 'min'
  | 'max'
  | 'range'
  | 'integer'
  /** It touches no array. */
  | 'pure';

export type Meaning =
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'tuple'; readonly items: readonly Meaning[] }
  | { readonly kind: 'function'; readonly definition: FunctionDefinition; readonly globals: Globals }
  /** Anything else. `itemSize` is set for a type. */
  | { readonly kind: 'library'; readonly role: Role | undefined; readonly itemSize: number | undefined };

/** It is asked for a name and its attributes, as `cuda.shared.array`. */
export type Globals = (name: Expression) => Meaning;
