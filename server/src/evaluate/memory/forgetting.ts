import type { Operand, Origin } from '../../domain/terms';
import { NO_TRACES, type Trace } from '../../domain/trace';
import { type TemplateValue, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { Reach, reachOf } from '../paths/reach';
import { inEpoch, withCells, withReach } from '../paths/state';
import { dependingOn, termOf } from '../values/provenance';
import {
  type Aggregate,
  functionsAmong,
  isIndex,
  isKnownInt,
  ITEMS,
  lost,
  type Place,
  type Root,
  type Value,
  withParts,
} from '../values/values';
import type { Memory } from './context';
import { nameOfPlace, peek, write } from './memory';

/** A class of the program's own. What unseen code stores in it is as good as input, unless a constant stood there. */
export const isSettings = (value: Value): value is Aggregate =>
  value.kind === 'aggregate' && value.type.kind === 'record' && value.type.members.parent?.kind !== 'prelude';

/** It is the program's input, or a sum or a product of inputs. */
export function holdsInput(value: Value): boolean {
  const grows = (operand: Operand): boolean => {
    if (typeof operand === 'bigint') return true;
    return operand.operator === 'unknown'
      ? operand.origin.source === 'data'
      : ['+', '*', 'cast'].includes(operand.operator) && grows(operand.left) && grows(operand.right);
  };
  return value.kind === 'int' && typeof value.operand !== 'bigint' && grows(value.operand);
}

/** An unknown to stand in for a value. What the value pointed at is no longer followed. */
export function forgotten(m: Memory, value: Value, origin: Origin): Value {
  if (value.kind === 'reference') return value;
  escape(m, value);
  if (value.kind === 'function' || value.kind === 'closure') return m.unknown(origin, UNKNOWN);
  if (!isSettings(value)) return m.unknown(origin, value.type);
  if (value.parts.size === 0) return m.unknown({ name: origin.name, why: origin.why, source: 'data' }, value.type);
  const constants = [...value.parts].filter(([, part]) => isKnownInt(part));
  const parts = new Map(
    constants.map(([key, { type }]) => [key, m.unknown({ ...origin, name: `${origin.name}.${key}` }, type)]),
  );
  return { ...value, parts, rest: m.freshTerm({ ...origin, source: 'data' }, value.type) };
}

/** Makes a place unknown. A pointer to an array's element lets the whole array be written, with all its rows. */
export function clobber(
  m: Memory,
  place: Place,
  why: string,
  source: Origin['source'] = 'lost',
  from: readonly Trace[] = [],
): void {
  const length = place.path.findLastIndex((step) => !isIndex(step)) + 1;
  const whole = length < place.path.length ? { ...place, path: place.path.slice(0, length) } : place;
  const name = nameOfPlace(whole);
  const value = forgotten(m, peek(m, whole), { name, why: `\`${name}\` ${why}`, source });
  write(m, whole, dependingOn(value, from));
}

/** Notes that code out of sight may now hold whatever the value leads to. */
export function escape(m: Memory, value: Value): void {
  switch (value.kind) {
    case 'pointer':
    case 'reference': {
      const root = value.place?.root;
      if (root?.kind === 'variable' && !m.state.globalEscaped) m.state = { ...m.state, globalEscaped: true };
      if (root?.kind === 'value') escape(m, root.value);
      if (root?.kind !== 'local' || !value.place) return;
      const reach = value.place.path[0] === ITEMS ? Reach.ElementsEscaped : Reach.Escaped;
      if (reachOf(m.state.reaches, root) >= reach) return;
      const isReadOnly = root.constant || (value.type.kind === 'pointer' && value.type.constant);
      if (!isReadOnly) m.state = withReach(m.state, root, reach);
      return escapeContents(m, value.place);
    }
    case 'aggregate':
      for (const part of value.parts.values()) if (part.kind !== 'int') escape(m, part);
      return;
    case 'list':
      for (const item of value.items) escape(m, item.value);
      return;
    case 'closure':
      m.findings.coverage.lose(value.lambda);
      for (const captured of value.captures.values()) escape(m, captured);
      return value.self && escape(m, value.self);
    case 'function':
      m.findings.coverage.functionEscaped(value.functions.name);
      return escapeFunctionsAmong(m, value.functions.explicit ?? []);
    default:
  }
}

/** A template that is out of sight may do anything with a function among its arguments. */
export function escapeFunctionsAmong(m: Memory, args: readonly TemplateValue[]): void {
  for (const { name } of functionsAmong(args)) m.findings.coverage.functionEscaped(name);
}

const escaping = new Set<Root>();

/** Lets out what a variable leads to, but not the variable. */
export function escapeContents(m: Memory, { root }: Place): void {
  const cell = root.kind === 'local' ? m.state.cells[root.slot] : undefined;
  const value = root.kind === 'value' ? root.value : cell?.local === root ? cell.value : undefined;
  if (!value || escaping.has(root)) return;
  escaping.add(root);
  try {
    escape(m, value);
  } finally {
    escaping.delete(root);
  }
}

/** Forgets every variable whose address got out. */
export function forgetEscaped(m: Memory, cause: string): void {
  for (let entry = m.state.reaches; entry; entry = entry.earlier) {
    const { local, reach } = entry;
    const cell = reach >= Reach.ElementsEscaped && !local.constant ? m.state.cells[local.slot] : undefined;
    if (cell?.local !== local || cell.exposed || cell.value.kind === 'reference') continue;
    const { value } = cell;
    const origin = lost(local.name, `\`${local.name}\` may be changed by ${cause}`);
    const items = reach === Reach.ElementsEscaped && value.kind === 'aggregate' && value.parts.get(ITEMS);
    const unknown = items
      ? withParts(value, new Map([[ITEMS, forgotten(m, items, origin)]]))
      : dependingOn(forgotten(m, value, origin), termOf(value)?.from ?? NO_TRACES);
    const exposed = items ? undefined : termOf(unknown);
    m.state = withCells(m.state, m.state.cells.with(local.slot, { local, value: unknown, exposed }));
  }
}

/** Forgets the heap too. */
export function forgetHeap(m: Memory, cause: string): void {
  forgetMemory(m, cause, m.state.globalEscaped);
}

function forgetMemory(m: Memory, cause: string, withGlobals: boolean): void {
  const epoch = m.newEpoch();
  forgetEscaped(m, cause);
  m.state = inEpoch(m.state, epoch, withGlobals);
  const { globals } = m.state;
  if (globals.size === 0) return;
  const beyondReach = [...globals].filter(([global]) => !m.statics.isAddressTaken(global));
  if (beyondReach.length < globals.size) m.state = { ...m.state, globals: new Map(beyondReach) };
}

/** Forgets all that unseen code could write. */
export function forgetShared(m: Memory, cause: string): void {
  forgetMemory(m, cause, true);
}
