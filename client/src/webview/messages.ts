import type { Gpu } from '../../../server/src/gpu/gpu';
import type { LaunchDetails, LaunchVariant } from '../../../server/src/lsp/protocol';

// What passes between the extension and its pages.

/** What a page is sent, and keeps across a reload. Another version of the extension may not understand it. */
export interface Saved<State> {
  readonly version: string;
  readonly state: State;
}

export interface ExplorerState {
  /** Changes when another launch is opened, which drops what the user has typed. */
  readonly session: string;
  /** By this the launch is found again after a reload. */
  readonly site: Omit<LaunchDetails, 'variants'> | undefined;
  /** Empty when the cursor was on no launch: the page is then a plain calculator. */
  readonly variants: readonly (LaunchVariant & { readonly place: string })[];
  /** Why `variants` are no longer kept up to date. */
  readonly lost: 'gone' | 'closed' | undefined;
  readonly target: Gpu;
  /** Tried in place of the launch's own GPU. */
  readonly chosenGpu: Gpu | undefined;
  readonly otherGpus: readonly Gpu[];
}

export type ExplorerAction =
  { readonly kind: 'chooseGpu' | 'resetGpu' | 'addGpu' } | { readonly kind: 'goTo'; readonly variant: number };

export interface ComparisonState {
  readonly gpus: readonly Gpu[];
}

export type ComparisonAction = { readonly kind: 'add' } | { readonly kind: 'remove'; readonly index: number };
