import { serialOf } from '../../common/attached';
import { rangeText } from '../../domain/ranges';
import type { Operand, Unknown } from '../../domain/terms';
import { ancestry, type Trace } from '../../domain/trace';
import type { Body } from '../../frontend/cpp/ast';
import { typeName } from '../../frontend/cpp/semantics/types';
import type { Token } from '../../source/token';
import { reachOf } from '../paths/reach';
import type { Assumption, State } from '../paths/state';
import { constantsAmong, subjectsOf } from '../paths/subjects';
import type { Verdicts } from '../paths/verdicts';
import { signature } from '../values/signature';
import type { Value } from '../values/values';

/**
 * Puts into words what one run of a body leaves to its callers. Two runs from the same start get the same words only if
 * the callers could not tell them apart. The unknowns that a run makes are numbered as they appear.
 */
export class Footprint {
  private readonly ownUnknowns = new Map<Unknown, number>();

  constructor(
    private readonly body: Body,
    private readonly start: State,
    /** The least id of a term that the run makes. */
    private readonly firstOwnId: number,
  ) {}

  ofState(state: State): string {
    const { start } = this;
    // What the callers do after a refused opt-in is noted in the attempt itself.
    if (state.attempts.size > 0) return this.unlikeAnyOther();
    const earlier = new Set(start.assumptions);
    const facts = state.facts === start.facts ? [] : [...state.facts.all()];
    return JSON.stringify([
      start.cells.map((cell, slot) => {
        const after = state.cells[slot];
        const change = after === cell ? 0 : after && [this.ofValue(after.value), after.exposed !== undefined];
        return [change, reachOf(state.reaches, cell.local)];
      }),
      [...state.globals].map(([global, value]) => [serialOf(global), this.ofChange(start.globals.get(global), value)]),
      [...state.heap].map(([pointer, value]) => [
        this.ofOperand(pointer),
        this.ofChange(start.heap.get(pointer), value),
      ]),
      [
        state.globalEpoch === start.globalEpoch,
        state.heapEpoch === start.heapEpoch,
        state.refusalPending,
        state.globalEscaped,
      ],
      facts.flatMap(([term, range]) =>
        range === start.facts.get(term) ? [] : this.ofOperand(term) + rangeText(range),
      ),
      state.assumptions.map((assumption) => (earlier.has(assumption) ? 0 : this.ofAssumption(assumption))),
      [...state.optIns].map(([kernel, { bytes }]) => [kernel, bytes]),
    ]);
  }

  ofValue(value: Value): string {
    const type = `${value.kind} ${typeName(value.type)}`;
    switch (value.kind) {
      case 'int':
        return `${type} ${this.ofOperand(value.operand)} ${this.ofTrace(value.trace)}`;
      case 'opaque':
        return `${type} ${this.ofOperand(value.term)} ${this.ofTrace(value.trace)}`;
      case 'float':
        return `${type} ${this.ofTrace(value.trace)}`;
      case 'aggregate': {
        const parts = [...value.parts].map(([key, part]) => `${key}:${this.ofValue(part)}`);
        return `${type} {${parts.join()}} ${value.rest === 'zero' ? 0 : this.ofOperand(value.rest)}`;
      }
      case 'pointer':
      case 'reference': {
        // The caller may read a global through it that now starts with another value.
        const root = value.place?.root;
        return `${type} ${signature(value, true)} ${root?.kind === 'variable' && serialOf(root.declaration)}`;
      }
      default:
        return `${type} ${signature(value, true)}`;
    }
  }

  /** Of the unknowns and the named constants, those that the callers know too. */
  ofShared(sources: Iterable<object>): string[] {
    const isOwn = (source: object): boolean =>
      'operator' in source ? (source as Unknown).id >= this.firstOwnId : this.declares(source);
    return [...sources].flatMap((source) => (isOwn(source) ? [] : `${serialOf(source)}`));
  }

  ofVerdicts({ holders }: Verdicts): string[] {
    const texts = [...holders].flatMap(([constant, names]) =>
      this.ofShared([constant]).map((key) => [key, ...names].join()),
    );
    return texts.sort();
  }

  private ofChange(before: Value | undefined, after: Value): string {
    return before === after ? '' : this.ofValue(after);
  }

  private ofOperand(operand: Operand): string {
    if (typeof operand === 'bigint') return `${operand}`;
    if (operand.operator !== 'unknown')
      return `(${operand.operator} ${operand.type.name} ${this.ofOperand(operand.left)} ${this.ofOperand(operand.right)})`;
    if (operand.id < this.firstOwnId) return `#${operand.id}`;
    const { origin, type, bounds, loose, isConstant } = operand;
    if (!this.ownUnknowns.has(operand)) this.ownUnknowns.set(operand, this.ownUnknowns.size);
    const number = this.ownUnknowns.get(operand);
    return [number, origin.name, origin.why, origin.source, type.name, rangeText(bounds), loose, isConstant].join('|');
  }

  private ofAssumption({ term, truth, trace, failure }: Assumption): string {
    if (failure) return failure;
    const tested = [...subjectsOf(trace).constants.keys()];
    // A later run would have to recognise its own constant among those that this one tested.
    if (tested.some((identity) => this.declares(identity))) return this.unlikeAnyOther();
    return `${term && this.ofOperand(term)} ${truth} ${tested.map(serialOf).join()} ${this.ofTrace(trace)}`;
  }

  /** What a witness may ask of where a value came from. */
  private ofTrace(trace: Trace): string {
    const parts = ancestry(trace);
    const marks = parts.map(({ kind }) => kind).filter((kind) => kind === 'placeholder' || kind === 'fallback');
    const { inputs, capability } = subjectsOf(trace);
    return [trace.value, capability, ...marks, ...inputs, ...this.ofShared(constantsAmong(parts).keys())].join('|');
  }

  private declares(identity: object): boolean {
    const { tokens, from, to } = this.body;
    const at = tokens.indexOf(identity as Token, from);
    return at >= 0 && at < to;
  }

  private unlikeAnyOther(): string {
    return `!${serialOf(this)}`;
  }
}
