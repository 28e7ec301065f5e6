import type { Origin, Unknown } from '../../domain/terms';
import type { Local } from '../../frontend/cpp/semantics/scope';
import { type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { WIDENING_PASSES } from '../budgets';
import { Reach } from '../paths/reach';
import { type State, withCell, withReachesOf } from '../paths/state';
import { sameValue, signature } from '../values/signature';
import { NOTHING, reference, type Value } from '../values/values';
import type { Memory } from './context';
import { escape, forgetEscaped, holdsInput, isSettings } from './forgetting';
import { partOf } from './parts';

const lengthOf = (type: Type): number | undefined => (type.kind === 'array' ? type.length : undefined);

const stillHolds = (before: Value, after = NOTHING): boolean => sameValue(before, after);

/** The entries that an iteration has left as they were; `before` itself if it has left all. */
function unchanged<K, V>(
  before: ReadonlyMap<K, V>,
  after: ReadonlyMap<K, V>,
  agree: (before: V, after: V | undefined) => boolean,
): ReadonlyMap<K, V> {
  const entries = [...before].filter(([key, value]) => agree(value, after.get(key)));
  return entries.length === before.size ? before : new Map(entries);
}

/** Finds a state that covers every iteration of a loop, by forgetting what changes until nothing more does. */
export class Widening {
  private readonly forgotten = new Set<Unknown>();
  private epoch: number | undefined;

  /** `changing` names the variables that the loop probably changes. */
  constructor(
    private readonly m: Memory,
    private readonly changing?: ReadonlySet<string>,
  ) {}

  private isForgotten(value: Value): boolean {
    if (value.kind === 'aggregate')
      return value.parts.size === 0 && value.rest !== 'zero' && this.forgotten.has(value.rest);
    if (value.kind === 'reference')
      return value.place.root.kind === 'heap' && this.forgotten.has(value.place.root.pointer);
    return 'trace' in value && value.trace.kind === 'input' && this.forgotten.has(value.trace.term);
  }

  /** The state with a variable forgotten, as a loop's counter is from the start. */
  forgetting(state: State, local: Local, value: Value, source?: Origin['source']): State {
    const { m } = this;
    return m.unjournaled(() => {
      m.state = state;
      const unknown = this.forget(value, local.name, source);
      return withCell(m.state, local, unknown);
    });
  }

  private forget(value: Value, name: string, source: Origin['source'] = 'loop'): Value {
    if (this.isForgotten(value)) return value;
    const callable = value.kind === 'function' || value.kind === 'closure';
    return this.renew(value, callable ? UNKNOWN : value.type, name, source);
  }

  private renew(value: Value, type: Type, name: string, source: Origin['source']): Value {
    const { m } = this;
    escape(m, value);
    const result = m.unknown({ name, why: `\`${name}\` changes in a loop that is not run to its end`, source }, type);
    if (result.kind === 'aggregate' && result.rest !== 'zero') this.forgotten.add(result.rest);
    if ('trace' in result && result.trace.kind === 'input') this.forgotten.add(result.trace.term);
    return value.kind === 'reference' && result.kind === 'opaque'
      ? reference({ root: { kind: 'heap', pointer: result.term, type: UNKNOWN }, path: [], constant: false })
      : result;
  }

  /** `before` itself if it covers `after`. */
  private cover(before: Value, after: Value, name: string): Value {
    if (before === after) return before;
    // A vector's length is part of the type of its elements.
    if (
      before.type.kind === 'array' &&
      before.type.length !== undefined &&
      before.type.length !== lengthOf(after.type)
    ) {
      escape(this.m, after);
      return this.renew(before, { ...before.type, length: undefined }, name, 'loop');
    }
    if (this.isForgotten(before) || sameValue(before, after)) {
      if (this.isForgotten(before)) escape(this.m, after);
      return before;
    }
    if (
      before.kind !== 'aggregate' ||
      after.kind !== 'aggregate' ||
      (before.rest !== after.rest && (before.rest === 'zero' || !this.forgotten.has(before.rest)))
    ) {
      escape(this.m, after);
      return this.forget(before, name, isSettings(after) || holdsInput(after) ? 'data' : 'loop');
    }
    let { parts } = before;
    for (const key of new Set([...before.parts.keys(), ...after.parts.keys()])) {
      if (!before.parts.has(key) && before.rest !== 'zero' && this.forgotten.has(before.rest)) continue;
      const old = partOf(this.m, before, key);
      const covering = this.cover(old, partOf(this.m, after, key), `${name}.${key}`);
      if (covering !== old) parts = new Map(parts).set(key, covering);
    }
    return parts === before.parts ? before : { ...before, parts };
  }

  private widen(head: State, end: State): State {
    let rewritten = false;
    const cells = head.cells.map((cell, slot) => {
      const after = end.cells[slot] ?? cell;
      if (after === cell) return cell;
      if (cell.exposed || after.exposed) {
        rewritten = true;
        return cell.exposed ? cell : after;
      }
      const value = this.cover(cell.value, after.value, cell.local.name);
      return value === cell.value ? cell : { local: cell.local, value, exposed: undefined };
    });
    const heap = unchanged(head.heap, end.heap, stillHolds);
    const globals = unchanged(head.globals, end.globals, stillHolds);
    const optIns = unchanged(head.optIns, end.optIns, (before, after) => before.bytes === after?.bytes);
    const untouched =
      !rewritten &&
      end.heapEpoch === head.heapEpoch &&
      end.globalEpoch === head.globalEpoch &&
      end.globals.size <= head.globals.size;
    const stable =
      heap === head.heap &&
      globals === head.globals &&
      optIns === head.optIns &&
      cells.every((cell, slot) => cell === head.cells[slot]);
    if ((untouched && globals === head.globals) || this.epoch !== undefined)
      return stable ? head : { ...head, cells, heap, globals, optIns };
    return this.inNewEpoch({ ...head, cells, heap, globals, optIns });
  }

  /** Forgets beforehand what will probably change and holds no constant, which saves the pass that would find that. */
  private anticipate(start: State, likelyWrites: boolean): State {
    const { m, changing } = this;
    m.state = start;
    if (likelyWrites) forgetEscaped(m, 'a loop');
    for (const { local, value, exposed } of changing?.size ? m.state.cells : []) {
      if (exposed || local.constant || !changing?.has(local.name) || signature(value, false) !== '') continue;
      const source = isSettings(value) || holdsInput(value) ? 'data' : 'loop';
      if (value.kind !== 'int' || source === 'loop') m.state = this.forgetting(m.state, local, value, source);
    }
    return likelyWrites ? this.inNewEpoch(m.state) : m.state;
  }

  /** What is read from the heap or a global in one iteration says nothing about another. */
  private inNewEpoch(state: State): State {
    const { m } = this;
    this.epoch = m.unjournaled(() => m.newEpoch());
    return { ...state, heapEpoch: this.epoch, globalEpoch: this.epoch };
  }

  /**
   * Runs `iterate` until the state at the loop's head is stable. Only the last pass stands for the real iterations, so
   * what the earlier ones recorded is taken back. `likelyWrites` saves the pass that would find that the heap changes.
   */
  settle(start: State, iterate: (head: State) => readonly State[], likelyWrites = true): State {
    const { m } = this;
    let head = m.unjournaled(() => this.anticipate(start, likelyWrites));
    for (let pass = 0; pass < WIDENING_PASSES; pass++) {
      const takeBack = m.checkpoint();
      const ends = iterate(head);
      const current = head;
      head = m.unjournaled(() => {
        m.state = current;
        const wider = ends.reduce((covering, end) => this.widen(covering, end), current);
        // What has got out in one iteration is out in the next, as is what widening has given up.
        return [...ends, m.state].reduce((state, other) => withReachesOf(state, other, Reach.ElementsEscaped), wider);
      });
      if (head === current) return head;
      takeBack();
    }
    return m.abandon();
  }
}
