// Where the numbers in a value came from.
import { copyOf } from '../../common/collections';
import { markAsConstant, type Unknown } from '../../domain/terms';
import type { Label, Member, Trace } from '../../domain/trace';
import { type Value, withParts } from './values';

/** Notes that an unknown was made of these values, so that a test of any part of it is a test of them. */
export function dependingOn(value: Value, from: readonly Trace[]): Value {
  const term = termOf(value);
  if (!term || from.length === 0) return value;
  term.from = from;
  return 'trace' in value && value.trace.kind === 'input' ? { ...value, trace: { ...value.trace, from } } : value;
}

/** The one unknown that a value is. */
export function termOf(value: Value): Unknown | undefined {
  if (value.kind === 'aggregate') return value.parts.size === 0 && value.rest !== 'zero' ? value.rest : undefined;
  return 'trace' in value && value.trace.kind === 'input' ? value.trace.term : undefined;
}

/** For a value that the compiler knows, whether or not we do. */
export function asConstant<T extends Value>(value: T): T {
  if (value.kind === 'int' || value.kind === 'opaque')
    markAsConstant(value.kind === 'int' ? value.operand : value.term);
  return value;
}

export function collectTraces(value: Value, traces: Trace[]): Trace[] {
  const { kind } = value;
  if (kind === 'int' || kind === 'float' || kind === 'opaque') traces.push(value.trace);
  else if (kind === 'aggregate' && value.parts.size <= MAX_LABELLED_PARTS)
    for (const part of value.parts.values()) collectTraces(part, traces);
  return traces;
}

export const tracesOf = (value: Value): Trace[] => collectTraces(value, []);

export function tracesOfAll(values: Iterable<Value>): Trace[] {
  const traces: Trace[] = [];
  for (const value of values) collectTraces(value, traces);
  return traces;
}

const MAX_LABELLED_PARTS = 32;

/** Rewrites the trace of a number, or of each number in a small aggregate. `member` is tracked only if it is given. */
export function retraced(value: Value, rewrite: (trace: Trace, member?: Member) => Trace, member?: Member): Value {
  if (value.kind === 'aggregate') {
    if (value.parts.size === 0 || value.parts.size > MAX_LABELLED_PARTS) return value;
    let parts: Map<string, Value> | undefined;
    value.parts.forEach((part, key) => {
      const rewritten = retraced(part, rewrite, member?.concat(key));
      if (rewritten !== part) (parts ??= copyOf(value.parts)).set(key, rewritten);
    });
    return parts ? withParts(value, parts) : value;
  }
  if (value.kind !== 'int' && value.kind !== 'float' && value.kind !== 'opaque') return value;
  const trace = rewrite(value.trace, member);
  if (trace === value.trace) return value;
  if (value.kind === 'int') return { kind: 'int', type: value.type, operand: value.operand, trace };
  if (value.kind === 'float') return { kind: 'float', type: value.type, trace };
  return {
    kind: 'opaque',
    type: value.type,
    term: value.term,
    trace,
    allocation: value.allocation,
    number: value.number,
  };
}

const NO_MEMBER: Member = [];

/** An aggregate's expression is not that of any one number in it, so its numbers get the name alone. */
export function labelled(value: Value, label: Label, within = NO_MEMBER): Value {
  const own = within.length > 0 || value.kind === 'aggregate' ? { ...label, expression: undefined } : label;
  return retraced(
    value,
    (inner, member = within) => ({ kind: 'named', value: inner.value, label: own, member, inner }),
    within,
  );
}
