import type { Local } from '../../frontend/cpp/semantics/scope';
import { endingIn, type State, withCell } from '../paths/state';
import { NOTHING, type Value } from '../values/values';
import type { Memory } from './context';
import { read } from './memory';
import { moveInto } from './self-pointers';

/** Gives each state one more cell, for a new variable. */
export function introduce(m: Memory, local: Local, states: readonly State[], valueOf: () => Value): State[] {
  const initial = (): Value => {
    const value = valueOf();
    // A reference to a temporary keeps it alive, so it takes the temporary's value.
    const dangles =
      value.kind === 'reference' && value.place.root.kind === 'local' && value.place.root.slot >= local.slot;
    moveInto(m, local, value);
    return dangles ? read(m, value.place) : value;
  };
  const after: State[] = [];
  for (const start of states)
    for (const { state, value } of m.explore(withCell(start, local, NOTHING), initial))
      after.push(endingIn(state, local, value));
  return after;
}
