import type { Machine } from '../machine';
import { escape, forgetShared } from '../memory/forgetting';
import { peek } from '../memory/memory';
import { Widening } from '../memory/widening';
import { type State, truncated } from '../paths/state';
import type { Closure, Value } from '../values/values';
import { callClosure } from './closures';

/** Unseen code may call a closure any number of times, none included. */
export function runCallback(m: Machine, closure: Closure): void {
  const length = m.state.cells.length;
  const once = (start: State) =>
    m.explore(start, () => callClosure(m, closure, [], undefined)).map(({ state }) => truncated(state, length));
  m.fork(() => [{ state: new Widening(m).settle(m.state, once), value: undefined }]);
}

/** The closure with those that it captures, and all else that they hold. */
function contentsOf(m: Machine, callback: Closure): { closures: Set<Closure>; held: Value[] } {
  const closures = new Set([callback]);
  const held: Value[] = [];
  for (const { captures, self } of closures) {
    for (const captured of captures.values()) {
      const target = captured.kind === 'reference' ? peek(m, captured.place) : captured;
      if (target.kind === 'closure') closures.add(target);
      else held.push(captured);
    }
    if (self) held.push(self);
  }
  return { closures, held };
}

/**
 * For a closure that may be kept and called later, when what it refers to no longer holds what it does now. Only of the
 * running function's own variables can we tell that nothing writes them.
 */
export function forgetLaterWrites(m: Machine, callback: Closure, keeper: string): void {
  const { frame, index, survey } = m;
  const { closures, held } = contentsOf(m, callback);
  if (!frame || ![...closures].some(({ lambda }) => index.launches(lambda))) return;
  const written = survey.writesOf(frame.instance.declaration);
  for (const value of held) {
    const root = value.kind === 'reference' ? value.place.root : undefined;
    const isOwn = root?.kind === 'local' && root.slot > frame.result.slot;
    if (!isOwn || written.has(root.name)) escape(m, value);
  }
  forgetShared(m, `code that runs before \`${keeper}\` calls the lambda`);
}

/** Lets out what a closure holds once it has run as a callback. That run stands for the closures that it calls, too. */
export function escapeAfterRun(m: Machine, callback: Closure): void {
  for (const value of contentsOf(m, callback).held) escape(m, value);
}
