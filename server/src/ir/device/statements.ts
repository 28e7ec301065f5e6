// A kernel in any language, with its helpers written out in place and all that is no number or address left out.
import type { Span } from '../../source/source';
import type { Term, Variable } from './terms';

/** An index into an array whose length is part of its type, or into something of an unknown type. */
export interface Subscript {
  readonly index: Term;
  readonly length: number | undefined;
}

export interface Access {
  readonly kind: 'access';
  /** `lend`: code out of sight gets the address, and may do anything with it. */
  readonly mode: 'read' | 'write' | 'update' | 'lend';
  readonly address: Term;
  /** Undefined where the type's size is not known. The address then counts such an element as one byte. */
  readonly bytes: number | undefined;
  readonly subscripts: readonly Subscript[];
  readonly span: Span;
}

/** Each lane of a warp reads the one that is `distance` above it, within groups of `width`. */
export interface Shuffle {
  readonly kind: 'shuffle';
  readonly mask: Term;
  readonly distance: Term;
  readonly width: Term;
  readonly span: Span;
}

/** An algorithm for a whole block, which was told its size. */
export interface Collective {
  readonly kind: 'collective';
  readonly name: string;
  readonly threads: number;
  /** It was also told how many threads take part. */
  readonly allowsFewer: boolean;
  readonly span: Span;
}

export type Effect = Access | Shuffle | Collective;

export type Label = number;

export type Statement =
  | Effect
  | { readonly kind: 'assign'; readonly variable: Variable; readonly value: Term }
  | {
      readonly kind: 'if';
      readonly condition: Term;
      readonly then: readonly Statement[];
      readonly otherwise: readonly Statement[];
    }
  /** A loop repeats its body until that leaves it. */
  | { readonly kind: 'loop'; readonly label: Label; readonly body: readonly Statement[] }
  | { readonly kind: 'block'; readonly label: Label; readonly body: readonly Statement[] }
  | { readonly kind: 'leave'; readonly label: Label }
  /** Code that was not understood, and that may keep a thread from what follows. */
  | { readonly kind: 'unseen' };

export function withTerms(effect: Effect, change: (term: Term) => Term): Effect {
  switch (effect.kind) {
    case 'access': {
      const subscripts = effect.subscripts.map(({ index, length }) => ({ index: change(index), length }));
      return { ...effect, address: change(effect.address), subscripts };
    }
    case 'shuffle':
      return { ...effect, mask: change(effect.mask), distance: change(effect.distance), width: change(effect.width) };
    case 'collective':
      return effect;
  }
}

export function termsOf(effect: Effect): Term[] {
  if (effect.kind === 'access') return [effect.address, ...effect.subscripts.map(({ index }) => index)];
  return effect.kind === 'shuffle' ? [effect.mask, effect.distance, effect.width] : [];
}
