import type { Body } from '../../frontend/cpp/ast';
import type { Local, VariableEntity } from '../../frontend/cpp/semantics/scope';
import { lastName, mentionsAny } from '../../frontend/cpp/semantics/syntax-queries';
import type { Machine } from '../machine';
import { escape } from '../memory/forgetting';
import { isIndex, type Place, reference, type Value } from '../values/values';

/** A pointer to one element leads to all the others. */
function overlap({ path: a }: Place, { path: b }: Place): boolean {
  for (let i = 0; i < a.length && i < b.length; i++) {
    if (isIndex(a[i]!)) return true;
    if (a[i] !== b[i]) return false;
  }
  return true;
}

/**
 * A slice assumes that no two ways into its function lead to one variable. Where two do, the variable counts as escaped,
 * so that a write through either way forgets it, even if the slice leaves the write out.
 */
export function escapeAliases(m: Machine, body: Body, inputs: readonly Value[]): void {
  const reached = new Map<Local | VariableEntity, Place[]>();

  function reach(place: Place): void {
    const { root } = place;
    if (root.kind === 'value') return visit(root.value);
    if (root.kind === 'heap') return;
    const earlier = reached.get(root);
    const isShared =
      earlier?.some((other) => overlap(place, other) && !(place.constant && other.constant)) ||
      (root.kind === 'variable' && mentionsAny(body, m.index.namesUsing(lastName(root.declaration.name))));
    if (isShared) escape(m, reference(place));
    if (earlier) return void earlier.push(place);
    reached.set(root, [place]);
    const cell = root.kind === 'local' ? m.state.cells[root.slot] : undefined;
    if (cell?.local === root) visit(cell.value);
  }

  function visit(value: Value): void {
    if (value.kind === 'pointer' || value.kind === 'reference') {
      if (value.place) reach(value.place);
    } else if (value.kind === 'aggregate') value.parts.forEach(visit);
    else if (value.kind === 'list') value.items.forEach((item) => visit(item.value));
    else if (value.kind === 'closure') {
      value.captures.forEach(visit);
      if (value.self) visit(value.self);
    }
  }

  inputs.forEach(visit);
}
