import { copyOf } from '../../common/collections';
import type { Origin } from '../../domain/terms';
import { asPicked } from '../../domain/trace';
import { derivesFrom } from '../../frontend/cpp/semantics/records';
import { CHAR, pointerTo, type RecordType, sameType, type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { isOnDevice } from '../../survey/variables';
import type { Paths } from '../paths/paths';
import { Reach } from '../paths/reach';
import { hasEscaped, inEpoch, type State, withCell, withReach } from '../paths/state';
import { dependingOn, labelled, retraced, tracesOf } from '../values/provenance';
import {
  lost,
  type Passed,
  type Place,
  type Root,
  type Step,
  suffixOf,
  type Value,
  valueOfUnknown,
  withParts,
} from '../values/values';
import type { Memory } from './context';
import { escape, forgetEscaped, forgetHeap, forgotten } from './forgetting';
import { isIrregular, isWithin, partOf } from './parts';

const MAX_TRACKED_PARTS = 64;

function rootValue(m: Memory, root: Root): Value {
  switch (root.kind) {
    case 'value':
      return root.value;
    case 'variable':
      return m.statics.globalValue(root);
    case 'heap':
      return (
        m.state.heap.get(root.pointer) ??
        valueOfUnknown(m.derivedTerm(root.pointer, m.state.heapEpoch, root.type, ''), root.type)
      );
    case 'local': {
      const cell = m.state.cells[root.slot];
      if (cell?.exposed && cell.local === root)
        return valueOfUnknown(m.derivedTerm(cell.exposed, m.state.heapEpoch, cell.value.type, ''), cell.value.type);
      return cell?.local === root
        ? cell.value
        : m.unknown(lost(root.name, `\`${root.name}\` belongs to another call`), UNKNOWN);
    }
  }
}

/** What is stored, with no account of how the place was reached. */
export function peek(m: Memory, { root, path }: Place): Value {
  let value = rootValue(m, root);
  for (let i = 0; i < path.length; i++) value = partOf(m, value, path[i]!);
  return value;
}

export function read(m: Memory, place: Place): Value {
  if (place.punnedAs) return m.unknown(lost('?', 'memory is read as another type'), place.punnedAs);
  const { path, labels, pickedBy } = place;
  let value = peek(m, place);
  if (pickedBy) value = retraced(value, (trace) => asPicked(trace, pickedBy));
  if (!labels) return value;
  for (const { label, depth } of labels) value = labelled(value, label, path.slice(depth));
  return value;
}

export const partPlace = ({ root, path, constant, punnedAs, labels, pickedBy }: Place, step: Step): Place => ({
  root,
  path: path.length === 0 ? [step] : path.concat(step),
  constant,
  punnedAs,
  labels,
  viewedAs: undefined,
  pickedBy,
});

/** Notes that something else than its name now leads to a variable. */
export function alias(m: Paths, { root }: Place): void {
  if (root.kind === 'local') m.state = withReach(m.state, root, Reach.Aliased);
}

export function addressOf(m: Paths, place: Place, type: Type): Value {
  alias(m, place);
  return { kind: 'pointer', type: pointerTo(type, place.constant), place };
}

/** An array as the pointer to its first element; anything else unchanged. */
export function decay(m: Paths, { value, place }: Passed): Value {
  if (value.type.kind !== 'array') return value;
  if (value.kind === 'opaque') return { ...value, type: pointerTo(value.type.inner) };
  const whole = place ?? { root: { kind: 'value', value }, path: [], constant: true };
  return addressOf(m, partPlace(whole, '0'), value.type.inner);
}

/** The declared type, if it is a base of the stored one. */
export const baseView = (stored: Type, declared: Type): RecordType | undefined =>
  stored.kind === 'record' &&
  declared.kind === 'record' &&
  stored.name !== declared.name &&
  derivesFrom(stored, declared)
    ? declared
    : undefined;

/** The class in which a member of this object is looked up. */
export const staticTypeAt = (m: Memory, place: Place): Type => place.viewedAs ?? peek(m, place).type;

/** The place that a pointer leads to. */
export function pointee(m: Memory, pointer: Value): Place {
  const { type } = pointer;
  const inner = type.kind === 'pointer' || type.kind === 'array' ? type.inner : UNKNOWN;
  const isConstant = type.kind === 'pointer' && type.constant;
  if (pointer.kind !== 'pointer' || !pointer.place) {
    const term = pointer.kind === 'opaque' ? pointer.term : m.freshTerm(originOfValue(pointer), UNKNOWN);
    const root = { kind: 'heap', pointer: term, type: inner } as const;
    const stored = inner.kind === 'record' ? m.state.heap.get(term)?.type : undefined;
    return {
      root,
      path: [],
      constant: isConstant,
      punnedAs: undefined,
      labels: undefined,
      viewedAs: stored && baseView(stored, inner),
    };
  }
  const stored = peek(m, pointer.place).type;
  const related = stored.kind === 'record' && inner.kind === 'record' && derivesFrom(stored, inner);
  const punned =
    !related &&
    stored !== inner &&
    inner.kind !== 'void' &&
    (sameType(stored, inner) ?? stored.kind === inner.kind) === false;
  const { root, path, punnedAs, labels } = pointer.place;
  return {
    root,
    path,
    constant: isConstant,
    punnedAs: punned ? inner : punnedAs,
    labels,
    viewedAs: baseView(stored, inner),
  };
}

export function originOfValue(value: Value): Origin {
  if (value.kind === 'opaque') return value.term.origin;
  return value.kind === 'aggregate' && value.rest !== 'zero'
    ? value.rest.origin
    : lost('?', 'a pointer is not followed');
}

export function nameOfPlace({ root, path }: Place): string {
  const name =
    root.kind === 'local'
      ? root.name
      : root.kind === 'variable'
        ? (root.firstDeclared?.text ?? '?')
        : root.kind === 'heap'
          ? root.pointer.origin.name
          : '?';
  const full = path.reduce<string>((text, step) => text + suffixOf(step), name);
  return full.startsWith('this.') ? full.slice('this.'.length) : full;
}

const pointsAtData = (type: Type): boolean =>
  type.kind === 'pointer' && (type.inner.kind === 'float' || type.inner === CHAR || pointsAtData(type.inner));

/** Whether a write to a table may run past the row that it names, as one with a single index for all rows does. */
function leavesRow(table: Type, path: readonly Step[]): boolean {
  const [, column] = path;
  if (table.kind !== 'array' || table.inner.kind !== 'array' || column === undefined) return false;
  return !isWithin(table.inner, column) || leavesRow(table.inner, path.slice(1));
}

function replacePart(m: Memory, whole: Value, path: readonly Step[], value: Value, name: string): Value {
  const step = path[0];
  if (step === undefined) return value;
  // Slices leave out what is written through a member that points at floats or text.
  if (value.kind === 'pointer' && pointsAtData(value.type)) escape(m, value);
  if (
    whole.kind === 'aggregate' &&
    typeof step === 'string' &&
    (whole.parts.size < MAX_TRACKED_PARTS || whole.type.kind === 'record') &&
    !isIrregular(whole.type, step) &&
    !leavesRow(whole.type, path)
  )
    return withParts(
      whole,
      copyOf(whole.parts).set(step, replacePart(m, partOf(m, whole, step), path.slice(1), value, name)),
    );
  escape(m, value);
  if (whole.kind === 'aggregate' && typeof step === 'string' && whole.type.kind === 'record') return whole;
  const unknown = forgotten(m, whole, lost(name, `\`${name}\` is written in a way that is not followed`));
  return whole.kind === 'opaque' ? dependingOn(unknown, [...whole.term.from, ...tracesOf(value)]) : unknown;
}

/** A pointer that is not followed may lead to the variable that was just written. */
function dropStoredHeap(m: Memory): void {
  if (m.state.heap.size > 0) m.state = inEpoch(m.state, m.newEpoch(), false);
}

/** What is of a type out of sight may be a reference or a view. */
function writeThroughUnseen(m: Memory, target: Value): void {
  if (target.kind === 'opaque' && target.type.kind === 'unknown') forgetEscaped(m, 'a write through a reference');
}

export function write(m: Memory, place: Place, value: Value): void {
  const { root } = place;
  const name = nameOfPlace({ root, path: [], constant: false });
  const updated = (): Value => {
    const old = rootValue(m, root);
    if (!place.punnedAs) return replacePart(m, old, place.path, value, name);
    escape(m, value);
    return forgotten(m, old, lost(name, `\`${name}\` is written as another type`));
  };
  switch (root.kind) {
    case 'value':
      escape(m, value);
      return writeThroughUnseen(m, root.value);
    case 'local': {
      const cell = m.state.cells[root.slot];
      // It was the temporary in which an object was built.
      if (cell?.local !== root) return forgetEscaped(m, 'a write through a pointer');
      const next = updated();
      writeThroughUnseen(m, cell.value);
      const isOut = hasEscaped(m.state, root);
      // A reference parameter whose type is out of sight has no place in the caller.
      if (isOut || (value.kind === 'closure' && root.isReferenceParameter)) escape(m, value);
      m.state = withCell(m.state, root, next);
      if (isOut) dropStoredHeap(m);
      return;
    }
    case 'variable': {
      escape(m, value);
      if (isOnDevice(root.declaration)) return;
      const next = updated();
      m.state = { ...m.state, globals: new Map(m.state.globals).set(root, next) };
      dropStoredHeap(m);
      return;
    }
    case 'heap': {
      escape(m, value);
      // Floats behind pointers are never followed.
      if (value.kind === 'float' && place.path.length === 0 && !holdsEscapedFloat(m.state)) return;
      const next = updated();
      forgetHeap(m, 'a write through a pointer');
      if (value.kind !== 'float' || place.path.length > 0)
        m.state = { ...m.state, heap: new Map([[root.pointer, next]]) };
    }
  }
}

const holdsEscapedFloat = (state: State): boolean =>
  state.cells.some(
    ({ local, value }) => value.kind === 'float' && value.trace.value !== null && hasEscaped(state, local),
  );

/** A temporary has no place that could be written. */
export const passedPlace = (m: Memory, place: Place, node: Passed['node']): Passed => ({
  value: read(m, place),
  place: place.root.kind === 'value' ? undefined : place,
  node,
});
